"""Random sentences, lexicons and files. Each gets a sound answer or a `ConstrualError`, and nothing else.

For a longer run, multiply the cases: CONSTRUAL_FUZZ=50 python -m pytest tests/test_fuzz_english.py
"""

import math
import os
from contextlib import suppress

import pytest
from sentences import Writer

from construal import ConstrualError, NoWorldError, distribution, infer, interpret, sample_world
from construal.cli.premises import read_premises
from construal.english import load_lexicon, read
from construal.logic import terms
from construal.logic.rewrite import find

pytestmark = pytest.mark.filterwarnings("ignore::construal.ConstrualWarning")
ROUNDS = range(int(os.environ.get("CONSTRUAL_FUZZ", "1")))
TOLERANCE = 0.1


@pytest.fixture(params=ROUNDS)
def answered(request):
    """Runs a check with many writers, and gives the share that were not refused."""

    def run(check, cases):
        passed = 0
        for case in range(cases):
            writer = Writer(f"{request.function.__name__} {request.param} {case}")
            with suppress(ConstrualError):
                check(writer)
                passed += 1
        return passed / cases

    return run


def premises_from(writer):
    return [writer.readable() for _ in range(writer.random.choice([1, 2]))]


def sound(answer):
    assert 0 <= answer.probability <= 1
    assert (answer.verdict == "open") == (0 < answer.probability < 1)
    assert math.isfinite(answer.standard_error)
    assert "nan" not in str(answer)
    return answer


def check_reading(sentence):
    text = read(["Ann met a dog."], [sentence], load_lexicon())
    assert not text.forms[-1].free
    assert str(text.forms[-1])
    for (_, arity), phrases in text.glossary.relations.items():
        assert all(phrase.format(*["@"] * arity).count("@") >= arity for phrase in phrases)


def test_sentences_of_the_grammar_are_read(answered):
    assert answered(lambda writer: check_reading(writer.sentence("text")), 250) > 0.4


def test_damaged_sentences_are_read_or_refused(answered):
    assert answered(lambda writer: check_reading(writer.damaged(writer.sentence("text"))), 150) > 0.05


def test_absurd_numbers_and_units(answered):
    def check(writer):
        sound(infer(writer.with_numbers(), writer.with_numbers(), tolerance=TOLERANCE))

    assert answered(check, 60) > 0


@pytest.mark.parametrize("theory", ["finite", "bernardy2018"])
def test_a_premise_entails_itself(answered, theory):
    def check(writer):
        premises = premises_from(writer)
        answer = sound(infer(premises, premises[-1], theory, TOLERANCE))
        # Asked, a sentence can mean something else: its pronouns have more to stand for.
        same = answer.logical_form == answer.premises[-1]
        # Logic overrides a probability word, as in "Ann is probably taller than herself".
        allowed = ["entailed", *["contradicted"] * bool(find(terms.Hedged, answer.logical_form))]
        assert answer.verdict in allowed or not same, premises

    assert answered(check, 15) > 0.3


def test_a_question_and_its_denial_add_up_to_one(answered):
    def check(writer):
        premises, question = premises_from(writer), writer.readable()
        (form,) = read([], [question], load_lexicon()).forms
        # Both fail where a description does, and a hedge or a set of readings cannot be denied as a whole.
        if not find(terms.Described | terms.Hedged | terms.Ambiguous, form):
            yes, no = map(sound, infer(premises, [form, ~form], tolerance=TOLERANCE))
            error = 4 * (yes.standard_error + no.standard_error) + 1e-3
            assert yes.probability + no.probability == pytest.approx(1, abs=error), (premises, question)

    assert answered(check, 12) > 0.3


def test_an_unrelated_premise_changes_no_verdict(answered):
    def check(writer):
        premises, question = premises_from(writer), writer.readable()
        verdicts = {
            sound(infer(some, question, tolerance=TOLERANCE, explain=True)).verdict
            for some in (premises, ["Most florps snerd.", *premises], [*premises, "Most florps snerd."])
        }
        assert len(verdicts) == 1, (premises, question)

    assert answered(check, 8) > 0.3


def test_what_is_entailed_has_no_counter_example(answered):
    def check(writer):
        first, second = (writer.readable("statement(S)", 6) for _ in range(2))
        answer = infer([first, second], first, tolerance=TOLERANCE)
        form = answer.logical_form
        if answer.verdict == "entailed" and not find(terms.Hedged | terms.Ambiguous, form):
            with pytest.raises(NoWorldError):
                sample_world([*answer.premises, ~form])

    assert answered(check, 8) > 0.3


def test_any_sentence_can_be_interpreted(answered):
    def check(writer):
        answer = interpret(writer.readable(longest=6), writer.readable(longest=6), tolerance=TOLERANCE)
        assert 0 <= answer.probability <= 1
        assert 0 <= answer.literal <= 1
        assert math.isfinite(answer.standard_error)

    assert answered(check, 8) > 0.3


def test_any_number_has_a_distribution(answered):
    def check(writer):
        result = distribution(premises_from(writer), writer.readable("number_question"), tolerance=TOLERANCE)
        assert math.isfinite(result.mean + result.standard_error + result.standard_deviation)

    assert answered(check, 5) > 0


def test_absurd_lexicons(answered, tmp_path):
    def check(writer):
        text, (premise, question) = writer.lexicon()
        (path := tmp_path / "words.toml").write_text(text, "utf-8")
        sound(infer(premise, question, tolerance=TOLERANCE, lexicon=path, explain=True))

    assert answered(check, 80) > 0.1


def test_damaged_files_of_premises(answered, tmp_path):
    def check(writer):
        lines = (writer.damaged(f"{number}. Most dogs bark. # rex") for number in range(3))
        (path := tmp_path / "premises.txt").write_text("\n".join(lines), "utf-8", "surrogatepass")
        assert all(sentence.strip() == sentence != "" for sentence in read_premises(path))

    assert answered(check, 100) > 0.5


def test_a_number_sign_inside_a_premise_begins_no_comment(tmp_path):
    (path := tmp_path / "premises.txt").write_text("#1 heading\nAnn owns car #2 # why\n")
    assert read_premises(path) == ["Ann owns car #2"]
