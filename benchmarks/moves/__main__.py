import argparse
import os
import sys
from functools import partial
from pathlib import Path

import uvloop

from benchmarks.evening import run as evening
from benchmarks.moves import report
from benchmarks.moves.meter import measure
from benchmarks.moves.systems import SYSTEMS, whist_at


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.moves", description="Play real games, and measure moves.")
    usual = [target for target in report.TITLES if not target.endswith("bots")]
    parser.add_argument(
        "--targets",
        nargs="+",
        choices=[*report.TITLES, "evening"],
        default=[*usual, "evening"],
        help="default: all but bots",
    )
    for name, default, meaning in [
        ("tables", 20, "games at once"),
        ("hands", 4, "hands in a game"),
        ("runs", 3, "rounds, in each of which every target is measured once"),
        ("seconds", 10, "measured in each run"),
        ("warm-up", 5, "seconds of play before that"),
        ("webs", 1, "web processes, on PostgreSQL"),
        ("workers", 1, "worker processes, on PostgreSQL"),
        ("players", 1000, "at the evening, a multiple of four"),
        ("greedy", 1, "guests at the evening who repeat a costly query"),
    ]:
        parser.add_argument(f"--{name}", type=int, default=default, help=f"{meaning} (default: {default})")
    parser.add_argument("--against", metavar="COMMIT", help="also measure this commit, in the same rounds")
    parser.add_argument("--plot", type=Path, default=Path("build/moves.svg"), help="default: build/moves.svg")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    if set(options.targets) & set(report.TITLES):
        _compare(options)
    if "evening" in options.targets:
        print(f"\n{evening.report(options.players, options.greedy)}")


def _compare(options: argparse.Namespace) -> None:
    load_before = os.getloadavg()[0]
    results: report.Results = {target: [] for target in report.TITLES if target in options.targets}
    sizes = {"tables": options.tables, "warm_up": options.warm_up, "seconds": options.seconds}
    earlier: report.Results = {target: [] for target in results}
    earlier_whist = options.against and whist_at(options.against)
    for run in range(1, options.runs + 1):
        for name, system in SYSTEMS.items():
            if not (targets := [target for target in results if target.startswith(name)]):
                continue
            versions = [("now", system, results)]
            if earlier_whist and name in ("embedded", "postgresql"):
                # They take turns to go first, so that a machine that drifts favours neither.
                versions.insert(run % 2, (options.against, partial(system, whist=earlier_whist), earlier))
            for version, start, record in versions:
                with start(options) as running:
                    for target in targets:
                        figures = uvloop.run(measure(running.loads[target.partition("-")[2]], running.pids, **sizes))
                        record[target].append(figures)
                        print(f"run {run}, {target}, {version}: {figures.moves_a_second:,.0f}/s", file=sys.stderr)
    print(
        f"{options.tables} tables, medians of {options.runs} runs of {options.seconds} s, {options.webs} web and "
        f"{options.workers} worker on PostgreSQL; {os.cpu_count()} cores, load average {load_before:.1f} before.\n"
    )
    print(report.table(results))
    if options.against:
        print(f"\n{report.comparison(results, earlier, options.against)}")
    options.plot.parent.mkdir(parents=True, exist_ok=True)
    options.plot.write_text(report.plot(results))


if __name__ == "__main__":
    main()
