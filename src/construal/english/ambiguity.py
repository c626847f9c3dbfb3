"""A sentence's readings: one for each way that its choices could fall, with equal meanings counted once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from construal import limits
from construal.errors import LimitError
from construal.logic import terms as t

Readings = list[tuple[t.Formula, t.Formula]]
"""Conditions on the choices, each with what the sentence then means."""


class Choices:
    """Runs a function once for each combination of the choices that it makes."""

    def __init__(self) -> None:
        self._made: dict[str, t.Chosen] = {}
        self._planned: list[int] = []

    def choose(self, name: str, weights: Sequence[float]) -> int:
        if len(weights) == 1:
            return 0
        if name not in self._made:
            index = self._planned[len(self._made)] if len(self._made) < len(self._planned) else 0
            self._made[name] = t.Chosen(name, tuple(weight / sum(weights) for weight in weights), index)
        return self._made[name].index

    def explore(self, meaning: Callable[[], t.Formula], sentence: str) -> Readings:
        readings = list(islice(self._runs(meaning), limits.READINGS + 1))
        if len(readings) > limits.READINGS:
            raise too_ambiguous(sentence)
        return readings

    def _runs(self, meaning: Callable[[], t.Formula]) -> Iterator[tuple[t.Formula, t.Formula]]:
        self._planned = []
        while True:
            self._made = {}
            formula, made = meaning(), list(self._made.values())
            yield t.all_of(made), formula
            while made and made[-1].index == len(made[-1].priors) - 1:
                made.pop()
            if not made:
                return
            self._planned = [*(choice.index for choice in made[:-1]), made[-1].index + 1]


def too_ambiguous(sentence: str) -> LimitError:
    return LimitError(
        f"The sentence that begins “{sentence[:30]}” has too many readings; the limit is {limits.READINGS}. "
        "Split it into several."
    )


def meaning_of(term: t.Term) -> object:
    """Equal for terms that differ only in the order of their conjuncts and disjuncts."""
    if isinstance(term, t.And | t.Or):
        return type(term), frozenset(map(meaning_of, term.operands))
    plain = [field for field in term.fields if isinstance(field, str | int)]
    return (type(term), *plain, *map(meaning_of, term.children)) if term.children else term


def join(readings: Readings, sentence: str) -> t.Formula:
    if len(readings) == 1:
        return readings[0][1]
    merged: dict[object, tuple[list[t.Formula], t.Formula]] = {}
    for condition, formula in readings:
        merged.setdefault(meaning_of(formula), ([], formula))[0].append(condition)
    if len(merged) > limits.READINGS:
        raise too_ambiguous(sentence)
    conditions, formulas = zip(*merged.values(), strict=True)
    if len(formulas) == 1:
        return t.as_formula(formulas[0])
    whens = tuple(map(t.any_of, conditions))
    if all(isinstance(formula, t.Hedged) for formula in formulas):  # the hedge is on whichever is meant
        parts = ([getattr(formula, name) for formula in formulas] for name in ("condition", "claim"))
        condition, claim = (
            t.Ambiguous(whens, tuple(some)) if len(set(some)) > 1 else some[0] for some in parts
        )
        return t.as_formula(replace(formulas[0], condition=condition, claim=claim))
    return t.Ambiguous(whens, formulas)
