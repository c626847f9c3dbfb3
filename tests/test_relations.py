"""Sentences with a transitive verb, against every small model and against plain rejection."""

import random

import numpy as np
import pytest
from references import all_relational_models, relational_worlds
from scipy.stats import multivariate_normal, norm

import construal
from construal import logic

NOUNS = "wug", "dax"
DETERMINERS = {
    "all": lambda inside, outside: outside == 0,
    "some": lambda inside, outside: inside > 0,
    "no": lambda inside, outside: inside == 0,
    "most": lambda inside, outside: inside > outside,
    "at least two": lambda inside, outside: inside >= 2,
    "at most one of the": lambda inside, outside: inside <= 1,
}
MODELS = [all_relational_models(len(NOUNS), size) for size in (1, 2, 3)]


class Sentence:
    """A random sentence. Ann is individual 0."""

    def __init__(self, rng):
        phrases = [*((word, noun) for word in DETERMINERS for noun in (0, 1)), *["Ann"] * 4]
        self.subject, self.object = rng.choice(phrases), rng.choice([*phrases, "self"])
        self.passive = self.object != "self" and rng.random() < 0.3
        self.noun = rng.choice([0, 1]) if rng.random() < 0.2 else None

    def __str__(self):
        def phrase(one):
            return one if one == "Ann" else f"{one[0]} {NOUNS[one[1]]}{'e' * one[1]}s"

        singular = self.subject == "Ann"
        if self.noun is not None:
            return f"{phrase(self.subject)} {'is a' if singular else 'are'} {NOUNS[self.noun]}" + (
                "" if singular else "e" * self.noun + "s"
            )
        verb = f"{'is' if singular else 'are'} chased by" if self.passive else "chase" + "s" * singular
        reflexive = "herself" if singular else "themselves"
        return f"{phrase(self.subject)} {verb} {reflexive if self.object == 'self' else phrase(self.object)}"

    def holds(self, nouns, relation, asserted=False):
        def apply(phrase, scope):
            if phrase == "Ann":
                return scope[..., 0]
            members = nouns[phrase[1]] if scope.ndim == 2 else nouns[phrase[1]][:, None]
            return DETERMINERS[phrase[0]]((members & scope).sum(axis=-1), (members & ~scope).sum(axis=-1))

        phrases = [self.subject]
        if self.noun is not None:
            scope = nouns[self.noun]
        elif self.object == "self":
            scope = relation.diagonal(axis1=1, axis2=2)
        else:
            scope = apply(self.object, relation.swapaxes(1, 2) if self.passive else relation)
            phrases.append(self.object)
        imported = [nouns[one[1]].any(axis=1) for one in phrases if asserted and one[0] in ("all", "most")]
        return np.all([apply(self.subject, scope), *imported], axis=0)


@pytest.mark.parametrize("seed", range(150))
def test_verdicts_agree_with_every_small_model(seed):
    rng = random.Random(seed)
    *premises, question = (Sentence(rng) for _ in range(rng.choice([2, 3, 3])))
    outcomes = set()
    for model in MODELS:
        kept = np.all([premise.holds(*model, asserted=True) for premise in premises], axis=0)
        outcomes.update(question.holds(*model)[kept].tolist())
    theory = construal.FINITE.derive(tuples=64)
    try:
        answer = construal.infer(list(map(str, premises)), str(question), theory, tolerance=0.1, explain=True)
    except construal.ConflictError:
        assert not outcomes
        return
    if len(outcomes) == 2:
        assert answer.verdict == "open"
    elif answer.verdict == "open":  # then it must have a larger example of each outcome
        assert answer.counter_example
        assert not any("neither prove" in note for note in answer.notes)
    else:
        assert outcomes <= {answer.verdict == "entailed"}


def close(answer, kept, values):
    error = np.hypot(answer.standard_error, values[kept].std() / np.sqrt(kept.sum()))
    return abs(answer.probability - values[kept].mean()) <= 4 * error + 0.002


@pytest.fixture(scope="module")
def worlds():
    return relational_worlds(2, 17, 120_000, np.random.default_rng(0))


SMALL = construal.FINITE.derive(population=16, laws=False)


def test_a_relation_between_quantifiers_agrees_with_plain_rejection(worlds):
    (dog, cat), chase = worlds
    chases_a_cat = (chase & cat[:, None]).any(axis=2)
    kept = (2 * (dog & chases_a_cat).sum(axis=1) > dog.sum(axis=1)) & dog[:, 0] & ~cat[:, 0]
    references = {
        "Rex chases himself.": chase[:, 0, 0],
        "Some cats chase Rex.": (cat & chase[:, :, 0]).any(axis=1),
        "All cats are chased by some dogs.": (~cat | (chase & dog[:, :, None]).any(axis=1)).all(axis=1),
    }
    premises = ["Most dogs chase some cats.", "Rex is a dog.", "Rex is not a cat."]
    for answer in construal.infer(premises, list(references), SMALL):
        assert close(answer, kept, references[answer.sentence]), answer


def test_unlikely_relational_premises_agree_with_plain_rejection(worlds):
    (dog, cat), chase = worlds
    pairs = dog[:, :, None] & cat[:, None]
    kept = ~(pairs & ~chase).any(axis=(1, 2)) & ~(dog & cat).any(axis=1) & dog[:, 0] & (cat.sum(axis=1) >= 3)
    premises = ["All dogs chase all cats.", "No dog is a cat.", "Rex is a dog.", "There are several cats."]
    answer = construal.infer(premises, "Some cats chase Rex.", SMALL, tolerance=0.01)
    assert close(answer, kept, (cat & chase[:, :, 0]).any(axis=1))


def test_scope_readings_are_weighed_by_their_chances_of_truth(worlds):
    (dog, cat), chase = worlds
    surface = (~dog | (chase & cat[:, None]).any(axis=2)).all(axis=1) & dog[:, 0]
    inverse = (cat & (chase | ~dog[:, :, None]).all(axis=1)).any(axis=1) & dog[:, 0]
    answer = construal.infer(["Every dog chased a cat.", "Rex is a dog."], "Rex chased a cat.", SMALL)
    expected = 0.7 * surface.mean() / (0.7 * surface.mean() + 0.3 * inverse.mean())
    assert [reading.probability for reading in answer.readings] == pytest.approx(
        [expected, 1 - expected], abs=0.04
    )
    assert answer.verdict == "entailed"


def test_a_relation_among_names_has_the_closed_form():
    # Two tuples share the biases' variance of 2, and each argument's 1, out of 5 in all. The mean is -2.2.
    like, (ann, bob, cy) = logic.Relation("like"), logic.individuals("Ann Bob Cy")
    answer = construal.infer([like(ann, bob)], like(ann, cy), tolerance=0.003)
    both = multivariate_normal([2.2, 2.2], [[5, 3], [3, 5]]).cdf([0, 0])
    assert answer.probability == pytest.approx(both / norm.cdf(-2.2 / np.sqrt(5)), abs=0.012)


def test_a_question_about_a_relation_does_not_shrink_anothers_population():
    premises = ["Most dogs bark.", "Rex is a dog."]
    plain, relational = construal.infer(
        premises, ["All dogs bark.", "Every dog chases a dog that chases a dog."]
    )
    assert (plain.population, relational.population) == (256, 32)
    assert plain.probability == construal.infer(premises, "All dogs bark.").probability


@pytest.mark.parametrize("phrase", ["chase mice", "live in Paris", "have four legs", "own a red car"])
def test_a_phrase_that_nothing_looks_inside_is_like_any_predicate(phrase):
    answer = construal.infer([f"Most cats {phrase}.", "Tom is a cat."], f"Does Tom {phrase}?")
    assert answer.probability == pytest.approx(0.75, abs=0.015)
