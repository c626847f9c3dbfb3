"""The Fisher information at a maximum, and the ridges along which there is none."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from construal.arrays import Floats
from construal.fitting.scoring import Point, Surface

_SINGULAR = 1e-9


class Curvature(NamedTuple):
    score: Floats
    """Not zero where a number is at a bound."""
    information: Floats
    covariance: Floats
    ridges: list[list[int]]
    """Sets of numbers that can change together with no effect on any prediction."""

    @property
    def errors(self) -> Floats:
        """Standard errors, which are infinite on a ridge."""
        errors: Floats = np.sqrt(np.diag(self.covariance))
        errors[[at for ridge in self.ridges for at in ridge]] = np.inf
        return errors


def curvature(surface: Surface, peak: Point) -> Curvature:
    vector = surface.vector
    score, information = surface.score_and_information(peak)
    size = np.sqrt(np.diag(information))
    size = np.where(size > 0, size, 1 / vector.scale)
    sums = vector.sums / size
    sums /= np.linalg.norm(sums, axis=1, keepdims=True)
    # Only directions that keep the shares' sums count.
    within = np.linalg.svd(sums)[2][len(sums) :].T if len(sums) else np.eye(vector.size)
    values, directions = np.linalg.eigh(within.T @ (information / np.outer(size, size)) @ within)
    directions, flat = within @ directions, values < _SINGULAR
    covariance = (directions[:, ~flat] / values[~flat]) @ directions[:, ~flat].T / np.outer(size, size)
    linked = abs(directions[:, flat] @ directions[:, flat].T) > 1e-6
    _, ridge_of = connected_components(linked) if flat.any() else (0, np.zeros(vector.size))
    involved = np.diag(linked)
    ridges = [
        np.flatnonzero(involved & (ridge_of == ridge)).tolist() for ridge in np.unique(ridge_of[involved])
    ]
    return Curvature(score, information, covariance, ridges)
