"""A league table worked out from docs/clubs.md, with no code of the product's."""

from decimal import ROUND_HALF_UP, Decimal


def two_places(value):
    return Decimal(value).quantize(Decimal("0.01"), ROUND_HALF_UP)


def percentages(scores):
    total = sum(Decimal(str(score)) for score in scores.values())
    return {name: two_places(50 * Decimal(str(score)) * len(scores) / total) for name, score in scores.items()}


def place_points(marks):
    """`marks` are anything that is greater for the better. Those who are level split the points of their places."""
    steps = [Decimal(100 * n) for n in range(len(marks), 0, -1)]
    order = sorted(marks.values(), reverse=True)
    own = {
        name: [step for step, other in zip(steps, order, strict=True) if other == mark] for name, mark in marks.items()
    }
    return {name: two_places(sum(shared) / (len(shared) * len(marks))) for name, shared in own.items()}


def league(evenings, *, average=False, best_of=None, needed=1, guests=()):
    """From each evening's figure by name, to each name's (rank, score, evenings)."""
    scores, counts = {}, {}
    for name in set().union(*evenings):
        own = [evening[name] for evening in evenings if name in evening]
        counts[name] = len(own)
        while best_of and len(own) > best_of:
            own.remove(min(own))
        scores[name] = two_places(sum(own) / len(own)) if average else sum(own)
    placed = [name for name in scores if counts[name] >= needed and name not in guests]
    return {
        name: (
            1 + sum(scores[other] > score for other in placed) if name in placed else None,
            float(score),
            counts[name],
        )
        for name, score in scores.items()
    }
