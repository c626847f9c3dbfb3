"""People's conclusions from the 64 syllogisms, predicted from the English sentences.

A reasoner imagines a few individuals who make the premises true, and so has a belief about how the end terms
are related. As a speaker, she picks the conclusion that leaves a literal listener with the most similar
belief. Five numbers are fitted: how many individuals she imagines, alpha, and three preferences for wordings.

Data: Ragni and colleagues (2016); the file benchmarks/syllogistic/data/Ragni2016.csv of
github.com/CognitiveComputationLab/ccobra.

Usage: syllogisms.py Ragni2016.csv
"""

import itertools
import sys
from functools import cache

import numpy as np
import pandas as pd

import construal
from construal.rsa import Model, exp

FORMS = {
    "All": "All {} are {}.",
    "Some": "Some {} are {}.",
    "No": "No {} are {}.",
    "Some not": "Some {} are not {}.",
}
A, B, C = "artists", "bakers", "chemists"
FIRST, SECOND = (list(itertools.product(FORMS, [(x, y), (y, x)])) for x, y in ((A, B), (B, C)))
SYLLOGISMS = list(itertools.product(FIRST, SECOND))
NOTHING_FOLLOWS = "NVC", ()
CONCLUSIONS = [*itertools.product(FORMS, [(A, C), (C, A)]), NOTHING_FOLLOWS]
EXISTENCE = [f"There are {term}." for term in (A, B, C)]
# Every way in which the end terms can be related.
RELATIONS = [
    f"All {A} are {C} and all {C} are {A}.",
    f"All {A} are {C} and some {C} are not {A}.",
    f"All {C} are {A} and some {A} are not {C}.",
    f"Some {A} are {C} and some {A} are not {C} and some {C} are not {A}.",
    f"No {A} are {C}.",
]
POPULATIONS = 3, 4, 6, 10
FREE = ["alpha", "keep_order", "keep_mood", "decline"]


def english(sentence):
    form, terms = sentence
    return FORMS[form].format(*terms)


def belief(sentences, population):
    # The imagined individuals are conditioned on every premise. Sparse nouns would seldom cover any of them.
    theory = construal.FINITE.derive(population=population, laws=False)
    answers = construal.infer([*map(english, sentences), *EXISTENCE], RELATIONS, theory)
    return [answer.probability for answer in answers]


def keeps_order(syllogism, utterance):
    """1 if the end terms keep the places that they had in the premises, and -1 if both change places."""
    if utterance == NOTHING_FOLLOWS:
        return 0
    subjects = [terms[0] for _, terms in syllogism]
    return (utterance[1][0] in subjects) - (utterance[1][1] in subjects)


def keeps_mood(syllogism, utterance):
    """The atmosphere effect: a conclusion is negative if a premise is, and particular if a premise is."""
    moods = ("No", "Some not"), ("Some", "Some not")
    return utterance != NOTHING_FOLLOWS and all(
        (utterance[0] in mood) == any(form in mood for form, _ in syllogism) for mood in moods
    )


@cache
def model(population):
    reasoning = Model(
        {"syllogism": SYLLOGISMS, "utterance": CONCLUSIONS, "relation": RELATIONS},
        parameters={"alpha": 1, "keep_order": 0, "keep_mood": 0, "decline": 0},
    )
    after_premises = [belief(premises, population) for premises in SYLLOGISMS]
    after_conclusion = [belief([] if one == NOTHING_FOLLOWS else [one], population) for one in CONCLUSIONS]
    reasoner = reasoning.add_listener(
        "reasoner", reasoning.table(after_premises, "syllogism", "relation"), infers="relation"
    )
    l0 = reasoning.add_listener("L0", after_conclusion, infers="relation")
    similarity = ((reasoner * l0) ** 0.5).sum("relation")  # Bhattacharyya's coefficient
    preference = (
        reasoning["keep_order"] * keeps_order
        + reasoning["keep_mood"] * keeps_mood
        + reasoning["decline"] * (lambda utterance: utterance == NOTHING_FOLLOWS)
    )
    reasoning.add_speaker("S1", similarity, weight=exp(preference))
    return reasoning


def read(path):
    """Each trial has its own nouns, which become A, B and C."""

    def parse(task, response):
        first, second = (premise.split(";") for premise in task.split("/"))
        (middle,) = set(first[1:]) & set(second[1:])
        name = dict.fromkeys(first[1:], A) | dict.fromkeys(second[1:], C) | {middle: B}
        *premises, conclusion = (
            (form, tuple(map(name.get, nouns))) for form, *nouns in (first, second, response.split(";"))
        )
        return tuple(premises), conclusion

    trials = pd.read_csv(path)
    return pd.DataFrame(
        map(parse, trials["task"], trials["response"], strict=True), columns=["syllogism", "utterance"]
    )


def fit(trials, free=FREE, **options):
    """The best population, and its fit."""
    fits = {size: construal.fit(model(size), trials, free, agent="S1", **options) for size in POPULATIONS}
    return max(fits.items(), key=lambda item: item[1].log_likelihood)


def held_out(trials, free=FREE, **options):
    """The correlation and mean squared error, with each eighth of the syllogisms left out in turn."""
    fold_of = dict(zip(SYLLOGISMS, np.random.default_rng(0).permutation(64) % 8, strict=True))
    folds = np.array([fold_of[syllogism] for syllogism in trials["syllogism"]])
    table = pd.concat(
        fit(trials[folds != k], free, **options)[1].score(trials[folds == k]).table for k in range(8)
    )
    return table["observed"].corr(table["predicted"]), ((table["observed"] - table["predicted"]) ** 2).mean()


if __name__ == "__main__":
    trials = read(sys.argv[1])
    print("On all 64 syllogisms, with {} individuals:\n{}\n".format(*fit(trials)))
    for title, free, fixed in [
        ("The whole model", FREE, {}),
        ("Without the atmosphere effect", ["alpha", "keep_order", "decline"], {}),
        ("Without the sentences' meanings", FREE[1:], {"alpha": 0}),
    ]:
        r, error = held_out(trials, free, fixed=fixed)
        print(f"{title}, on syllogisms left out: r = {r:.3f}, mean squared error {error:.4f}")
