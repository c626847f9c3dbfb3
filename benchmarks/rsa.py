"""Times the RSA engine beside memo, and prints the ratios as Markdown tables. See docs/performance.md.

Usage: rsa.py PYTHON, where PYTHON is an interpreter that has memo-lang 1.3.3.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from measuring import header, process, row, timed

from construal.rsa import Game, gallery
from construal.rsa.gallery import goals

SIZE = 2_000
ALPHAS = np.linspace(0.1, 10, 1_000)
HEIGHTS = np.linspace(-4, 4, 300)
OBJECTS = [[1, 1, 0], [0, 0, 1], [1, 0, 1], [0, 1, 0]]
QUANTIFIERS = [[0, 0, 0, 1], [0, 1, 1, 1], [1, 0, 0, 0]]
# Each has our model, memo's case, its truth table if it is a game, and alpha.
TEXTBOOK = {
    "Reference game": (gallery.reference_game, "game-1", OBJECTS, 1),
    "Scalar implicature": (gallery.scalar_implicature, "game-1", QUANTIFIERS, 1),
    "*Expensive*": (gallery.adjective_threshold, "expensive-1", OBJECTS, 2),
    "Scope": (gallery.scope_ambiguity, "scope-1", OBJECTS, 1),
    "Hyperbole": (gallery.hyperbole, "hyperbole-1", OBJECTS, 1),
    "Politeness": (gallery.politeness, "politeness-2", OBJECTS, 4),
}


def ask(model, alpha):
    if isinstance(model, Game):
        return model.listener(alpha=alpha)
    return model.S2(alpha1=alpha) if "alpha1" in model.parameters else model.L1(over="state", alpha=alpha)


def memo(case, truth, alpha, ours):
    """Seconds for memo's first and warm calls, as written and inside `jax.jit`. Its answer must be ours."""
    inputs = {
        "heights": HEIGHTS,
        "thresholds": gallery.tall(HEIGHTS).variables["threshold"],
        "kettle": goals.KETTLE,
        "too_dear": goals.TOO_DEAR,
        "verdicts": list(goals.VERDICTS.values()),
    }
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder, "inputs.npz"), truth=truth, alpha=alpha, **inputs)
        for mode in "plain", "jit":
            command = [sys.argv[1], Path(__file__).with_name("rsa_memo.py"), folder, case, mode]
            seconds[mode] = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
            np.testing.assert_allclose(np.load(Path(folder, "answer.npy")), ours.array, rtol=2e-3, atol=1e-7)
    return seconds


def ms(seconds):
    return f"{1000 * seconds:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def warm_seconds(answer, alpha):
    # Alpha differs in each call, so that no answer is remembered.
    return statistics.median(timed(answer, alpha * (1 + n * 1e-9)) for n in range(1, 100))


def first_answers():
    header("First answer", "Target", "Result", "construal", "memo", "Warm: construal", "Warm: memo")
    for name, (build, case, truth, alpha) in TEXTBOOK.items():
        command = [sys.executable, __file__, "--first", name]
        ours = statistics.median(float(subprocess.check_output(command)) for _ in range(5))
        again = warm_seconds(partial(ask, build()), alpha)
        first, later = map(min, zip(*memo(case, truth, alpha, ask(build(), alpha)).values(), strict=True))
        row(name, "20×", f"{first / ours:.0f}×", *map(ms, [ours, first, again, later]))


def warm(name, target, case, truth, alpha, answer):
    ours = warm_seconds(answer, alpha)
    theirs = memo(case, truth, alpha, answer(alpha))
    ratios = [f"{theirs[mode][1] / ours:,.1f}×" for mode in ("jit", "plain")]
    row(name, f"{target}×", *ratios, ms(ours), ms(theirs["jit"][1]), ms(theirs["jit"][0]))


def warm_calls():
    header("Warm call", "Target", "Result", "Without `jax.jit`", "construal", "memo", "memo's first call")
    graded = np.random.default_rng(0).random((SIZE, SIZE))
    for kind, truth, depth, target in (
        ("Boolean", graded < 0.3, 1, 3),
        ("Boolean", graded < 0.3, 5, 10),
        ("Graded", graded, 5, 2),
    ):
        game = Game(range(SIZE), range(SIZE), truth)
        name = f"{kind} game, 2,000 × 2,000, depth {depth}"
        warm(
            name, target, f"game-{depth}", truth, 1.5, lambda a, g=game, d=depth: g.listener(alpha=a, depth=d)
        )
    tall, hyperbole, politeness = (
        gallery.tall(HEIGHTS, antonym=True),
        gallery.hyperbole(),
        gallery.politeness(),
    )
    warm("Tall and short, 300 points", 200, "tall-1", OBJECTS, 4, lambda a: tall.listener("tall", alpha=a))
    warm(
        "Hyperbole, 1,000 values of α",
        2,
        "hyperbole-1",
        OBJECTS,
        ALPHAS,
        partial(ask, hyperbole),
    )
    warm("Politeness, 1,000 values of α", 2, "politeness-2", OBJECTS, ALPHAS, partial(ask, politeness))


def bounds():
    """The bare NumPy steps that the rows which miss their targets cannot do without."""
    header("Step", "Time")
    table, vector = -np.random.default_rng(0).random((SIZE, SIZE)), np.ones(SIZE)
    out, sweep = np.empty_like(table), table.ravel()[:1_000_000]
    for name, step in (
        ("Ten products of a 2,000 × 2,000 table and a vector", lambda: [table @ vector for _ in range(10)]),
        ("Five exponentials of that table", lambda: [np.exp(table, out=out) for _ in range(5)]),
        ("Filling a million cells, and summing them twice", lambda: (sweep.copy().sum(), sweep.sum())),
        ("830,000 exponentials", lambda: np.exp(sweep[:830_000], out=out.ravel()[:830_000])),
    ):
        row(name, ms(statistics.median(timed(step) for _ in range(21))))


def fine_grid():
    return gallery.tall(np.linspace(-4, 4, 2_000), antonym=True).listener()


def sparse_game():
    from scipy.sparse import random_array

    size = 100_000
    truth = random_array((size, size), density=1e-4, rng=0) > 0
    return Game(range(size), range(size), truth, alpha=1.5).listener(int(truth.nonzero()[0][0]), depth=5)


def memory():
    header("Whole process", "Target", "Peak memory", "Time")
    for name, target, job in [
        ("Tall and short, 2,000 points", "500 MB", "fine_grid"),
        ("Sparse game, 100,000 × 100,000, a million true entries, depth 5", "1 GB", "sparse_game"),
    ]:
        seconds, megabytes = process(__file__, "--run", job)
        row(name, target, f"{megabytes:.0f} MB", ms(seconds))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--first", name]:
            build, *_, alpha = TEXTBOOK[name]
            print(timed(lambda: ask(build(), alpha)))
        case ["--run", job]:
            globals()[job]()
        case [_]:
            memory()  # first, since a child's peak memory can include its parent's
            first_answers()
            warm_calls()
            bounds()
        case _:
            sys.exit(__doc__)
