"""Estimates, recorded samples, stopping criteria and progress reports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from construal.arrays import Floats, Indices
from construal.errors import InputError

MIN_EFFECTIVE_SIZE = 1500
"""Below this, the error term for unobserved outcomes can dominate a small standard error."""
_MAX_RETAINED_DRAWS = 200_000


class Progress(NamedTuple):
    """A periodic report from a long-running call."""

    stage: str
    fraction: float | None
    """The completed fraction of the stage, or None if it is unknown."""


def ignore_progress(progress: Progress) -> None:
    """The default progress callback, which does nothing."""


def validate_progress_callback(progress: object) -> Callable[[Progress], None]:
    """Return `progress` if it is callable, or `ignore_progress` if it is None."""
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function that takes a Progress, not {type(progress).__name__}.")
    return progress or ignore_progress


@dataclass(frozen=True)
class Estimate:
    mean: Floats
    standard_error: Floats
    standard_deviation: Floats
    """That of the posterior, not of the estimator."""
    effective_size: float
    log_evidence: float = np.nan
    """The log prior mean of the factors' product."""
    evidence_error: float = np.nan
    """The relative standard error of that mean."""


class Samples(NamedTuple):
    values: Floats
    """(quantities, draws)."""
    log_weights: Floats
    cluster_indices: Indices
    """Draws from different clusters, such as groups or islands, are independent."""


@dataclass
class SampleRecord:
    """The range of each quantity over the valid draws so far, and the draws themselves if `keep_samples`."""

    minimums: Floats
    maximums: Floats
    keep_samples: bool
    valid_count: int = 0
    samples: list[Samples] = field(default_factory=list)

    def merge_ranges(self, other: SampleRecord) -> None:
        self.minimums = np.fmin(self.minimums, other.minimums)
        self.maximums = np.fmax(self.maximums, other.maximums)

    def add(self, values: Floats, log_weights: Floats, cluster_indices: Indices) -> None:
        self.minimums = np.fmin(self.minimums, np.fmin.reduce(values, axis=1, initial=np.inf))
        self.maximums = np.fmax(self.maximums, np.fmax.reduce(values, axis=1, initial=-np.inf))
        self.valid_count += len(log_weights)
        if self.keep_samples:
            self.samples.append(Samples(values, log_weights, cluster_indices))
            # Retain the latest draws, which depend least on a chain's initial state.
            while sum(len(batch.cluster_indices) for batch in self.samples[1:]) > _MAX_RETAINED_DRAWS:
                del self.samples[0]


@dataclass
class StoppingCriteria:
    """The target standard errors, the cost budget, and the cost incurred so far."""

    tolerances: Floats
    """One per quantity; infinite if auxiliary. Relative to the standard deviation if that exceeds 1."""
    budget: float
    report: Callable[[Progress], None]
    cost: float = 0.0
    min_effective_size: float = MIN_EFFECTIVE_SIZE

    @property
    def is_budget_exhausted(self) -> bool:
        return self.cost > self.budget

    def compute_required_sample_ratio(self, estimate: Estimate) -> float:
        """The multiple of the current sample size at which `estimate` would meet every tolerance."""
        ratios = estimate.standard_error / (self.tolerances * np.fmax(estimate.standard_deviation, 1))
        return float(np.fmax.reduce(ratios, initial=0) ** 2)


def compute_moments(values: Floats) -> Floats:
    """Each value's contribution to a count, a sum and a sum of squares. NaN contributes zero to each."""
    is_defined = ~np.isnan(values)
    values = np.where(is_defined, values, 0)
    return np.stack([is_defined, values, values * values])


def compute_standard_error(
    variance: Floats, cluster_count: float, effective_size: float, standard_deviation: Floats
) -> Floats:
    """The standard error, corrected for few clusters and for unobserved outcomes.

    Args:
        variance: The estimated variance of each mean.
        cluster_count: The number of independent clusters behind `variance`. It determines the correction
            factor, the ratio of Student's t to the normal quantile at 95%.
        effective_size: The effective sample size, which bounds the contribution of unobserved outcomes.
        standard_deviation: The posterior standard deviation of each quantity.
    """
    degrees_of_freedom = max(cluster_count - 1, 1)
    t_correction = 1 + 1.25 / degrees_of_freedom + 1.6 / degrees_of_freedom**2
    return np.asarray(
        t_correction
        * np.sqrt(np.maximum(variance, 0) + (np.fmax(standard_deviation, 1) / effective_size) ** 2)
    )
