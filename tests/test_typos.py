"""Mistyped words are refused with a suggestion, and invented words and names are accepted."""

import re

import pytest

import construal
from construal.english import read
from construal.english.dictionary import look_up
from construal.english.lexicon import load_lexicon
from construal.errors import ConstrualWarning, ParseError
from construal.spelling import Edit, generate_edits


def read_problem(*sentences, lexicon=None):
    return read(sentences[:-1], sentences[-1:], load_lexicon(lexicon))


def assert_typo(sentences, typed, expected):
    with pytest.raises(ParseError) as raised:
        read_problem(*sentences)
    error = raised.value
    assert error.position == re.search(rf"\b{typed}\b", error.sentence).start()
    assert f"“{expected}”" in error.reason.partition("Did you mean")[2]


@pytest.mark.parametrize(
    ("sentence", "typed", "expected"),
    [
        ("Some bankers are nto poets.", "nto", "not"),
        ("All men aer mortal.", "aer", "are"),
        ("ALL MEN AER MORTAL.", "AER", "are"),
        ("Tweety si a bird.", "si", "is"),
        ("Mst birds fly.", "Mst", "most"),
        ("Al men are mortal.", "Al", "all"),
        ("Nobdy sings.", "Nobdy", "nobody"),
        ("Paris is n France.", "n", "in"),
        ("Ann is taller thn Bob.", "thn", "than"),
        ("Ann is taller then Bob.", "then", "than"),
        ("Ann comes form Paris.", "form", "from"),
        ("All men a re mortal.", "a re", "are"),
        ("Tweety isa bird.", "isa", "is a"),
        ("Ann dosn't sing.", "dosn't", "doesn't"),
        ("Ann probaly sings.", "probaly", "probably"),
        ("Ann allegdly left.", "allegdly", "allegedly"),
        ("Ann owns fiev dogs.", "fiev", "five"),
        ("Hwo tall is Al?", "Hwo", "how"),
        ("Tweety si teh bird.", "si", "is"),
    ],
)
def test_mistyped_function_word_is_marked(sentence, typed, expected):
    assert_typo([sentence], typed, expected)


@pytest.mark.parametrize(
    "template",
    [
        "Some bankers are {not} poets.",
        "All men {are} mortal.",
        "{Every} dog barks.",
        "{Most} birds fly.",
        "Ann sings {and} Bob dances.",
        "Ann is taller {than} Bob.",
        "Ann fed {the} cat.",
        "Ann {never} sings.",
        "Every student {who} sings dances.",
    ],
)
def test_every_transposition_omission_and_repetition_is_marked(template):
    prefix, word, suffix = re.split("[{}]", template)
    splits = [(word.lower()[:index], word.lower()[index:]) for index in range(len(word))]
    variants = {left + right[1:2] + right[0] + right[2:] for left, right in splits}
    variants |= {left + right[1:] for left, right in splits} | {
        left + right[0] + right for left, right in splits
    }
    # "no", "an" and "he" are function words, and "nt" is read as "not".
    typos = sorted(one for one in variants - {word.lower(), "no", "an", "he", "nt"} if not look_up(one))
    assert len(typos) >= 5
    for typo in typos:
        typed = typo if prefix else typo.capitalize()
        assert_typo([prefix + typed + suffix], typed, word.lower())


@pytest.mark.parametrize(
    ("sentences", "typed", "expected"),
    [
        (["Most brids fly.", "Tweety is a bird.", "Tweety flies."], "brids", "birds"),
        (["Most birds fly.", "Tweety is a brid.", "Tweety flies."], "brid", "bird"),
        (["Most birds fly.", "Tweety is a bird.", "Tweety fleis."], "fleis", "flies"),
        (["All men are mortal.", "Socrates is a man.", "Is Socrates mortel?"], "mortel", "mortal"),
        (["Most brids fly.", "All brids sing.", "Tweety is a bird."], "brids", "birds"),
        (["Every wumpus is red.", "Rex is a wupmus."], "wupmus", "wumpus"),
        (["Ann is taller than Bob.", "Is Ann tal?"], "tal", "tall"),
        (["All men aer mortal.", "All men aer wise."], "aer", "are"),
        (["Every wumpus is red.", "All wumpuses sing.", "Rex is a wupmus."], "wupmus", "wumpus"),
    ],
)
def test_typo_of_a_word_in_the_problem_is_marked(sentences, typed, expected):
    assert_typo(sentences, typed, expected)


@pytest.mark.parametrize(
    "sentences",
    [
        [
            "Every wumpus is a numpus.",
            "Numpuses are zumpuses.",
            "Each yumpus is an impus.",
            "Rex is a rompus.",
        ],
        ["Every wug is a bug.", "Rex is a dax.", "Ann loves a tove."],
        ["Every blick is a block.", "Some blicks are black.", "Is a brick a blick?"],
        ["Fep things are red.", "Rex is fep.", "Is Rex red?"],
        ["Theo sang.", "Avery sang.", "Shea sang.", "Mel sings.", "Wei sings."],
        ["Ann sings.", "Anna sings.", "Ana sings.", "X1 is taller than X2."],
        ["Kat is a cat.", "x is taller than y.", "Every S is a P."],
        ["Cells form tissues.", "Ann signed a consent form.", "Ann is tan."],
    ],
)
def test_invented_words_and_names_are_accepted(sentences):
    assert len(read_problem(*sentences).forms) == len(sentences)


def test_lexicon_entry_disables_the_check(tmp_path):
    sentences = ["Most brids fly.", "Tweety is a bird.", "Thye sang."]
    lexicon = tmp_path / "lexicon.toml"
    lexicon.write_text('[classes]\nnouns = ["brid"]\n[names]\neither = ["Thye"]\n')
    assert len(read_problem(*sentences, lexicon=lexicon).forms) == 3
    assert_typo(sentences[:2], "brids", "birds")
    assert_typo(sentences[1:], "Thye", "they")


def test_interpret_checks_the_utterance_and_its_alternatives():
    with pytest.raises(ParseError, match="Did you mean “not”"):
        construal.interpret("Some bankers are nto poets.", "All bankers are poets.")
    with pytest.raises(ParseError, match="Did you mean “students”"):
        construal.interpret("Some students passed.", "Ann passed.", alternatives=["All studnets passed."])


def test_mistyped_name_in_a_premise_gets_a_warning():
    with pytest.warns(ConstrualWarning, match="Only one premise uses “Twety”. Did you mean “Tweety”"):
        construal.infer(["Tweety is a bird.", "Twety sings."], "Tweety is a bird.")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("nto", Edit.TRANSPOSITION),
        ("nott", Edit.REPETITION),
        ("nt", Edit.OMISSION),
        ("npt", Edit.ADJACENT_KEY),
        ("notr", Edit.ADJACENT_KEY),
        ("nzt", Edit.OTHER_KEY),
        ("ton", None),
    ],
)
def test_generate_edits_classifies_the_typo(typed, expected):
    assert generate_edits(typed).get("not") is expected
