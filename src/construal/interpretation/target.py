"""Targets for the sampler in which the latents are set apart from the world."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, product

import numpy as np
lazy from scipy.special import ndtr, ndtri

from construal import limits
from construal.arrays import Floats, Indices
from construal.errors import LimitError
from construal.inference.target import QueryTerm, WorldsEvaluation, WorldsTarget
from construal.interpretation.grid import Grid, lattice, normal_quantiles
from construal.interpretation.latents import Latents, Unknown
from construal.logic import terms as t
from construal.sampling.target import Draws
from construal.worlds.batch import Worlds
from construal.worlds.constraints import Constraints
from construal.worlds.evaluator import Evaluator
from construal.worlds.layout import Layout
from construal.worlds.prior import Prior
from construal.worlds.quantifiers import get_choice_threshold
from construal.worlds.theory import Theory

_POINT = t.Threshold("\0point", 0, 1)
_SHIFTS = 64


def _coordinates(layout: Layout, unknowns: Sequence[Unknown]) -> Indices:
    places = (
        layout.biases.indices[layout.words[one]]
        if isinstance(one, str)
        else layout.threshold_coordinates.indices[layout.thresholds[one]]
        for one in unknowns
    )
    return np.fromiter(places, np.intp)


def _build_unknown_queries(unknowns: Sequence[Unknown]) -> list[QueryTerm]:
    """Terms that give `unknowns` coordinates, even where only a law mentions them."""
    return [t.Degree(one, t.Variable(0)) if isinstance(one, str) else one for one in unknowns]


class CoordinatesTarget(WorldsTarget):
    """Its values are the standard normal coordinates of some unknowns of the premises."""

    def __init__(
        self,
        theory: Theory,
        prior: Prior,
        premises: Sequence[t.Term],
        queries: Sequence[QueryTerm],
        constraints: Constraints,
        anonymous_count: int,
        *,
        unknowns: Sequence[Unknown],
    ) -> None:
        super().__init__(
            theory,
            prior,
            premises,
            [*queries, *_build_unknown_queries(unknowns)],
            constraints,
            anonymous_count,
        )
        self.quantities, self._places = len(unknowns), _coordinates(self.layout, unknowns)

    def compute_query_values(self, evaluation: WorldsEvaluation) -> Floats:
        return np.asarray(evaluation.evaluator.worlds.vector[self._places])


class LatentTarget(WorldsTarget):
    """The grid's unknowns take the values of one of its points.

    Its values are that point's index, the truth of the `graded` formulas as the literal listener has it if
    she resolves any latents, and then the queries. That truth is the chance that her latents make a formula
    true, given the world and the common ground.
    """

    def __init__(
        self,
        theory: Theory,
        prior: Prior,
        premises: Sequence[t.Term],
        queries: Sequence[QueryTerm],
        constraints: Constraints,
        anonymous_count: int,
        *,
        grid: Grid,
        literal: Latents,
        graded: Sequence[t.Formula],
        common_ground: t.Formula,
    ) -> None:
        self._grid, self._literal, self._graded, self._common_ground = grid, literal, graded, common_ground
        dials = [get_choice_threshold(choice) for choice in literal.choices]
        super().__init__(theory, prior, premises, [*queries, _POINT, *dials], constraints, anonymous_count)
        self.queries, self.quantities = queries, 1 + len(graded) + len(queries)
        self._point, self._snapped, self._dials, self._shifted = (
            _coordinates(self.layout, some) for some in ([_POINT], grid.unknowns, dials, literal.thresholds)
        )
        self._cuts = normal_quantiles(np.arange(1, len(grid.masses)) / len(grid.masses))
        self._shifts = lattice(len(literal.thresholds), _SHIFTS if literal.thresholds else 1)
        settings = self._shifts.shape[1] * math.prod(len(choice.priors) for choice in literal.choices)
        if settings > limits.LITERAL_SETTINGS:
            raise LimitError(
                f"The literal listener would weigh {settings:,} settings of the latents in each world; the "
                f"limit is {limits.LITERAL_SETTINGS:,}. Pass more of them up."
            )
        self.cost_per_draw *= 1 + settings * bool(graded) / 2

    def add_dependencies(self, unknowns: list[str | t.Term]) -> list[str | t.Term]:
        return unknowns if set(self._grid.unknowns).isdisjoint(unknowns) else [*unknowns, _POINT]

    def _points(self, vector: Floats) -> Indices:
        return np.asarray(np.searchsorted(self._cuts, vector[self._point[0]]))

    def evaluate(self, draws: Draws) -> WorldsEvaluation:
        if not self._grid.unknowns:
            return super().evaluate(draws)
        vector = draws.vector.copy()
        vector[self._snapped] = self._grid.points[:, self._points(vector)]
        return super().evaluate(Draws(vector, draws.rows))

    def compute_query_values(self, evaluation: WorldsEvaluation) -> Floats:
        worlds = evaluation.evaluator.worlds
        sums = np.zeros((1 + len(self._graded), worlds.size))
        for prior, vector in self._settings(worlds.vector) if self._graded else ():
            evaluator = Evaluator(Worlds(self.layout, vector, worlds.rows))
            weights = prior * evaluator.evaluate_formula(self._common_ground)[:, 0]
            for total, formula in zip(sums, [t.TRUE, *self._graded], strict=True):
                total += weights * evaluator.evaluate_formula(formula)[:, 0]
        truth = sums[1:] / np.maximum(sums[0], 1e-300)
        return np.vstack([self._points(worlds.vector), truth, super().compute_query_values(evaluation)])

    def _settings(self, drawn: Floats) -> Iterator[tuple[float, Floats]]:
        """The same worlds under each setting of the literal listener's latents, among them the one drawn."""
        options = [
            [(prior, ndtri(end - prior / 2)) for prior, end in zip(priors, accumulate(priors), strict=True)]
            for priors in (choice.priors for choice in self._literal.choices)
        ]
        vector, uniform = drawn.copy(), ndtr(drawn[self._shifted])
        for shift in self._shifts.T:
            vector[self._shifted] = ndtri((uniform + shift[:, None]) % 1)
            for chosen in product(*options):
                vector[self._dials] = np.array([middle for _, middle in chosen])[:, None]
                yield math.prod(prior for prior, _ in chosen), vector
