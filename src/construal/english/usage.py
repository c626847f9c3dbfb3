"""What a problem's sentences show about its words, which settles how each sentence is read."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from construal.english.units import Unit

Place = tuple[int, int]
"""A sentence's number, and a word's position in it."""
Box = tuple[Place, str]
"""A stretch of a sentence, such as a negation's scope, whose indefinites are out of reach outside it."""


class Frame(NamedTuple):
    """What goes with a verb."""

    arguments: int
    modifiers: tuple[str, ...]


class Reported(NamedTuple):
    """A measure, in base units."""

    value: Fraction
    unit: Unit
    """The one that it was stated in."""
    difference: bool
    asserted: bool


@dataclass
class Usage:
    names: dict[str, str] = field(default_factory=dict)
    """Each name's spelling, by its lower-case form."""
    asserted_names: dict[str, None] = field(default_factory=dict)
    nominals: set[str] = field(default_factory=set)
    """The lemmas of the nouns and adjectives."""
    graded_adjectives: set[str] = field(default_factory=set)
    """Those whose scale is in use, as in a comparative or a measure."""
    person_is_predicated: bool = False
    relational_nouns: set[str] = field(default_factory=set)
    """The nouns for people that are used with "of", as in "a patron of Omar"."""
    frames: dict[str, set[Frame]] = field(default_factory=dict)
    asserted_verbs: set[str] = field(default_factory=set)
    compared_verbs: set[str] = field(default_factory=set)
    transparent_verbs: set[str] = field(default_factory=set)
    """Those like "want" that are used with a particular object."""
    obligation_is_stated: bool = False
    tenses: dict[str, dict[str, set[str | None]]] = field(default_factory=dict)
    """The tenses in which each word is said of something in particular, and the names, if any, of those."""
    measures: dict[str, set[Reported]] = field(default_factory=dict)
    memberships: set[tuple[str, str]] = field(default_factory=set)
    """Each individual's name, with a noun that it is stated to be and that some scale has as a class."""
    counts: dict[str, set[tuple[str, Fraction, bool]]] = field(default_factory=dict)
    """How each noun is counted: the bound, such as "at least", the number, and whether in a premise."""
    percentages: dict[Fraction, Fraction] = field(default_factory=dict)
    """Those stated with no bound, and their precision."""
    reports: set[int] = field(default_factory=set)
    """The sentences that tell what someone says or thinks."""
    choices: set[str] = field(default_factory=set)
    """Those that the premises leave open."""
    lifted: dict[Box | None, set[Place]] = field(default_factory=dict)
    """Indefinites that are referred to after their scope has ended, by the box that must bind them."""
    groups: set[Place] = field(default_factory=set)
    """Plurals that a later "they" stands for."""
