"""The maximum of the likelihood, by Fisher scoring within bounds.

Derivatives are finite differences of the NumPy engine, so any Python function can be in a model, and nothing
is compiled.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from construal import limits
from construal.arrays import Floats, Indices
from construal.errors import InputError, LimitError
from construal.fitting.likelihood import Likelihood, Prediction
from construal.fitting.steps import damped_step, geometric

_STEP = 1e-6
_NO_EFFECT = 1e-8
"""Predictions that move less than this share of a step move only by rounding."""
_EXACT, _ROUGH = (150, 1e-9), (25, 5e-4)
"""The most steps, and the gain in log likelihood at which to stop."""
HOPELESS = -1e100
"""A log likelihood from which no slope can be computed."""
_CANDIDATES = 24
_CELLS_AT_ONCE = 1_000_000
_FEWEST_STARTS, _MOST_STARTS = 3, 8
"""The search goes on past the fewest only if they end at different heights, or far away."""


class Point(NamedTuple):
    numbers: Floats
    value: float
    """The log likelihood, or -inf where the model is not defined."""
    prediction: Prediction
    converged: bool = True


class Slopes(NamedTuple):
    """For each parameter and cell, the derivatives of the prediction and, with ratings, of their noise."""

    jacobian: Floats
    """(parameters, 1 or 2, cells)."""
    pull: Floats
    """The log likelihood's derivative in each of those: (1 or 2, cells)."""
    weight: Floats
    """The information about each: (1 or 2, cells)."""


class Surface:
    """The log likelihood as a function of the vector."""

    def __init__(self, likelihood: Likelihood, tick: Callable[[], None]) -> None:
        self.likelihood, self.vector, self._tick = likelihood, likelihood.vector, tick
        trials = likelihood.trials
        if (size := 2 * len(self.vector.parameters) * len(trials.counts)) > limits.TABLE_CELLS:
            raise LimitError(
                f"{len(self.vector.parameters):,} free numbers over {len(trials.counts):,} cells need "
                f"{size:,} derivatives; the limit is {limits.TABLE_CELLS:,}."
            )
        by_cell = {by: levels[trials.unit_of] for by, levels in trials.level_of_unit.items()}
        self._place_of: list[Indices] = [
            self.vector.places[p.name].start + (by_cell[p.by] if p.by else np.zeros(1, np.intp))
            for p in self.vector.parameters
        ]
        """For each parameter, the one number of the vector that bears on each cell, or on all."""

    def at(self, numbers: Floats) -> Point:
        self._tick()
        try:
            prediction = self.likelihood.predict(self.likelihood.values(numbers))
        except InputError:
            return Point(numbers, -np.inf, Prediction(np.nan, np.nan))
        return self._point(numbers, Prediction(*map(np.asarray, prediction)))

    def at_each(self, rows: Sequence[Floats] | Floats) -> Iterator[Point]:
        """The same as `at`, and far quicker for a small model."""
        step = _CELLS_AT_ONCE // len(self.likelihood.trials.counts) + 1
        for some in (np.array(rows[start : start + step]) for start in range(0, len(rows), step)):
            yield from self._together(some) or map(self.at, some)

    def _together(self, rows: Floats) -> list[Point] | None:
        if len(rows) < 2:
            return None
        self._tick()
        try:
            cells, noise = map(np.asarray, self.likelihood.predict(self.likelihood.values(rows)))
        except InputError:  # perhaps at only one of them
            return None
        noises = noise if noise.ndim else [noise] * len(rows)
        return list(map(self._point, rows, map(Prediction, cells, noises, strict=True), strict=True))

    def _point(self, numbers: Floats, prediction: Prediction) -> Point:
        with np.errstate(all="ignore"):
            value = float(self.likelihood.total(prediction))
        return Point(numbers, value if value == value else -np.inf, prediction)

    def _by_parameter(self, move: Floats) -> Floats:
        """A row for each parameter's part of a move. No cell reads two of one parameter's numbers."""
        moves = np.zeros((len(self.vector.parameters), self.vector.size))
        for row, own in zip(moves, self.vector.places.values(), strict=True):
            row[own] = move[own]
        return moves

    def losses(self, point: Point, move: Floats) -> Floats:
        """For each number, how far the log likelihood falls if it alone makes its part of the move."""
        likelihood, moves, losses = self.likelihood, self._by_parameter(move), np.zeros(self.vector.size)
        cells = np.concatenate([likelihood.chosen, likelihood.rated])
        before, made = np.concatenate(likelihood.terms(point.prediction)), np.flatnonzero(moves.any(axis=1))
        for at, (_, _, after, _) in zip(made, self.at_each(point.numbers + moves[made]), strict=True):
            places = np.broadcast_to(self._place_of[at], likelihood.trials.counts.shape)[cells]
            with np.errstate(all="ignore"):
                lost = before - (np.concatenate(likelihood.terms(after)) if np.ndim(after.cells) else np.nan)
            losses += np.bincount(places, np.where(np.isnan(lost), np.inf, lost), len(losses))
        return losses

    def slopes(self, point: Point) -> Slopes:
        vector, trials, numbers = self.vector, self.likelihood.trials, point.numbers
        below, above = numbers - vector.low, vector.high - numbers
        steps = _STEP * np.maximum(abs(numbers), vector.scale / 100)
        # Near a bound, a probability's logarithm bends on the scale of the distance to it.
        gap = np.minimum(below, above)
        steps = np.where(gap > 0, np.clip(gap / 1000, steps / 100, steps), steps) * np.where(
            below > above, -1, 1
        )
        moves = self._by_parameter(steps)
        here = self._stacked(point)
        jacobian, least = np.zeros((len(moves), *here.shape)), _NO_EFFECT * _STEP * (1 + abs(here))
        for row, move, places, ahead in zip(
            jacobian, moves, self._place_of, self.at_each(numbers + moves), strict=True
        ):
            moved, move = (ahead, move) if ahead.value > -np.inf else (self.at(numbers - move), -move)
            if moved.value > -np.inf:
                with np.errstate(invalid="ignore"):
                    change = self._stacked(moved) - here
                np.divide(change, move[places], out=row, where=np.isfinite(change) & (abs(change) > least))
        cells, noise, counts, rated = here[0], here[-1], trials.counts, trials.rated
        # The mean of the expected and the observed information is steadier than either where the fit is poor.
        expected = trials.totals * np.exp(np.where(rated, 0, cells))
        pull, weight = counts - expected, (counts + expected) / 2
        if len(here) == 1:
            return Slopes(jacobian, pull[None], weight[None])
        error = np.where(rated, trials.means - cells, 0)
        spread = (trials.squares + counts * error**2) / noise**3 - counts / noise
        return Slopes(
            jacobian,
            np.array([np.where(rated, counts * error / noise**2, pull), rated * spread]),
            np.array([np.where(rated, counts / noise**2, weight), rated * 2 * counts / noise**2]),
        )

    def _stacked(self, point: Point) -> Floats:
        if len(self.likelihood.rated):
            return np.array(np.broadcast_arrays(*point.prediction))
        return np.asarray(point.prediction.cells[None])

    def score_and_information(self, point: Point) -> tuple[Floats, Floats]:
        (jacobian, pull, weight), size = self.slopes(point), self.vector.size
        if size == len(jacobian):
            flat = jacobian.reshape(size, pull.size)
            score = flat @ pull.ravel()
            flat *= np.sqrt(weight.ravel())
            return score, flat @ flat.T
        # Each cell bears on a few numbers, so the whole Jacobian is sparse.
        places = np.array([np.broadcast_to(own, pull.shape) for own in self._place_of]).ravel()
        columns = np.tile(np.arange(pull.size), len(jacobian))
        whole = csr_array((jacobian.ravel(), (places, columns)), (size, pull.size))
        return whole @ pull.ravel(), ((whole * weight.ravel()) @ whole.T).toarray()

    def climb(self, point: Point, held: int | None = None, roughly: bool = False) -> Point:
        """To the nearest maximum, with the number at `held` unchanged."""
        moving, damping = np.arange(self.vector.size) != held, 1e-4
        iterations, tolerance = _ROUGH if roughly else _EXACT
        tolerance += 1e-15 * abs(point.value)
        for _ in range(iterations):
            if point.value < HOPELESS or not moving.any():
                return point
            score, information = self.score_and_information(point)
            while True:
                step = damped_step(self.vector, point.numbers, score, information, moving, damping)
                rise = float(score @ step)
                if rise < tolerance or damping > 1e8:
                    return point
                if (moved := self._along(point, step, rise, held)).value > point.value:
                    break
                damping = max(10 * damping, 1e-6)
            gain, point, damping = moved.value - point.value, moved, max(damping / 10, 1e-9)
            if gain < tolerance and damping < 1e-3:
                return point
            if gain < 1e-3 and self._has_strayed(point, 300):  # the supremum is at infinity
                return point
        return point._replace(converged=gain < 1e-5)

    def _has_strayed(self, point: Point, times: float) -> bool:
        return bool((abs(point.numbers) > times * self.vector.scale).any())

    def _along(self, point: Point, step: Floats, rise: float, held: int | None) -> Point:
        """The best of a few points in the direction of a step, whose slope promises this rise."""
        first = self.at(self.vector.repaired(point.numbers + step, held))
        gain, moves = first.value - point.value, []
        # The information is not the curvature, so try the top of the parabola too.
        if not 0.8 < (best := rise / (2 * max(rise - gain, rise / 8))) < 1.25:
            moves.append(max(best, 0.1) * step)
        if gain < rise / 4:
            moves.append(geometric(point.numbers, step))
        others = self.at_each([self.vector.repaired(point.numbers + move, held) for move in moves])
        return max([first, *others], key=lambda point: point.value)

    def maxima(self, rng: np.random.Generator) -> list[Point]:
        """From the start, and from the likeliest of some scattered points. The highest comes first."""
        start = self.at(self.vector.start)
        if not self.vector.size:
            return [start]
        candidates = np.array(list(self.scattered(rng)))
        likeliest = np.argsort([-point.value for point in self.at_each(candidates)], kind="stable")
        found = [self.climb(start)]
        for numbers in candidates[likeliest[:_MOST_STARTS]]:
            values = [one.value for one in found if one.value > -np.inf]
            if (
                len(values) >= _FEWEST_STARTS
                and np.ptp(values) < 0.01
                and not self._has_strayed(found[0], 20)
            ):
                break
            found.append(self.climb(self.at(numbers), roughly=True))
        best = max(found, key=lambda point: point.value)
        return [found[0] if found[0].value > best.value - 1e-6 else self.climb(best), *found]

    def scattered(self, rng: np.random.Generator) -> Iterator[Floats]:
        vector = self.vector
        bounded = np.isfinite(vector.high - vector.low)
        for _ in range(_CANDIDATES):
            # All of a parameter's numbers start together, since that is the likelier place.
            lengths = [place.stop - place.start for place in vector.places.values()]
            share = np.repeat(rng.uniform(0.02, 0.98, len(lengths)), lengths)
            with np.errstate(invalid="ignore"):
                around = np.where(vector.start == 0, 4 * share - 2, vector.start * np.exp(6 * share - 3))
                around = np.where(around < vector.low, 2 * vector.low - around, around)
                numbers = np.where(bounded, vector.low + share * (vector.high - vector.low), around)
                numbers = vector.repaired(numbers)
            yield numbers
