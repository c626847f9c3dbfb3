"""The words with which users build terms: predicates, measures, quantifiers and observations."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import hypot

from construal.errors import InputError
from construal.logic.rewrite import bind
from construal.logic.terms import (
    TRUE,
    Cosine,
    Count,
    Degree,
    Entity,
    Formula,
    Hedged,
    Individual,
    Number,
    Observation,
    Proportion,
    Quantified,
    Related,
    Share,
    as_formula,
    check_name,
    real,
)

PropertyLike = Callable[[Entity], Formula]


class Property(ABC):
    """A function from an entity to a formula. Combine properties with `&`, `|` and `~`."""

    @abstractmethod
    def __call__(self, entity: Entity, /) -> Formula: ...

    def __and__(self, other: PropertyLike) -> Property:
        return Lambda(lambda x: self(x) & _property(other)(x))

    def __or__(self, other: PropertyLike) -> Property:
        return Lambda(lambda x: self(x) | _property(other)(x))

    def __invert__(self) -> Property:
        return Lambda(lambda x: ~self(x))


@dataclass(frozen=True)
class Lambda(Property):
    body: PropertyLike

    def __call__(self, entity: Entity, /) -> Formula:
        return self.body(entity)


@dataclass(frozen=True)
class Word:
    """A bias and a direction. A predicate and a measure with one name are one word."""

    name: str
    noise: float = 0.0

    def __post_init__(self) -> None:
        check_name(self.name)
        _noise(self.noise)

    def degree(self, entity: Entity) -> Number:
        if not isinstance(entity, Entity):
            raise InputError(f"{self.name!r} applies to an Individual, not to {entity!r}.")
        return Degree(self.name, entity, self.noise)


class Predicate(Word, Property):
    """A word that holds of an entity whose degree is positive."""

    def __call__(self, entity: Entity, /) -> Formula:
        return self.degree(entity) > 0


class Measure(Word):
    """A word that gives an entity's degree."""

    def __call__(self, entity: Entity, /) -> Number:
        return self.degree(entity)


@dataclass(frozen=True)
class Relation:
    """A word that holds of two or more entities."""

    name: str

    def __post_init__(self) -> None:
        check_name(self.name)

    def __call__(self, *entities: Entity) -> Formula:
        if len(entities) < 2 or not all(isinstance(entity, Entity) for entity in entities):
            raise InputError(f"{self.name!r} applies to two or more individuals, not to {entities!r}.")
        return Related(self.name, entities)


thing = Lambda(lambda _: TRUE)
"""The property that everything has."""


def individuals(names: str) -> list[Individual]:
    """One individual for each of the names, which spaces or commas separate."""
    return list(map(Individual, _split(names)))


def predicates(names: str) -> list[Predicate]:
    """One predicate for each of the names, which spaces or commas separate."""
    return list(map(Predicate, _split(names)))


def vague[W: Word](word: W, noise: float) -> W:
    """The word with Gaussian noise of standard deviation `noise` added to its degree."""
    return replace(word, noise=hypot(_word(word).noise, _noise(noise)))


def more(word: Word, first: Entity, second: Entity) -> Formula:
    """The comparative: `more(tall, ann, bob)` is "Ann is taller than Bob"."""
    return _word(word).degree(first) > word.degree(second)


def cosine(first: Word, second: Word) -> Number:
    """The cosine between two words' directions, which is the correlation of their degrees."""
    return Cosine(_word(first).name, _word(second).name)


def share(restrictor: PropertyLike, scope: PropertyLike) -> Number:
    """The share of the restrictor that satisfies the scope."""
    variable, bodies = bind(_property(restrictor), _property(scope))
    return Share(variable, *bodies)


def proportion(restrictor: PropertyLike, scope: PropertyLike, value: float) -> Formula:
    """That the share `value` of `restrictor` satisfies `scope`. As a premise, it is a law."""
    variable, bodies = bind(_property(restrictor), _property(scope))
    value = _check_probability(value, "value")
    return Proportion(Share(variable, *bodies), value, min(0.005, value / 2, (1 - value) / 2))


def chance(claim: Formula, probability: float, given: Formula = TRUE) -> Formula:
    """The law that `claim` has `probability`, where `given` holds."""
    claim, given, probability = (
        as_formula(claim),
        as_formula(given),
        _check_probability(probability, "probability"),
    )
    if probability in (0, 1):
        claim = claim if probability else ~claim
        return claim if given == TRUE else given.implies(claim)
    return Hedged(f"{probability:g}", probability, 0.0, given, claim)


def _check_probability(value: float, parameter: str) -> float:
    if not 0 <= real(value, f"`{parameter}`") <= 1:
        raise InputError(f"`{parameter}` must be between 0 and 1, not {value!r}.")
    return float(value)


def count(prop: PropertyLike) -> Number:
    """How many individuals have the property."""
    variable, bodies = bind(_property(prop))
    return Count(variable, *bodies)


def observe(number: Number, value: float, noise: float = 0.0) -> Observation:
    """The premise that `number` was read as `value`, with Gaussian error of standard deviation `noise`."""
    if not isinstance(number, Number):
        raise InputError(f"observe takes a number, such as weight(ann) or tall.degree(ann), not {number}.")
    if not _noise(noise) and not (isinstance(number, Degree) and not number.noise):
        raise InputError(f"Only a plain degree can be observed exactly. Give {number} a noise above 0.")
    return Observation(number, real(value, "An observed value"), _noise(noise))


@dataclass(frozen=True)
class Quantifier:
    """A quantifier word. The theory says what it means, by a threshold under this name."""

    name: str

    def __post_init__(self) -> None:
        check_name(self.name)

    def __call__(self, restrictor: PropertyLike, scope: PropertyLike) -> Formula:
        variable, bodies = bind(_property(restrictor), _property(scope))
        return Quantified(self.name, variable, *bodies)


every, some, no, most, many, few, generic = map(
    Quantifier, ["every", "some", "no", "most", "many", "few", "generic"]
)


def _split(names: str) -> list[str]:
    if not isinstance(names, str):
        raise InputError(f'Expected names in one string, such as "Ann Bob", but got {names!r:.60}.')
    return names.replace(",", " ").split()


def _word[W: Word](word: W) -> W:
    if not isinstance(word, Word):
        raise InputError(f"Expected a Predicate or a Measure, but got {word!r}.")
    return word


def _property(prop: PropertyLike) -> PropertyLike:
    if not callable(prop):
        raise InputError(f"Expected a predicate, or a function from an entity to a formula, but got {prop}.")
    return prop


def _noise(noise: float) -> float:
    if real(noise, "The noise") < 0:
        raise InputError(f"The noise is a standard deviation, so it cannot be {noise}.")
    return float(noise)
