"""Times `infer` beside its peers and prints the ratios as a Markdown table. See docs/performance.md."""

import json
import statistics
import time
import timeit
import warnings
from pathlib import Path

import peers
from families import FAMILIES
from measuring import header, process, row

import construal
from construal.english import load_lexicon, parser, tokens


def cases(name):
    lines = (Path(__file__).parent.parent / f"tests/data/{name}.jsonl").read_text("utf-8").splitlines()
    return {case["id"]: case for case in map(json.loads, lines) if "refuse" not in case}


CORE, WIDE = cases("core"), cases("wide")
LONG_SENTENCES = [
    "Most big dogs that chase small cats and eat red meat are taller than every young student who sings or "
    "dances and most old cooks that swim like fresh fish.",
    "Every student who read a book that the old professor had written gave it to a friend, and most of the "
    "guests who did not arrive early left before lunch.",
    "If at least three of the tall players on the team are over 190 cm tall, then the coach who hired Ann "
    "will probably win more games than Bob did.",
]
PUBLISHED = "b-chair-legs", "b-legs-chair", "b-base-rate", "b-birds"
HARD = "every-chain", "every-chain-middle", "partition"
QUICK_START = "Most birds fly.", "Tweety is a bird.", "--ask", "Tweety flies."


def seconds(premises, ask, theory="finite", seeds=5):
    """The mean time of `infer` from English, at its default tolerance."""
    start = time.perf_counter()
    for seed in range(seeds):
        answer = construal.infer(premises, ask, theory, seed=seed)
        assert answer.standard_error <= peers.TOLERANCE, answer
    return (time.perf_counter() - start) / seeds


def core_seconds(name, seeds=5):
    return seconds(CORE[name]["premises"], CORE[name]["ask"], CORE[name].get("theory", "finite"), seeds)


def parsing_seconds(sentence):
    def once():
        parser._parse.cache_clear()
        parser.parse(sentence, tokens.tokenize(sentence, load_lexicon()))

    return statistics.median(timeit.repeat(once, number=1, repeat=9))


def commands():
    pairs = [
        (
            process("-m", "construal", "infer", *QUICK_START)[0],
            process("-c", "import numpy, scipy.special")[0],
        )
        for _ in range(11)
    ]
    ours, imports = map(statistics.median, zip(*pairs, strict=True))
    row(
        "Quick start, against importing NumPy and `scipy.special`",
        "≤ 2×",
        f"{ours / imports:.2f}×",
        f"{ours:.2f} s",
    )
    peaks = [
        process("-m", "construal", "infer", *CORE[name]["premises"], "--ask", CORE[name]["ask"])[1]
        for name in ("tweety", *HARD)
    ]
    row("Peak memory of the quick start and the hard cases", "< 500 MB", f"{max(peaks):.0f} MB", "")
    peaks = [
        process("-m", "construal", "infer", *case["premises"], "--ask", case["ask"])[1]
        for case in WIDE.values()
    ]
    row("Peak memory of the wide cases", "< 1 GB", f"{max(peaks):.0f} MB", "")


def against_peers():
    ours = {name: core_seconds(name, seeds=20) for name in PUBLISHED}
    if executable := peers.find_webppl():
        gains = [peers.webppl(executable, name) / ours[name] for name in PUBLISHED]
        detail = ", ".join(f"{gain:,.0f}×" for gain in gains)
        row(
            "Faster than WebPPL, on four examples",
            "≥ 1,000×",
            f"{statistics.geometric_mean(gains):,.0f}×",
            detail,
        )
    else:
        row("Faster than WebPPL", "≥ 1,000×", "not run", "npm install --prefix benchmarks webppl@0.9.15")
    gain = statistics.mean(map(peers.numpy_rejection, range(10))) / ours["b-birds"]
    row(
        "Faster than NumPy rejection, on the bird example",
        "≥ 10×",
        f"{gain:.1f}×",
        f"{ours['b-birds']:.2f} s",
    )


def against_the_bird_example():
    bird, times = core_seconds("birds", seeds=20), {name: core_seconds(name) for name in CORE}
    median = statistics.median(times.values())
    row(
        "Median core case, against the bird example under `finite`",
        "≤ 1×",
        f"{median / bird:.2f}×",
        f"{median:.3f} s against {bird:.3f} s",
    )
    for name in HARD:
        row(f"`{name}`, against the same", "≤ 20×", f"{times[name] / bird:.1f}×", f"{times[name]:.2f} s")
    times = {name: seconds(case["premises"], case["ask"]) for name, case in WIDE.items()}
    median, worst = statistics.median(times.values()), max(times, key=times.get)
    row("Median wide case, against the same", "≤ 3×", f"{median / bird:.2f}×", f"{median:.3f} s")
    row(
        f"Worst wide case, `{worst}`, against the same",
        "≤ 30×",
        f"{times[worst] / bird:.1f}×",
        f"{times[worst]:.2f} s",
    )
    parsing = max(map(parsing_seconds, LONG_SENTENCES))
    row(
        "Parsing 30 words, against the same",
        "< 1×",
        f"{parsing / bird:.2f}×",
        f"{parsing:.3f} s, the worst of three sentences",
    )


def scaling():
    header("Premises", "200 against 20", "Time", "Standard error")
    for family, problem in FAMILIES.items():
        small, (premises, ask) = seconds(*problem(20), seeds=3), problem(200)
        start = time.perf_counter()
        error = max(construal.infer(premises, ask, seed=seed).standard_error for seed in range(2))
        large = (time.perf_counter() - start) / 2
        row(family, f"{large / small:.0f}×", f"{large:.1f} s", f"{error:.3f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", construal.ConstrualWarning)
    header("Measure", "Target", "Result", "Detail")
    commands()  # first, since a child's peak memory can include its parent's
    for warm_up in ("b-birds", "barbara"):
        core_seconds(warm_up, seeds=1)
    seconds(WIDE["units"]["premises"], WIDE["units"]["ask"], seeds=1)
    against_peers()
    against_the_bird_example()
    scaling()
