"""A user's own lexicon."""

from statistics import NormalDist

import pytest

from construal import InputError, infer
from construal.english import load_lexicon, read


@pytest.fixture
def lexicon(tmp_path):
    def write(text):
        (path := tmp_path / "words.toml").write_text(text, "utf-8")
        return path

    return write


def forms(*sentences, lexicon):
    return [str(form) for form in read([], sentences, load_lexicon(lexicon)).forms]


def test_plurals_kinds_antonyms_and_thresholds(lexicon):
    path = lexicon(
        '\ufeff[Plurals]\nWuggen = "wug"\n[adjectives]\nnonsubsective = ["ersatz"]\n'
        '[antonyms]\nglum = "merry"\n[thresholds]\nmost = 0.9\n'
    )
    assert forms("Wuggen sing.", "Bo is an ersatz wug.", lexicon=path) == [
        "generic x [wug(x)] (sing(x))",
        "ersatz_wug(Bo)",
    ]
    assert infer(["Bo is glum."], "Bo is merry.", lexicon=path).verdict == "contradicted"
    assert infer(["Most people sing."], "Bo sings.", lexicon=path).probability == pytest.approx(
        0.95, abs=0.01
    )


def test_word_classes(lexicon):
    path = lexicon('[classes]\nnouns = "wug"\nadverbs = ["zib"]\nverbs = "glorp"')
    assert forms("Bo is a wug cook.", "Bo glorps zib.", lexicon=path) == [
        "cook(Bo) ∧ wug_cook(Bo)",
        "glorp_zib(Bo)",
    ]


def test_a_scale(lexicon):
    path = lexicon('[scales.spice]\nhigh = "spicy/piquant, fiery"\nlow = "bland"')
    questions = ["Bo is spicy.", "Bo is piquant.", "Bo is bland."]
    answers = infer("Bo is fiery.", questions, lexicon=path)
    assert [answer.verdict for answer in answers] == ["entailed", "entailed", "contradicted"]


def test_a_probability_word(lexicon):
    path = lexicon('[probabilities]\nprobably = 0.6\n"like as not" = [0.55, 0.05]')
    assert infer("Ann probably sings.", "Ann sings.", lexicon=path).probability == pytest.approx(
        0.6, abs=0.005
    )
    assert infer("Like as not, Ann sings.", "Ann sings.", lexicon=path).probability == pytest.approx(
        0.55, abs=0.005
    )


def test_senses_are_weighed_by_their_priors_and_the_background(lexicon):
    path = lexicon("[senses]\nbank = { riverbank = 1, lender = 3 }")
    plain = infer("Ollie went to the bank.", "Ollie went to a riverbank.", lexicon=path)
    assert [reading.probability for reading in plain.readings] == pytest.approx([0.25, 0.75], abs=0.04)
    background = ["Most otters go to a riverbank.", "Few otters go to a lender."]
    river, money = infer([*background, "The otter went to the bank."], "Ann sings.", lexicon=path).readings
    assert "riverbank" in str(river.logical_form)
    # An otter goes to a riverbank with probability 0.75 and to a lender with 0.11. The prior odds are 1:3.
    assert river.probability == pytest.approx(0.75 / (0.75 + 3 * 0.11), abs=0.06)
    assert river.probability + money.probability == pytest.approx(1)


HEIGHTS = """[scales.height.classes]
man = { mean = "178 cm", spread = "7 cm" }
woman = { mean = "1.65 m", spread = "6 cm" }
"""


def test_a_class_has_the_lexicons_mean_and_spread(lexicon):
    answer = infer("Al is a man.", "Al is over 185 cm tall.", lexicon=lexicon(HEIGHTS))
    assert answer.probability == pytest.approx(1 - NormalDist().cdf(1), abs=0.015)


def test_a_measure_is_evidence_of_a_class(lexicon):
    premises = ["Al is 175 cm tall.", "Al is a man or a woman.", "Al is not a man or not a woman."]
    man, woman = NormalDist(178, 7).pdf(175), NormalDist(165, 6).pdf(175)
    answer = infer(premises, "Al is a man.", lexicon=lexicon(HEIGHTS))
    assert answer.probability == pytest.approx(man / (man + woman), abs=0.02)


def test_a_scale_has_the_lexicons_mean_and_spread(lexicon):
    path = lexicon('[scales.weight]\nmean = "70 kg"\nspread = "10 kg"')
    answer = infer([], "Al weighs less than 60 kg.", lexicon=path)
    assert answer.probability == pytest.approx(NormalDist().cdf(-1), abs=0.02)


def test_words_are_folded_as_a_sentences_are(lexicon):
    path = lexicon('[antonyms]\n"Cafe\\u0301ish" = "\\uff4derry"')
    assert infer("Bo is caféish.", "Bo is merry.", lexicon=path).verdict == "contradicted"


def test_big_is_big_for_its_class(lexicon):
    path = lexicon(
        '[scales.size.classes]\nbaby = { mean = "50 cm", spread = "3 cm" }\n'
        'tower = { mean = "200 m", spread = "30 m" }'
    )
    premises = ["Bo is a big baby.", "Xu is a small tower.", "Xu is not a baby."]
    bigger, above, huge = infer(
        premises, ["Xu is bigger than Bo.", "Bo is over 50 cm big.", "Bo is over 1 m big."], lexicon=path
    )
    assert min(bigger.probability, above.probability) > 0.95
    assert huge.probability < 0.01


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[plural]", "can only have"),
        ("plurals = 3", "must be a table"),
        ("[plurals]\nwuggen = wug", "line 2"),
        ("[plurals]\nwuggen = []", "one singular"),
        ("[adjectives]\nsubsective = [1]", "word in quotes"),
        ("[thresholds]\nmost = 'high'", "finite number"),
        ("[thresholds]\nmots = 0.6", "mots"),
        ("[senses]\nbank = { river = -1 }", "weight above 0"),
        ("[senses]\nbank = '{}'", "word in quotes"),
        ("[scales.height]\nmean = '1 m/0'\nspread = '1 m'", "a number and a unit"),
        pytest.param("a = " + "[" * 2000, "Cannot use", id="deep"),
        ("[antonyms]\nglum = 'merry.'", "word in quotes"),
        ("[scales.weight]\nmean = ''\nspread = '1 kg'", "a number and a unit"),
        ("[senses]\nbank = []", "list of senses"),
        ("[probabilities]\nprobably = 75", "between 0 and 1"),
        ("[scales.spice]\nlow = 'bland'", "high end"),
        ("[scales.height]\nmean = '170 cm'", "both a mean and a spread"),
        ("[scales.height]\nmean = 170\nspread = 10", "with their units"),
        ("[scales.height]\nmean = 'tall'\nspread = '1 m'", "a number and a unit"),
        ("[scales.height]\nmean = '170 cm'\nspread = '3 kg'", "cannot be the spread"),
    ],
)
def test_a_bad_lexicon(lexicon, text, message):
    with pytest.raises(InputError, match=message):
        infer([], "Bo is 2 m tall.", lexicon=lexicon(text))
