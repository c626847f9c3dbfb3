"""The back ends that sample: the parameters alone where they can, and otherwise whole worlds."""

from collections.abc import Iterator, Sequence

import numpy as np

from construal.errors import ConflictError, LimitError, NoWorldError
from construal.inference.hedges import estimate_with_hedges
from construal.inference.simulation import Outcome, Plan, Simulation
from construal.inference.task import QueryResult, Task, has_sampled
from construal.sampling.estimate import Estimate

AUXILIARY_TOLERANCE_MULTIPLIER = 4
_AUXILIARY_EFFORT = 0.1
"""Where logic has given the answers, their auxiliary queries are not worth a long wait."""
_MIN_SAMPLED_PROBABILITY = 1e-9
_NOTABLE_EMPTY_SHARE = 0.25


def sample_parameters(task: Task, indices: Sequence[int]) -> dict[int, QueryResult]:
    """Average each query's exact probability over the posterior of the network's parameters."""
    if (posterior := task.network_posterior) is None:
        return {}
    estimate = posterior.estimate(_get_tolerance_multipliers(task, indices), _get_effort(task, indices))
    if estimate is None:
        _check_hedges(task)
        return {}
    return {
        index: QueryResult(
            clip_probability(
                estimate.mean[index], estimate.standard_deviation[index] > 0, estimate.effective_size
            ),
            float(estimate.standard_error[index]),
            "open",
            "sampling",
            tuple(generate_precision_notes((), estimate, index, task.settings.tolerance)),
            posterior.reported_population,
        )
        for index in indices
    }


def sample_worlds(task: Task, indices: Sequence[int]) -> dict[int, QueryResult]:
    """Count the sampled worlds in which each query is true. This back end answers every query, or raises."""
    multipliers, effort = _get_tolerance_multipliers(task, indices), _get_effort(task, indices)
    try:
        if task.network_posterior:  # the laws have no parameters that fit, so condition on them instead
            outcome = Simulation(task.request, Plan(use_laws=False)).estimate(multipliers, effort)
        elif task.model.hedges:
            outcome = estimate_with_hedges(task.request, task.model, multipliers)
        elif isinstance(task.simulation, LimitError):
            raise task.simulation
        else:
            outcome = task.simulation.estimate(multipliers, effort)
    except LimitError, NoWorldError:
        if effort == 1:
            raise
        return dict.fromkeys(indices, QueryResult(np.nan, np.nan, "open", "sampling"))
    return {index: _summarize_query(task, outcome, index) for index in indices}


def _get_tolerance_multipliers(task: Task, indices: Sequence[int]) -> list[float]:
    multipliers = [np.inf] * len(task.request.quantities)
    for index in indices:
        multipliers[index] = AUXILIARY_TOLERANCE_MULTIPLIER if task.queries[index].is_auxiliary else 1
    return multipliers


def _get_effort(task: Task, indices: Sequence[int]) -> float:
    is_auxiliary = task.is_consistent and all(task.queries[index].is_auxiliary for index in indices)
    return _AUXILIARY_EFFORT if is_auxiliary else 1


def _check_hedges(task: Task) -> None:
    if hedged := {premise.number: premise.text for premise in task.premises if premise.hedges}:
        task.reasoner.check_consistency()
        raise ConflictError(hedged, "No probabilities fit all of their probability words.")


def _summarize_query(task: Task, outcome: Outcome, index: int) -> QueryResult:
    estimate, simulation, notes = outcome
    has_both_values = has_sampled(simulation, index, True) and has_sampled(simulation, index, False)
    probability = clip_probability(estimate.mean[index], has_both_values, estimate.effective_size)
    remarks = list(generate_precision_notes(notes, estimate, index, task.settings.tolerance))
    question = task.questions[index]
    if not has_both_values and task.reasoner.entails(question if probability > 0.5 else ~question) is None:
        remarks.append("All samples agree, but logic could neither prove that nor find a counter-example.")
    for truth, total in [(True, probability), (False, 1 - probability)]:
        part = estimate.mean[task.auxiliary_indices[index, truth]] if task.emptiness[index] is not None else 0
        if part >= max(_NOTABLE_EMPTY_SHARE * total, 0.01):
            remarks.append(
                f"A restrictor is empty in {min(part / total, 1):.0%} of the worlds where this is "
                f"{str(truth).lower()}."
            )
    error = float(estimate.standard_error[index])
    return QueryResult(probability, error, "open", "sampling", tuple(remarks), simulation.reported_population)


def clip_probability(mean: float, has_both_values: bool, effective_size: float) -> float:
    """An outcome that logic allows but no sample showed is given half a sample's worth."""
    minimum = _MIN_SAMPLED_PROBABILITY if has_both_values else 0.5 / (effective_size + 1)
    return float(np.clip(mean, minimum, 1 - minimum))


def generate_precision_notes(
    notes: Sequence[str], estimate: Estimate, index: int, tolerance: float
) -> Iterator[str]:
    """The sampler's own `notes`, and one more if the quantity at `index` fell short of `tolerance`."""
    yield from notes
    if estimate.standard_error[index] > tolerance * max(1, estimate.standard_deviation[index]):
        yield f"Sampling reached its limit on work before the tolerance of {tolerance:g}."
