"""Probability words that no law can serve: those in a question, and those on a claim such as a comparison.

Such a premise reweights the worlds, so that its claim has its probability and all else changes as little as
it can. This is Jeffrey conditioning, and for several premises iterative proportional fitting.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from construal.arrays import Booleans, Floats
from construal.errors import ConflictError, LimitError
from construal.inference.conditions import Reweighting
from construal.inference.model import Model
from construal.inference.problem import Problem, Query
from construal.inference.reasoner import Reasoner
from construal.inference.simulation import Outcome, Request, Simulation
from construal.inference.task import QueryResult
from construal.logic import terms as t
from construal.logic.rewrite import conjuncts, words

_MAX_ITERATIONS = 500
_FITTING_TOLERANCE = 1e-6
_MIN_SPREAD = 0.01
_MIN_OUTCOME_COUNT = 20
_MAX_QUESTION_PROBABILITY = 1 - 1e-9


def estimate_with_hedges(request: Request, model: Model, tolerance_multipliers: Sequence[float]) -> Outcome:
    """As `Simulation.estimate`, in worlds that are reweighted to fit the hedges of `model`."""
    outcomes = [
        hedge.condition & (hedge.claim if truth else ~hedge.claim)
        for hedge in model.hedges
        for truth in (True, False)
    ]
    # What the laws generate from a claim is evidence about it, and must be free to move it.
    governed = model.prior.network.governed_words
    background = [formula for formula in model.observations if governed.isdisjoint(words(formula))]
    settings = replace(request.settings, tolerance=request.settings.tolerance / 2)
    pilot_model = model._replace(observations=background, quantities=list(outcomes))
    pilot = Simulation(
        Request(request.premises, outcomes, settings, keep_samples=True, is_joint=True), model=pilot_model
    )
    estimate, pilot, _ = pilot.estimate(1)
    values, log_weights, _ = (
        np.concatenate(arrays, axis=-1) for arrays in zip(*pilot.sampler.record.samples, strict=True)
    )
    truths = (values > 0.5).reshape(len(model.hedges), 2, -1)

    reasoner = Reasoner(request.premises, settings.theory)
    is_free = np.array(
        [_is_unsettled(hedge, truth, reasoner) for hedge, truth in zip(model.hedges, truths, strict=True)]
    )
    hedges = [hedge for hedge, free in zip(model.hedges, is_free, strict=True) if free]
    if (
        log_factors := _fit_weights(hedges, truths[is_free], np.exp(log_weights - log_weights.max()))
    ) is None:
        premises = {premise.number: premise.text for premise in request.premises if premise.hedges}
        raise ConflictError(premises, "No probabilities fit all of their probability words.")
    selected = np.flatnonzero(is_free.repeat(2))
    reweightings = [
        Reweighting(outcomes[index], float(weight))
        for index, weight in zip(selected, log_factors.flat, strict=True)
    ]
    simulation = Simulation(request._replace(reweightings=reweightings), model=model)
    outcome = simulation.estimate(np.multiply(tolerance_multipliers, 0.7).tolist())
    # An error in a claim's log odds moves a probability p by at most p (1 - p) times as much.
    log_odds_error = np.linalg.norm((estimate.standard_error / estimate.mean.clip(1e-300))[selected])
    means, errors = outcome.estimate.mean, outcome.estimate.standard_error
    errors = np.hypot(errors, (means * (1 - means)).clip(0) * log_odds_error)
    return outcome._replace(estimate=replace(outcome.estimate, standard_error=errors))


def _is_unsettled(hedge: t.Hedged, truths: Booleans, reasoner: Reasoner) -> bool:
    """Whether the claim of `hedge` could go either way. A premise that settles it overrides the word."""
    if truths.sum(axis=1).min() >= _MIN_OUTCOME_COUNT:
        return True
    if any(reasoner.entails(~hedge.condition | side) for side in (hedge.claim, ~hedge.claim)):
        return False
    raise LimitError(
        f"“{hedge.word}” qualifies a claim whose prior probability is too near 0 or 1 to be weighed: "
        f"{hedge.claim}"
    )


def _fit_weights(hedges: Sequence[t.Hedged], truths: Booleans, weights: Floats) -> Floats | None:
    """The log weights, (hedges, 2), of each claim's being true and false. None if no weights fit."""
    patterns, inverse = (
        np.unique(truths, axis=2, return_inverse=True) if hedges else (truths, np.zeros(0, int))
    )
    masses = np.bincount(inverse.ravel(), weights[: inverse.size], patterns.shape[2])
    log_factors, gaps = np.zeros((len(hedges), 2)), np.zeros(len(hedges))
    for _ in range(_MAX_ITERATIONS):
        for index, (hedge, pattern) in enumerate(zip(hedges, patterns, strict=True)):
            totals = pattern @ masses
            gaps[index] = abs(totals[0] / totals.sum() - hedge.chance)
            steps = np.log(np.array([hedge.chance, 1 - hedge.chance]) * totals.sum() / totals) / len(hedges)
            log_factors[index] += steps
            masses = masses * np.exp(steps @ pattern)
        if gaps.max(initial=0) < _FITTING_TOLERANCE:
            break
    return log_factors if (gaps <= [max(hedge.spread, _MIN_SPREAD) for hedge in hedges]).all() else None


def apply_question_hedge(result: QueryResult, query: Query, problem: Problem) -> QueryResult:
    """From the probability of the claim in `query` to the chance that its probability word fits."""
    hedge = query.hedge
    assert hedge is not None
    is_lower_bound, known = hedge.chance > 0.5, [] if result.verdict == "open" else [result.probability]
    stated = (other for premise in problem.premises for other in premise.hedges if other.claim == query.term)
    condition = set(problem.expand_formulas(query.suppositions))
    known += [other.chance for other in stated if set(conjuncts([other.condition])) == condition]
    for chance in known[:1]:
        if chance >= hedge.chance if is_lower_bound else chance <= hedge.chance:
            return QueryResult(1.0, 0.0, "entailed", "proof", result.notes)
        if (chance > 0.5) != is_lower_bound:
            return QueryResult(0.0, 0.0, "contradicted", "proof", result.notes)
    # People apply the word from about one standard deviation short of its typical value.
    spread = max(hedge.spread, _MIN_SPREAD)
    bound = NormalDist(hedge.chance + (-spread if is_lower_bound else spread), spread / 2)
    chance = bound.cdf(result.probability) if is_lower_bound else 1 - bound.cdf(result.probability)
    return result._replace(
        probability=min(max(chance, 1 - _MAX_QUESTION_PROBABILITY), _MAX_QUESTION_PROBABILITY),
        standard_error=bound.pdf(result.probability) * result.standard_error,
        notes=(*result.notes, f"Without “{hedge.word}”, its probability is {result.probability:.2f}."),
    )
