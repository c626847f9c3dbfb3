"""`construal rsa`, and truth tables as people save them."""

import json
import math

import pytest
from typer.testing import CliRunner

from construal.cli import app

CLEAN = "utterance,one,two\nsome,1,1\nall,0,1\n"


@pytest.fixture
def run(tmp_path):
    def run(text, *options):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return CliRunner().invoke(app, ["rsa", str(path), *options])

    return run


@pytest.fixture
def answer(run):
    def answer(text, *options):
        result = run(text, "--json", *options)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return answer


def test_the_json_contract(answer):
    assert answer(CLEAN) == {
        "listener": {"some": {"one": 0.75, "two": 0.25}, "all": {"one": 0, "two": 1}},
        "speaker": {
            "one": {"some": 1, "all": 0},
            "two": {"some": pytest.approx(1 / 3), "all": pytest.approx(2 / 3)},
        },
    }


def test_alpha_and_depth(answer):
    assert answer(CLEAN, "--depth", "50")["listener"]["some"]["two"] == pytest.approx(1 / 102)
    assert answer(CLEAN, "--alpha", "inf")["speaker"]["two"] == {"some": 0, "all": 1}
    assert answer(CLEAN, "--depth", "0") == {
        "listener": {"some": {"one": 0.5, "two": 0.5}, "all": {"one": 0, "two": 1}},
        "speaker": {},
    }


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (CLEAN, ["--prior", "1,3", "--cost", "0,0.5"]),
        (CLEAN, ["--prior", "two=75%", "--prior", "ONE = 1/4", "--cost", "all=0,5"]),
        (CLEAN, ["--prior", "one=1, two=3", "--cost", "0", "--cost", ".5"]),
        ("u;one;two;Cost\nPrior;0,25;0,75\nsome;1;1;\nall;0;1;0,5\n", []),
        ("u,cost,one,two\nsome,0,1,1\nall,9,0,1\nprior,,1,3\n", ["--cost", "0,0.5"]),
    ],
)
def test_priors_and_costs(answer, text, options):
    assert answer(text, *options)["speaker"]["two"]["some"] == pytest.approx(0.75 / (0.75 + math.exp(-0.5)))


def test_a_cost_option_changes_only_the_utterance_it_names(answer):
    table = "u,one,two,cost\nsome,1,1,1\nall,0,1,2\n"
    assert answer(table, "--cost", "all=1")["speaker"]["two"]["all"] == pytest.approx(2 / 3)


def test_a_small_prior_is_unchanged(answer):
    assert answer(CLEAN, "--depth", "0", "--prior", "0.00003,0.99997")["listener"]["some"]["one"] == 0.00003


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff,one,two\r\nsome,TRUE,true\r\nall,FALSE,True\r\n",
        "utterance;one;two\nsome;1,0;1,000\nall;0,0;1,0\n",
        "sep=;\n;one;two\nsome;WAHR;WAHR\nall;FALSCH;WAHR",
        "\tone\ttwo\rsome\t1\t1\rall\t0\t1\r",
        "Scalar game, first version\n\nutterance,one,two\n,,\nsome,1,1\n\nall,0,1\n,,\n",
        "Scalar game,,\n,worlds,\n,one,two\nsome,1,1\nall,0,1\n",
        "Scalar game; draft\nmade today\nby me\n,one,two\nsome,1,1\nall,0,1\n",
        ',,,,\n, "utterance", "one" ,two ,\n, some , 1, 1,\n,all,0 ,1,\n',
        '"one","two"\n"some",1,1\n"all",0,1\n',
        "word,,one,,two\nsome,,1,,1\nall,,0,,1\n",
        ",one,two\nsome,x,x\nall,,x\n",
        ",two,one\nsome,1,1\nall,1\n",
        "utterance|one|two\nsome|yes|100%\nall|no|1e0\n",
    ],
)
def test_a_table_as_people_save_it(answer, text):
    assert answer(text) == answer(CLEAN)


@pytest.mark.parametrize(
    "header",
    [
        ",0,1",
        "utterance,0,1",
        "word,0,1",
        "0,1",
        "Title\n,0,1",
        "My game, v2\nutterance,0,1",
        "Title\nword,0,1",
    ],
)
def test_worlds_named_like_truth_values(answer, header):
    assert answer(f"{header}\nsome,1,1\nall,0,1\n")["listener"] == {
        "some": {"0": 0.75, "1": 0.25},
        "all": {"0": 0, "1": 1},
    }


def test_graded_truth_and_quoted_names(answer):
    heard = answer(
        ',"red, small",b;c\n"well, yes",0.2,0.6\n',
        "--depth",
        "0",
        "--prior",
        "red, small=3",
        "--prior",
        "b;c=1",
    )
    assert heard["listener"] == {"well, yes": pytest.approx({"red, small": 0.5, "b;c": 0.5})}


def test_undefined_rows_are_left_out_and_explained(run):
    result = run(",zero,one\nsome,0,1\nnever,0,0\n", "--json")
    assert json.loads(result.stdout) == {
        "listener": {"some": {"zero": 0, "one": 1}},
        "speaker": {"one": {"some": 1, "never": 0}},
    }
    assert "'never': it is true in no world" in result.stderr
    assert "'zero': no utterance is true there" in result.stderr


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "holds no table"),
        ("some\nall\n", [], "commas, semicolons or tabs"),
        (",one,two\n", [], "no utterances"),
        (",one,two\nsome,1,maybe\n", [], "line 2, column 'two': 'maybe' is not a truth value"),
        (",one,two\nsome,1,2\n", [], "'2' is not a truth value"),
        (",one,two\nsome,1,nan\n", [], "'nan' is not a truth value"),
        (",one,two\nsome,1,\nall,0,1\n", [], "line 2, column 'two': the cell is empty"),
        (",one,two\nsome,1,0,5\nall,0,1\n", [], "line 2: this row has 3 values"),
        (",one,two\nsome,0,5,1\nall,0,1,0\n", [], "line 2: this row has 3 values"),
        ("one,two\nsome,1,maybe\nall,0,1\n", [], "'maybe' is not a truth value"),
        (',one,two\nsome,x,x\n"all,,x\nfew,x,\n', [], "quotation mark before 'all,,x"),
        (",one,one\nsome,1,1\n", [], "column 'one' twice"),
        (",one,two\nsome,1,1\nsome,0,1\n", [], "utterance 'some' twice"),
        (",one,two\n,1,1\nall,0,1\n", [], "line 2: the utterance has no name"),
        (",one,,two\nsome,1,1,1\n", [], "column 3 has no name"),
        ("some,1,1\nall,0,1\n", [], "header is taken to be line 1"),
        (";one;two\nsome;1;1\nprior;1,000;2\n", [], "could be 1000 or a decimal"),
        (";one;two\nsome;1;0,5\nprior;1.200;2\n", [], "could be 1200 or a decimal"),
        (",one,two\nsome,0,0\n", [], "true in no world"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", [], "not UTF-8"),
        (CLEAN, ["--prior", "1,2,3"], "2 numbers in the table's order"),
        (CLEAN, ["--prior", "one=1"], "no entry for world = 'two'"),
        (CLEAN, ["--prior", "1,-1"], "-1 at world = 'two'"),
        (CLEAN, ["--cost", "smoe=1"], "Did you mean 'some'"),
        (CLEAN, ["--cost", "all=a lot"], "'a lot' is not a number"),
        (CLEAN, ["--cost", "all=1", "--cost", "all=2"], "twice"),
        (CLEAN, ["--alpha", "-1"], "at least 0"),
        (CLEAN, ["--depth", "-1"], "at least 0"),
    ],
)
def test_what_cannot_be_used_is_named(run, text, options, message):
    result = run(text, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
