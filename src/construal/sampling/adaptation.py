"""Fitting the tensor proposal to the posterior, by the cross-entropy method (Rubinstein 1999)."""

from typing import NamedTuple

import numpy as np

from construal.arrays import Floats
from construal.sampling.estimate import Progress, StoppingCriteria
from construal.sampling.importance import compute_groups_per_batch
from construal.sampling.target import Target, compute_selected_values, get_hard_factor_mask
from construal.sampling.tensor import TensorProposal

_MAX_ROUNDS = 6
_INITIAL_GROUP_COUNT = 16
_MAX_TRIAL_BYTES = 30_000_000
_TARGET_EFFECTIVE_SIZE = 60
"""The effective sample size that a fit requires."""


class _Trial(NamedTuple):
    vector: Floats
    log_weights: Floats
    """The log importance weights, excluding the hard factors."""
    violations: Floats
    values: Floats


def fit_proposal(target: Target, rng: np.random.Generator, criteria: StoppingCriteria) -> TensorProposal:
    """Fit a proposal to the posterior, then to the draws that contribute most to the estimates' variance.

    Args:
        target: The posterior to approximate.
        rng: The random number generator.
        criteria: The tolerances and the budget. Its `cost` increases by the cost of fitting.
    """
    proposal = TensorProposal(target, rng)
    group_count = _INITIAL_GROUP_COUNT
    max_group_count = _MAX_TRIAL_BYTES // (8 * proposal.group_size * target.dimension)
    for _ in range(_MAX_ROUNDS):
        criteria.report(Progress("Searching for worlds", None))
        trial = _draw_trial(target, proposal, group_count, criteria)
        if trial.log_weights.max() == -np.inf:
            break
        weights, is_feasible = _compute_elite_weights(trial)
        required_group_count = np.inf
        if is_feasible:
            weights, required_group_count = _compute_influence_weights(
                weights, trial.values, proposal.group_size, criteria
            )
        # Cap each group's weight, so that the proposal does not overfit one high-weight context.
        by_group = weights.reshape(-1, proposal.group_size)
        totals = by_group.sum(axis=1, keepdims=True)
        max_group_weight = np.quantile(totals[totals > 0], 0.9)
        proposal.candidates.fit(
            trial.vector, by_group * (max_group_weight / np.maximum(totals, max_group_weight))
        )
        if is_feasible:
            group_count *= 3
            if (
                required_group_count < 10 * group_count
                or group_count > max_group_count
                or criteria.cost > criteria.budget / 8
            ):
                break
    return proposal


def _draw_trial(
    target: Target, proposal: TensorProposal, group_count: int, criteria: StoppingCriteria
) -> _Trial:
    batch_group_count = min(compute_groups_per_batch(proposal), group_count)
    is_hard = get_hard_factor_mask(target)[proposal.remaining_factors]
    batches = []
    for start in range(0, group_count, batch_group_count):
        draws, compute_log_ratio = proposal.draw(min(batch_group_count, group_count - start))
        criteria.cost += target.cost_per_batch + draws.vector.shape[1] * proposal.cost_per_draw
        evaluation = target.evaluate(draws)
        energies = evaluation.compute_energies(proposal.remaining_factors)
        values = np.full((len(criteria.tolerances), draws.vector.shape[1]), np.nan)
        if len(valid_indices := np.flatnonzero(~energies[is_hard].any(axis=0))):
            values[:, valid_indices] = compute_selected_values(target, draws, evaluation, valid_indices)
        log_weights = compute_log_ratio(slice(None)) - energies[~is_hard].sum(axis=0)
        batches.append((draws.vector, log_weights, energies[is_hard], values))
    return _Trial(*(np.concatenate(arrays, axis=-1) for arrays in zip(*batches, strict=True)))


def _compute_elite_weights(trial: _Trial) -> tuple[Floats, bool]:
    """Temper the violations as far as the effective sample size permits.

    Returns the weights, and whether every draw with a violation has weight zero.
    """
    violation = (trial.violations / (trial.violations.mean(axis=1, keepdims=True) + 1e-300)).sum(axis=0)

    def compute_tempered_weights(inverse_temperature: float) -> tuple[Floats, float]:
        log_weights = trial.log_weights - inverse_temperature * violation
        weights = np.exp(log_weights - log_weights.max())
        return weights, weights.sum() ** 2 / (weights @ weights)

    weights, effective_size = compute_tempered_weights(1e200)
    if effective_size >= _TARGET_EFFECTIVE_SIZE and not violation[weights > 0].any():
        return weights, True
    target_size = min(_TARGET_EFFECTIVE_SIZE, compute_tempered_weights(0)[1] / 2)
    tempered_samples = (
        compute_tempered_weights(inverse_temperature)
        for inverse_temperature in [1e200, *np.logspace(3, -1, 9), 0]
    )
    return next(
        weights for weights, effective_size in tempered_samples if effective_size >= target_size
    ), False


def _compute_influence_weights(
    weights: Floats, values: Floats, group_size: int, criteria: StoppingCriteria
) -> tuple[Floats, float]:
    """Weights for fitting the minimum-variance proposal, and the group count that the current one requires.

    For one mean, the optimal proposal is the posterior times the distance from that mean (Hesterberg 1988).
    """
    weights = weights / weights.sum()
    is_defined = ~np.isnan(values)
    means = np.where(is_defined, values, 0) @ weights / (is_defined @ weights + 1e-300)
    deviations = np.where(is_defined, values - means[:, None], 0)
    deviations /= (criteria.tolerances * np.fmax(np.sqrt(deviations**2 @ weights), 1))[:, None]
    by_group = (deviations * weights).reshape(len(values), len(weights) // group_size, group_size).sum(axis=2)
    required_group_count = by_group.shape[1] * (by_group**2).sum(axis=1).max(initial=0)
    distance = np.sqrt((deviations**2).sum(axis=0))
    return weights * (1 + 2 * distance / (distance @ weights + 1e-300)), required_group_count
