"""The posterior distribution of a number."""

from collections.abc import Sequence

import numpy as np

from construal.errors import InputError
from construal.inference.backends.sampling import generate_precision_notes
from construal.inference.hedges import estimate_with_hedges
from construal.inference.problem import Premise, resolve_referents
from construal.inference.results import Distribution
from construal.inference.settings import Settings
from construal.inference.simulation import Outcome, Request, start_simulation
from construal.logic import terms as t

_NARROW_ERROR_RATIO = 6
"""A narrow distribution's standard error is at most this times the tolerance times its standard deviation."""
_MIN_TOLERANCE_MULTIPLIER = 0.25


def _run_simulation(request: Request, tolerance_multiplier: float) -> Outcome:
    simulation = start_simulation(request)
    if simulation.model.hedges:
        return estimate_with_hedges(request, simulation.model, [tolerance_multiplier])
    return simulation.estimate(tolerance_multiplier)


def estimate_distribution(premises: Sequence[Premise], number: t.Number, settings: Settings) -> Distribution:
    """The distribution of `number`, over the worlds of `premises` in which it is defined."""
    premises, quantities, _ = resolve_referents(premises, [number], settings.theory)
    request = Request(premises, quantities, settings, keep_samples=True)
    estimate, simulation, notes = _run_simulation(request, 1)
    multiplier = max(_NARROW_ERROR_RATIO * estimate.standard_deviation[0], _MIN_TOLERANCE_MULTIPLIER)
    if multiplier < 1 and estimate.standard_error[0] > multiplier * settings.tolerance:
        estimate, simulation, notes = _run_simulation(request, multiplier)
    if np.isnan(estimate.mean[0]):
        raise InputError(f"{number} is undefined in every sampled world, since its restrictor is empty.")
    values, log_weights, _ = (
        np.concatenate(arrays, axis=-1) for arrays in zip(*simulation.sampler.record.samples, strict=True)
    )
    is_defined = ~np.isnan(values[0])
    weights = np.exp(log_weights[is_defined] - log_weights[is_defined].max())
    return Distribution(
        number,
        float(estimate.mean[0]),
        float(estimate.standard_error[0]),
        float(estimate.standard_deviation[0]),
        tuple(generate_precision_notes(notes, estimate, 0, settings.tolerance)),
        simulation.reported_population,
        values[0, is_defined],
        weights / weights.sum(),
    )
