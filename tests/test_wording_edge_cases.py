"""Attributive "different", content clauses, glosses of shifted thresholds, and vulgar fractions."""

import pytest

import construal
from construal.english import load_lexicon, read
from construal.spreadsheets import number


@pytest.mark.parametrize(
    "sentence",
    [
        "Each boy kissed a different girl.",
        "Ann and Bob read different books.",
        "Ann owns a very different red car.",
        "Ann owns a new or different car.",
    ],
)
def test_attributive_different_is_refused(sentence):
    with pytest.raises(construal.ParseError, match="“different” is not covered before a noun"):
        construal.infer(sentence, "Ann sings.")


def test_different_after_a_plural_numeral_adds_no_condition():
    sentences = ["Ann owns five different red cars.", "Ann owns five red cars."]
    assert construal.infer(*sentences).verdict == construal.infer(*reversed(sentences)).verdict == "entailed"


def test_predicative_different_is_parsed():
    premises = ["Ann is different from every boy.", "Bob is a boy."]
    assert construal.infer(premises, "Ann is different from Bob.").verdict == "entailed"


def test_subject_and_verb_are_not_parsed_as_a_compound_with_a_content_clause():
    with pytest.raises(construal.ParseError):
        construal.infer("Smith saw Jones sign the contract and his secretary make a copy.", "Smith sings.")


@pytest.mark.parametrize(
    "premise", ["Bob denied an old rumor that Ann won.", "Bob denied a rumor that Ann won."]
)
def test_unambiguous_content_clause_is_parsed(premise):
    assert construal.infer(premise, "Bob denied a rumor.").verdict == "entailed"


@pytest.mark.parametrize("premise", ["Bob denied a rumor Ann won.", "Bob denied the claim Ann won the race."])
def test_name_after_a_content_noun_is_not_the_head_of_a_compound(premise):
    with pytest.raises(construal.ParseError, match="write “that” before it"):
        construal.infer(premise, "Bob sings.")


def test_stated_probability_is_a_premise_only():
    sentence = "The probability that Ann smokes is 0.1."
    assert str(read([sentence], [], load_lexicon()).forms[0]) == "0.1 (smoke(Ann))"
    assert construal.infer(sentence, "Ann smokes.").probability == pytest.approx(0.1, abs=0.005)
    with pytest.raises(construal.ParseError, match="the answer is its probability"):
        construal.infer("Bob smokes.", sentence)


@pytest.mark.parametrize(
    ("comparison", "adjective", "expected"),
    [
        (
            "1 standard deviation shorter",
            "tall",
            "more than 1 standard deviation past the threshold for being tall",
        ),
        ("2 standard deviations taller", "tall", "within 2 standard deviations of being tall"),
        (
            "2 standard deviations taller",
            "short",
            "more than 2 standard deviations past the threshold for being short",
        ),
        ("1 standard deviation shorter", "short", "within 1 standard deviation of being short"),
    ],
)
def test_shifted_threshold_has_its_own_gloss(comparison, adjective, expected):
    problem = read([], [f"Anyone {comparison} than Al would be {adjective}."], load_lexicon())
    assert [gloss.rest for gloss in problem.glossary.formulas.values()] == [expected]


@pytest.mark.parametrize(
    ("cell", "expected"), [("½", 0.5), ("⅓", 1 / 3), ("1½", 1.5), ("-2 ¼", -2.25), ("12½%", 0.125)]
)
def test_vulgar_fraction_is_a_number(cell, expected):
    assert number(cell) == pytest.approx(expected)


@pytest.mark.parametrize("cell", ["½½", "½1", "1.5½", "²"])
def test_malformed_vulgar_fraction_is_refused(cell):
    with pytest.raises(ValueError, match="is not a number"):
        number(cell)
