"""Times `interpret` beside `infer` and prints the ratios as a Markdown table. See docs/performance.md."""

import json
import statistics
import time
import warnings
from pathlib import Path

from measuring import header, process, row

import construal

LINES = (Path(__file__).parent.parent / "tests/data/pragmatic.jsonl").read_text("utf-8").splitlines()
TEST_CASES = [(c["given"], c["utterance"], c["ask"], c.get("question")) for c in map(json.loads, LINES)]
LARGER = [
    ([], "Some students are tall.", "All students are tall."),
    ([], "Sailors often swim.", "Sailors usually swim."),
    ([], "Some guests sang or danced.", "Some guests sang and danced."),
    ([], "Every student read some books.", "Every student read all books."),
    ([], "Some rich guests sang or danced.", "All rich guests sang or danced."),
    (["Most birds fly.", "Tweety is a bird."], "Some birds sing.", "Tweety sings."),
    (["There are ten students."], "Some students passed.", "All students passed."),
]
LONG = {
    "30 named students": ([f"P{i} is a student." for i in range(30)], "Some students passed.", "P0 passed."),
    "200 comparatives": (
        [f"P{i} is taller than P{i + 1}." for i in range(200)],
        "P5 is tall.",
        "P9 is tall.",
    ),
}
SEEDS = 10


def seconds(function, *arguments, **options):
    function(*arguments, **options)
    start = time.perf_counter()
    for seed in range(1, 1 + SEEDS):
        function(*arguments, seed=seed, **options)
    return (time.perf_counter() - start) / SEEDS


def ratios(given, utterance, ask, question=None):
    """The time, and its ratios to that of `infer` without and with the alternatives as questions."""
    answer = construal.interpret(utterance, ask, given, question=question)
    assert answer.standard_error <= 0.005, answer
    own = seconds(construal.interpret, utterance, ask, given, question=question)
    asks = [ask], [ask, *answer.alternatives]
    return (
        len(answer.alternatives),
        own,
        *(own / seconds(construal.infer, [*given, utterance], one) for one in asks),
    )


def show(name, alternatives, own, alone, together):
    row(name, f"{alternatives:g}", f"{own * 1000:.0f} ms", f"{together:.1f}×", f"{alone:.1f}×")


if __name__ == "__main__":
    warnings.simplefilter("ignore", construal.ConstrualWarning)
    peak = max(
        process(
            "-m", "construal", "interpret", utterance, "--ask", ask, *(f"--given={one}" for one in given)
        )[1]
        for given, utterance, ask, *_ in [*TEST_CASES, *LARGER]
    )
    header(
        "Utterance", "Alternatives", "Time", "Against `infer` on the same sentences", "On the question alone"
    )
    columns = list(zip(*(ratios(*case) for case in TEST_CASES), strict=True))
    show("The 12 test cases: median", *map(statistics.median, columns))
    show("The 12 test cases: greatest", *map(max, columns))
    for case in LARGER:
        show(" ".join([*(f"({one})" for one in case[0]), case[1]]), *ratios(*case))
    for name, case in LONG.items():
        show(f"({name}) {case[1]}", *ratios(*case))
    print(f"\nPeak memory: {peak:.0f} MB")
