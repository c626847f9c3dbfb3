"""`construal infer`."""

import itertools
import json
import os
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

import construal
from construal.cli import app, console

TWEETY = ["Most birds fly.", "Tweety is a bird.", "--ask", "Tweety flies."]
COMMANDS = typer.main.get_command(app).commands


def run(*arguments):
    return CliRunner().invoke(app, ["infer", *map(str, arguments)], catch_exceptions=False)


def test_json_matches_the_library():
    result = run(
        *TWEETY, "--ask", "Tweety is a bird.", "--seed", 3, "--tolerance", 0.01, "--json", "--explain"
    )
    expected = construal.infer(TWEETY[:2], ["Tweety flies.", "Tweety is a bird."], tolerance=0.01, seed=3)
    assert (result.exit_code, result.stderr) == (0, "")
    for record, answer in zip(json.loads(result.stdout)["answers"], expected, strict=True):
        for field in ("sentence", "probability", "standard_error", "verdict"):
            assert record[field] == getattr(answer, field)
        assert record["logical_form"] == str(answer.logical_form)


def test_a_command_repeats_across_processes_and_loads_nothing_slow():
    def output(hash_seed):
        command = [sys.executable, "-X", "importtime", "-m", "construal", "infer", *TWEETY, "--json"]
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    first, second = output("1"), output("2")
    assert first.stdout == second.stdout
    imported = {line.split("|")[-1].strip() for line in first.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"scipy", "z3", "lemminflect", "rich.progress"}


def test_an_open_question_never_prints_as_certain():
    result = run("All poodles are dogs.", "All dogs are animals.", "--ask", "Some animals are not poodles.")
    assert "probability 0.99" in result.stdout


def test_a_conflict_names_only_the_premises_in_it():
    result = run(
        "All cats purr.",
        "Tom is happy.",
        "Tom is a cat.",
        "Al sings.",
        "Tom does not purr.",
        "--ask",
        "Al sings.",
    )
    assert (result.exit_code, result.stdout) == (3, "")
    assert result.stderr.splitlines()[1:] == [
        "  1. All cats purr.",
        "  3. Tom is a cat.",
        "  5. Tom does not purr.",
    ]


def test_a_conflict_through_existential_import_says_so():
    result = run("All unicorns fly.", "No unicorns fly.", "--ask", "Al sings.")
    assert result.exit_code == 3
    assert "there are such things" in result.stderr


def test_a_search_that_gives_up_does_not_claim_a_conflict():
    # Half-planes cannot make C hold just where A and B differ, but logic alone cannot see that.
    premises = [
        f"{'Every' if a != b else 'No'} thing that is {a} and is {b.replace('red', 'round')} is hot."
        for a in ("red", "not red")
        for b in ("red", "not red")
    ]
    premises += [
        f"Some things are {a} and are {b}." for a in ("red", "not red") for b in ("round", "not round")
    ]
    result = run(*premises, "--ask", "Al is hot.", "--theory", "bernardy2018")
    assert (result.exit_code, result.stdout) == (3, "")
    assert "gave up" in result.stderr
    assert "conflict" not in result.stderr


@pytest.mark.parametrize(("ask", "meant"), [("Twety flies.", "Tweety")])
def test_a_likely_typo_gets_a_warning(ask, meant):
    result = run(*TWEETY[:3], ask)
    assert result.exit_code == 0
    assert f"Did you mean “{meant}”?" in result.stderr
    with pytest.warns(construal.ConstrualWarning, match=meant):
        construal.infer(TWEETY[:2], ask)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Birds most fly the.", "--ask", "Al sings."], "^"),
        (["", "--ask", "Al sings."], "empty"),
        (["Al sings."], "--ask"),
        ([*TWEETY, "--theory", "fuzzy"], "finite, classical, bernardy2018"),
        ([*TWEETY, "--tolerance", "0"], "at least"),
        ([*TWEETY, "--tolerance", "nan"], "finite number"),
        ([*TWEETY, "--seed", "-1"], "seed"),
        ([*TWEETY, "--file", "missing.txt"], "missing.txt"),
        ([*TWEETY, "--lexicon", "."], "Cannot read"),
        (["Al sings."] * 1001 + ["--ask", "Al sings."], "1000 premises"),
    ],
)
def test_bad_input_exits_with_2(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "Most birds fly.\nTweety is a bird.\n",
        "\ufeffMost birds fly.\r\n\r\n  Tweety is a bird.",
        "Premises:\n1. Most birds fly.  # a comment\n2) Tweety is a bird.\n",
        "- most birds fly\n- tweety is a bird\n",
        "Most birds fly. Tweety is a bird.",
        '"Most birds fly.";;\n;;\n"Tweety is a bird.";;\n',
    ],
)
def test_a_file_of_premises_as_people_save_it(tmp_path, text):
    path = tmp_path / "premises.txt"
    path.write_bytes(text.encode())
    assert run("--file", path, *TWEETY[2:]).stdout == run(*TWEETY).stdout


@pytest.mark.parametrize(("content", "message"), [(b"", "no premises"), (b"\x89PNG\0\0\0\x81", "UTF-8")])
def test_an_unusable_file(tmp_path, content, message):
    path = tmp_path / "premises.txt"
    path.write_bytes(content)
    result = run("--file", path, *TWEETY[2:])
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_long_run_shows_progress_on_standard_error(monkeypatch):
    monkeypatch.setattr(console, "_QUIET_SECONDS", 0)
    result = run(*TWEETY, "--tolerance", 0.001, "--json")
    assert result.stderr.startswith("Sampling: ")
    assert json.loads(result.stdout)["answers"][0]["standard_error"] <= 0.001


def test_the_version_and_the_names():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"construal {construal.__version__}\n"
    assert {"infer", "fit", "rsa"} <= set(dir(construal))


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_and_explains_every_option(name):
    assert f"construal {name} " in CliRunner().invoke(app, [name, "--help"]).stdout.partition("Example:")[2]
    assert [one.name for one in COMMANDS[name].params if not one.help.endswith(".")] == []
    assert f"{COMMANDS[name].help.splitlines()[0]}\n" in CliRunner().invoke(app, ["--help"]).stdout


@pytest.mark.parametrize(
    "command",
    [
        ["infer", "Ann sings.", "--ask", "Bob sings."],
        ["interpret", "Ann sings.", "--ask", "Bob sings.", "--tolerance", "0.05"],
        ["rsa", "table.csv"],
    ],
)
def test_junk_in_any_option_gets_an_answer_or_a_message(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text(",1,2\nsome,1,1\nall,0,1\n")
    (tmp_path / "folder.png").mkdir()
    junk = "", "-1", "nan", "inf", "9" * 400, "=", "all=nan", "\udcff", "folder.png", "x" * 5000 + "/a.png"
    options = [one.opts[0] for one in COMMANDS[command[0]].params if one.metavar and one.opts[0][0] == "-"]
    assert options
    for option, value in itertools.product(options, junk):
        result = CliRunner().invoke(app, [*command, option, value], catch_exceptions=False)
        assert result.exit_code == 0 or (result.exit_code, result.stdout) == (2, ""), (option, value)
