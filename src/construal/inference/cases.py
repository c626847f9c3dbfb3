"""Splitting disjunctive observations into cases, which are sampled apart and weighed by their evidence.

A sampler that adapts to one case can miss another entirely, and report a small error for a wrong answer.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from construal.arrays import Floats
from construal.logic import terms as t
from construal.logic.rewrite import find, is_sign
from construal.sampling.estimate import Estimate
from construal.sampling.sampler import Sampler
from construal.worlds.laws.atoms import find_atoms, is_parameter

_MAX_CASES = 24
_ROUGH_TOLERANCE = 0.05
_ROUGH_EFFORT = 0.03
_ROUGH_SAMPLE_SIZE = 300
_NEGLIGIBLE_WEIGHT_DIVISOR = 10
_MAX_DISJUNCTIONS = 100


def split_cases(formulas: Sequence[t.Formula]) -> list[list[t.Formula]]:
    """Exclusive lists of literals, of which one holds wherever `formulas` do. None if there are too many."""
    disjunctions = [formula for formula in formulas if _is_splittable(formula)]
    if not disjunctions or len(disjunctions) > _MAX_DISJUNCTIONS:
        return []
    cases = list(islice(_generate_cases(disjunctions, {}), _MAX_CASES + 1))
    return cases if len(cases) <= _MAX_CASES else []


def _is_splittable(formula: t.Formula) -> bool:
    """An equality has no prior mass to weigh, and the sampler visits a choice's options by itself."""
    atoms = find_atoms(formula)
    has_rare_atom = not all(is_sign(atom) or isinstance(atom, t.Related) for atom in atoms)
    return (
        len(atoms) > 1 and has_rare_atom and not any(map(is_parameter, atoms)) and not find(t.Equal, formula)
    )


def _generate_cases(
    formulas: Sequence[t.Formula], assignment: Mapping[t.Formula, bool]
) -> Iterator[list[t.Formula]]:
    truths = [_evaluate_partially(formula, assignment) for formula in formulas]
    if False in truths:
        return
    if not (pending := [formula for formula, truth in zip(formulas, truths, strict=True) if truth is None]):
        yield [atom if truth else ~atom for atom, truth in assignment.items()]
        return
    choices = ([atom for atom in find_atoms(formula) if atom not in assignment] for formula in pending)
    atom = min(choices, key=len)[0]
    for truth in (True, False):
        yield from _generate_cases(pending, {**assignment, atom: truth})


def _evaluate_partially(formula: t.Formula, assignment: Mapping[t.Formula, bool]) -> bool | None:
    if isinstance(formula, t.Not):
        truth = _evaluate_partially(formula.body, assignment)
        return None if truth is None else not truth
    if isinstance(formula, t.And | t.Or):
        truths = {_evaluate_partially(operand, assignment) for operand in formula.operands}
        decisive = isinstance(formula, t.Or)
        return decisive if decisive in truths else None if None in truths else not decisive
    return assignment.get(formula)


def estimate_mixture(samplers: Sequence[Sampler], tolerances: Floats, effort: float) -> Estimate | None:
    """The estimate over all cases, each of which has one of `samplers`. None if no case has a world.

    A rough pass weighs the cases, and a second gives each the precision that its weight needs. A case in
    which the rough pass finds no world has negligible mass beside one in which it does.
    """
    rough_tolerances = np.maximum(tolerances, _ROUGH_TOLERANCE)
    for rough_effort in (_ROUGH_EFFORT * effort, effort / len(samplers) ** 0.5):
        results = {one: one.run(rough_tolerances, rough_effort, _ROUGH_SAMPLE_SIZE) for one in samplers}
        if estimates := {sampler: estimate for sampler, estimate in results.items() if estimate}:
            break
    else:
        return None
    tolerance = tolerances.min(initial=_ROUGH_TOLERANCE)
    for sampler, weight in zip(estimates, _compute_weights(list(estimates.values())), strict=True):
        if weight > tolerance / _NEGLIGIBLE_WEIGHT_DIVISOR:
            # A relative error e in the evidence moves the answer by at most e w (1 - w).
            size = max(_ROUGH_SAMPLE_SIZE, len(estimates) * (2 * weight * (1 - weight) / tolerance) ** 2)
            refined = sampler.run(tolerances * 0.8 / weight**0.5, effort * weight**0.5, size)
            estimates[sampler] = refined or estimates[sampler]
    return _combine_estimates(list(estimates.values()))


def _compute_weights(estimates: Sequence[Estimate]) -> Floats:
    log_evidence = np.array([estimate.log_evidence for estimate in estimates])
    weights = np.exp(log_evidence - log_evidence.max())
    return np.asarray(weights / weights.sum())


def _combine_estimates(estimates: Sequence[Estimate]) -> Estimate:
    """The mixture of `estimates` by their evidence, with the error of that evidence included."""
    weights = _compute_weights(estimates)
    means, errors, spreads = (
        np.array([getattr(estimate, name) for estimate in estimates])
        for name in ("mean", "standard_error", "standard_deviation")
    )
    mean = weights @ means
    evidence_errors = np.array([[estimate.evidence_error] for estimate in estimates])
    variance = weights**2 @ (errors**2 + (evidence_errors * (means - mean)) ** 2)
    spread = np.sqrt(weights @ (spreads**2 + (means - mean) ** 2))
    effective_size = 1 / (weights**2 @ [1 / estimate.effective_size for estimate in estimates])
    return Estimate(mean, np.sqrt(variance), spread, float(effective_size))
