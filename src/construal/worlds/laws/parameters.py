"""The probabilities and shares that a batch of worlds gives a network of laws."""

from collections.abc import Collection

import numpy as np

from construal.arrays import Floats
from construal.logic import terms as t
from construal.worlds.laws.atoms import get_degree
from construal.worlds.laws.law import Law
from construal.worlds.normal import compute_normal_cdf
lazy from construal.worlds.evaluator import Evaluator


class WorldParameters:
    """Atoms about `located` individuals are conditional on where those lie on the shared axes."""

    def __init__(self, evaluator: Evaluator, located: Collection[t.Entity] = ()) -> None:
        self._evaluator, self._worlds, self._located = evaluator, evaluator.worlds, located
        self._probabilities: dict[object, Floats] = {}

    def compute_atom_probability(self, atom: t.Formula) -> Floats:
        degree = get_degree(atom)
        if degree is None:
            return self._evaluator.evaluate_formula(atom)[:, 0].astype(float)
        assert isinstance(atom, t.Greater)
        is_independent = degree.word in self._worlds.layout.prior.independent_words
        individual = degree.of if degree.of in self._located and not is_independent else None
        # An amount's fields after the first are its mean, spread and unit.
        key = degree.word, individual, atom.right, atom.left.fields[1:] if atom.left != degree else None
        if key not in self._probabilities:
            self._probabilities[key] = compute_normal_cdf(self._compute_margin(atom, degree.word, individual))
        return self._probabilities[key]

    def _compute_margin(self, atom: t.Greater, word: str, individual: t.Entity | None) -> Floats:
        """How far the mean degree is above the cut, in standard deviations."""
        worlds, cut = self._worlds, self._evaluator.evaluate_number(atom.right)[:, 0]
        layout, index = worlds.layout, worlds.layout.words[word]
        if isinstance(atom.left, t.Amount):
            margin = (float(atom.left.mean) - cut) / float(atom.left.spread)
        else:
            margin = worlds.biases[index] - cut
        if not isinstance(individual, t.Individual):
            return np.asarray(margin)
        direction = worlds.directions[index]
        position = layout.named.get_view(worlds.vector)[: layout.theory.axes, layout.individuals[individual]]
        return np.asarray((margin + np.einsum("kp,kp->p", direction[:-1], position)) / abs(direction[-1]))

    def compute_share(self, law: Law) -> Floats:
        assert law.share
        if not law.share.width:
            return np.full(1, law.share.high)
        layout, tail = self._worlds.layout, law.share.tail_probability
        normal = layout.threshold_coordinates.get_view(self._worlds.vector)[layout.thresholds[law.quantile]]
        quantile, low = compute_normal_cdf(normal), self._evaluator.evaluate_number(law.share.low)[:, 0]
        fraction = ((quantile - tail).clip(0) / (1 - tail)) ** (1 / law.share.skew)
        share = low + (law.share.high - low) * fraction
        return np.where(quantile < tail, quantile / tail, share) if tail else np.asarray(share)
