"""Damaged files, odd DataFrames and bad options each get an answer or a `ConstrualError`.

For a long run: CONSTRUAL_FUZZ=100 pytest tests/test_fuzz_files.py
"""

import io
import json
import math
import os
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from mutations import OBJECTS, cell, damaged_frame, damaged_json, damaged_table
from typer.testing import CliRunner

import construal
from construal import ConstrualError, ConstrualWarning
from construal.batching import pools, solving
from construal.cli import app
from construal.learning import gibbs
from construal.rsa import Game

TIMES = int(os.environ.get("CONSTRUAL_FUZZ", "1"))
FILES = {
    "game": "utterance,one,two,cost\nsome,1,1,0\nall,0,1,0.5\nfew,0.8,0.1,\nprior,1,3\n",
    "trials": "role,world,utterance,count,participant\nspeaker,two,all,30,p1\nspeaker,two,some,20,p2\n"
    "speaker,one,few,9,p1\nlistener,one,some,7,p1\nlistener,two,some,5,p2\n",
    "ratings": "role,world,utterance,rating\nlistener,one,some,0.7\nlistener,two,some,0.2\n"
    "listener,one,few,0.9\n",
    "people": "weight (lb),hair,sings,sex\n180.5,dark,yes,male\n190,,no,male\n170,red,no,male\n"
    "100,fair,yes,female\n150,dark,,female\n,fair,yes,female\n",
    "new": "weight (lb),hair,sings\n175,red,no\n120,,yes\n,fair,\n",
}
PROBLEMS = """\
{"id": 1, "premises": ["Al sings."], "ask": "Al dances.", "seed": 2, "tolerance": 0.05}
{"id": "b", "premises": "Al is taller than Bo.", "ask": ["Al is tall."], "theory": "finite"}
{"id": 3.5, "premises": [], "ask": "Sings the."}
"""


def rounds(count):
    """A test for each `count` inputs, so that a failure's seed is its name."""
    return pytest.mark.parametrize(
        "seeds", [range(at * count, (at + 1) * count) for at in range(TIMES)], ids=str
    )


@contextmanager
def in_process(job, workers):
    with ThreadPoolExecutor(1) as pool:
        yield pools.Pool(partial(pool.submit, solving.solve, job), lambda: 1, SystemExit)


@pytest.fixture(autouse=True)
def quick(tmp_path, monkeypatch):
    """Short chains, and no worker processes to start."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(gibbs, "_SWEEPS", 32)
    monkeypatch.setattr(gibbs, "_WARMUP", 8)
    monkeypatch.setattr(pools, "local", in_process)
    for name, text in FILES.items():
        Path(f"{name}.csv").write_text(text)
    warnings.simplefilter("ignore", ConstrualWarning)


def each(seeds, trial):
    """Every failure in a round is reported, with its seed."""
    failures = []
    for seed in seeds:
        try:
            with suppress(ConstrualError):
                trial(Random(seed))
        except Exception as error:
            error.add_note(f"Seed {seed}")
            failures.append(error)
    if failures:
        raise ExceptionGroup("Some inputs got neither an answer nor a ConstrualError.", failures)


def strict(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def run(*arguments):
    """The answer, or None if the input was refused."""
    result = CliRunner().invoke(app, [*arguments, "--json"], catch_exceptions=False)
    if result.exit_code == 0:
        return strict(result.stdout)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Error: " in result.stderr
    return None


def check_distributions(rows):
    for row in rows:
        assert min(row.values()) >= 0
        assert math.fsum(row.values()) == pytest.approx(1)


def check_game(report):
    if report:
        check_distributions([*report["listener"].values(), *report["speaker"].values()])


def check_fit(report):
    if report:
        assert report["trials"] > 0
        for name, (low, high) in strict(json.dumps(report))["intervals"].items():
            assert low is None or low <= report["parameters"][name]
            assert high is None or high >= report["parameters"][name]


def check_learnt(report):
    if report:
        check_distributions(report["predictions"])
        assert all(-1 <= one["mean"] <= 1 for one in report.get("cosines", []))


def damaged(name, random):
    Path("bad.csv").write_bytes(damaged_table(FILES[name], random))
    return "bad.csv"


def frame(name):
    return pd.read_csv(io.StringIO(FILES[name]))


@rounds(150)
def test_truth_tables(seeds):
    each(seeds, lambda random: check_game(run("rsa", damaged("game", random), "--explain")))


@rounds(20)
def test_truth_tables_to_fit(seeds):
    def trial(random):
        free = random.choice(["alpha", "cost", "prior", "truth"])
        check_fit(run("fit", damaged("game", random), "trials.csv", "--free", free))

    each(seeds, trial)


@rounds(60)
def test_trials(seeds):
    def trial(random):
        options = random.choice([[], ["--drop-missing"], ["--by", "alpha=participant"], ["--explain"]])
        check_fit(run("fit", "game.csv", damaged(random.choice(["trials", "ratings"]), random), *options))

    each(seeds, trial)


@rounds(40)
def test_individuals(seeds):
    def trial(random):
        files = random.choice(
            [lambda: (damaged("people", random), "bad.csv"), lambda: ("people.csv", damaged("new", random))]
        )()
        options = random.choice([[], ["--cosine", "weight,male"], ["--categorical", "weight"]])
        check_learnt(run("learn", files[0], "--target", "sex", "--predict", files[1], *options))

    each(seeds, trial)


@rounds(60)
def test_command_line_options(seeds):
    game = "--alpha {}", "--depth {}", "--prior {}", "--prior one={}", "--cost {},{},{}", "--cost all={}"
    fit = "--free {}", "--free alpha={}:{}", "--free cost_all={}:", "--lapse {}", "--scale {} {}", "--seed {}"
    fit += (
        "--column {}={}",
        "--column count={}",
        "--agent {}",
        "--where role={}",
        "--by {}=role",
        "--by alpha={}",
    )
    learn = "--target {}", "--cosine {},{}", "--ignore {}", "--categorical {}", "--seed {}"
    commands = [
        ("rsa game.csv", game, check_game),
        ("fit game.csv trials.csv", game + fit, check_fit),
        ("fit game.csv ratings.csv", game + fit, check_fit),
        ("learn people.csv --target sex --predict new.csv", learn, check_learnt),
    ]

    def trial(random):
        command, options, check = random.choice(commands)
        words = [
            word.format(*(cell(random)[:500] for _ in range(3))) for word in random.choice(options).split()
        ]
        check(run(*command.split(), *words))

    each(seeds, trial)


def shown(result):
    """All that a user may look at must work too."""
    assert repr(result)
    assert result._repr_html_()
    return result


@rounds(60)
def test_frames_to_fit(seeds):
    def trial(random):
        trials = damaged_frame(frame(random.choice(["trials", "ratings"])), random)
        options = random.choice([{}, {"drop_missing": True}, {"by": {"alpha": "participant"}}])
        check_fit(shown(construal.fit("game.csv", trials, **options)).to_dict())

    each(seeds, trial)


@rounds(40)
def test_frames_to_learn(seeds):
    def trial(random):
        table = damaged_frame(frame("people"), random)
        meanings = shown(construal.learn(table if random.random() < 0.6 else frame("people"), "sex"))
        assert meanings.cosines().abs().le(1).all(axis=None)
        check_distributions(meanings.predict(table).to_dict("records"))

    each(seeds, trial)


@rounds(40)
def test_frames_as_truth_tables(seeds):
    def trial(random):
        game = Game.from_table(damaged_frame(pd.DataFrame({"one": [1, 0, 0.5], "two": [1, 1, 0]}), random))
        check_distributions(game.listener().to_dict().values())

    each(seeds, trial)


@rounds(200)
def test_python_options(seeds):
    fit = (
        "model trials free method fixed start by participants lapse agent depth columns labels response where"
    )
    fit += " scale offered drop_missing seed"
    learn = "table target categorical ignore words units lexicon seed"
    batch = "problems theory tolerance seed lexicon pragmatic workers"
    keys = "alpha", "lapse", "world", "role", "count", "speaker", "weight", "male"
    Path("problems.jsonl").write_text(PROBLEMS)
    meanings, result = construal.learn("people.csv", "sex"), construal.fit("game.csv", "trials.csv")

    def trial(random):
        Path("results.jsonl").unlink(missing_ok=True)
        call, names = random.choice(
            [
                *[(partial(construal.fit, model="game.csv", trials="trials.csv"), fit)] * 4,
                (partial(construal.learn, table="people.csv"), learn),
                (partial(construal.batch, problems="problems.jsonl", out="results.jsonl"), batch),
                random.choice(
                    [
                        (partial(meanings.predict, table="new.csv"), "table target"),
                        (partial(meanings.cosine, first="male", second="weight"), "first second"),
                        (result.score, "trials"),
                        (construal.compare, "fits"),
                    ]
                ),
            ]
        )
        value, key = random.choice(OBJECTS), random.choice(keys)
        value = random.choice([value, value, {key: value}, {key: value}, {key: {"one": value}}, [value]])
        answer = call(**{random.choice(names.split()): value})
        check_fit(answer.to_dict() if isinstance(answer, construal.Fit) else None)

    each(seeds, trial)


def batch():
    return construal.batch("problems.jsonl", "results.jsonl", tolerance=0.05)


@rounds(40)
def test_problems(seeds):
    def trial(random):
        Path("problems.jsonl").write_bytes(data := damaged_json(PROBLEMS, random))
        Path("results.jsonl").unlink(missing_ok=True)
        tally, results = batch(), Path("results.jsonl").read_text()
        records = list(map(strict, results.splitlines()))
        filled = [line for line in data.removeprefix(b"\xef\xbb\xbf").splitlines() if line.strip()]
        assert len(records) == tally.answered + tally.failed == len(filled)
        assert "InternalError" not in [record.get("kind") for record in records]
        with suppress(ConstrualError):
            assert batch() == tally._replace(resumed=len(records))
            return
        raise AssertionError("A batch refused its own results.")

    each(seeds, trial)


@rounds(100)
def test_resuming(seeds):
    Path("problems.jsonl").write_text(PROBLEMS)
    tally = batch()
    whole = {path: path.read_text() for path in map(Path, ["results.jsonl", "results.jsonl.manifest"])}

    def trial(random):
        spoilt = random.choice(list(whole))
        before = {
            path: damaged_json(text, random) if path == spoilt else text.encode()
            for path, text in whole.items()
        }
        for path, data in before.items():
            path.write_bytes(data)
        try:
            resumed = batch()
        except ConstrualError:
            assert {path: path.read_bytes() for path in whole} == before
            return
        kept, after = before[Path("results.jsonl")], Path("results.jsonl").read_bytes()
        assert after.startswith(kept[: kept.rfind(b"\n") + 1])
        assert [json.loads(line)["id"] for line in after.splitlines()] == [1, "b", 3.5]
        assert resumed[:2] == tally[:2]

    each(seeds, trial)
