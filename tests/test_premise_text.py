"""Premise files and pasted lists."""

import pytest
from typer.testing import CliRunner

from construal.cli import app
from construal.english.premise_text import find_headings, locate_premises, parse_premise_text

SENTENCES = ["Ann sings.", "Bob sings."]


@pytest.mark.parametrize(
    "text",
    [
        "1. Ann sings.\r\n2. Bob sings.",
        "1 - Ann sings.\n---\n2 - Bob sings.",
        "1.Ann sings.\n2)Bob sings.",
        "1. Ann sings. 2. Bob sings.",
        "(a) Ann sings. (b) Bob sings.",
        "a. Ann sings.\nii. Bob sings.",
        "1\tAnn sings.\n[2] Bob sings.",
        "P1: Ann sings.\nPremise 2: Bob sings.",
        "#1 Ann sings.\n#2. Bob sings. # comment",
        "•Ann sings.\n  – Bob sings.",
        '"Ann sings.";;\n;;\n"Bob sings.";;',
        "Premises: Ann sings. Bob sings.",
        "Ann sings. Further premises:\nBob sings.",
        "The Nixon diamond:\nAnn sings.#comment\n## Cy sings.\nBob sings. # Dan sings.",
    ],
)
def test_markers_comments_and_headings_are_skipped(text):
    assert locate_premises(text) == [(sentence, text.index(sentence)) for sentence in SENTENCES]


@pytest.mark.parametrize(
    "sentence",
    [
        "Ann knows C#.",
        "Ann knows C# and F#.",
        "Ann likes #jazz.",
        "Ann owns car #2.",
        "Ann pressed # twice.",
        "2.5 percent of birds swim.",
        "3 birds swim.",
        "Ann is 3.",
    ],
)
def test_sentence_text_is_preserved(sentence):
    assert parse_premise_text(f"{sentence} Bob sings.") == [sentence, "Bob sings."]


@pytest.mark.parametrize("sentence", ["Most birds fly", "Ann knows the facts", "Ann blicks"])
def test_a_sentence_ending_in_a_colon_is_a_premise(sentence):
    text = f"{sentence}:\n- Bob sings."
    assert (parse_premise_text(text), find_headings(text)) == ([sentence, "Bob sings."], [])


def test_repeated_sentences_have_distinct_offsets():
    assert [offset for _, offset in locate_premises("Al ran. Al ran.\nAl ran.")] == [0, 8, 16]


def run_infer(tmp_path, text):
    (path := tmp_path / "premises.txt").write_text(text, "utf-8")
    return CliRunner().invoke(app, ["infer", "--file", str(path), "--ask", "Ann sings."])


def test_a_skipped_heading_is_reported(tmp_path):
    result = run_infer(tmp_path, "Ann sings. Further premises:\nCy sings.\n")
    assert "probability 1" in result.stdout
    assert "Skipped the heading “Further premises:”" in result.stderr


def test_a_conclusion_does_not_become_a_premise(tmp_path):
    result = run_infer(tmp_path, "Bob sings.\nConclusion:\nAnn sings.\n")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Conclusion:" in result.stderr
