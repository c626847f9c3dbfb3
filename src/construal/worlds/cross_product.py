"""Evaluation over the cross product of a batch of worlds and the extensions of one word."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from construal.arrays import Bits, Floats
from construal.logic import terms as t
from construal.logic.rewrite import is_sign, open_atoms, words
from construal.worlds.domain import Valuation, evaluate_connectives
from construal.worlds.evaluator import Evaluator


def find_crossable_words(term: t.Term) -> list[str]:
    """The words that `term` depends on only through their extensions, in unnested quantifiers."""
    uncrossable_words = set(_find_uncrossable_words(term))
    return [word for word in words(term) if word not in uncrossable_words]


def _find_uncrossable_words(term: t.Term) -> Iterator[str]:
    match term:
        case t.Exists() | t.Count() | t.Share():
            for body in term.bodies:
                yield from _find_words_outside_sign_tests(body, term.variable)
        case t.Degree() | t.Cosine() | t.Related() | t.Mean():
            yield from words(term)
        case _:
            for child in term.children:
                yield from _find_uncrossable_words(child)


def _find_words_outside_sign_tests(formula: t.Term, variable: t.Variable) -> Iterator[str]:
    match formula:
        case t.And() | t.Or() | t.Not():
            for operand in formula.children:
                yield from _find_words_outside_sign_tests(operand, variable)
        case t.Greater(t.Degree(_, argument, 0.0)) if argument == variable and is_sign(formula):
            pass
        case _:
            yield from words(formula)


@lru_cache(maxsize=4096)
def _mentions_word(formula: t.Formula, variable: t.Variable, word: str) -> bool:
    return word in words(*open_atoms(variable, formula))


class CrossProductDomain:
    """A domain whose measures have shape (worlds, worlds that share a population).

    Args:
        base: Supplies all but the extension of `word` to entry (i, j), from its world i.
        word: The word whose extension is replaced.
        extension: Supplies the extension of `word` to entry (i, j), from its row j.
    """

    def __init__(self, base: Evaluator, word: str, extension: Bits) -> None:
        self._base, self._word, self._group_count = base, word, len(base.worlds.rows)
        self._crossed_extension = self._reshape_by_group(extension).swapaxes(2, 3)
        self._population_mask = self._reshape_by_group(base.population.population_mask[None])

    def compute_degrees(self, degree: t.Degree) -> Floats:
        return self._base.domain.compute_degrees(degree)

    def measure_formulas(
        self, valuation: Valuation, variable: t.Variable, *formulas: t.Formula
    ) -> list[Floats]:
        return [
            self._measure_formula(variable, formula)
            if _mentions_word(formula, variable, self._word)
            else self._base.domain.measure_formulas(self._base, variable, formula)[0]
            for formula in formulas
        ]

    def _reshape_by_group(self, bits: Bits) -> Bits:
        """From (worlds or 1, 64-bit words) to (64-bit words, groups or 1, worlds in a group or 1, 1)."""
        return np.ascontiguousarray(bits.T).reshape(bits.shape[1], min(self._group_count, len(bits)), -1, 1)

    def _measure_formula(self, variable: t.Variable, formula: t.Formula) -> Floats:
        def evaluate_atom(formula: t.Formula) -> Bits:
            """The bitsets that satisfy `formula` if the word is true, and if it is false."""
            if _mentions_word(formula, variable, self._word):
                return np.stack([self._population_mask, np.zeros_like(self._population_mask)])
            return self._reshape_by_group(
                self._base.population.compute_bitset(self._base, variable, formula)[:, 0]
            )[None]

        if_true, if_false = evaluate_connectives(formula, evaluate_atom) & self._population_mask
        total = _count_common_bits(if_false, self._population_mask)
        # Count per pair of worlds only the individuals whose membership depends on the word.
        if (added_members := if_true & ~if_false).any():
            total = total + _count_common_bits(added_members, self._crossed_extension)
        if (removed_members := if_false & ~if_true).any():
            total = total - _count_common_bits(removed_members, self._crossed_extension)
        group_size = self._crossed_extension.shape[3]
        return (
            np.broadcast_to(total, (self._group_count, group_size, group_size))
            .astype(np.float64)
            .reshape(-1, group_size)
        )


def _count_common_bits(left: Bits, right: Bits) -> NDArray[np.int16]:
    """The number of bits set in both `left` and `right`, summed over the first axis."""
    first, *rest = map(np.bitwise_count, map(np.bitwise_and, left, right, strict=True))
    total: NDArray[np.int16] = first.astype(np.int16)
    for count in rest:
        total += count
    return total
