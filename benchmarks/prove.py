"""`prove` beside an earlier version's `infer`, on a JSON Lines suite such as ProofWriter.

    git worktree add ../construal-0.7.0 cb182c0
    python benchmarks/prove.py proofwriter.jsonl --baseline ../construal-0.7.0

Each line of the suite has "premises", "ask" and "verdict". Each side runs in its own process.
"""

import argparse
import json
import random
import statistics
from pathlib import Path

from baseline import CURRENT_CHECKOUT, add_baseline_option, run_in_checkout
from measuring import header, row


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suite", type=Path)
    add_baseline_option(parser)
    parser.add_argument("--sample", type=int, help="use this many cases, chosen with seed 0")
    arguments = parser.parse_args()
    cases = [json.loads(line) for line in arguments.suite.read_text("utf-8").splitlines() if line.strip()]
    cases = random.Random(0).sample(cases, min(arguments.sample or len(cases), len(cases)))
    runs = {"`prove`": (CURRENT_CHECKOUT, "prove", "classical")}
    if arguments.baseline:
        runs["baseline `infer`"] = arguments.baseline, "infer", "finite"
    header("Function", "Right", "Median", "Slowest", "Total CPU time", "Relative")
    totals = []
    for label, run in runs.items():
        seconds, verdicts, _ = run_in_checkout(*run, cases)
        is_right = [verdict == case["verdict"] for verdict, case in zip(verdicts, cases, strict=True)]
        totals.append(sum(seconds))
        times = (f"{value:.3f} s" for value in (statistics.median(seconds), max(seconds), totals[-1]))
        row(label, f"{sum(is_right)} of {len(cases)}", *times, f"{totals[-1] / totals[0]:.1f}×")


if __name__ == "__main__":
    main()
