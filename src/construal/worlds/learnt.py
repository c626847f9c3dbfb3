"""Words whose biases and directions come from a posterior, in place of the prior."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy from scipy.special import ndtri

from construal.arrays import Floats, Indices
from construal.logic.terms import Threshold

DRAW_SELECTOR = Threshold("\0draw", 0, 1)
"""Its coordinate selects one posterior draw for all the learnt words."""


@dataclass(frozen=True, eq=False)
class LearntWords:
    words: tuple[str, ...]
    biases: dict[str, Floats]
    """The draws for each word whose bias is learnt. A measure's threshold is not."""
    directions: Floats
    """(words, axes, draws), the private axis last. Those of exclusive classes need not be unit vectors."""
    common_axes: int
    """The number of leading axes that are shared with other words."""

    @cached_property
    def _bin_edges(self) -> Floats:
        return np.asarray(ndtri(np.arange(1, self.directions.shape[-1]) / self.directions.shape[-1]))

    def select_draws(self, normals: Floats) -> Indices:
        """Map standard `normals` to uniformly distributed draw indices."""
        return np.asarray(np.searchsorted(self._bin_edges, normals))
