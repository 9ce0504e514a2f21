"""python -m benchmarks.flat_cost [--games N] [--targets embedded postgresql]"""

import argparse
import multiprocessing
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack

from benchmarks import flat_cost
from benchmarks.flat_cost import process
from tests.support.cluster import Cluster

TARGETS = ("embedded", "postgresql")
MAX_RATIO = 1.3
_IN_ONE_PROCESS = ("-c", "max_parallel_workers_per_gather=0")  # So that all of a query's time is counted.
_WARM_UPS, _MIN_PAIRS, _SECONDS_EACH = 2, 9, 0.7


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.flat_cost", description=flat_cost.__doc__)
    parser.add_argument("--games", type=int, default=100_000, help="finished games in the larger database")
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=TARGETS)
    options = parser.parse_args()
    if options.games < 1000:
        parser.error("--games must be at least 1000.")
    too_steep = [f"{target}: {name}" for target in options.targets for name in _compare(target, options.games)]
    if too_steep:
        raise SystemExit(f"Over {MAX_RATIO} times: {'; '.join(too_steep)}.")
    print(f"Each costs at most {MAX_RATIO} times what it does with a tenth.")


def _compare(target: str, games: int) -> list[str]:
    sizes, too_steep = (games // 10, games), []
    with ExitStack() as stack:
        pools, preparing = [], []
        for size in sizes:
            env = {"WHIST_DATA_DIR": stack.enter_context(tempfile.TemporaryDirectory(prefix="whist-flat-"))}
            if target == "postgresql":
                env["DATABASE_URL"] = stack.enter_context(Cluster(*_IN_ONE_PROCESS)).url
            pools.append(stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))))
            preparing.append(pools[-1].submit(process.prepare, env, size))
        names, _ = (each.result() for each in preparing)
        print(f"{target + ', median CPU ms':36}{sizes[0]:>10,}{sizes[1]:>10,}{'ratio':>8}")
        for name in names:
            pairs = _pairs(pools, name)
            small, large = (statistics.median(each) * 1000 for each in zip(*pairs, strict=True))
            ratio = statistics.median(larger / smaller for smaller, larger in pairs)
            print(f"  {name:34}{small:10.2f}{large:10.2f}{ratio:8.2f}", flush=True)
            too_steep += [name] * (ratio > MAX_RATIO)
    return too_steep


def _pairs(pools: list[ProcessPoolExecutor], name: str) -> list[list[float]]:
    """By turns, so that whatever else the machine does falls on both."""
    pairs: list[list[float]] = []
    enough = time.monotonic() + _SECONDS_EACH
    while len(pairs) < _WARM_UPS + _MIN_PAIRS or time.monotonic() < enough:
        pairs.append([pool.submit(process.seconds_of, name).result() for pool in pools])
    return pairs[_WARM_UPS:]


if __name__ == "__main__":
    main()
