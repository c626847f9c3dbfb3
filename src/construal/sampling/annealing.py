"""Sequential Monte Carlo (Del Moral, Doucet and Jasra 2006), from the prior to the posterior by cooling."""

import numpy as np

from construal.arrays import Floats, Indices
from construal.sampling.chains import ISLAND_COUNT, Chains, compute_island_size, count_chain_rows
from construal.sampling.estimate import Progress, StoppingCriteria
from construal.sampling.target import MAX_INVERSE_TEMPERATURE, Draws, Target, draw_rows

_MIN_EFFECTIVE_FRACTION = 0.45
"""The minimum ratio of effective sample size to particle count after one annealing step."""
_MAX_FINITE_INVERSE_TEMPERATURE = 1e9
_MIN_ISLAND_COUNT = 6


def anneal_chains(
    target: Target, rng: np.random.Generator, criteria: StoppingCriteria, effort: int
) -> tuple[Chains, Floats] | None:
    """Anneal chains from the prior to the posterior.

    Args:
        target: The posterior to reach.
        rng: The random number generator.
        criteria: The budget and the progress callback.
        effort: A multiplier of the sweeps per step, which also increases the island size.

    Returns the chains and each island's log evidence, or None if fewer than `_MIN_ISLAND_COUNT` islands have
    a valid particle.
    """
    chain_count = ISLAND_COUNT * compute_island_size(target, effort)
    prior_draws = Draws(
        rng.standard_normal((target.dimension, chain_count)),
        draw_rows(target, rng, chain_count, count_chain_rows(target)),
    )
    chains = Chains(target, prior_draws, rng, criteria)
    log_evidence = np.zeros(ISLAND_COUNT)
    while not chains.is_at_posterior:
        criteria.report(Progress("Searching for worlds", None))
        is_budget_low = criteria.cost > criteria.budget / 2
        inverse_temperature, log_weights = _choose_next_temperature(chains, log_evidence, is_budget_low)
        has_weight = log_weights.max(axis=1) > -np.inf
        if has_weight.sum() < _MIN_ISLAND_COUNT:
            return None
        max_log_weight = log_weights[has_weight].max(axis=1, keepdims=True)
        weights = np.exp(log_weights[has_weight] - max_log_weight)
        log_evidence = log_evidence[has_weight] + max_log_weight[:, 0] + np.log(weights.mean(axis=1))
        chains.select_survivors(
            _resample_particles(weights, rng) + weights.shape[1] * np.flatnonzero(has_weight)[:, None]
        )
        chains.inverse_temperature = inverse_temperature
        for _ in range(1 if is_budget_low else 2 * effort):
            chains.run_sweep()
    return chains, log_evidence


def _choose_next_temperature(
    chains: Chains, log_evidence: Floats, is_budget_low: bool
) -> tuple[float, Floats]:
    """The next inverse temperature, and the log weights (islands, particles) of the step to it."""
    current = chains.inverse_temperature
    violation = chains.energies[chains.is_hard].sum(axis=0).reshape(chains.island_count, -1)
    energy = chains.energies[~chains.is_hard].sum(axis=0).reshape(chains.island_count, -1)
    # Choose the step from the pooled islands, excluding the quarter with the lowest evidence.
    leading_islands = np.argsort(log_evidence)[chains.island_count // 4 :]

    def compute_log_weights(inverse_temperature: float) -> Floats:
        penalty = (
            np.where(violation > 0, np.inf, 0)
            if inverse_temperature == MAX_INVERSE_TEMPERATURE
            else (inverse_temperature - current) * violation
        )
        return np.asarray(-penalty - (min(inverse_temperature, 1) - min(current, 1)) * energy)

    def retains_effective_size(inverse_temperature: float) -> bool:
        log_weights = compute_log_weights(inverse_temperature)[leading_islands]
        weights = np.exp(log_weights - log_weights.max(initial=-1e300))
        return bool(weights.mean() ** 2 > _MIN_EFFECTIVE_FRACTION * (weights**2).mean())

    if (
        current >= _MAX_FINITE_INVERSE_TEMPERATURE
        or chains.criteria.is_budget_exhausted
        or retains_effective_size(MAX_INVERSE_TEMPERATURE)
    ):
        return MAX_INVERSE_TEMPERATURE, compute_log_weights(MAX_INVERSE_TEMPERATURE)
    # Equal violations make every step size acceptable, so cap the step to allow enough sweeps.
    low, high = max(current * (0.3 if is_budget_low else 0.02), 1e-40), max(current, 1.0)
    while high > 1.1 * low:
        middle = (low * high) ** 0.5
        low, high = (middle, high) if retains_effective_size(current + middle) else (low, middle)
    return current + low, compute_log_weights(current + low)


def _resample_particles(weights: Floats, rng: np.random.Generator) -> Indices:
    """Systematic resampling within each island."""
    cumulative = weights.cumsum(axis=1)
    points = (np.arange(weights.shape[1]) + rng.random((len(weights), 1))) / weights.shape[1]
    return np.asarray((points[:, :, None] * cumulative[:, None, -1:] < cumulative[:, None]).argmax(axis=2))
