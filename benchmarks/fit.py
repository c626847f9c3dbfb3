"""Times `fit` beside memo with NumPyro, and prints the ratios as Markdown tables. See docs/performance.md.

Usage: fit.py [PYTHON FOLDER], where PYTHON is an interpreter that has memo-lang 1.3.3, NumPyro and pandas,
and FOLDER holds overinformative_degen2020.csv and hyperbole_kao2014.csv. Without them, memo is left out.
"""

import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import header, process, row, timed

import construal
from construal.records import read_records
from construal.rsa import Game

sys.path.append(str(Path(__file__).parent.parent / "examples" / "fits"))
import hyperbole
import overinformative

EXAMPLES = {
    "overinformative": (overinformative, "overinformative_degen2020.csv"),
    "hyperbole": (hyperbole, "hyperbole_kao2014.csv"),
}
SEEDS = range(5)
# NumPyro's own settings, and the dense mass matrix and short warm-up that `fit` has.
PEERS = {"default": {"dense": False, "warmup": 1000}, "dense": {"dense": True, "warmup": 300}}


def constants():
    o = overinformative
    return {
        "said": [[word is not None for word in u] for u in o.DESCRIPTIONS],
        "right": [[np.equal(u, kind) for kind in o.KINDS] for u in o.DESCRIPTIONS],
        "how_many": [[o.how_many(c, kind) for kind in o.KINDS] for c in o.CONDITIONS],
        "available": [[1.0 * o.describes_something(u, c) for u in o.DESCRIPTIONS] for c in o.CONDITIONS],
        "coded": [o.DESCRIPTIONS.index(o.RESPONSES[name]) for name in sorted(o.RESPONSES)],
        "price_prior": list(hyperbole.PRICE_PRIOR.values()),
        "too_dear": list(hyperbole.TOO_DEAR.values()),
    }


def ours(name, path, seed, out):
    import numpyro  # noqa: F401  (neither side is charged for its imports)

    import construal.fitting  # noqa: F401

    start = time.perf_counter()
    posterior = EXAMPLES[name][0].fit(path, method="nuts", seed=int(seed))
    np.savez(out, seconds=time.perf_counter() - start, **posterior.draws)


def run(command, out, python=sys.executable):
    """The least effective size of any parameter, the seconds, the peak megabytes, and the draws."""
    from arviz_stats.base import array_stats

    _, megabytes = process(*map(str, command), python=python)
    draws = dict(np.load(out))
    seconds = float(draws.pop("seconds"))
    return min(float(array_stats.ess(own)) for own in draws.values()), seconds, megabytes, draws


def sampling(python, data, folder):
    header(
        "Effective samples a second", "Target", "Result", "construal", "memo", "memo, dense", "Peak memory"
    )
    out, given = folder / "out.npz", folder / "constants.npz"
    for name, (_, file) in EXAMPLES.items():
        runs = {"ours": [run([__file__, "--ours", name, data / file, seed, out], out) for seed in SEEDS]}
        for peer, settings in PEERS.items():
            np.savez(given, **constants(), **settings)
            script = Path(__file__).with_name("fit_memo.py")
            runs[peer] = [run([script, name, data / file, seed, out, given], out, python) for seed in SEEDS]
        best = max(runs["default"] + runs["dense"], key=lambda one: one[0])
        for parameter, own in runs["ours"][0][3].items():  # the posteriors must be the same
            assert abs(own.mean() - best[3][parameter].mean()) < 0.25 * own.std(), parameter
        rate = {
            who: statistics.median(ess / seconds for ess, seconds, *_ in own) for who, own in runs.items()
        }
        shown = [
            f"{rate[who]:.0f}, in {statistics.median(one[1] for one in own):.1f} s"
            for who, own in runs.items()
        ]
        ratio = f"{rate['ours'] / max(rate[peer] for peer in PEERS):.1f}×"
        row(name, "2×", ratio, *shown, f"{max(one[2] for one in runs['ours']):.0f} MB")


def million_trials(folder):
    header("A million trials", "Beside reading them", "construal.fit", "Our reader", "pandas.read_csv")
    game = Game(["a", "b", "c"], {"x": {"a", "b"}, "y": {"b", "c"}, "z": {"c"}})
    rng, size, path = np.random.default_rng(0), 1_000_000, folder / "trials.csv"
    tables = {"speaker": game.speaker(alpha=2), "listener": game.listener(alpha=2)}
    cells = pd.concat(
        own.to_pandas().stack().reset_index(name="p").assign(role=role) for role, own in tables.items()
    )
    trials = cells.sample(size, replace=True, weights=cells["p"].to_numpy() + 0.01, random_state=0).drop(
        columns="p"
    )
    trials.assign(participant=rng.integers(5000, size=size), time=rng.integers(300, 9000, size)).to_csv(
        path, index=False
    )
    jobs = partial(construal.fit, game, path), partial(read_records, path), partial(pd.read_csv, path)
    seconds = [min(timed(job) for _ in range(3)) for job in jobs]
    ratios = f"{seconds[0] / seconds[1]:.1f}×, or {seconds[0] / seconds[2]:.1f}× pandas"
    row("Five columns; alpha and a lapse rate", ratios, *(f"{own:.2f} s" for own in seconds))


def simulated(utterances, worlds, people=1, situations=None):
    """A random game, and each person's choices in both roles, in its first so many situations."""
    rng = np.random.default_rng(0)
    truth = rng.random((utterances, worlds)) < 0.3
    truth[rng.integers(utterances, size=worlds), range(worlds)] = True
    truth[range(utterances), rng.integers(worlds, size=utterances)] = True
    game, parts = Game(range(worlds), range(utterances), truth), []
    true = game.replace(cost=rng.normal(0, 0.3, utterances), alpha=1.5)
    for role, table in ("speaker", true.speaker()), ("listener", true.listener()):
        chances = np.asarray(table.array)[:situations]
        counts = rng.multinomial(300 if people == 1 else 20, chances, (people, len(chances)))
        columns = dict(zip(["participant", *table.dims], np.nonzero(counts), strict=True))
        parts.append(pd.DataFrame({**columns, "role": role, "count": counts[counts > 0]}))
    return game, pd.concat(parts)


def scaling():
    header("Ten times the", "Ratio", "Small", "Large")
    for title, sizes, job in (
        ("Free costs", (10, 100), lambda n: partial(construal.fit, *simulated(n, 30), "cost")),
        (
            "People, each with her own alpha",
            (100, 1000),
            lambda n: partial(construal.fit, *simulated(6, 5, n), by={"alpha": "participant"}),
        ),
        ("Cells, all with trials", (316, 1000), lambda n: partial(construal.fit, *simulated(n, n))),
        (
            "Cells, ten rows with trials",
            (316, 1000),
            lambda n: partial(construal.fit, *simulated(n, n, 1, 5)),
        ),
    ):
        small, large = (timed(job(size)) for size in sizes)
        row(title, f"{large / small:.1f}× the time", f"{small:.2f} s", f"{large:.2f} s")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--ours"]:
        ours(*sys.argv[2:])
    else:
        with tempfile.TemporaryDirectory() as scratch:
            if sys.argv[1:]:
                sampling(sys.argv[1], Path(sys.argv[2]), Path(scratch))
            million_trials(Path(scratch))
        scaling()
