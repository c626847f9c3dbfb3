"""The examples of Bernardy, Blanck, Chatzikyriakidis and Lappin (2018), under their own theory.

The published figures came from 1,000 MCMC steps and scatter by 0.03 to 0.07 between runs. The converged ones
are closed forms, or come from millions of draws with exact inner integrals.
"""

from typing import NamedTuple

import construal
from construal.logic import (
    Formula,
    Individual,
    Measure,
    Number,
    Observation,
    cosine,
    every,
    individuals,
    many,
    more,
    most,
    observe,
    predicates,
    thing,
    vague,
)


class Example(NamedTuple):
    title: str
    premises: list[Formula | Observation]
    query: Formula | Number
    published: float | None
    converged: float


doctor, tall, chair, four_legged, animal, bird, fly, male = predicates(
    "doctor tall chair four_legged animal bird fly male"
)
john, mary, x = individuals("John Mary X")
weight = Measure("weight")
tallish = vague(tall, 3)
chairs = many(chair, four_legged)


def weighs(person: Individual, hundreds_of_pounds: float) -> Observation:
    # The paper's likelihood, exp(-(degree - y)²), is Gaussian with variance 1/2.
    return observe(weight(person), hundreds_of_pounds, noise=0.5**0.5)


people: list[Formula | Observation] = []
for index, pounds in enumerate([1.8, 1.9, 1.7, 1.65, 1.0, 1.5, 1.3, 1.5]):
    person = Individual(f"P{index}")
    people += [weighs(person, pounds), male(person) if index < 4 else ~male(person)]

EXAMPLES = [
    Example("A fresh predicate holds of a fresh individual", [], doctor(x), 0.456, 1 / 2),
    Example("The same, once observed", [doctor(x)], doctor(x), 1, 1),
    Example("John is taller than Mary: he is tall", [more(tall, john, mary)], tall(john), 0.552, 2 / 3),
    Example("The same with vague(3)", [more(tallish, john, mary)], tallish(john), 0.488, 0.5215),
    Example("A chair has four legs", [chairs, chair(x)], four_legged(x), 0.821, 0.8370),
    Example("A four-legged thing is a chair", [chairs, four_legged(x)], chair(x), 0.653, 0.5637),
    Example(
        "The same, if most things are not chairs",
        [chairs, four_legged(x), most(thing, ~chair)],
        chair(x),
        0.221,
        0.2038,
    ),
    Example(
        "Most animals are not birds",
        [most(animal, ~fly), most(bird, fly), every(bird, animal)],
        most(animal, ~bird),
        0.941,
        0.958,
    ),
    Example("Someone of 190 pounds is male", [*people, weighs(x, 1.9)], male(x), 0.578, 0.565),
    Example("Mean cosine between weight and male", people, cosine(weight, male), None, 0.50),
]


def estimate(example: Example) -> tuple[float, float]:
    """The probability or mean, and its standard error."""
    if isinstance(example.query, Number):
        posterior = construal.distribution(example.premises, example.query, theory="bernardy2018")
        return posterior.mean, posterior.standard_error
    answer = construal.infer(example.premises, example.query, theory="bernardy2018")
    return answer.probability, answer.standard_error


if __name__ == "__main__":
    print(f"{'':46}published  converged  construal")
    for example in EXAMPLES:
        value, error = estimate(example)
        published = "a plot" if example.published is None else f"{example.published:.3f}"
        print(f"{example.title:46}{published:>9}{example.converged:11.3f}{value:11.3f} ± {error:.3f}")
