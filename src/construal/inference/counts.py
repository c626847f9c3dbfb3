"""Counts of individuals, as factors for variable elimination.

Given the parameters, the anonymous individuals are independent, so the number of them that satisfy a formula
is binomial. A chain of running totals adds the named ones.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
lazy from scipy.special import bdtr, bdtrc

from construal.arrays import Floats
from construal.logic import terms as t
from construal.worlds.laws.atoms import GENERIC, normalize_atoms, replace_variable

_MAX_SUMMED_TERMS = 12


def parse_count(atom: t.Formula) -> tuple[t.Formula, int, bool] | None:
    """`atom` as a body about `GENERIC`, a minimum, and whether it is true where the count reaches that."""
    match atom:
        case t.Exists(variable, body):
            minimum, polarity = 1, True
        case t.Greater(t.Count(variable, body), t.Constant(value), strict):
            minimum, polarity = math.floor(value) + 1 if strict else math.ceil(value), True
        case t.Greater(t.Constant(value), t.Count(variable, body), strict):
            minimum, polarity = math.ceil(value) if strict else math.floor(value) + 1, False
        case _:
            return None
    return normalize_atoms(replace_variable(body, variable, GENERIC)), minimum, polarity


@cache
def build_addition_table(size: int) -> Floats:
    """Whether a total below `size`, plus one bit, gives the next total: (size, 2, size + 1, 1)."""
    totals = np.arange(size)[:, None] + np.arange(2)
    return np.asarray(totals[..., None] == np.arange(size + 1), float)[..., None]


class CountFactor:
    """The joint truth of the `atoms` that count one `body`, given how many named individuals satisfy it."""

    def __init__(
        self,
        body: t.Formula,
        atoms: Sequence[t.Formula],
        named: Sequence[t.Individual],
        anonymous: int,
        evidence: Mapping[Hashable, bool],
    ) -> None:
        self.body, self.atoms, self._anonymous = body, atoms, anonymous
        self._observed = {index: evidence[atom] for index, atom in enumerate(atoms) if atom in evidence}
        self.members = [replace_variable(body, GENERIC, individual) for individual in named]
        self.totals: list[Hashable] = [(body, index) for index in range(len(named) + 1)]
        """The running totals. The one at index i has i + 1 values."""
        comparisons = [parsed[1:] for parsed in map(parse_count, atoms) if parsed]
        self._boundaries = sorted({0, *(max(minimum, 0) for minimum, _ in comparisons)})
        self._cells = [
            tuple(int((start >= minimum) == polarity) for minimum, polarity in comparisons)
            for start in self._boundaries
        ]

    def compute_table(self, probability: Floats) -> Floats:
        """The table over the last total and the atoms, given an anonymous individual's `probability`."""
        table = np.zeros((len(self.totals), *[2] * len(self.atoms), len(probability)))
        for cell, (start, end) in zip(self._cells, pairwise([*self._boundaries, 10**9]), strict=True):
            if all(self._observed.get(index, truth) == truth for index, truth in enumerate(cell)):
                for named_count, masses in enumerate(table):
                    first, last = max(start - named_count, 0), min(end - 1 - named_count, self._anonymous)
                    masses[cell] += _compute_binomial_mass(first, last, self._anonymous, probability)
        return table


def _compute_binomial_mass(first: int, last: int, size: int, probability: Floats) -> Floats:
    """The probability of between `first` and `last` successes in `size` trials, accurate in the tails."""
    probability = probability.clip(1e-300, 1 - 1e-16)
    if first == 1 and last == size:
        return np.asarray(-np.expm1(size * np.log1p(-probability)))
    if last - first < _MAX_SUMMED_TERMS:
        counts = np.arange(first, last + 1)[:, None]
        log_choices = [
            [math.lgamma(size + 1) - math.lgamma(k + 1) - math.lgamma(size - k + 1)] for (k,) in counts
        ]
        log_terms = counts * np.log(probability) + (size - counts) * np.log1p(-probability)
        return np.asarray(np.exp(np.reshape(log_choices, (-1, 1)) + log_terms).sum(axis=0))
    if first == 0 or last == size:
        return np.asarray(bdtrc(first - 1, size, probability) if first else bdtr(last, size, probability))
    below, above = (tail([[first - 1], [last]], size, probability) for tail in (bdtr, bdtrc))
    return np.asarray(np.where(last < size * probability, below[1] - below[0], above[0] - above[1]).clip(0))
