"""Choosing opponents by a minimum-cost matching (Edmonds' blossom algorithm), and seating them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from importlib.util import find_spec

from games.tournaments.formats.records import History, Match


def cheapest_matching(size: int, costs: Mapping[tuple[int, int], int]) -> list[tuple[int, int]]:
    """Pair as many of `range(size)` as possible at the lowest cost. The pairs are returned sorted."""
    ceiling = max(costs.values(), default=0) + 1
    edges = [(a, b, ceiling - cost) for (a, b), cost in costs.items()]
    return sorted((min(pair), max(pair)) for pair in _heaviest_matching(size, edges))


def _heaviest_matching(size: int, edges: list[tuple[int, int, int]]) -> set[tuple[int, int]]:
    if find_spec("rustworkx") is None:  # It is not made for Windows on ARM. networkx does the same, more slowly.
        import networkx

        return set(networkx.max_weight_matching(networkx.Graph((a, b, {"weight": w}) for a, b, w in edges), True))
    import rustworkx

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    graph.add_edges_from(edges)
    return rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)


def times_met(history: History) -> Counter[tuple[int, int]]:
    """Count how often each two pairs have met. Both (a, b) and (b, a) are keys."""
    met = Counter((match.ns[0], match.ew[0]) for pairing in history for match in pairing.matches)
    return met + Counter({(b, a): count for (a, b), count in met.items()})


def seat_in_turn(opponents: Iterable[tuple[int, int]], history: History) -> list[Match]:
    """Make a match of each two opponents. North-South deal first, so the pair that has had them less sits there."""
    balance = Counter(match.ns[0] for pairing in history for match in pairing.matches)
    balance.subtract(match.ew[0] for pairing in history for match in pairing.matches)
    in_order = (sorted(pair, key=balance.__getitem__) for pair in opponents)
    return [Match(table, (ns,), (ew,)) for table, (ns, ew) in enumerate(in_order, 1)]
