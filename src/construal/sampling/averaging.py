"""Estimates from chains that have reached the posterior."""

from dataclasses import replace

import numpy as np

from construal.arrays import Floats
from construal.sampling.chains import ISLAND_COUNT, Chains
from construal.sampling.estimate import Estimate, Progress, SampleRecord, compute_standard_error

_MIN_SWEEPS = 8
_DRAWS_PER_RARE_EVENT = 20
"""A conservative estimate of the number of draws per independent sample of an unobserved outcome."""


def average_chains(
    chains: Chains, log_evidence: Floats, record: SampleRecord, max_cost: float = np.inf
) -> Estimate:
    """Sweep `chains` until their criteria are met, the budget is exhausted or `max_cost` would be exceeded.

    Args:
        chains: Chains at the posterior.
        log_evidence: Each island's log evidence.
        record: Receives the draws. Its earlier samples are discarded.
        max_cost: The limit on the projected cost of meeting the tolerances, in nominal seconds.
    """
    criteria, initial_cost = chains.criteria, chains.criteria.cost
    evidence = np.exp(log_evidence - log_evidence.max())
    rounds: list[tuple[int, Floats]] = []
    sweep_count, initial_valid_count = 0, record.valid_count
    record.samples.clear()
    while True:
        first_sweep, sums = sweep_count, np.zeros((3, len(criteria.tolerances), chains.size))
        while sweep_count < first_sweep + 2 or (
            sweep_count < 1.2 * first_sweep and not criteria.is_budget_exhausted
        ):
            sums += chains.draw_moments(record)
            sweep_count += 1
        rounds.append((first_sweep, sums))
        # The first fifth is burn-in.
        retained_sums = [sums for first_sweep, sums in rounds[:-1] if first_sweep >= sweep_count / 5] + [sums]
        effective_size = max(chains.size, (record.valid_count - initial_valid_count) / _DRAWS_PER_RARE_EVENT)
        estimate = _combine_islands(np.sum(retained_sums, axis=0), evidence / evidence.sum(), effective_size)
        required_sample_ratio = max(
            criteria.compute_required_sample_ratio(estimate), _MIN_SWEEPS / sweep_count
        )
        exceeds_max_cost = (
            sweep_count >= 3 * _MIN_SWEEPS
            and (criteria.cost - initial_cost) * required_sample_ratio > max_cost
        )
        if required_sample_ratio <= 1 or criteria.is_budget_exhausted or exceeds_max_cost:
            evidence_error = float(evidence.std(ddof=1) / evidence.mean() / ISLAND_COUNT**0.5)
            log_mean = float(log_evidence.max() + np.log(evidence.sum() / ISLAND_COUNT))
            return replace(estimate, log_evidence=log_mean, evidence_error=evidence_error)
        criteria.report(Progress("Sampling", 1 / required_sample_ratio))


def _combine_islands(sums: Floats, evidence: Floats, effective_size: float) -> Estimate:
    """One estimate from `sums`, each chain's moments: (3, quantities, chains).

    Islands that still depend on their initial state must be weighted by `evidence`. After mixing, equal
    weights are also unbiased and have less variance. The two are interpolated by the intraclass correlation
    of a random-effects model: the fraction of the between-island variance that the within-island variance
    does not explain.
    """
    island_count = len(evidence)
    mass, total, squares = sums
    with np.errstate(invalid="ignore", divide="ignore"):
        pooled_mean = total.sum(axis=1) / mass.sum(axis=1)
        standard_deviation = np.sqrt(np.maximum(squares.sum(axis=1) / mass.sum(axis=1) - pooled_mean**2, 0))
        residuals = (total - pooled_mean[:, None] * mass) / mass.mean(axis=1, keepdims=True)
    residuals = residuals.reshape(len(pooled_mean), island_count, mass.shape[1] // island_count)
    means = residuals.mean(axis=2)
    within_variance = residuals.var(axis=2, ddof=1).mean(axis=1) / residuals.shape[2]
    between_variance = np.maximum(means.var(axis=1, ddof=1), within_variance)
    island_correlation = 1 - within_variance / (between_variance + 1e-300)
    variance = between_variance * (
        island_correlation * (evidence @ evidence) + (1 - island_correlation) / island_count
    )
    error = compute_standard_error(variance, island_count, effective_size, standard_deviation)
    return Estimate(
        pooled_mean + island_correlation * (means @ evidence), error, standard_deviation, effective_size
    )
