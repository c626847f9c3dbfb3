"""Choosing the cheapest method that works: the prior, a fitted proposal, then annealing."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from construal.arrays import Floats
from construal.sampling.adaptation import fit_proposal
from construal.sampling.annealing import anneal_chains
from construal.sampling.averaging import average_chains
from construal.sampling.chains import ISLAND_COUNT, Chains, compute_island_size
from construal.sampling.estimate import (
    MIN_EFFECTIVE_SIZE,
    Estimate,
    Progress,
    SampleRecord,
    Samples,
    StoppingCriteria,
)
from construal.sampling.importance import ImportanceSampler, PriorProposal
from construal.sampling.target import MAX_INVERSE_TEMPERATURE, Draws, Target

_DEFAULT_BUDGET = 15.0
"""The cost budget of one method at `DEFAULT_TOLERANCE`, in nominal seconds."""
DEFAULT_TOLERANCE = 0.005
_PILOT_GROUP_COUNT = 32
_MIN_PRIOR_EFFICIENCY = 0.12
"""The ratio of effective to actual prior draws above which no proposal is fitted."""
_MAX_GROUP_COUNT = 6000
"""Annealing is tried if importance sampling needs more groups than this at `DEFAULT_TOLERANCE`."""
_MAX_FALLBACK_BUDGETS = 6
"""Importance sampling is not a fallback if its projected cost exceeds this multiple of the budget."""
_EFFORTS = (1, 3, 9)


def compute_budget(tolerance: float) -> float:
    return _DEFAULT_BUDGET * float(max(1, DEFAULT_TOLERANCE / tolerance)) ** 2


class Sampler:
    """Estimates the posterior means of a target's values.

    Args:
        target: The posterior to sample.
        quantity_count: The number of values per draw.
        seed: The seed of the random number generator.
        report: The progress callback.
        keep_samples: Whether `record` retains the draws as well as their ranges.
    """

    def __init__(
        self,
        target: Target,
        quantity_count: int,
        seed: int,
        report: Callable[[Progress], None],
        keep_samples: bool = False,
    ) -> None:
        self.target = target
        self.record = SampleRecord(
            np.full(quantity_count, np.inf), np.full(quantity_count, -np.inf), keep_samples
        )
        self._rng = np.random.default_rng(seed)
        self._criteria = StoppingCriteria(np.full(quantity_count, np.inf), _DEFAULT_BUDGET, report)
        self._prior_sampler = ImportanceSampler(
            target, PriorProposal(target, self._rng), self._criteria, self.record
        )
        self._source: ImportanceSampler | Chains = self._prior_sampler
        self.log_evidence = -np.inf
        """After a run, the log prior probability of the hard factors. It is imprecise after annealing."""

    @property
    def cost(self) -> float:
        return self._criteria.cost

    def run_pilot(self, is_full_size: bool = True) -> None:
        """Draw one batch from the prior: `_PILOT_GROUP_COUNT` groups if `is_full_size`, otherwise 2."""
        self._prior_sampler.draw(
            min(_PILOT_GROUP_COUNT if is_full_size else 2, self._prior_sampler.groups_per_batch)
        )

    @property
    def effective_pilot_size(self) -> float:
        return self._prior_sampler.effective_size

    def run(
        self, tolerances: Floats, effort: float = 1.0, min_effective_size: float = MIN_EFFECTIVE_SIZE
    ) -> Estimate | None:
        """Sample until `tolerances` are met or the budget is exhausted. Returns None if no draw is valid.

        Args:
            tolerances: The target standard error of each quantity.
            effort: A multiplier of the budget.
            min_effective_size: The minimum effective sample size for importance sampling.
        """
        budget_ratio = self._set_tolerances(tolerances)
        self._criteria.budget *= effort
        self._criteria.min_effective_size = min_effective_size
        sampler = self._prior_sampler
        if (
            sampler.effective_size < _MIN_PRIOR_EFFICIENCY * sampler.draw_count
            and sampler.estimate_remaining_cost() > 0.01
        ):
            prior_samples, self.record.samples = self.record.samples, []
            proposal = fit_proposal(self.target, self._rng, self._criteria)
            sampler = ImportanceSampler(self.target, proposal, self._criteria, self.record)
            sampler.draw(min(_PILOT_GROUP_COUNT, sampler.groups_per_batch))
            if self._prior_sampler.estimate_remaining_cost() < sampler.estimate_remaining_cost():
                sampler, self.record.samples = self._prior_sampler, prior_samples
        self._source = sampler
        estimate = sampler.run_to_completion(budget_ratio * _MAX_GROUP_COUNT)
        self.log_evidence = sampler.log_evidence
        if estimate:
            return estimate

        # Run MCMC; revert to importance sampling when its projected cost exceeds `fallback_cost`.
        fallback_cost = (
            cost
            if (cost := sampler.estimate_remaining_cost()) < _MAX_FALLBACK_BUDGETS * self._criteria.budget
            else np.inf
        )
        importance_samples, self.record.samples = self.record.samples, []
        estimate = self._run_annealing(fallback_cost)
        if estimate and (
            self._criteria.compute_required_sample_ratio(estimate) <= 1
            or fallback_cost == np.inf
            or self._criteria.is_budget_exhausted
        ):
            return estimate
        self._criteria.cost, self.record.samples = 0.0, importance_samples
        estimate = sampler.run_to_completion() if fallback_cost < np.inf else None
        self._source, self.log_evidence = sampler, sampler.log_evidence
        return estimate or (sampler.compute_estimate() if sampler.effective_size else None)

    def run_from_states(self, initial_states: Sequence[Draws], tolerances: Floats) -> Estimate:
        """Run MCMC from given states, for a target on which `run` found no valid draw.

        Args:
            initial_states: Valid draws. Their relative weights are unknown, so the standard error counts one
                island for each.
            tolerances: The target standard error of each quantity.
        """
        self._set_tolerances(tolerances)
        chain_count = ISLAND_COUNT * compute_island_size(self.target, effort=1)
        vector = np.hstack(
            [state.vector.repeat(chain_count // len(initial_states), axis=1) for state in initial_states]
        )
        draws = Draws(
            vector,
            np.concatenate(
                [state.rows.repeat(chain_count // len(initial_states), axis=0) for state in initial_states]
            ),
        )
        chains = Chains(self.target, draws, self._rng, self._criteria)
        chains.inverse_temperature = MAX_INVERSE_TEMPERATURE
        for sweep in range(200):
            if self._criteria.cost < self._criteria.budget / 2:
                self._criteria.report(Progress("Leaving the first world", sweep / 200))
                chains.run_sweep()
        is_representative = np.arange(ISLAND_COUNT) % (ISLAND_COUNT // len(initial_states)) == 0
        return self._average_chains(chains, np.where(is_representative, 0, -np.inf))

    def take_samples(self, draw_count: float) -> list[Samples]:
        """Remove and return the recorded samples, or else draw up to about `draw_count` new ones.

        Requires `keep_samples` and a completed run.
        """
        source, record = self._source, self.record
        if isinstance(source, Chains):
            record.samples.clear()  # the recorded samples include the burn-in
            source.draw_moments(record)
        elif not record.samples:
            source.draw(
                min(source.groups_per_batch, math.ceil(draw_count * source.group_count / source.valid_count))
            )
        samples, record.samples = record.samples, []
        return samples

    def _average_chains(self, chains: Chains, log_evidence: Floats, max_cost: float = np.inf) -> Estimate:
        self._source = chains
        return average_chains(chains, log_evidence, self.record, max_cost)

    def _set_tolerances(self, tolerances: Floats) -> float:
        """Set the tolerances and their budget. Returns the ratio of that budget to the default."""
        self._criteria.tolerances = tolerances
        self._criteria.budget = compute_budget(float(tolerances.min(initial=np.inf)))
        return self._criteria.budget / _DEFAULT_BUDGET

    def _run_annealing(self, fallback_cost: float) -> Estimate | None:
        """Anneal with increasing effort until the tolerances are met; only once if there is a fallback.

        `fallback_cost` is the projected cost of importance sampling, or infinity if that is not viable.
        """
        criteria, estimate = self._criteria, None
        criteria.cost = 0.0
        for effort in _EFFORTS:
            initial_cost = criteria.cost
            if annealed := anneal_chains(self.target, self._rng, criteria, effort):
                retry_cost = 5 * (criteria.cost - initial_cost)
                is_last_attempt = (
                    effort == _EFFORTS[-1]
                    or criteria.cost + retry_cost > criteria.budget / 2
                    or fallback_cost < np.inf
                )
                estimate = self._average_chains(
                    *annealed,
                    fallback_cost if is_last_attempt else 2 * retry_cost * criteria.budget / _DEFAULT_BUDGET,
                )
                self.log_evidence = float(np.logaddexp.reduce(annealed[1])) - math.log(ISLAND_COUNT)
                if is_last_attempt or criteria.compute_required_sample_ratio(estimate) <= 1:
                    break
            if (criteria.cost > criteria.budget / 3 or fallback_cost < np.inf) and not estimate:
                break
        return estimate
