"""Times the same work through each interface. See docs/performance.md."""

import http.client
import json
import statistics
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import header, process, row, serving, timed

import construal
from construal.rsa import Game

LINES = Path(__file__).with_name("arguments.txt").read_text("utf-8").splitlines()
ARGUMENTS = [line.split(" ? ") for line in LINES]


def served(connection, premises, question):
    body = json.dumps({"premises": [premises], "ask": [question]})
    connection.request("POST", "/api/infer", body, {"Content-Type": "application/json"})
    assert "answers" in json.load(connection.getresponse())


def arguments(folder):
    construal.infer("Al is 2 m tall.", "Al is tall or not tall.")  # to load what is loaded once
    direct, rough = [], 0
    for premises, question in ARGUMENTS:
        direct.append(timed(construal.infer, premises, question))
        rough += construal.infer(premises, question).standard_error > 0.005
    with serving() as address:
        connection = http.client.HTTPConnection(*address)
        served(connection, "Al is 2 m tall.", "Al is tall or not tall.")
        server = [timed(served, connection, *one) for one in ARGUMENTS]
    command = [process("-m", "construal", "infer", premises, "--ask", ask)[0] for premises, ask in ARGUMENTS]
    header(f"{len(ARGUMENTS)} arguments", "Median", "Nine in ten", "Slowest", "All", "Against Python")
    for name, times in ("`construal.infer`", direct), ("The server", server), ("A command each", command):
        figures = *np.quantile(times, [0.5, 0.9, 1]), sum(times)
        row(name, *(f"{one:.2f} s" for one in figures), f"{sum(times) / sum(direct):.2f}×")
    problems = [{"id": at, "premises": [one], "ask": ask} for at, (one, ask) in enumerate(ARGUMENTS)]
    (folder / "problems.jsonl").write_text("\n".join(map(json.dumps, problems)), "utf-8")
    whole, _ = process("-m", "construal", "batch", folder / "problems.jsonl", "--out", folder / "out.jsonl")
    row("One batch", "", "", "", f"{whole:.2f} s", f"{whole / sum(direct):.2f}×")
    print(f"\nShort of the tolerance: {rough}. The slowest:")
    print(
        *(f"{seconds:.1f} s: {line}" for seconds, line in sorted(zip(direct, LINES, strict=True))[-5:]),
        sep="\n",
    )


def jobs(folder, times):
    """For each command, its input's size, its arguments and the same call from Python."""
    rng, side = np.random.default_rng(0), round(100 * times**0.5)
    table, trials, people = (folder / f"{name}.csv" for name in ("table", "trials", "people"))
    truth = pd.DataFrame((rng.random((side, side)) < 0.3) * 1).add_prefix("w").rename("u{}".format)
    truth.to_csv(table)
    chances = np.asarray(Game.from_table(table).speaker(alpha=2).array)
    worlds = rng.integers(side, size=10_000 * times)
    said = (chances.cumsum(axis=1)[worlds] > rng.random((len(worlds), 1))).argmax(axis=1)
    pd.DataFrame({"role": "speaker", "world": truth.columns[worlds], "utterance": truth.index[said]}).to_csv(
        trials, index=False
    )
    measures = pd.DataFrame(rng.normal(size=(300 * times, 4))).add_prefix("x")
    noisy = measures.sum(axis=1) + rng.normal(size=len(measures))
    measures.assign(kind=np.where(noisy > 0, "wug", "dax")).to_csv(people, index=False)
    given, heard = [f"P{i} is a student." for i in range(3 * times)], ("Some students passed.", "P0 passed.")
    yield (
        f"{len(given)} names",
        ["interpret", heard[0], "--ask", heard[1], *(f"--given={one}" for one in given)],
        partial(construal.interpret, *heard, given),
    )
    yield (
        f"{side} × {side}",
        ["rsa", table],
        lambda: [
            agent().to_dict() for game in [Game.from_table(table)] for agent in (game.listener, game.speaker)
        ],
    )
    yield f"{len(worlds):,} trials", ["fit", table, trials], partial(construal.fit, table, trials)
    yield (
        f"{len(measures):,} rows",
        ["learn", people, "--target", "kind", "--predict", people],
        lambda: construal.learn(people, "kind").predict(people),
    )


def commands(folder):
    imports = statistics.median(process("-c", "import numpy, scipy.special")[0] for _ in range(5))
    header("Command", "Input", "From Python", "Whole command", "The rest, against importing NumPy and SciPy")
    for times in 1, 10:
        for size, words, call in jobs(folder, times):
            direct = statistics.median(timed(call) for _ in range(3))
            whole = statistics.median(process("-m", "construal", *words, "--json")[0] for _ in range(3))
            row(
                f"`{words[0]}`",
                size,
                f"{direct:.2f} s",
                f"{whole:.2f} s",
                f"{(whole - direct) / imports:.1f}×",
            )


if __name__ == "__main__":
    warnings.simplefilter("ignore", construal.ConstrualWarning)
    with tempfile.TemporaryDirectory() as scratch:
        arguments(Path(scratch))
        commands(Path(scratch))
