"""`prove`, its command, and verdict-only batches."""

import json
import pickle

import pytest
from typer.testing import CliRunner

import construal
from construal import ConflictError, InputError
from construal.cli import app
from construal.logic import Individual, Predicate, every
from construal.proof.search import Outcome, Prover
from construal.sampling.sampler import Sampler

pytestmark = pytest.mark.filterwarnings("ignore::construal.ConstrualWarning")

CATS = ["Every cat purrs.", "Rex barks.", "Tom is a cat.", "Tom sleeps."]
COLOURS = ["red", "blue", "green", "round", "square", "wooden"]


def run_command(*arguments):
    return CliRunner().invoke(app, arguments)


@pytest.mark.parametrize(
    ("premises", "question", "verdict", "used"),
    [
        (CATS, "Tom purrs.", "entailed", [0, 2]),
        (CATS, "No cat sleeps.", "contradicted", [2, 3]),
        (CATS, "Rex purrs.", "open", []),
        (CATS, "Rex sleeps or Rex does not sleep.", "entailed", []),
        (["Cy dances.", "Ann is Bob.", "Ann sings."], "Bob sings.", "entailed", [1, 2]),
        (["Ann sings.", "Ann sings and dances."], "Ann dances and sings.", "entailed", [1]),
        (["Al sings.", "There are no dogs."], "The dog barks.", "contradicted", [1]),
        (["Ann sings.", "Cy hums."], "If Ann does not sing then Bob dances.", "entailed", [0]),
        (["Every cat purrs.", "Cy hums."], "If Tom is a cat then Tom purrs.", "entailed", [0]),
        (["Cy hums.", "Ann probably sings."], "Ann probably sings.", "entailed", [1]),
        (["Ann probably sings."], "Bob probably sings.", "open", []),
        (
            ["Al is taller than Bo.", "Al hums.", "Bo is taller than Cy."],
            "Cy is taller than Al.",
            "contradicted",
            [0, 2],
        ),
    ],
)
def test_verdict_and_premises_used(premises, question, verdict, used):
    proof, answer = construal.prove(premises, question), construal.infer(premises, question, tolerance=0.1)
    assert proof.verdict == answer.verdict == verdict
    assert proof.premises_used == tuple(premises[index] for index in used)
    assert verdict == "open" or proof.notes == answer.notes


def test_nothing_is_sampled(monkeypatch):
    monkeypatch.delattr(Sampler, "__init__")
    proof = construal.prove(["Most birds fly.", "Tweety is a bird."], "Tweety flies.")
    assert (proof.verdict, proof.notes) == ("open", ())
    assert "Tweety is a bird and does not fly." in proof.counter_example


def test_entailed_question_has_no_counter_example():
    assert construal.prove(CATS, "Tom purrs.").counter_example is None


def test_long_chain_among_distractors():
    words = [Predicate(f"p{index}") for index in range(12)]
    ann = Individual("Ann")
    chain = [words[0](ann), *(every(words[index], words[index + 1]) for index in range(11))]
    distractors = [every(word, Predicate(f"q{index}")) for index, word in enumerate(words)]
    proof = construal.prove([*distractors, *chain], words[-1](ann), "classical")
    assert proof.premises_used == tuple(map(str, chain))


def test_pigeonhole():
    names = ["Ann", "Bob", "Cy", "Dan", "Eve", "Fay", "Gus"]
    premises = [" or ".join(f"{name} is {colour}" for colour in COLOURS) for name in names]
    premises += [f"At most one thing is {colour}." for colour in COLOURS[:-1]]
    assert construal.prove(premises, "At least two things are wooden.").verdict == "entailed"


@pytest.mark.parametrize("ask", ["Ann sings.", "Bob dances.", []])
def test_conflict_is_raised_whatever_is_asked(ask):
    with pytest.raises(ConflictError, match=r"2\. Bob dances\.\n  3\. Bob does not dance\."):
        construal.prove(["Ann sings.", "Bob dances.", "Bob does not dance."], ask)


def test_question_about_a_number_is_refused():
    with pytest.raises(InputError, match="asks for a number"):
        construal.prove("Ann is tall.", "How tall is Ann?")


def test_undecided_question_is_open_with_a_note(monkeypatch):
    monkeypatch.setattr(Prover, "check", lambda *_: Outcome("unknown"))
    proof = construal.prove(CATS, "Tom purrs.")
    assert proof.verdict == "open"
    assert "neither prove nor refute" in proof.notes[0]
    assert "consistent" in proof.notes[1]


def test_questions_are_independent():
    premises = ["Every person is mortal.", "Socrates is a man."]
    assert construal.prove(premises, ["Socrates is mortal.", "Rex is a person."])[0].verdict == "entailed"


def test_display_and_pickling():
    proofs = pickle.loads(pickle.dumps(construal.prove(CATS, ["Tom purrs.", "Rex purrs."])))
    assert list(map(str, proofs)) == ["entailed", "open"]
    for text in (proofs.to_html(), proofs.to_latex(), proofs.to_bars(100)):
        assert "Every cat purrs. Tom is a cat." in text


def test_command(tmp_path):
    (path := tmp_path / "premises.txt").write_text("Dogs bark.\nRex is a dog.\n")
    arguments = "prove", "--file", str(path), "--ask", "Rex barks.", "--json"
    (classical,) = json.loads(run_command(*arguments, "--theory", "classical").stdout)["answers"]
    assert classical == {
        "sentence": "Rex barks.",
        "verdict": "entailed",
        "premises_used": ["Dogs bark.", "Rex is a dog."],
        "notes": [],
        "counter_example": None,
    }
    (finite,) = json.loads(run_command(*arguments).stdout)["answers"]
    assert finite["verdict"] == "open"
    assert finite["counter_example"]


def test_command_exit_status():
    assert run_command("prove", "Al sings.", "Al does not sing.", "--ask", "Al hums.").exit_code == 3
    assert run_command("prove", "Al sings.", "--ask", "Al hums.", "--theory", "other").exit_code == 2


def test_infer_reports_its_method():
    arguments = "infer", "There is a 20% chance that Ann sings.", "--ask", "Ann sings."
    assert run_command(*arguments).stdout == "Ann sings.\n   probability 0.2 (exact)\n"
    answers = json.loads(run_command(*arguments, "--ask", "Ann sings or does not sing.", "--json").stdout)
    assert [answer["method"] for answer in answers["answers"]] == ["exact", "proof"]


@pytest.fixture
def batch_paths(tmp_path):
    problems = [
        {"id": 1, "premises": ["Dogs bark.", "Rex is a dog."], "ask": "Rex barks.", "theory": "classical"},
        {"id": 2, "premises": ["Al sings.", "Al does not sing."], "ask": "Al hums."},
    ]
    (path := tmp_path / "problems.jsonl").write_text("\n".join(map(json.dumps, problems)))
    return path, tmp_path / "results.jsonl"


def test_verdict_only_batch_resumes(batch_paths):
    problems, output = batch_paths
    assert run_command("batch", str(problems), "--out", str(output), "--verdict-only").exit_code == 0
    lines = output.read_text().splitlines(keepends=True)
    first, second = map(json.loads, lines)
    assert first["answers"] == [
        {
            "sentence": "Rex barks.",
            "verdict": "entailed",
            "premises_used": ["Dogs bark.", "Rex is a dog."],
            "notes": [],
        }
    ]
    assert second["kind"] == "ConflictError"
    output.write_text(lines[0])
    assert construal.batch(problems, output, seed=1, verdict_only=True, workers=1).resumed == 1
    assert output.read_text() == "".join(lines)


@pytest.mark.parametrize(
    ("verdict_only", "message"), [(True, "holds verdicts only"), (False, "holds probabilities")]
)
def test_batch_does_not_mix_kinds_of_result(batch_paths, verdict_only, message):
    construal.batch(*batch_paths, verdict_only=verdict_only, workers=1)
    expected = batch_paths[1].read_text()
    with pytest.raises(InputError, match=message):
        construal.batch(*batch_paths, verdict_only=not verdict_only, workers=1)
    assert batch_paths[1].read_text() == expected


def test_pragmatic_batch_cannot_be_verdict_only(batch_paths):
    with pytest.raises(InputError, match="only one of pragmatic and verdict_only"):
        construal.batch(*batch_paths, pragmatic=True, verdict_only=True)
