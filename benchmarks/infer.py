"""`infer` beside an earlier version's, on small arguments.

git worktree add ../construal-0.7.0 cb182c0
python benchmarks/infer.py --baseline ../construal-0.7.0
"""

import argparse
import json
import statistics
from pathlib import Path

from baseline import CURRENT_CHECKOUT, add_baseline_option, run_in_checkout
from measuring import header, row

TOLERANCE = 0.005


def read_cases(path):
    lines = path.read_text("utf-8").splitlines()
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in lines]
    return [dict(zip(("premises", "ask"), line.split(" ? "), strict=True)) for line in lines]


def measure_checkout(checkout, cases):
    """The number of `cases` answered within the tolerance, and four statistics of their times."""
    seconds, verdicts, errors = run_in_checkout(checkout, "infer", "finite", cases)
    precise_count = sum(
        verdict is not None and (error or 0) <= TOLERANCE
        for verdict, error in zip(verdicts, errors, strict=True)
    )
    ninth_decile = statistics.quantiles(seconds, n=10, method="inclusive")[-1]
    return precise_count, (statistics.median(seconds), ninth_decile, max(seconds), sum(seconds))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_baseline_option(parser)
    baseline = parser.parse_args().baseline
    directory = Path(__file__).parent
    paths = directory / "arguments.txt", directory / "more_arguments.txt"
    header("Arguments", "Version", "Within the tolerance", "Median", "Nine in ten", "Slowest", "All")
    for path in (*paths, CURRENT_CHECKOUT / "tests/data/hard.jsonl"):
        cases, statistics_by_version = read_cases(path), []
        for version, checkout in (("current", CURRENT_CHECKOUT), ("baseline", baseline)):
            if checkout:
                precise_count, times = measure_checkout(checkout, cases)
                statistics_by_version.append(times)
                cells = (f"{value:.3f} s" for value in times)
                row(f"`{path.name}`", version, f"{precise_count} of {len(cases)}", *cells)
        if baseline:
            ratios = (old / new for new, old in zip(*statistics_by_version, strict=True))
            row("", "speed-up", "", *(f"{ratio:.1f}×" for ratio in ratios))


if __name__ == "__main__":
    main()
