"""Formulas as SMT-LIB text, for any representation of the domain. Symbols are indices, never user text."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction

from construal.logic import terms as t

Cell = Mapping[t.Formula, bool]


class Translation[Member: Hashable](ABC):
    def __init__(self) -> None:
        self.symbols: dict[Hashable, str] = {}
        self.claims: list[str] = []
        """For each formula, the Boolean assumption that enables it."""
        self._lines: list[str] = []

    @property
    def text(self) -> str:
        return "\n".join(self._lines)

    def add_assertion(self, constraint: str) -> None:
        self._lines.append(f"(assert {constraint})")

    def _add_claims(self, formulas: Sequence[t.Formula]) -> None:
        self.claims = [self._declare_symbol(("claim", index), "Bool") for index in range(len(formulas))]
        for claim, formula in zip(self.claims, formulas, strict=True):
            self.add_assertion(f"(=> {claim} {self.encode_formula(formula, {})})")

    def _declare_symbol(self, key: Hashable, sort: str, arguments: str = "") -> str:
        if key not in self.symbols:
            self.symbols[key] = f"v{len(self.symbols)}"
            self._lines.append(f"(declare-fun {self.symbols[key]} ({arguments}) {sort})")
        return self.symbols[key]

    @abstractmethod
    def _declare_unknown(self, key: tuple[Hashable, ...], sort: str, *members: Member) -> str:
        """An unknown that depends on some members of the domain."""

    @abstractmethod
    def _resolve_member(self, entity: t.Entity, assignment: Mapping[t.Term, Member]) -> Member: ...

    @abstractmethod
    def _encode_equality(self, first: Member, second: Member) -> str: ...

    @abstractmethod
    def _encode_quantifier(
        self,
        variable: t.Variable,
        body: t.Formula,
        assignment: Mapping[t.Term, Member],
        is_count: bool = True,
    ) -> str:
        """How many values of `variable` satisfy `body` if `is_count`; otherwise whether any does."""

    def _encode_product(self, number: t.Number, numerator: str, factor: str) -> str:
        return numerator if factor == "1" else f"(* {numerator} {factor})"

    def encode_formula(
        self, formula: t.Formula, assignment: Mapping[t.Term, Member], cell: Cell | None = None
    ) -> str:
        if cell and formula in cell:
            return str(cell[formula]).lower()
        match formula:
            case t.Not(body):
                return f"(not {self.encode_formula(body, assignment, cell)})"
            case t.And(operands) | t.Or(operands):
                prefix = "and true" if isinstance(formula, t.And) else "or false"
                encoded_operands = (self.encode_formula(operand, assignment, cell) for operand in operands)
                return f"({prefix} {' '.join(encoded_operands)})"
            case t.OneOf(entity, others):
                equalities = (
                    self._encode_equality(
                        self._resolve_member(entity, assignment), self._resolve_member(other, assignment)
                    )
                    for other in others
                )
                return f"(or false {' '.join(equalities)})"
            case t.Related(word, arguments):
                members = (self._resolve_member(argument, assignment) for argument in arguments)
                return self._declare_unknown(("related", word, len(arguments)), "Bool", *members)
            case t.Exists(variable, body):
                return self._encode_quantifier(variable, body, assignment, is_count=False)
            case t.Greater(left, right) | t.Equal(left, right):
                left_numerator, left_denominator = self._encode_ratio(left, assignment)
                right_numerator, right_denominator = self._encode_ratio(right, assignment)
                operator = "=" if isinstance(formula, t.Equal) else ">" if formula.strict else ">="
                scaled_left = self._encode_product(left, left_numerator, right_denominator)
                scaled_right = self._encode_product(right, right_numerator, left_denominator)
                comparison = f"({operator} {scaled_left} {scaled_right})"
                preconditions = [
                    f"(> {denominator} 0)"
                    for side, denominator in [(left, left_denominator), (right, right_denominator)]
                    if isinstance(side, t.Share)
                ]
                return f"(and {' '.join(preconditions)} {comparison})" if preconditions else comparison
        raise TypeError(f"{type(formula).__name__} is not in the core")

    def _encode_ratio(self, number: t.Number, assignment: Mapping[t.Term, Member]) -> tuple[str, str]:
        """A numerator and a denominator, so that comparing a share with a constant stays linear."""
        match number:
            case t.Constant(value):
                return _format_integer(to_fraction(value).numerator), str(to_fraction(value).denominator)
            case t.Share(variable, restrictor):
                return (
                    self._encode_quantifier(variable, number.overlap, assignment),
                    self._encode_quantifier(variable, restrictor, assignment),
                )
        return self._encode_number(number, assignment), "1"

    def _encode_number(self, number: t.Number, assignment: Mapping[t.Term, Member]) -> str:
        match number:
            case t.Constant(value):
                return format_real(value)
            case t.Sum():
                return format_sum(
                    f"(* {format_real(weight)} {self._encode_number(part, assignment)})"
                    for weight, part in t.addends(number)
                )
            case t.Count(variable, body):
                return self._encode_quantifier(variable, body, assignment)
            case t.Degree(word, entity, noise, use):
                degree = self._declare_unknown(
                    ("degree", word), "Real", member := self._resolve_member(entity, assignment)
                )
                if noise:
                    noise_term = self._declare_unknown(("noise", word, use), "Real", member)
                    return f"(+ {degree} (* {format_real(noise)} {noise_term}))"
                return degree
            case t.Amount(degree, mean, standard_deviation):
                bias = self._declare_symbol(("bias", degree.word), "Real")
                z_score = f"(- {self._encode_number(degree, assignment)} {bias})"
                return f"(+ {format_real(mean)} (* {format_real(standard_deviation)} {z_score}))"
            case t.Mean():
                return self._declare_symbol(("mean", number), "Real")
            case t.Threshold(_, low, high):
                return self._declare_bounded_real(("threshold", number), low, high)
            case t.Cosine(first, second):
                return (
                    "1"
                    if first == second
                    else self._declare_bounded_real(("cosine", *sorted([first, second])), -1, 1)
                )
        raise TypeError(f"{type(number).__name__} is not in the core")

    def _declare_bounded_real(self, key: Hashable, low: float, high: float) -> str:
        if key not in self.symbols:
            self.add_assertion(
                f"(< {format_real(low)} {self._declare_symbol(key, 'Real')} {format_real(high)})"
            )
        return self.symbols[key]


def to_fraction(value: t.Exact) -> Fraction:
    """The simplest fraction that rounds to `value`: 2/3 for `2 / 3`."""
    approximation = Fraction(value).limit_denominator(10**7)
    return approximation if isinstance(value, float) and float(approximation) == value else Fraction(value)


def format_real(value: t.Exact) -> str:
    return f"(/ {_format_integer(to_fraction(value).numerator)} {to_fraction(value).denominator})"


def format_sum(terms: Iterable[str]) -> str:
    return f"(+ 0 {' '.join(terms)})"


def _format_integer(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"
