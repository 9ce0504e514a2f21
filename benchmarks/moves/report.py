"""The figures of several runs, as a Markdown table and as a plot."""

from statistics import median

from benchmarks.moves.meter import Figures

TITLES = {
    "embedded-rest": "embedded, REST",
    "embedded-graphql": "embedded, GraphQL",
    "embedded-bots": "embedded, three bots a table",
    "postgresql-rest": "PostgreSQL and Redis, REST",
    "postgresql-graphql": "PostgreSQL and Redis, GraphQL",
    "postgresql-bots": "PostgreSQL and Redis, three bots a table",
    "peer": "peer: boardgame.io on PostgreSQL",
    "floor": "floor: one row committed",
}
Results = dict[str, list[Figures]]


def table(results: Results) -> str:
    lines = [
        "| target | moves a second (range) | peer = 1 | p50, ms | p99, ms "
        "| server CPU a move, ms | client CPU a move, ms | memory, MB |",
        "| --- |" + " ---: |" * 7,
    ]
    for target, runs in results.items():
        middle, rates = Figures(*map(median, zip(*runs, strict=True))), _rates(runs)
        # Each run is set against the peer's in the same round, which met the same machine.
        ratios = [rate / peers for rate, peers in zip(rates, _rates(results.get("peer", [])), strict=False)]
        lines.append(
            f"| {TITLES[target]} | {middle.moves_a_second:,.0f} ({min(rates):,.0f} to {max(rates):,.0f}) "
            f"| {f'{median(ratios):.2f}' if ratios else ''} | {middle.p50_ms:.0f} | {middle.p99_ms:.0f} "
            f"| {middle.server_cpu_ms:.2f} | {middle.client_cpu_ms:.2f} | {middle.memory_mb:.0f} |"
        )
    return "\n".join(lines)


def comparison(results: Results, earlier: Results, commit: str) -> str:
    """Each target's speed as a share of what `commit` made in the same round."""
    lines = [f"| target | {commit} = 1, median (range) |", "| --- | ---: |"]
    for target, runs in earlier.items():
        if ratios := [now / then for now, then in zip(_rates(results[target]), _rates(runs), strict=False)]:
            lines.append(f"| {TITLES[target]} | {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}) |")
    return "\n".join(lines)


def plot(results: Results) -> str:
    """A bar for each median, with a line across the range of the runs."""
    left, longest, row = 280, 420, 30
    scale = longest / max(rate for runs in results.values() for rate in _rates(runs))
    width, height = left + longest + 70, row * len(results) + 50
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        'font-family="sans-serif" font-size="13">',
        "<title>Moves a second</title>",
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="{left}" y="24" font-weight="bold">Moves a second: the median run, and the range</text>',
    ]
    for index, (target, runs) in enumerate(results.items()):
        rates, y = _rates(runs), 54 + row * index
        colour = "#adb5bd" if target in ("peer", "floor") else "#40a070"
        low, high = (left + scale * rate for rate in (min(rates), max(rates)))
        parts += [
            f'<text x="{left - 10}" y="{y + 4}" text-anchor="end">{TITLES[target]}</text>',
            f'<rect x="{left}" y="{y - 10}" width="{scale * median(rates):.0f}" height="20" fill="{colour}"/>',
            f'<path d="M{low:.0f} {y}H{high:.0f}" stroke="black"/>',
            f'<text x="{high + 8:.0f}" y="{y + 4}">{median(rates):,.0f}</text>',
        ]
    return "\n".join([*parts, "</svg>", ""])


def _rates(runs: list[Figures]) -> list[float]:
    return [run.moves_a_second for run in runs]
