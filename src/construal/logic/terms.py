"""The abstract syntax: immutable terms for individuals, numbers and formulas."""

import math
import numbers
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NoReturn, SupportsFloat

from construal.errors import InputError
lazy from construal.logic.notation import show

Exact = float | Fraction
"""Measures stay fractions, so that 6 feet is exactly 182.88 cm."""


class Term:
    """A node. What traversals ask of every node is worked out once, when it is built."""

    __match_args__: tuple[Any, ...] = ()
    fields: tuple[Any, ...]
    children: tuple[Term, ...]
    free: frozenset[Variable]
    depth: int
    size: int
    nesting: int
    """The longest run of binders, one inside the other, in this term."""
    _hash: int

    def __post_init__(self) -> None:
        fields = tuple(getattr(self, name) for name in self.__match_args__)
        flat = (item for field in fields for item in (field if isinstance(field, tuple) else (field,)))
        children = tuple(item for item in flat if isinstance(item, Term))
        facts = vars(self)
        facts.update(fields=fields, children=children, _hash=hash((type(self), fields)))
        free: frozenset[Variable] = frozenset().union(*(child.free for child in children))
        if isinstance(self, Variable):
            free = frozenset([self])
        facts.update(
            free=free - {self.variable} if isinstance(self, Binder) else free,
            depth=1 + max((child.depth for child in children), default=0),
            size=1 + sum(child.size for child in children),
            nesting=isinstance(self, Binder) + max((child.nesting for child in children), default=0),
        )

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return False
        return self is other or (self._hash == other._hash and self.fields == other.fields)

    def __reduce__(self) -> tuple[type[Term], tuple[Any, ...]]:
        return type(self), self.fields  # the cached hash would be stale in another process

    def __str__(self) -> str:
        return show(self)


class Entity(Term):
    """What a predicate applies to."""

    def same_as(self, other: Entity) -> Formula:
        """Identity. Different names are different individuals unless a premise says this of them."""
        if not isinstance(other, Entity):
            raise InputError(f"same_as takes a named Individual or a variable, not {other!r}.")
        return OneOf(self, (other,))


@dataclass(frozen=True, eq=False)
class Individual(Entity):
    """A named individual."""

    name: str

    def __post_init__(self) -> None:
        check_name(self.name)
        super().__post_init__()


@dataclass(frozen=True, eq=False)
class Referent(Individual):
    """Whoever a description or a pronoun picks out. Unlike a name's bearer, it may have another name."""


@dataclass(frozen=True, eq=False)
class Described(Entity):
    """A referent, with what is presupposed of it."""

    referent: Referent
    description: Formula


@dataclass(frozen=True, eq=False)
class Variable(Entity):
    """A variable. `rewrite.bind` numbers them, so terms that differ only in their variables are equal."""

    label: Hashable


class Binder(Term):
    """A term that binds `variable` in its other children."""

    variable: Variable

    @property
    def bodies(self) -> list[Formula]:
        return [child for child in self.children if isinstance(child, Formula)]


class Formula(Term):
    """Something true or false in a world. Combine formulas with `&`, `|`, `~` and `implies`."""

    def __and__(self, other: Formula) -> Formula:
        return all_of([self, other])

    def __or__(self, other: Formula) -> Formula:
        return any_of([self, other])

    def __invert__(self) -> Formula:
        return self.body if isinstance(self, Not) else Not(self)

    def implies(self, consequent: Formula) -> Formula:
        """The material conditional."""
        return Implies(self, as_formula(consequent))

    def __bool__(self) -> NoReturn:
        raise InputError(
            "A formula has no truth value in Python. Write &, | and ~ for and, or and not, "
            "and (a < b) & (b < c) for a < b < c."
        )


class Number(Term):
    """A quantity that has a value in each world. Comparing two gives a formula."""

    def __gt__(self, other: Number | SupportsFloat) -> Formula:
        return Greater(self, as_number(other), strict=True)

    def __ge__(self, other: Number | SupportsFloat) -> Formula:
        return Greater(self, as_number(other), strict=False)

    def __lt__(self, other: Number | SupportsFloat) -> Formula:
        return as_number(other) > self

    def __le__(self, other: Number | SupportsFloat) -> Formula:
        return as_number(other) >= self

    def equals(self, other: Number | SupportsFloat) -> Formula:
        """Equality of values; `==` compares the terms themselves."""
        return (self >= other) & (self <= other)

    def __add__(self, other: Number | SupportsFloat) -> Number:
        return weighted_sum([(1, self), (1, as_number(other))])

    def __sub__(self, other: Number | SupportsFloat) -> Number:
        return weighted_sum([(1, self), (-1, as_number(other))])

    def __rsub__(self, other: SupportsFloat) -> Number:
        return as_number(other) - self

    def __neg__(self) -> Number:
        return self * -1

    def __mul__(self, factor: Exact) -> Number:
        if 0 < abs(real(factor, "A factor")) < 1e-15:
            raise InputError("A factor is too close to 0; the limit is 1e-15.")
        return weighted_sum([(exact(factor, "A factor"), self)])

    __radd__, __rmul__ = __add__, __mul__


@dataclass(frozen=True, eq=False)
class Constant(Number):
    value: Exact


@dataclass(frozen=True, eq=False)
class Sum(Number):
    numbers: tuple[Number, ...]
    weights: tuple[Exact, ...]


@dataclass(frozen=True, eq=False)
class Threshold(Number):
    """An uncertain number between `low` and `high`, shared by all its uses in a problem."""

    name: str
    low: float
    high: float

    def __post_init__(self) -> None:
        check_name(self.name)
        if not real(self.low, "A threshold's low end") < real(self.high, "A threshold's high end"):
            raise InputError(f"The threshold {self.name!r} needs low < high, not {self.low} and {self.high}.")
        super().__post_init__()


@dataclass(frozen=True, eq=False)
class Degree(Number):
    """`b + d·x` for a word and an entity, plus Gaussian noise of standard deviation `noise`.

    `use` tells occurrences apart, for theories that draw the noise afresh at each.
    """

    word: str
    of: Entity
    noise: float = 0.0
    use: int = 0


@dataclass(frozen=True, eq=False)
class Amount(Number):
    """`mean + spread * d·x`: a degree in real units, which says nothing of the word's threshold."""

    degree: Degree
    mean: Exact
    spread: Exact
    unit: str


@dataclass(frozen=True, eq=False)
class Mean(Number, Binder):
    """A comparison class's mean degree. All that logic knows of it is that equal classes have equal means."""

    variable: Variable
    members: Formula
    degree: Degree


@dataclass(frozen=True, eq=False)
class ExpectedDegree(Number):
    """A `Mean` in the limit of a large class: the expected `degree` of its individual, given `members`."""

    members: Formula
    degree: Degree


@dataclass(frozen=True, eq=False)
class Cosine(Number):
    first: str
    second: str


@dataclass(frozen=True, eq=False)
class Count(Number, Binder):
    variable: Variable
    body: Formula


@dataclass(frozen=True, eq=False)
class Share(Number, Binder):
    """Undefined where the restrictor is empty: every comparison with it is then false."""

    variable: Variable
    restrictor: Formula
    scope: Formula

    @cached_property
    def overlap(self) -> Formula:
        return self.restrictor & self.scope


@dataclass(frozen=True, eq=False)
class Greater(Formula):
    left: Number
    right: Number
    strict: bool


@dataclass(frozen=True, eq=False)
class Equal(Formula):
    """A stated equality of amounts."""

    left: Number
    right: Number


@dataclass(frozen=True, eq=False)
class Proportion(Formula):
    """A stated share. In a finite population, it holds to within `precision`."""

    share: Share
    value: Exact
    precision: Exact

    @property
    def bounds(self) -> Formula:
        return (self.share >= self.value - self.precision) & (self.share <= self.value + self.precision)


@dataclass(frozen=True, eq=False)
class OneOf(Formula):
    entity: Entity
    individuals: tuple[Entity, ...]


@dataclass(frozen=True, eq=False)
class Related(Formula):
    """Holds where the sum of a degree for each argument and a private term for the tuple is positive."""

    word: str
    arguments: tuple[Entity, ...]

    @cached_property
    def roles(self) -> tuple[str, ...]:
        """The words that give the arguments their degrees."""
        return tuple(f"{self.word}\0{place}/{len(self.arguments)}" for place in range(len(self.arguments)))


@dataclass(frozen=True, eq=False)
class Not(Formula):
    body: Formula


@dataclass(frozen=True, eq=False)
class And(Formula):
    operands: tuple[Formula, ...]


@dataclass(frozen=True, eq=False)
class Or(Formula):
    operands: tuple[Formula, ...]


@dataclass(frozen=True, eq=False)
class Implies(Formula):
    antecedent: Formula
    consequent: Formula


@dataclass(frozen=True, eq=False)
class Exists(Formula, Binder):
    variable: Variable
    body: Formula


@dataclass(frozen=True, eq=False)
class Quantified(Formula, Binder):
    """A quantifier word, whose meaning is the theory's to give."""

    quantifier: str
    variable: Variable
    restrictor: Formula
    scope: Formula


@dataclass(frozen=True, eq=False)
class Chosen(Formula):
    """That a random choice, shared by all its uses in a problem, fell on the option at `index`."""

    name: str
    priors: tuple[float, ...]
    index: int


@dataclass(frozen=True, eq=False)
class Ambiguous(Formula):
    """A whole sentence. Exactly one of the conditions holds, and it means the reading in that place."""

    conditions: tuple[Formula, ...]
    readings: tuple[Formula, ...]


@dataclass(frozen=True, eq=False)
class Hedged(Formula):
    """A claim under a probability word, whose `chance` varies among speakers by `spread`.

    A stated chance has no spread.
    """

    word: str
    chance: float
    spread: float
    condition: Formula
    claim: Formula


@dataclass(frozen=True, eq=False)
class Observation(Term):
    """A reading of `number`, with Gaussian error of standard deviation `noise`. It can only be a premise."""

    number: Number
    value: float
    noise: float


TRUE = And(())
FALSE = Or(())
ZERO = Constant(0.0)


def all_of(formulas: Iterable[Formula]) -> Formula:
    """The conjunction of any number of formulas."""
    return _join(And, formulas)


def any_of(formulas: Iterable[Formula]) -> Formula:
    """The disjunction of any number of formulas."""
    return _join(Or, formulas)


def _join(connective: type[And] | type[Or], formulas: Iterable[Formula]) -> Formula:
    if not isinstance(formulas, Iterable):
        raise InputError(f"Expected a list of formulas, but got {formulas}.")
    operands: list[Formula] = []
    for formula in map(as_formula, formulas):
        operands += formula.operands if isinstance(formula, connective) else [formula]
    return operands[0] if len(operands) == 1 else connective(tuple(operands))


def addends(number: Number) -> list[tuple[Exact, Number]]:
    return (
        list(zip(number.weights, number.numbers, strict=True)) if isinstance(number, Sum) else [(1, number)]
    )


def weighted_sum(parts: Iterable[tuple[Exact, Number]]) -> Number:
    flat = [(weight * inner, number) for weight, part in parts for inner, number in addends(part)]
    flat = [(weight, number) for weight, number in flat if number != ZERO] or [(1, ZERO)]
    if any(isinstance(number, Share) for _, number in flat):
        raise InputError("A share can be compared, but not added or multiplied. Use counts.")
    weights, numbers = zip(*flat, strict=True)
    return numbers[0] if weights == (1,) else Sum(numbers, weights)


def check_name(name: object) -> None:
    if not isinstance(name, str) or not name:
        raise InputError(f'A name must be text, such as "Ann" or "bird", not {name!r:.60}.')


def as_formula(value: object) -> Formula:
    if isinstance(value, Formula):
        return value
    hint = " Compare it with something, as in `number > 0`." if isinstance(value, Number) else ""
    raise InputError(f"Expected a formula, such as bird(tweety), but got {value!s}.{hint}")


def as_number(value: object) -> Number:
    return value if isinstance(value, Number) else Constant(exact(value, "A side of a comparison"))


def exact(value: object, role: str) -> Exact:
    checked = real(value, role)
    return value if isinstance(value, Fraction) else checked


def real(value: object, role: str) -> float:
    """`value` as a float of a size that single precision can hold, or an error that names its role."""
    if not isinstance(value, numbers.Real) or not abs(value) < math.inf:  # type: ignore[operator]
        raise InputError(f"{role} must be a finite number, not {value!r}.")
    if not abs(value) < 1e15:  # type: ignore[operator]
        raise InputError(f"{role} is too large; the limit is 1e15.")
    return float(value)
