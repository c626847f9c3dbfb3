"""Importance sampling. From the prior, and with every factor hard, it is plain rejection."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from construal.arrays import Floats, Indices
from construal.sampling.estimate import (
    Estimate,
    Progress,
    SampleRecord,
    StoppingCriteria,
    compute_moments,
    compute_standard_error,
)
from construal.sampling.switches import SwitchProposal
from construal.sampling.target import (
    Draws,
    Target,
    compute_log_likelihood,
    compute_selected_values,
    draw_prior,
)

GROUP_SIZE = 128
"""Draws that share one set of rows. Groups are independent, so they are the units of the standard error."""
_MAX_BATCH_BYTES = 80_000_000
_MAX_BATCH_SIZE = 8192
_MIN_GROUP_COUNT = 24
_TRIAL_COST = 0.08
"""The cost, in nominal seconds, that a proposal may incur before it can be abandoned."""


class ProposedBatch(NamedTuple):
    draws: Draws
    compute_log_weights: Callable[[Indices | slice], Floats]
    """Given draws' indices, the log ratio of target to proposal, without `remaining_factors`."""


class Proposal(Protocol):
    remaining_factors: list[int]
    """The factors that the proposal ignores, and that the importance weights must therefore include."""
    group_size: int
    """The number of draws in a group."""
    max_effective_group_size: int
    """The maximum number of independent samples of a rare outcome that one group provides."""
    bytes_per_draw: int
    cost_per_draw: float

    def draw(self, group_count: int) -> ProposedBatch: ...


class PriorProposal:
    group_size = max_effective_group_size = GROUP_SIZE

    def __init__(self, target: Target, rng: np.random.Generator) -> None:
        self.target, self.rng = target, rng
        self.remaining_factors = list(range(len(target.factors)))
        self.bytes_per_draw, self.cost_per_draw = target.bytes_per_draw, target.cost_per_draw
        self._switches = SwitchProposal(target.blocks)

    def draw(self, group_count: int) -> ProposedBatch:
        draws = draw_prior(self.target, self.rng, group_count * GROUP_SIZE, group_count)
        return ProposedBatch(
            draws, self._switches.oversample_rare_options(draws.vector, self.rng).__getitem__
        )


def compute_groups_per_batch(proposal: Proposal) -> int:
    return max(1, min(_MAX_BATCH_SIZE, _MAX_BATCH_BYTES // proposal.bytes_per_draw) // proposal.group_size)


class ImportanceSampler:
    def __init__(
        self, target: Target, proposal: Proposal, criteria: StoppingCriteria, record: SampleRecord
    ) -> None:
        self.target, self.proposal, self.criteria, self.record = target, proposal, criteria, record
        self.groups_per_batch = compute_groups_per_batch(proposal)
        self.group_count = self.valid_count = 0
        self._max_log_weight = -np.inf
        """The largest log weight so far. The sums below are relative to it."""
        self._moment_sums = np.zeros((3, len(criteria.tolerances)))
        self._moment_product_sums = np.zeros((3, len(criteria.tolerances)))
        self._weight_sum = self._squared_weight_sum = self._squared_group_weight_sum = 0.0

    @property
    def draw_count(self) -> int:
        return self.group_count * self.proposal.group_size

    @property
    def effective_size(self) -> float:
        return self._weight_sum**2 / self._squared_weight_sum if self._weight_sum else 0.0

    @property
    def effective_group_count(self) -> float:
        return self._weight_sum**2 / self._squared_group_weight_sum if self._weight_sum else 0.0

    @property
    def log_evidence(self) -> float:
        """The log prior mean of the factors' product."""
        return (
            float(self._max_log_weight + np.log(self._weight_sum / self.draw_count))
            if self._weight_sum
            else -np.inf
        )

    def draw(self, group_count: int) -> None:
        draws, compute_log_ratio = self.proposal.draw(group_count)
        first_group, self.group_count = self.group_count, self.group_count + group_count
        self.criteria.cost += (
            self.target.cost_per_batch + group_count * self.proposal.group_size * self.proposal.cost_per_draw
        )
        evaluation = self.target.evaluate(draws)
        log_weights = compute_log_likelihood(self.target, evaluation, self.proposal.remaining_factors)
        valid_indices = np.flatnonzero(log_weights > -np.inf)
        log_weights = log_weights[valid_indices] + compute_log_ratio(valid_indices)
        valid_indices, log_weights = valid_indices[log_weights > -np.inf], log_weights[log_weights > -np.inf]
        if len(valid_indices):
            self._accumulate_draws(
                compute_selected_values(self.target, draws, evaluation, valid_indices),
                log_weights,
                first_group + valid_indices // self.proposal.group_size,
            )

    def _accumulate_draws(self, values: Floats, log_weights: Floats, group_indices: Indices) -> None:
        self.record.add(values, log_weights, group_indices)
        self.valid_count += len(group_indices)
        max_log_weight = float(log_weights.max(initial=self._max_log_weight))
        rescale, self._max_log_weight = np.exp(self._max_log_weight - max_log_weight), max_log_weight
        weights = np.exp(log_weights - max_log_weight)
        self._weight_sum = self._weight_sum * rescale + weights.sum()
        self._squared_weight_sum = self._squared_weight_sum * rescale**2 + weights @ weights
        starts = np.flatnonzero(np.diff(group_indices, prepend=-1))
        by_group = np.add.reduceat(weights, starts)
        self._squared_group_weight_sum = self._squared_group_weight_sum * rescale**2 + by_group @ by_group
        terms = compute_moments(values) * weights
        mass, total, _ = sums = np.add.reduceat(terms, starts, axis=2)
        self._moment_sums = self._moment_sums * rescale + sums.sum(axis=2)
        products = np.stack([mass * mass, mass * total, total * total])
        self._moment_product_sums = self._moment_product_sums * rescale**2 + products.sum(axis=2)

    def compute_estimate(self) -> Estimate:
        """The ratio estimator, with its variance over the groups by the delta method."""
        mass, total, squares = self._moment_sums
        with np.errstate(invalid="ignore", divide="ignore"):
            mean = total / mass
            standard_deviation = np.sqrt(np.maximum(squares / mass - mean**2, 0))
            coefficients = [mean**2, -2 * mean, np.ones_like(mean)]
            variance = (self._moment_product_sums * coefficients).sum(axis=0) / mass**2
        effective_size = min(self.effective_size, self.group_count * self.proposal.max_effective_group_size)
        error = compute_standard_error(
            variance, self.effective_group_count, effective_size, standard_deviation
        )
        evidence_variance = max(1 / max(self.effective_group_count, 1) - 1 / self.group_count, 0)
        return Estimate(
            mean, error, standard_deviation, self.effective_size, self.log_evidence, evidence_variance**0.5
        )

    def _compute_required_sample_ratio(self) -> float:
        """The multiple of the current sample size that meets the tolerances and both minimum sizes."""
        if not self._weight_sum:
            return np.inf
        size_ratios = (
            self.criteria.min_effective_size / self.effective_size,
            _MIN_GROUP_COUNT / self.effective_group_count,
        )
        return max(self.criteria.compute_required_sample_ratio(self.compute_estimate()), *size_ratios)

    def _estimate_remaining_groups(self) -> float:
        """The number of additional groups required; infinite if the weights are too degenerate to tell."""
        # An effective group count that does not grow with `group_count` indicates heavy-tailed weights.
        if self.effective_size < 10 or self.effective_group_count < 0.55 * self.group_count**0.25:
            return np.inf
        return max(self._compute_required_sample_ratio() - 1, 0) * self.group_count

    def estimate_remaining_cost(self) -> float:
        return self._estimate_remaining_groups() * self.proposal.group_size * self.proposal.cost_per_draw

    def run_to_completion(self, max_group_count: float = np.inf) -> Estimate | None:
        """Draw until the criteria are met or the budget is exhausted.

        Returns None if the weights are degenerate, or if `max_group_count` more groups would not suffice.
        """
        while (required_sample_ratio := self._compute_required_sample_ratio()) > 1:
            # A small sample gives an unreliable cost estimate, so extend it if it has any valid draw.
            is_in_trial = self._weight_sum and self.draw_count * self.proposal.cost_per_draw < _TRIAL_COST
            if (
                self.group_count >= _MIN_GROUP_COUNT
                and not is_in_trial
                and self._estimate_remaining_groups() >= max_group_count
            ):
                return None
            if self.criteria.is_budget_exhausted:
                return self.compute_estimate() if self.effective_group_count >= 4 else None
            self.criteria.report(Progress("Sampling", 1 / required_sample_ratio))
            self.draw(int(min(self.groups_per_batch, self.group_count * (required_sample_ratio - 1) + 4)))
        return self.compute_estimate()
