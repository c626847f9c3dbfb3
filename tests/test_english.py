"""Sentences to logical forms."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from construal import ConstrualError, LimitError, ParseError, infer
from construal.english import load_lexicon, read


def forms(*sentences, lexicon=None):
    return [str(form) for form in read([], sentences, load_lexicon(lexicon)).forms]


@pytest.mark.parametrize(
    ("plural", "singular"),
    [
        pair.split(":")
        for pair in """geese:goose mice:mouse men:man women:woman children:child oxen:ox sheep:sheep fish:fish
        teeth:tooth wolves:wolf knives:knife leaves:leaf cacti:cactus criteria:criterion analyses:analysis
        buses:bus horses:horse movies:movie flies:fly heroes:hero glasses:glass species:species Quakers:Quaker
        samurai:samurai wugs:wug daxes:dax wuzzes:wuzz blickies:blicky blickies:blickie florches:florch
        glazes:glaze snarves:snarf snarves:snarve wugmen:wugman wugi:wugus zibos:zibo ziboes:zibo
        glorpuses:glorpus bisses:biss fleys:fley x-rays:x-ray sons-in-law:son-in-law""".split()  # noqa: SIM905
    ],
)
def test_a_plural_and_its_singular_are_one_word(plural, singular):
    word = singular.lower()
    assert forms(f"Most {plural} sing.", f"Bo is a {singular}.", f"All cats are {plural}.") == [
        f"most x [{word}(x)] (sing(x))",
        f"{word}(Bo)",
        f"every x [cat(x)] ({word}(x))",
    ]


@pytest.mark.parametrize(
    ("plain", "inflected"),
    [
        pair.split(":")
        for pair in """fly:flies go:goes die:dies watch:watches kiss:kisses buzz:buzzes quiz:quizzes ski:skis
        focus:focuses tweet:tweets google:googles blick:blicks zorch:zorches glify:glifies wuzz:wuzzes
        daxe:daxes gleed:gleeds zing:zings need:needs fell:fells chair:chairs""".split()  # noqa: SIM905
    ],
)
def test_a_verbs_forms_are_one_word(plain, inflected):
    assert forms(f"Most birds {plain}.", f"Bo {inflected}.", f"Al doesn't {plain}.") == [
        f"most x [bird(x)] ({plain}(x))",
        f"{plain}(Bo)",
        f"¬{plain}(Al)",
    ]


@pytest.mark.parametrize(
    ("positive", "comparative"),
    [
        pair.split(":")
        for pair in """big:bigger happy:happier nice:nicer good:better bad:worse far:farther old:older
        clever:cleverer free:freer zib:zibber glorpy:glorpier blick:blicker snide:snider frume:frumer
        wull:wuller blee:bleer""".split()  # noqa: SIM905
    ],
)
def test_a_comparative_and_its_adjective_are_one_word(positive, comparative):
    assert forms(f"Al is {comparative} than Bo.", f"Al is {positive}.") == [
        f"degree({positive}, Al) > degree({positive}, Bo)",
        f"{positive}(Al)",
    ]


@pytest.mark.parametrize(
    "name", ["Socrates", "Gus", "James", "Will", "A", "Zoë", "O'Brien", "Mary Jane", "X1", "Rose", "Banks"]
)
def test_any_name_works(name):
    assert forms(f"{name} sings.", f"Bo is taller than {name}.") == [
        f"sing({name})",
        f"degree(tall, Bo) > degree(tall, {name})",
    ]


@pytest.mark.parametrize(
    "typed",
    ["tweety isn't a bird", "TWEETY IS NOT A BIRD!", "  Tweety\tisn’t a\u00a0bird .", "Tweety Is Not A Bird"],
)
def test_careless_typing(typed):
    assert forms("Tweety is not a bird.", typed) == ["¬bird(Tweety)"] * 2


@pytest.mark.parametrize(
    ("sentence", "form"),
    [
        ("Most birds do not sing or dance.", "most x [bird(x)] (¬(sing(x) ∨ dance(x)))"),
        ("Some cooks who swim and dance sing.", "some x [cook(x) ∧ swim(x) ∧ dance(x)] (sing(x))"),
        ("Some wugs that blick zorp.", "some x [wug(x) ∧ blick(x)] (zorp(x))"),
        ("Most cats that chase mice purr.", "most x [cat(x) ∧ some y [mouse(y)] (chase(x, y))] (purr(x))"),
        ("Most birds are small and fly.", "most x [bird(x)] (small(x) ∧ fly(x))"),
        ("Most cooks cook.", "most x [cook(x)] (to_cook(x))"),
        ("Some non-cooks cook.", "some x [¬cook(x)] (to_cook(x))"),
        ("If Ann sings, Bob dances and Cy swims.", "sing(Ann) → (dance(Bob) ∧ swim(Cy))"),
        ("Ann is not taller than most people.", "¬most x (degree(tall, Ann) > degree(tall, x))"),
    ],
)
def test_attachment(sentence, form):
    assert forms(sentence) == [form]


@pytest.mark.parametrize(
    ("sentence", "paraphrase"),
    [
        ("Ann is not rich but happy.", "Ann is not rich and Ann is happy."),
        ("Ann is rich and not happy.", "Ann is rich and Ann is not happy."),
        ("Most birds do not swim but fly.", "Most birds do not swim and do fly."),
        ("All cats and dogs sleep.", "All cats sleep and all dogs sleep."),
        ("All cats and dogs that purr sleep.", "All cats that purr and all dogs that purr sleep."),
        ("No cat or dog sings.", "Nothing that is a cat or a dog sings."),
        ("Al lives in Paris or Rome.", "Al lives in Paris or lives in Rome."),
        ("All non-birds are non-toxic.", "Everything that is not a bird is not toxic."),
        ("All As are Bs.", "Every A is a B."),
        ("Some A are not B.", "Some A is not a B."),
        ("Dr. Smith sings.", "Dr Smith sings."),
        ("Ann is taller than Bob or Cy.", "Ann is taller than Bob and taller than Cy."),
        ("Bob is liked by Ann.", "Ann likes Bob."),
        ("Ann picked Rex up.", "Ann picked up Rex."),
        ("ann doesnt sing", "“Ann doesn’t sing.”"),
        ("Ann'll sing.", "Ann is going to sing."),
        ("Therefore, Ann must be rich.", "Ann is rich."),
    ],
)
def test_paraphrases(sentence, paraphrase):
    first, second = forms(sentence, paraphrase)
    assert first == second


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        ("All cats that purr and dogs that bark sleep.", "determiner"),
        ("In Rome, most people smoke.", "unclear what this phrase goes with"),
        ("Ann went to Rome by car, and Bob by train.", "verb seems to be missing"),
        ("She sings.", "nothing before “She”"),
        ("No student passes unless he studies.", "relative clause"),
        ("Everyone who probably sings dances.", "whole statement"),
        ("Ann sang when Bob left.", "only where it means “if”"),
        ("Evryone sings.", "Did you mean “everyone”"),
        ("Evry Swede sings.", "Did you mean “every”"),
        ("Tehre is a dog.", "Did you mean “there”"),
        ("Something does not exist.", "there are"),
        ("Ann is not definitely guilty.", "“not definitely” is not covered"),
        ("Ann is 1234567890123456 cm tall.", "at most 15 digits"),
        ("Ann is 180 square", "needs an adjective"),
        ("Evry dog barks.", "Did you mean “every”"),
        ("120% of voters agree.", "between nothing and the whole"),
        ("2.5 guests left.", "whole things"),
        ("Who sings?", "yes or no"),
        ("Ann would sing because Bob left.", "“would” and “because” are not covered"),
    ],
)
def test_what_cannot_be_represented_is_refused(sentence, message):
    with pytest.raises(ParseError, match=message):
        forms(sentence)


def test_other_sentences_settle_a_words_class():
    assert forms("Bo has wings and flies.", "Most birds fly.")[0].endswith("∧ fly(Bo)")
    assert forms("Wugs can swim.", "Bo is a wug.")[0] == "generic x [wug(x)] (can_swim(x))"
    assert forms("Wugs can swim.", "Wugs is tall.")[0] == "can_swim(Wugs)"
    assert forms("Wugs can swim.") == ["can_swim(Wugs)  |  generic x [wug(x)] (can_swim(x))"]
    assert forms("If Ann is tired, she naps.", "Ann's tired.")[1] == "tired(Ann)"


def test_a_plural_with_a_singular_verb_is_no_name():
    with pytest.raises(ParseError, match="does not agree"):
        forms("Birds flies.", "Tweety is a bird.")


@pytest.mark.parametrize(
    ("sentence", "culprit"),
    [
        ("Birds most fly the.", "most"),
        ("Ann is taller Bob.", "Bob"),
        ("Ann allegedly sings.", "allegedly"),
        ("Ann has lived in Rome since May.", "since"),
        ("Ann is too young.", "young"),
        ("Ann left after the guests arrived.", "after"),
        ("Ann left before Bob left", "before"),
        ("Ann is the second tallest student.", "tallest"),
        ("Ann and Bob left together.", "together"),
        ("Ann sings & dances.", "&"),
    ],
)
def test_the_caret_marks_the_first_word_that_cannot_be_read(sentence, culprit):
    with pytest.raises(ParseError) as caught:
        forms(sentence)
    _, shown, caret, expected = str(caught.value).splitlines()
    assert shown[caret.index("^") :].startswith(culprit)
    assert expected.startswith("What could come here: ")


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("twenty-five", 25),
        ("forty five", 45),
        ("a hundred", 100),
        ("two hundred and ten", 210),
        ("a dozen", 12),
        ("1,200", 1200),
        ("3 thousand", 3000),
        ("two thousand five hundred", 2500),
    ],
)
def test_numerals(words, value):
    assert forms(f"At least {words} dogs bark.") == [f"count x (dog(x) ∧ bark(x)) ≥ {value}"]


@pytest.mark.parametrize("words", ["three quarters", "three-quarters", "3/4", "¾"])
def test_fractions(words):
    assert forms(f"Over {words} of dogs bark.") == ["share x [dog(x)] (bark(x)) > 0.75"]


def test_a_question_is_not_a_premise():
    with pytest.raises(ParseError, match="statement"):
        infer(["Does Tweety fly?"], "Tweety flies.")


@pytest.mark.parametrize(
    "sentence",
    [
        "Ann " + "sings and " * 40 + "dances.",
        "a" * 10**6,
        " ".join(["fish"] * 60),
        "Ann saw a man" + " in a park" * 12,
        "Ann is " + "taller than someone who is " * 7 + "tall.",
    ],
)
def test_limits(sentence):
    with pytest.raises(LimitError, match="the limit is"):
        infer([sentence], "Ann sings.")


def test_many_adverbs_can_be_dropped_at_once():
    adverbs = [f"wug{first}{second}ly" for first in "abcde" for second in "abcdefgh"]
    premise, question = (f"Ann sang {' '.join(some)}." for some in (adverbs, adverbs[::2]))
    assert infer(premise, question).verdict == "entailed"


VOCABULARY = (
    "Ann fish most every no not is are does do a that and or if then taller than tall wugs blicks , . 's"
)


@settings(max_examples=500)
@given(st.lists(st.sampled_from(VOCABULARY.split()), max_size=8).map(" ".join) | st.text(max_size=20))
def test_any_text_is_read_or_refused(text):
    try:
        (form,) = forms(text)
    except ConstrualError as error:
        form = str(error)
    assert form
