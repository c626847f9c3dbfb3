"""No command writes its input's control characters to a terminal."""

import json

import pytest
from typer.testing import CliRunner

from construal.cli import app
from construal.display.terminal import escape_control_characters

CONTROL = "\x1b[31m\x07\x9b"
ESCAPED = r"\x1b[31m\x07\x9b"


def test_only_control_characters_are_escaped():
    assert escape_control_characters(f"é\t{CONTROL}\r\u202e█\n") == f"é\t{ESCAPED}\\r\\u202e█\n"


@pytest.fixture
def run_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "people.csv": "kind,size\n" + "".join(f"a{CONTROL},{n}\nb,{n + 9}\n" for n in range(1, 5)),
        "new.csv": "size\n2\n",
        "premises.txt": f"Notes{CONTROL}:\nAnn sings.\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    return lambda *arguments: CliRunner().invoke(app, arguments, color=True)


@pytest.mark.parametrize(
    "arguments",
    [
        ["infer", "Ann sings.", "--ask", "Ann \x07sings."],
        ["infer", "--file", "premises.txt", "--ask", "Ann sings."],
        ["infer", "--file", f"missing{CONTROL}", "--ask", "Ann sings."],
        ["infer", f"--unknown{CONTROL}"],
        ["learn", "people.csv", "--target", "kind"],
        ["learn", "people.csv", "--target", "kind", "--predict", "new.csv"],
        ["rsa", f"missing{CONTROL}"],
    ],
)
def test_commands_escape_their_output(run_command, arguments):
    output = run_command(*arguments).output
    assert r"\x07" in output
    assert not set("\x1b\x07\x9b") & set(output)


def test_json_keeps_the_original_text(run_command):
    result = run_command("learn", "people.csv", "--target", "kind", "--predict", "new.csv", "--json")
    assert f"a{CONTROL}" in json.loads(result.stdout)["predictions"][0]
