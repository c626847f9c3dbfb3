"""The sentences that compete with an utterance, and the English of degrees."""

import pytest

import construal
from construal import InputError, ParseError, limits
from construal.english import load_lexicon, read
from construal.english.alternatives import alternatives


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Some students passed.", "Most students passed. All students passed."),
        ("Every student passes.", "Some student passes. Most students pass."),
        ("Not all students passed.", "No students passed."),
        ("Not all of the students passed.", "None of the students passed."),
        (
            "Ann didn't read all the books.",
            "Ann didn't read any of the books. Ann didn't read most of the books.",
        ),
        ("Not many guests left.", "No guests left. Not all guests left."),
        ("A guest is a poet.", "Every guest is a poet."),
        ("There are several dogs.", "There are some dogs. There are many dogs."),
        ("Ann is tired.", "Ann is exhausted."),
        ("Few guests left.", "No guests left."),
        ("Almost all guests left.", "All guests left."),
        ("Not everyone left.", "No one left."),
        ("Either Ann or Bob sings.", "Ann and Bob sing."),
        ("Ann sings or dances or swims.", "Ann sings and dances and swims."),
        ("One guest sings.", "Two guests sing. Three guests sing."),
        ("Ann has two children.", "Ann has one child. Ann has three children. Ann has four children."),
        (
            "30 or more guests left.",
            "29 or more guests left. 31 or more guests left. 32 or more guests left.",
        ),
        ("Between 3 and 5 guests left.", ""),
        ("Sailors sometimes swim.", "Sailors often swim. Sailors usually swim. Sailors always swim."),
        ("Ann does not always sing.", "Ann never sings. Ann does not often sing. Ann does not usually sing."),
        ("Rome is warm.", "Rome is hot. Rome is scorching. Rome is cool."),
        ("The tall man is a good cook.", "The tall man is an excellent cook. The tall man is a bad cook."),
        ("Ann is taller than Bob.", ""),
    ],
)
def test_scale_mates(sentence, expected):
    assert " ".join(alternatives(sentence, load_lexicon())) == expected


def test_the_list_is_cut_at_the_limit_and_says_so():
    sentence = "Rome is warm, Oslo is cold and Ann is rich."
    answer = construal.interpret(sentence, "Bob sings.")
    assert len(answer.alternatives) == limits.ALTERNATIVES
    assert {"Rome is hot, Oslo is cold and Ann is rich.", sentence.replace("rich", "poor")} < set(
        answer.alternatives
    )
    assert "cut" in answer.notes[0]


def test_long_utterances_fare_as_they_do_as_premises():
    floating = " and ".join(f"the w{n}ks all left" for n in range(8))
    longest = f"Ann read all the {'red ' * 55}books."
    for utterance in floating, longest, " and ".join(["dogs or cats"] * 14) + " bark.":
        assert construal.interpret(utterance, "Di swims.").literal == pytest.approx(0.5, abs=0.02)
    with pytest.raises(construal.LimitError, match="too many readings"):
        construal.interpret(
            f"Ann saw a man {'with a dog in a park or a field and a cat on a hill ' * 3}", "Di swims."
        )


def test_a_lexicon_adds_scales(tmp_path):
    path = tmp_path / "words.toml"
    path.write_text('[alternatives]\nfeeling = "likes, loves / adores"\nquantifiers = ["some", "all"]\n')
    found = alternatives("Ann likes some cats.", load_lexicon(path))
    assert list(found) == ["Ann loves some cats.", "Ann likes all cats.", "Ann loves all cats."]


@pytest.mark.parametrize(
    "entry", ['alternatives.x = "a, , b"', "alternatives.x = 3", "scales.height.threshold = [4, -4]"]
)
def test_a_bad_entry_is_refused(entry, tmp_path):
    (path := tmp_path / "words.toml").write_text(entry)
    with pytest.raises(InputError, match=r"words\.toml"):
        load_lexicon(path)


@pytest.mark.parametrize("utterance", ["Rome is hot.", "Rome is cold.", "Rome is cool."])
def test_alternatives_keep_their_order_on_the_scale_and_leave_the_utterance_alone(utterance):
    others = [f"Rome is {word}." for word in ("freezing", "cold", "cool", "warm", "hot", "scorching")]
    text = read([utterance], [], load_lexicon(), others)
    assert text.forms == read([utterance], [], load_lexicon()).forms
    freezing, cold, cool, warm, hot, scorching = text.alternatives
    for premise, conclusion in [(freezing, cold), (cold, cool), (cool, ~warm), (scorching, hot), (hot, warm)]:
        assert construal.infer(premise, conclusion).verdict == "entailed"
        assert construal.infer(conclusion, premise).verdict == "open"


def test_a_question_of_degree_has_a_distribution():
    height = construal.distribution("Ann is 180 cm tall. Bob is 5 cm taller than Ann.", "How tall is Bob?")
    assert height.mean == pytest.approx(185)
    left = construal.distribution(
        "There are ten guests. Exactly four guests sang.", "How many guests didn't sing?"
    )
    assert left.mean == pytest.approx(6)
    # The larger of two standard normals.
    assert construal.distribution("Al is tall.", "How tall is Al?").mean == pytest.approx(0.5642, abs=0.015)


@pytest.mark.parametrize(
    ("premise", "question", "error", "message"),
    [
        ("Al is tall.", "How tall is Al?", InputError, "asks for a number"),
        ("How tall is Al?", "Al is tall.", ParseError, "must be a statement"),
        ("Al is tall.", "How tall is everyone?", ParseError, "one individual"),
        ("Al is tall.", "Anyone 1 mm shorter than Al would be tall.", ParseError, "how large a step"),
        (
            "Al is tall.",
            "Anyone 1 standard deviation older than Al would be tall.",
            ParseError,
            "not on the scale",
        ),
    ],
)
def test_refusals(premise, question, error, message):
    with pytest.raises(error, match=message):
        construal.infer(premise, question)


def test_an_imagined_step_along_a_scale():
    up, down = construal.infer(
        "Al is tall.",
        [f"Anyone 1 standard deviation {way} than Al would be tall." for way in ("taller", "shorter")],
    )
    assert up.verdict == "entailed"
    assert down.probability == pytest.approx(0.4795, abs=0.015)  # 2 Φ(−1/√2)
