"""Solving for the log-odds offsets that give overlapping laws their shares.

This is causal maximum entropy (Ziebart, Bagnell and Dey 2010): of the tables that meet the shares and leave
the parents' distribution alone, take the one nearest to the default. Its dual is convex in the offsets.
Every array has the draws on its last axis.
"""

from typing import Any

import numpy as np

from construal.arrays import Booleans, Floats

_TOLERANCE = 1e-12
_MAX_ITERATIONS = 70
_MAX_OFFSET = 100.0
_RIDGE = 1e-11
_RANK_TOLERANCE = 1e-9
_IMPOSSIBLE_LOGIT = -1e300


def compute_features(conditions: Booleans, consequences: Booleans, shares: Floats) -> Floats:
    """What has mean zero where each law has its share: (laws, rows, columns, draws)."""
    return np.asarray(conditions[..., None] * (consequences[..., None] - shares[:, None, None]))


def solve_offsets(default: Floats, row_probabilities: Floats, features: Floats) -> Floats:
    """The tilted table, by Newton's method with the step size of Sun and Tran-Dinh (2019).

    Args:
        default: The table before tilting: (rows, columns, draws).
        row_probabilities: The distribution of the parents: (rows, draws).
        features: From `compute_features`.

    Returns:
        A table like `default`. For a draw whose shares cannot be met, it is the last iterate.
    """
    result, active = default.copy(), np.arange(default.shape[-1])
    with np.errstate(divide="ignore"):
        logits = np.maximum(np.log(default), _IMPOSSIBLE_LOGIT)
    tilts, table = np.where(default > 0, 0, _IMPOSSIBLE_LOGIT), default
    is_applicable, is_feasible = features.any(axis=3), np.ones(len(active), bool)
    for _ in range(_MAX_ITERATIONS):
        joint = table * row_probabilities[:, None]
        gradient = np.einsum("lpcw,pcw->lw", features, joint)
        masses = np.tensordot(is_applicable, joint, 2)
        is_active = (abs(gradient) > _TOLERANCE * masses).any(axis=0) & is_feasible
        # Dropping the finished draws copies every array, so it waits until it saves more than it costs.
        if is_active.mean() < 0.6:
            result[..., active] = table
            if not is_active.any():
                return result
            arrays: tuple[Any, ...] = (
                active,
                row_probabilities,
                features,
                logits,
                tilts,
                table,
                gradient,
                is_active,
            )
            active, row_probabilities, features, logits, tilts, table, gradient, is_active = (
                array.compress(is_active, axis=-1) for array in arrays
            )
        step = _solve_linear_systems(
            _compute_hessian(table, row_probabilities, features), -gradient * is_active
        )
        change = np.einsum("lw,lpcw->pcw", step, features)
        size = np.ptp(change, axis=1).max(axis=0).clip(1e-300)
        tilts = tilts + change * (np.log1p(size) / size)
        tilted = logits + tilts
        table = normalize_rows(
            np.exp(tilted - tilted.max(axis=1, keepdims=True)) * (tilts > _IMPOSSIBLE_LOGIT), axis=1
        )
        # By Farkas' lemma, no table meets the shares if even the best cells give a negative mean tilt.
        best = tilts.max(axis=1)
        best[best <= _IMPOSSIBLE_LOGIT] = 0
        is_feasible = (np.einsum("pw,pw->w", row_probabilities, best) > -_TOLERANCE) & (
            best.max(axis=0) < _MAX_OFFSET
        )
    result[..., active] = table
    return result


def _compute_hessian(table: Floats, row_probabilities: Floats, features: Floats) -> Floats:
    """The covariance of the features within rows: (laws, laws, draws)."""
    deviations = features - np.einsum("lpcw,pcw->lpw", features, table)[:, :, None]
    return np.asarray(
        np.einsum("lpcw,mpcw->lmw", deviations * (table * row_probabilities[:, None]), deviations)
    )


def _solve_linear_systems(matrices: Floats, vectors: Floats) -> Floats:
    """Gauss-Jordan elimination on nearly positive definite `matrices`. LAPACK is slower at this size."""
    augmented = np.concatenate([matrices, vectors[:, None]], axis=1)
    ridges = _RIDGE * np.einsum("llw->lw", matrices) + 1e-100
    for index, ridge in enumerate(ridges):
        row = augmented[index] / np.maximum(augmented[index, index], ridge)
        augmented -= augmented[:, index, None] * row
        augmented[index] = row
    return np.asarray(augmented[:, -1])


def normalize_rows(table: Floats, axis: int) -> Floats:
    """`table` with each row summing to one, or to zero if it does already."""
    totals = table.sum(axis=axis, keepdims=True)
    return np.asarray(table / np.where(totals > 0, totals, 1))


def select_independent_laws(possible: Booleans, conditions: Booleans, consequences: Booleans) -> Booleans:
    """Whether each law's share is left free by the earlier laws and by the cells that are not `possible`."""
    table = normalize_rows(possible.astype(float), axis=1)[..., None]
    features = compute_features(conditions, consequences, np.full((len(conditions), 1), 0.5))
    residual = _compute_hessian(table, np.ones((len(table), 1)), features)[..., 0]
    is_independent = np.zeros(len(conditions), bool)
    for index in range(len(conditions)):
        if residual[index, index] > _RANK_TOLERANCE:
            is_independent[index] = True
            residual = residual - np.outer(residual[index], residual[index]) / residual[index, index]
    return is_independent
