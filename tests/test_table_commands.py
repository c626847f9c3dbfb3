"""`construal fit` and `construal learn`, and long tables as people save them."""

import json
import math
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import construal
from construal.cli import app

GAME = "utterance,one,two\nsome,1,1\nall,0,1\n"
TRIALS = "role,world,utterance,count\nspeaker,two,all,80\nspeaker,two,some,19.5\nspeaker,two,some,0.5\n"
PEOPLE = "weight,hair,sex\n1.805,dark,male\n1.9,,male\n1.7,fair,male\n"
PEOPLE += "1,fair,female\n1.5,dark,female\n,fair,female\n"
SAVED = {
    "tabs": lambda text: text.replace(",", "\t"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "byte-order mark": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\n  \n,,\n"),
    "stray spaces": lambda text: text.replace(",", " , "),
    "upper-case header": lambda text: text[: text.index("\n")].upper() + text[text.index("\n") :],
    "title": lambda text: "Experiment 1, run in May,,\nsex\n\n" + text,
    "trailing separators": lambda text: text.replace("\n", ",,\n"),
    "index": lambda text: "".join(f"{n or ''},{line}\n" for n, line in enumerate(text.splitlines())),
    "from R": lambda text: "".join(
        f"{n},"[: 2 * n] + f"{line}\n" for n, line in enumerate(text.splitlines())
    ).replace(",", "\t"),
    "quotes": lambda text: "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines()),
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, **files):
        for name, text in (
            {"game": GAME, "trials": TRIALS, "people": PEOPLE, "new": "weight\n1.75\n"} | files
        ).items():
            Path(f"{name}.csv").write_bytes(text.encode())
        return CliRunner().invoke(app, command.split())

    return run


@pytest.fixture
def answer(run):
    def answer(command, **files):
        result = run(f"{command} --json", **files)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return answer


FIT, LEARN = "fit game.csv trials.csv", "learn people.csv --target sex --predict new.csv"


def test_the_fit_as_json(answer):
    result = answer(FIT)
    assert result["parameters"] == pytest.approx({"alpha": 2}, abs=1e-5)
    assert construal.fit("game.csv", "trials.csv").to_dict() == result
    assert result["log_likelihood"] == pytest.approx(80 * math.log(0.8) + 20 * math.log(0.2))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--free cost_some", {"cost_some": math.log(2)}),
        ("--free cost:Some --alpha 4", {"cost_some": -math.log(2) / 2}),
        ("--free COST", {"cost_all": -math.log(2)}),
        ("--free alpha=0:1.5", {"alpha": 1.5}),
        ("--free prior", {"prior_one": 0.75, "prior_two": 0.25}),
        ("--alpha 2", {}),
        ("--by alpha=role --where role=speaker", {"alpha[speaker]": 2}),
        ("--lapse 0.2", {"alpha": math.log2(7)}),
    ],
)
def test_what_is_free(answer, options, expected):
    assert answer(f"{FIT} {options}")["parameters"] == pytest.approx(expected, abs=1e-4)


def test_columns_by_role_and_notes(run):
    trials = "Task,Shown,Picked\nspeaker,two,all\nSPEAKER,one,all\nlistener,some,one\nlistener,all,\n"
    names = "role=task speaker.world=shown speaker.utterance=picked"
    names += " listener.utterance=shown listener.world=picked"
    result = run(
        f"{FIT} --drop-missing --explain " + " ".join(f"--column {name}" for name in names.split()),
        trials=trials,
    )
    assert "on 3 trials" in result.stdout
    assert "observed" in result.stdout
    assert "left out: 1, first trials.csv, row 5" in result.stderr
    assert "A lapse rate was added" in result.stderr


def test_the_posterior_as_json(answer):
    trials = "participant,world,utterance,count\n" + "".join(
        f"p{n},two,all,40\np{n},two,some,10\n" for n in range(6)
    )
    result = answer(f"{FIT} --agent speaker --participants alpha", trials=trials)
    assert result["parameters"]["alpha"] == pytest.approx(2, abs=0.15)
    assert [row["participant"] for row in result["participants"]] == [f"p{n}" for n in range(6)]
    assert result["r_hat"]["alpha"] < 1.02


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_tables_as_people_save_them(answer, saved):
    assert answer(FIT, trials=saved(TRIALS)) == answer(FIT)
    assert answer(LEARN, people=saved(PEOPLE), new=saved(PEOPLE)) == answer(LEARN, new=PEOPLE)


def test_a_blank_row_to_predict_is_not_skipped_in_silence(run):
    result = run(f"{LEARN} --json", new="weight,hair\n1.8,dark\n,\nNA,\n")
    assert len(json.loads(result.stdout)["predictions"]) == 2
    assert "new.csv, row 3 is blank" in result.stderr


def test_nor_is_a_blank_first_row(run):
    assert "new.csv, row 2 is blank" in run(LEARN, new='weight\n""\n1.8\n').stderr
    assert "blank" not in run(LEARN, new="weight\n1.8\n\n\n").stderr


@pytest.mark.parametrize(
    "written", ["1 234 567,5", "1\u202f234\u202f567.5", "1,234,567.5", "1.234.567,5", "1'234'567.5"]
)
def test_thousands_that_can_be_nothing_else(answer, written):
    grouped, plain = (PEOPLE.replace("1.805", f'"{own}"') for own in (written, 1234567.5))
    assert answer(LEARN, people=grouped) == answer(LEARN, people=plain)


def test_a_column_of_thousands_is_a_measure_or_is_refused(run, answer):
    people = "pay\tsex\n52 000\tmale\n61 500\tmale\n38 000\tfemale\n9 000\tfemale\n"
    new = "pay\n40000\n"
    assert answer(LEARN, people=people, new=new) == answer(LEARN, people=people.replace(" ", ""), new=new)
    points = people.replace("52 000", "1.052.000").replace(" ", ".")
    assert "'61.500' could be 61500" in run(LEARN, people=points, new=new).stderr


def test_one_column_with_decimal_commas(answer):
    (chances,) = answer(LEARN, new="Weights in May\nweight\n1,75\n")["predictions"]
    assert chances == answer(LEARN)["predictions"][0]
    assert chances["male"] == pytest.approx(1 - chances["female"])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (
            "speaker,tow,all,1",
            "trials.csv, row 6, column 'world': 'tow' is not a known world. Did you mean 'two'?",
        ),
        ("speker,two,all,1", "row 6, column 'role': 'speker' is not a known role. Did you mean 'speaker'?"),
        ("speaker,two,all,ten", "row 6, column 'count': 'ten' is not a number"),
        ("speaker,two,all,-1", "row 6, column 'count': -1 cannot be a number of trials"),
        ('speaker,two,all,"1,200"', "row 6, column 'count': '1,200' could be 1200"),
        ("speaker,two,NA,1", "row 6, column 'utterance': this cell is missing"),
        ("speaker,two", "row 6, column 'utterance': this cell is missing"),
        ("speaker,two,all,1,5", "row 6: this row has more cells than the header on row 1"),
        ("\n" * 60 + "speaker,two,all,1,5,6,7", "row 66: this row has more cells"),
        ('speaker,"two,all,1', "row 6: a quotation mark is never closed"),
    ],
)
def test_a_bad_row_is_named(run, row, message):
    result = run(FIT, trials=f"{TRIALS}\n{row}\n")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("command", "files", "message"),
    [
        (FIT, {"trials": TRIALS.replace("count", "n")}, "--column count=n"),
        (FIT, {"trials": TRIALS.replace("world", "wrld")}, "Did you mean 'wrld'"),
        (FIT, {"trials": ""}, "holds no table"),
        (FIT, {"trials": TRIALS.replace("count", "world")}, "2 columns named 'world'"),
        (FIT, {"trials": "role,world,utterance\n"}, "no rows"),
        (f"{FIT} --free alpha=2", {}, "with a range"),
        (f"{FIT} --by alpha", {}, "NAME=COLUMN"),
        (
            LEARN,
            {"new": "weight,hair\n1,drak\n"},
            "new.csv, row 2, column 'hair': 'drak' is not a known class",
        ),
        (LEARN, {"people": PEOPLE.replace("1.7", "1.7o")}, "people.csv, row 4, column 'weight': '1.7o'"),
        ("learn people.csv", {}, "Say what to show"),
        ("learn people.csv --cosine weight,sex", {}, "as in 'sex=female'"),
        ("learn absent.csv --target sex", {}, "Cannot read absent.csv"),
    ],
)
def test_bad_input(run, command, files, message):
    result = run(command, **files)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_cosines_and_numbered_classes(answer):
    cosines = {tuple(one["words"]): one["mean"] for one in answer("learn people.csv --target sex")["cosines"]}
    assert cosines["sex=male", "weight"] == -cosines["sex=female", "weight"] > 0.4
    numbered = PEOPLE.replace("female", "0").replace("male", "1")
    assert list(answer(LEARN, people=numbered)["predictions"][0]) == ["0", "1"]


def test_only_sampling_needs_the_extra(run):
    run("--version")
    script = "import sys; sys.modules['numpyro'] = None; from construal.cli import app; app()"
    results = [
        subprocess.run(
            [sys.executable, "-X", "importtime", "-c", script, *command.split()],
            capture_output=True,
            text=True,
        )
        for command in (FIT, LEARN, f"{FIT} --nuts")
    ]
    assert [result.returncode for result in results] == [0, 0, 2]
    assert not any(" jax" in result.stderr or " arviz" in result.stderr for result in results)
    assert "construal[fit]" in results[2].stderr
