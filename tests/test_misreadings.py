"""Sentences that could be read as something else, and properties that any reading must have."""

import json
import random
import re
from pathlib import Path

import pytest

import construal
from construal.english import load_lexicon, read
from construal.english.dictionary import look_up
from construal.logic import terms
from construal.logic.rewrite import find

pytestmark = pytest.mark.filterwarnings("ignore::construal.ConstrualWarning")
CASES = [
    json.loads(line) for line in (Path(__file__).parent / "data/misreadings.jsonl").read_text().splitlines()
]

NAMES = ["Ann", "Bob", "Nora", "Omar"]
NOUNS = ["parrot", "boat", "teacher", "lamp", "wug"]
ADJECTIVES = ["red", "calm", "glorpy"]
INTRANSITIVE_VERBS = ["whistle", "cheat", "smoke", "blick"]
TRANSITIVE_VERBS = ["admire", "paint", "own"]
CLAUSES = [
    "{name} {verb}s",
    "{name} {transitive}s a {adjective} {noun}",
    "there is a {noun}",
    "there is at least one {adjective} {noun}",
    "every {noun} {verb}s",
    "{name} is a {adjective} {noun}",
    "{name} can {transitive} a {noun}",
    "some {noun} with a {other_noun} {verb}s",
]
FRAMES = [
    "{}",
    "{}",
    *(f"it is {word} that {{}}" for word in ("impossible", "untrue", "odd", "obvious", "a myth", "not true")),
    *(f"the {noun} that {{}} is false" for noun in ("rumor", "claim", "belief")),
    "the probability that {} is 0",
    "Cy is sure that {}",
    "Cy told Di that {}",
    "Cy wrongly believes that {}",
]
CONTINUATIONS = [
    "It hums.",
    "The {noun} hums.",
    "Every {noun} is a thing.",
    "Most florps snerd.",
    "Eve hums.",
]


def generate_sentence(rng):
    """A sentence, and the content words of its innermost clause."""
    noun, other_noun = rng.sample(NOUNS, 2)
    words = {"name": rng.choice(NAMES), "noun": noun, "other_noun": other_noun}
    words |= {"adjective": rng.choice(ADJECTIVES), "verb": rng.choice(INTRANSITIVE_VERBS)}
    words["transitive"] = rng.choice(TRANSITIVE_VERBS)
    clause = rng.choice(CLAUSES)
    sentence = rng.choice(FRAMES).format(clause.format(**words))
    content_words = [words[slot] for slot in re.findall(r"{(\w+)}", clause)]
    return f"{sentence[0].upper()}{sentence[1:]}.", content_words, noun


def generate_discourse(seed):
    rng = random.Random(seed)
    sentence, content_words, noun = generate_sentence(rng)
    return [sentence, rng.choice(CONTINUATIONS).format(noun=noun)], content_words


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_labelled_cases(case):
    answer = construal.infer(case["premises"], case["ask"], tolerance=0.02)
    if "verdict" not in case:
        assert case["low"] <= answer.probability <= case["high"]
    elif case["verdict"] == "not_entailed":
        assert answer.verdict != "entailed"
    else:
        assert answer.verdict == case["verdict"]


@pytest.mark.parametrize("seed", range(150))
def test_content_words_show_and_no_name_is_invented(seed):
    premises, content_words = generate_discourse(seed)
    form = read(premises, [], load_lexicon()).forms[0]
    assert [word for word in content_words if word not in str(form)] == [], premises
    names = {one.name for one in find(terms.Individual, form) if not isinstance(one, terms.Referent)}
    assert names <= {*NAMES, "Cy", "Di", "it"}, premises


@pytest.mark.parametrize("seed", range(60))
def test_a_premise_entails_itself_after_another_sentence(seed):
    premises, _ = generate_discourse(seed)
    try:
        verdict = construal.infer(premises, premises[0], tolerance=0.2).verdict
    except construal.ConflictError:
        # Only a denial that there is such a thing can conflict with a sentence that presupposes one.
        assert re.search("impossible|untrue|myth|not true|false|is 0", premises[0]), premises
    else:
        assert verdict == "entailed", premises


@pytest.mark.parametrize("word", ["water", "gold", "happy", "possible", "junk", "random", "music"])
@pytest.mark.parametrize(
    "frame", ["Ann thinks that {} hums.", "Ann likes {}.", "The toy is {}.", "It is {} who hums."]
)
def test_a_lower_case_dictionary_word_is_never_a_name(word, frame):
    assert look_up(word)
    try:
        (form,) = read([frame.format(word)], [], load_lexicon()).forms
    except construal.ParseError as error:
        form = error.__class__
    assert word.title() not in str(form)


@pytest.mark.parametrize(
    ("premises", "question", "verdict"),
    [
        ("It is not possible that Ann won.", "Ann won.", "contradicted"),
        ("It is not surprising that Ann won.", "Ann won.", "entailed"),
        ("It is not known that Ann won.", "Ann won.", "open"),
        ("There is no chance that Ann won.", "Ann won.", "contradicted"),
        ("There is no doubt that Ann won.", "Ann won.", "entailed"),
        ("There is evidence that Ann won.", "Ann won.", "open"),
        ("That Ann won is a lie.", "Ann won.", "contradicted"),
        ("The rumor Bob left is false.", "Bob left.", "contradicted"),
        ("The claim that Ann made is false.", "Ann made a claim.", "entailed"),
        ("Bob told Cy that Ann won.", "Ann won.", "open"),
        ("Bob lied that Ann won.", "Ann won.", "open"),
        ("It is impossible for Ann to swim.", "Ann can swim.", "contradicted"),
        ("There is a 100% chance that Ann won.", "Ann won.", "entailed"),
        ("Al is a non smoker.", "Al is a smoker.", "contradicted"),
        ("Rex is a sea lion.", "Rex is a lion.", "open"),
        ("Rex is a police dog.", "Rex is a dog.", "entailed"),
        ("Ann ate a hot dog.", "Ann ate a dog.", "open"),
        ("This is a rubber duck.", "This is a duck.", "open"),
        ("This is a wooden table.", "This is a table.", "entailed"),
        ("Ann kicked the bucket.", "There is a bucket.", "open"),
        ("Ann can buy a red boat.", "Ann can buy a boat.", "entailed"),
        ("Ann can buy a red boat.", "Something is red.", "open"),
        ("Ann cannot buy a boat. Argo is a boat.", "Ann can buy Argo.", "contradicted"),
        ("A house is being built.", "There is a house.", "open"),
        ("Ann will write a novel.", "There is a novel.", "open"),
        ("Ann is washing a car.", "There is a car.", "entailed"),
        ("Ann sold her car. Ann has no car.", "Ann had a car.", "entailed"),
        ("Ann washed her car.", "Ann has a car.", "entailed"),
        ("Ann and Bob lifted the piano.", "Ann lifted the piano.", "open"),
        ("Both Ann and Bob lifted the piano.", "Ann lifted the piano.", "entailed"),
        ("Ann arrived before Bob. Cy arrived after Bob.", "Ann arrived before Cy.", "entailed"),
        ("Nora is a patron of Omar.", "Nora is Omar's patron.", "entailed"),
        ("If there are unicorns, all unicorns are white.", "There are unicorns.", "open"),
        ("Either Al has no sons or his sons are asleep.", "Al has sons.", "open"),
        ("If x is a dog then x barks. Rex is a dog.", "Rex barks.", "entailed"),
        ("If X sings then X hums. X sings. Bob sings.", "Bob hums.", "open"),
    ],
)
def test_verdicts(premises, question, verdict):
    assert construal.infer(premises, question, tolerance=0.2).verdict == verdict


@pytest.mark.parametrize(
    ("sentence", "word"),
    [
        ("It is highly doubtful that Ann won.", "doubtful"),
        ("It turns out that Ann won.", "turns"),
        ("The probability that Ann won is high.", "probability"),
        ("The probability that Ann won is 7.", "7"),
        ("Ann is taller than average.", "average"),
        ("Ann arrived before everyone.", "before"),
    ],
)
def test_what_has_no_reading_is_refused_at_the_word(sentence, word):
    with pytest.raises(construal.ParseError) as error:
        construal.infer(sentence, "Ann won.")
    assert error.value.position == sentence.index(word)
