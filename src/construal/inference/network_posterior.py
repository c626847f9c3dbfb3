"""The posterior of a network's parameters, under which each query's probability is computed exactly."""

from collections.abc import Sequence

import numpy as np

from construal.arrays import Floats
from construal.inference.factor_graph import FactorGraph
from construal.inference.model import Model
from construal.inference.network_target import NetworkTarget, build_targets
from construal.inference.settings import Settings
from construal.logic import terms as t
from construal.logic.rewrite import find
from construal.sampling.estimate import Estimate
from construal.sampling.sampler import Sampler
from construal.sampling.target import Draws, compute_log_likelihood, draw_prior

_PROBE_SIZE = 128
_MIN_VALID_PROBES = 8
_EXACTNESS_TOLERANCE = 1e-10
_MIN_EFFECTIVE_SIZE = 400
"""A draw gives a probability and not a truth value, so a rare outcome cannot go unseen."""
_SEARCH_EFFORT = 0.2
"""The share of the budget that goes to constraints which no probe has met."""


class NetworkPosterior:
    """Constructing one evaluates a few draws from the prior, the *probes*.

    Raises:
        UnsupportedProblemError: The problem needs a sampled population, or sampled degrees.
    """

    def __init__(self, model: Model, settings: Settings, population: int) -> None:
        graph = FactorGraph(model, settings.theory, population)
        self._settings, self.is_faithful = settings, graph.is_faithful
        self.reported_population = population if graph.has_counts else None
        self._target, *others = build_targets(graph, settings.theory, model.prior)
        rng = np.random.default_rng(settings.seed)
        self.probe_values = _probe_target(self._target, rng)
        """Each query's probability under each valid probe: (queries, probes)."""
        self._unmet = [target for target in others if not _probe_target(target, rng).shape[1]]
        self.has_world = bool(self.probe_values.shape[1]) and not self._unmet

    def get_exact_probability(self, index: int) -> float | None:
        """The probability of the query at `index`, if it does not depend on the parameters.

        It is analytic in the biases and shares, so it is constant if it is the same at a few random points.
        """
        values = self.probe_values[index]
        if self._unmet or len(values) < _MIN_VALID_PROBES or np.ptp(values) > _EXACTNESS_TOLERANCE:
            return None
        # An uncertain cut can pass another in few draws, and make possible what no probe shows.
        cuts = (one for one in find(t.Threshold, *self._target.layout.terms) if not one.name.startswith("\0"))
        is_extreme = min(values[0], 1 - values[0]) < _EXACTNESS_TOLERANCE
        return None if is_extreme and any(cuts) else float(np.median(values))

    def estimate(self, tolerance_multipliers: Sequence[float], effort: float = 1.0) -> Estimate | None:
        """Each query's posterior probability, or None if no parameters were found that fit the premises."""
        settings = self._settings
        for target in self._unmet:
            if not Sampler(target, 0, settings.seed, settings.report).run(np.empty(0), _SEARCH_EFFORT):
                return None
        sampler = Sampler(self._target, self._target.quantities, settings.seed, settings.report)
        sampler.run_pilot()
        tolerances = settings.tolerance * np.array(tolerance_multipliers, float)
        effort = effort if sampler.record.valid_count else min(effort, _SEARCH_EFFORT)
        return sampler.run(tolerances, effort, _MIN_EFFECTIVE_SIZE)


def _probe_target(target: NetworkTarget, rng: np.random.Generator) -> Floats:
    """The values of the valid probes. Each option of a choice is as likely as any other, however rare."""
    vector, rows = draw_prior(target, rng, _PROBE_SIZE, 1)
    for block in (block for block in target.blocks if block.cuts):
        points = [block.cuts[0] - 1, *np.convolve(block.cuts, [0.5, 0.5], "full")[1:-1], block.cuts[-1] + 1]
        vector[block.parts[0][0]] = rng.choice(points, _PROBE_SIZE)
    evaluation = target.evaluate(Draws(vector, rows))
    is_valid = compute_log_likelihood(target, evaluation, list(range(len(target.factors)))) > -np.inf
    return evaluation.compute_values()[:, is_valid]
