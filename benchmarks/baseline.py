"""Timing a function of this checkout beside the same work in another checkout, each in its own process."""

import json
import os
import subprocess
import sys
import time
import warnings
from pathlib import Path

import construal

CURRENT_CHECKOUT = Path(__file__).parent.parent


def add_baseline_option(parser):
    def parse_checkout(text):
        if not (Path(text) / "src/construal").is_dir():
            parser.error(f"{text} has no src/construal")
        return Path(text)

    parser.add_argument("--baseline", type=parse_checkout, help="a checkout of the version to compare with")


def measure_cases(function_name, theory, cases):
    """Each case's CPU seconds, verdict and standard error. The last two are None after an error."""
    warnings.simplefilter("ignore")
    function, results = getattr(construal, function_name), []
    for premises in (["Every cat purrs."], ["Most cats purr."], ["Tom is 30 cm tall."]):
        function([*premises, "Tom is a cat."], "Tom purrs.", theory)  # imports are not measured
    for case in cases:
        start = time.process_time()
        try:
            answer = function(case["premises"], case["ask"], theory)
        except construal.ConstrualError:
            answer = None
        seconds = time.process_time() - start
        results.append((seconds, getattr(answer, "verdict", None), getattr(answer, "standard_error", None)))
    return results


def run_in_checkout(checkout, function_name, theory, cases):
    """The three columns of `measure_cases`, from a process that imports the package from `checkout`."""
    output = subprocess.check_output(
        [sys.executable, __file__],
        input=json.dumps([function_name, theory, cases]),
        env=os.environ | {"PYTHONPATH": str(checkout / "src"), "OPENBLAS_NUM_THREADS": "1"},
        text=True,
    )
    return zip(*json.loads(output), strict=True)


if __name__ == "__main__":
    json.dump(measure_cases(*json.load(sys.stdin)), sys.stdout)
