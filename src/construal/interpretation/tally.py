"""Sampled worlds, summed by kind. Worlds of a kind are alike to every speaker and listener."""

import numpy as np

from construal.arrays import Floats
from construal.sampling.estimate import Samples

BLOCKS = 16
"""The independent parts of a sample, for the jackknife."""
MASS, HEARD, SQUARED, ASKED = 0, 1, 2, 3
"""Places among a kind's sums: its weight, that weight where the utterance is true, the same for squared
weights, and from there on the same times each quantity that is asked about."""
_KEPT_VALUES = 1_000_000


class Tally:
    """Of a draw's values, the first `features` make its kind. The one at `heard` is the utterance's truth."""

    def __init__(self, features: int, asked: int, heard: int, keep: bool) -> None:
        self.kinds: Floats = np.empty((features, 0))
        self.sums: Floats = np.empty((ASKED + asked, BLOCKS, 0))
        self.draws = 0
        self._features, self._heard, self._keep = features, heard, keep
        # No two kinds have the same mix of their features, and one number is far quicker to sort than a row.
        self._mix = np.random.default_rng(0).uniform(1, 2, features)
        self._keys: Floats = np.empty(0)
        self._kept: Floats = np.empty((2 + asked, 0))
        self._scale: float | None = None

    def add(self, batches: list[Samples]) -> None:
        values, log_weights, units = (np.concatenate(some, axis=-1) for some in zip(*batches, strict=True))
        self.draws += len(units)
        self._scale = log_weights.max() if self._scale is None else self._scale
        features, asked, known = values[: self._features], values[self._features :], len(self._keys)
        keys = np.einsum("f,fp->p", self._mix, features)
        self._keys, places = np.unique(np.concatenate([self._keys, keys]), return_inverse=True)
        kinds, sums = (
            np.empty((self._features, len(self._keys))),
            np.zeros((*self.sums.shape[:2], len(self._keys))),
        )
        examples = np.full(len(self._keys), -1)
        examples[places[known:]] = np.arange(len(keys))
        kinds[:, examples >= 0] = features[:, examples[examples >= 0]]
        kinds[:, places[:known]], sums[..., places[:known]] = self.kinds, self.sums

        weights = np.exp(log_weights - self._scale)
        heard, cells = weights * features[self._heard], units % BLOCKS * len(self._keys) + places[known:]
        for total, terms in zip(sums, [weights, heard, heard**2, *(heard * asked)], strict=True):
            total += np.bincount(cells, terms, total.size).reshape(total.shape)
        self.kinds, self.sums = kinds, sums
        if self._keep and self._kept.size < _KEPT_VALUES:
            self._kept = np.hstack([self._kept, np.vstack([keys, heard, asked])[:, heard > 0]])

    def kept(self, factors: Floats) -> tuple[Floats, Floats]:
        """The asked values of some draws where the utterance is true, and weights with a factor by kind."""
        keys, weights = self._kept[:2]
        scale = self.sums[HEARD].sum() / max(weights.sum(), 1e-300)
        return self._kept[2:], weights * scale * factors[np.searchsorted(self._keys, keys)]
