"""Ambiguous sentences, probability words and counter-examples."""

import csv
import os
import statistics
from pathlib import Path

import pytest

from construal import ConflictError, InputError, infer
from construal.english import load_lexicon


@pytest.mark.parametrize(
    ("sentence", "readings"),
    [
        ("Every dog chased a cat.", 2),
        ("A dog chased a cat.", 0),
        ("Every dog chased every cat.", 0),
        ("Every dog chased Tom.", 0),
        ("Every horse didn't jump.", 2),
        ("Ann saw a man with a telescope.", 2),
        ("Ann sings and dances or swims.", 2),
        ("Ann sings and dances, or swims.", 0),
        ("Ann sings and dances and swims.", 0),
        ("Three guests left.", 2),
        ("Ann met Beth and she smiled.", 2),
        ("Ann met Bob and she smiled.", 0),
    ],
)
def test_equal_meanings_count_once(sentence, readings):
    answer = infer(sentence, sentence, tolerance=0.02)
    assert answer.verdict == "entailed"
    assert len(answer.readings) == readings
    assert sum(reading.probability for reading in answer.readings) == pytest.approx(min(readings, 1))


def test_conditioning_weighs_the_groupings_by_the_closed_form():
    # (A and B) or C holds in 5 of 8 cases, and A and (B or C) in 3.
    answer = infer("Ann sings and Bob dances or Cy swims.", "Ann sings.", tolerance=0.002)
    assert sorted(r.probability for r in answer.readings) == pytest.approx([3 / 8, 5 / 8], abs=0.02)
    assert answer.probability == pytest.approx(6 / 8, abs=0.01)


def test_a_reading_that_conflicts_has_no_probability():
    answer = infer(["Ann met Beth.", "She smiled.", "Ann did not smile."], "Beth smiled.")
    assert answer.verdict == "entailed"
    assert [(str(r.logical_form), r.probability) for r in answer.readings] == [
        ("did_smile(Ann)", 0),
        ("did_smile(Beth)", 1),
    ]


def test_a_later_pronoun_follows_an_ambiguous_one():
    answer = infer("Ann met Beth. She smiled. She left. Ann did not smile.", "Beth left.")
    assert answer.verdict == "entailed"


def test_an_ambiguous_question_has_its_prior_readings():
    answer = infer([], "Every dog chased a cat.")
    assert [reading.probability for reading in answer.readings] == pytest.approx([0.7, 0.3])


@pytest.mark.parametrize(
    ("premises", "ask", "expected"),
    [
        ("Ann is probably a rich Swedish tenor.", "Ann is a rich Swedish tenor.", 0.75),
        ("Ann probably sings.", "Bob sings.", 0.5),
        ("Ann probably sings. Bob is unlikely to dance.", "Ann sings and Bob dances.", 0.75 * 0.2),
        ("Ann probably sings. Bob probably sings.", "Bob sings.", 0.75),
        ("If Ann sings, Bob probably dances.", "Ann sings and Bob dances.", 0.5 * 0.75),
        ("There is a 30% chance that Ann sings.", "Ann does not sing.", 0.7),
        ("Ann probably sings. Ann does not sing.", "Ann sings.", 0),
    ],
)
def test_a_probability_word_sets_its_claims_probability(premises, ask, expected):
    answer = infer(premises, ask)
    assert answer.standard_error <= 0.005
    assert abs(answer.probability - expected) <= 4 * answer.standard_error + 1e-6


def test_probability_words_can_conflict():
    with pytest.raises(ConflictError, match="probability words"):
        infer(["Ann almost certainly sings.", "It is unlikely that Ann sings."], "Ann sings.")
    with pytest.raises(InputError, match="ask this without"):
        infer([], "Ann might sing.")


def test_the_probability_words_are_the_polls():
    path = Path(os.environ.get("CONSTRUAL_DATA", "."), "probability_words.csv")
    if not path.exists():
        pytest.skip("CONSTRUAL_DATA names no folder that holds probability_words.csv")
    with path.open(encoding="utf-8") as file:
        columns = {
            name.lower(): list(map(float, values)) for name, *values in zip(*csv.reader(file), strict=True)
        }
    shared = columns.keys() & load_lexicon().probabilities.keys()
    assert len(shared) >= 10
    for phrase in shared:
        assert load_lexicon().probabilities[phrase][0] == pytest.approx(
            statistics.median(columns[phrase]) / 100
        )


@pytest.mark.parametrize(
    ("premises", "ask", "facts"),
    [
        ("Most birds fly. Tweety is a bird.", "Tweety flies.", ["Tweety is a bird and does not fly."]),
        ("Ann admires Bob.", "Bob admires Ann.", ["Ann admires Bob.", "Bob does not admire Ann."]),
        (
            "Ann is taller than Bob.",
            "Ann is tall.",
            ["Ann is not tall.", "Ann is taller than Bob."],
        ),
        ("Ann left.", "Ann left early.", ["Ann left and did not leave early."]),
        ("The killer is Ann or Bob.", "Ann is the killer.", ["The killer is Bob."]),
        (
            "All poodles are dogs. All dogs are animals.",
            "Some animals are not poodles.",
            ["There is only individual 1."],
        ),
    ],
)
def test_a_counter_example_is_a_small_world_in_words(premises, ask, facts):
    answer = infer(premises, ask, explain=True)
    assert answer.verdict == "open"
    assert set(facts) <= set(answer.counter_example)


def test_there_is_no_counter_example_to_an_entailment():
    assert infer("Ann owns a red car.", "Ann owns a car.", explain=True).counter_example is None


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_sense_that_is_far_more_often_true_is_not_missed(seed):
    claims = ["Exactly three guests left.", "At least four guests left."]
    exactly, more = (answer.probability for answer in infer([], claims, tolerance=0.002))
    answer = infer("Three guests left.", "At least four guests left.", seed=seed)
    assert answer.probability == pytest.approx(more / (201 * exactly + more), abs=0.03)
