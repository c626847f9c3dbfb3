"""The probability of each class for new individuals, given the cells that they have.

Measures condition the other degrees in closed form. Classes confine those to an orthant, whose mass the GHK
simulator (Geweke, Hajivassiliou and Keane) gives with one stratified point for each posterior draw. All rows
use the same points, so a row's answer depends on no other.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy.special import log_ndtr, logsumexp, ndtr, ndtri, ndtri_exp, softmax

from construal.arrays import Booleans, Floats, Indices
from construal.learning.columns import Evidence
from construal.learning.gibbs import Draws, spans

_CELLS_AT_ONCE = 1_000_000
_FEW_CLASSES, _RIVAL_POINTS = 8, 4

Wins = Callable[[Floats], Iterable[Floats]]
"""From the means of a column's degrees, (draws, degrees, rows), each class's log chance by draw and row."""


def class_probabilities(
    draws: Draws, widths: Sequence[int], target: int, evidence: Evidence, report: Callable[[float], None]
) -> Floats:
    """(rows, classes), for the column of classes at `target`."""
    latent, blocks = sum(widths), spans(widths)
    precisions, log_points = np.linalg.inv(draws.covariances), np.log(_strata(len(draws.means), latent))
    classes, width = evidence.classes.copy(), widths[target]
    classes[target] = -1
    result, done = np.empty((classes.shape[1], max(width, 2))), 0
    step = _CELLS_AT_ONCE // (len(log_points) * latent) + 1
    for gaps, alike in _grouped(np.isnan(evidence.measures), np.arange(len(result))):
        offsets, slopes, covariances = _given_measures(draws, precisions, latent, ~gaps)
        for codes, rows in _grouped(classes, alike):
            stated = [
                _contrasts(own, code, latent) for own, code in zip(blocks, codes, strict=True) if code >= 0
            ]
            contrasts = np.vstack([*stated, np.eye(latent)[blocks[target]]])
            roots, given = np.linalg.cholesky(contrasts @ covariances @ contrasts.T), len(contrasts) - width
            # The target's degrees come last, so all its classes share the draws of the others.
            last = roots[:, given:, given:]
            wins = _by_orthants(last, log_points[:, given:]) if width <= _FEW_CLASSES else _by_rivals(last)
            for some in np.split(rows, range(step, len(rows), step)):
                means = contrasts @ (offsets[..., None] + slopes @ evidence.measures[:, some][~gaps])
                weights, normals = _orthant(means[:, :given], roots, log_points, given)
                means = means[:, given:] + roots[:, given:, :given] @ normals
                logs = [logsumexp(weights + own, axis=0) for own in wins(means)]
                result[some] = softmax(np.transpose(logs), axis=1)
                report((done := done + len(some)) / len(result))
    return result


def _by_orthants(roots: Floats, log_points: Floats) -> Wins:
    """Precise even for an unlikely class, but the time goes as the square of the classes."""
    width = roots.shape[1]
    contrasts = [_contrasts(slice(None), code, width) for code in range(max(width, 2))]
    own_roots = [np.linalg.cholesky(own @ roots @ roots.swapaxes(1, 2) @ own.T) for own in contrasts]
    return lambda means: (
        _orthant(own @ means, root, log_points, len(own) - 1)[0]
        for own, root in zip(contrasts, own_roots, strict=True)
    )


def _by_rivals(roots: Floats) -> Wins:
    """Draws all the degrees, and takes the chance that each passes the highest of the others, given those."""
    draws, width = roots.shape[:2]
    noises = roots @ ndtri(_strata(_RIVAL_POINTS * draws, width)).reshape(-1, draws, width, 1)
    precisions = np.linalg.inv(roots @ roots.swapaxes(1, 2))
    variances = 1 / np.einsum("dii->di", precisions)[..., None]

    def wins(means: Floats) -> Floats:
        total = np.full(means.shape, np.finfo(float).tiny)
        for noise in noises:
            degrees = means + noise
            best = degrees.max(axis=1, keepdims=True)
            second = np.where(first := degrees == best, -np.inf, degrees).max(axis=1, keepdims=True)
            lead = degrees - variances * (precisions @ noise) - np.where(first, second, best)
            total += ndtr(lead / np.sqrt(variances))
        return np.log(total / len(noises)).swapaxes(0, 1)

    return wins


def _grouped(cells: Any, rows: Indices) -> Iterator[tuple[Any, Indices]]:
    """Each pattern that some of these rows have in (columns, rows), and those rows."""
    groups = defaultdict(list)
    for row in rows:
        groups[cells[:, row].tobytes()].append(row)
    return ((cells[:, alike[0]], np.array(alike)) for alike in groups.values())


def _given_measures(
    draws: Draws, precisions: Floats, latent: int, known: Booleans
) -> tuple[Floats, Floats, Floats]:
    """The classes' degrees as a regression on the known measures: offsets, slopes and covariances."""
    hidden = np.flatnonzero(~np.concatenate([np.zeros(latent, bool), known]))
    rows = precisions[:, hidden]
    covariances = np.linalg.inv(rows[:, :, hidden])[:, :latent]
    slopes = -covariances @ rows[:, :, latent + np.flatnonzero(known)]
    return draws.means[:, :latent], slopes, covariances[:, :, :latent]


def _contrasts(block: slice, code: int, latent: int) -> Floats:
    """The combinations of degrees that are all positive for an individual of this class."""
    own = np.eye(latent)[block]
    return own * (2 * code - 1) if len(own) == 1 else own[code] - np.delete(own, code, axis=0)


def _orthant(means: Floats, roots: Floats, log_points: Floats, drawn: int) -> tuple[Floats, Floats]:
    """The log chance that normals with means (draws, size, rows) are all positive, by draw and row.

    It is unbiased before the logarithm. The standard normals behind the first `drawn` come with it.
    """
    normals, total = np.empty_like(means[:, :drawn]), np.zeros((len(means), means.shape[2]))
    for at in range(means.shape[1]):
        mean = means[:, at] + (roots[:, at, None, :at] @ normals[:, :at])[:, 0] if at else means[:, at]
        log_chance = log_ndtr(mean / roots[:, at, at, None])
        total += log_chance
        if at < drawn:
            normals[:, at] = -ndtri_exp(log_chance + log_points[:, at, None])
    return total, normals


def _strata(count: int, size: int) -> Floats:
    """A Latin hypercube in the unit cube: (points, size)."""
    ranks = np.random.default_rng(0).permuted(np.tile(np.arange(count), (size, 1)), axis=1)
    return np.asarray((ranks.T + 0.5) / count)
