"""The types of phrases' meanings.

Each is a function that ends in a formula (Montague 1973), with a few facts about the phrase's form. Nothing
is worked out until it is applied, when the context says what the tense is and what pronouns can stand for.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from construal.logic import Entity, Formula

Property = Callable[[Entity], Formula]
Kind = Literal["name", "definite", "indefinite", "universal", "generic", "negative", "proportional", "other"]


class Token(NamedTuple):
    text: str
    position: int
    terminal: str
    lemma: str
    word: str = ""
    """The lemma of which `lemma` is a sense, if it has several."""

    @property
    def headword(self) -> str:
        return self.word or self.lemma

    @property
    def number(self) -> Fraction:
        return Fraction(self.lemma.split()[0])

    @property
    def precision(self) -> Fraction:
        return Fraction(self.lemma.split()[1])


class Determiner(NamedTuple):
    word: str
    kind: Kind
    quantify: Callable[[Nominal, Property, Property], Formula]
    """From the noun, as a restrictor, and a scope."""


class Shift(NamedTuple):
    """An adjective that takes something out of its noun, as in "a former student"."""

    adjective: str
    name: str
    """Of the adjective and the noun together."""
    denied: Property | None
    """What a privative adjective says that one is not."""
    core: Property
    """The nominal's core without that denial."""


@dataclass(frozen=True)
class Nominal:
    head: Token
    text: str
    core: Property
    """The noun, with what comes before it."""
    modifiers: tuple[Property, ...] = ()
    extreme: Callable[[Property], Property] | None = None
    """What a superlative or "only" makes of the rest."""
    conjuncts: tuple[Nominal, ...] = ()
    owned: bool = False
    the_other: Nominal | None = None
    """What it means after "the", if it begins with "other"."""
    kind: str = ""
    """The name of the noun or compound, without its adjectives."""
    shift: Shift | None = None
    partitive: bool = False
    """Whether it follows "of the", which presupposes that its members exist."""

    @property
    def plural(self) -> bool:
        return self.head.terminal.endswith("_P")

    @property
    def simple(self) -> bool:
        return not self.modifiers and " " not in self.text


@dataclass(frozen=True)
class NounPhrase:
    apply: Callable[[Property], Formula]
    kind: Kind = "other"
    nominal: Nominal | None = None
    determiner: Determiner | None = None
    members: Property | None = None
    """Being one of those it speaks of, where that makes sense."""
    name: tuple[Token, ...] = ()
    """The words of a name or a pronoun."""
    mass: bool = False
    size: Token | None = None
    conjuncts: tuple[NounPhrase, ...] = ()
    disjuncts: tuple[NounPhrase, ...] = ()
    resolve: Callable[[], NounPhrase] | None = None
    """For a pronoun, the phrase that it stands for."""
    separately: bool = False
    """Whether "both" or "each" takes the members one at a time."""

    def __call__(self, scope: Property) -> Formula:
        return self.apply(scope)


@dataclass(frozen=True)
class VerbPhrase:
    apply: Property
    verb: str = ""
    tense: str = ""
    aspect: Literal["state", "event", "ongoing", "perfect"] = "state"
    objects: tuple[NounPhrase, ...] = ()
    opaque: bool = False
    """Whether an object is only wanted or imagined, and so need not exist."""
    takes_adjuncts: bool = False
    operator: Token | None = None
    """A word such as "not" or "usually" with which it begins, and which may reach over the subject."""
    inner: VerbPhrase | None = None

    def __call__(self, entity: Entity) -> Formula:
        return self.apply(entity)


@dataclass(frozen=True)
class Clause:
    apply: Callable[[], Formula]
    subject: NounPhrase | None = None
    predicate: VerbPhrase | None = None
    hedge: Token | None = None
    inner: Clause | None = None

    def __call__(self) -> Formula:
        return self.apply()


class Modifier(NamedTuple):
    name: str
    entities: tuple[Entity, ...] = ()


@dataclass(frozen=True)
class Adjunct:
    apply: Callable[[Callable[[list[Modifier]], Formula]], Formula]
    preposition: str = ""
    object: NounPhrase | None = None
    adverb: tuple[Token, ...] = ()
    """An adverb, after any intensifiers."""

    def __call__(self, rest: Callable[[list[Modifier]], Formula]) -> Formula:
        return self.apply(rest)
