"""Intervals from the profile likelihood: the values whose best fit a ratio test would not reject."""

import itertools
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from construal.arrays import Floats
from construal.fitting.curvature import Curvature
from construal.fitting.scoring import Point, Surface
from construal.fitting.steps import geometric

LEVEL = 0.95
Z = NormalDist().inv_cdf((1 + LEVEL) / 2)
FAR = 1e3
"""A profile that has not fallen at this many times a number's size never does."""
_PLAINLY_INSIDE = Z - 0.1
_ROUNDS = 2
_CLOSELY, _ROUGHLY = 1e-3, 3e-2


class HigherError(Exception):
    """A profile rose above what had seemed the maximum."""

    def __init__(self, point: Point) -> None:
        self.point = point


class Profile:
    def __init__(self, surface: Surface, peak: Point, shape: Curvature, may_improve: bool) -> None:
        self._surface, self._peak, self._shape, self._may_improve = surface, peak, shape, may_improve
        self._inside = [peak.numbers]
        """Points that the test does not reject. Each lies within every number's interval."""

    def intervals(self, maxima: Sequence[Point], rng: np.random.Generator) -> Floats:
        """(numbers, 2). A profile follows one valley, so it goes on from any point found past its end."""
        vector, sides = self._surface.vector, (-1, 1)
        places = list(itertools.product(range(vector.size), (0, 1)))
        ends = np.array([self.end(at, sides[to], self._peak.numbers) for at, to in places]).reshape(-1, 2)
        for point in maxima:
            self._root(point)
        # Where the best values run off to infinity, other valleys are common.
        rugged, checked = np.isinf(ends).any(), set()
        for at, to in places * _ROUNDS:
            side, end = sides[to], ends[at, to]
            if np.isclose(end, (vector.low, vector.high)[to][at], 0, _CLOSELY * vector.scale[at]):
                continue
            if rugged and (at, end) not in checked:
                checked.add((at, end))
                self._root(self._best_at(list(self._surface.scattered(rng)), at, end))
            outermost = max(self._inside, key=lambda numbers: side * numbers[at])
            if side * outermost[at] >= side * end:
                ends[at, to] = self.end(at, side, outermost, _ROUGHLY)
        return ends

    def _root(self, point: Point) -> float:
        """Of the deviance, which is nearly linear in a number's distance from its estimate."""
        if point.value > self._peak.value + 0.01 and self._may_improve:
            raise HigherError(point)
        if (root := float(np.sqrt(2 * max(self._peak.value - point.value, 0)))) < _PLAINLY_INSIDE:
            self._inside.append(point.numbers)
        return root

    def end(self, at: int, side: int, inner: Floats, precision: float = _CLOSELY) -> float:
        """Where the root reaches the normal quantile, going outwards from a point inside."""
        vector, shape, start = self._surface.vector, self._shape, inner[at]
        bound, scale = float((vector.high if side > 0 else vector.low)[at]), vector.scale[at]
        if any(at in ridge for ridge in shape.ridges if ridge[1:]):
            return bound
        # Distances are linear near 0 and logarithmic far from it.
        origin = np.arcsinh(start / scale)
        size = max(abs(self._peak.numbers[at]), scale)
        farthest = np.clip(side * FAR * size, vector.low[at], vector.high[at])
        room, variance = side * (np.arcsinh(farthest / scale) - origin), shape.covariance[at, at]
        # How the others follow this number, by the curvature at first and then by the path so far.
        drift = shape.covariance[at] / variance if 0 < variance < np.inf else np.zeros(vector.size)
        distance = min(Z * np.sqrt(variance) / np.hypot(start, scale) or 0.1, 1, room)
        near, low, far, high = 0.0, 0.0, np.inf, np.inf
        for attempt in range(30):
            if near >= room:
                return bound
            value = np.clip(scale * np.sinh(origin + side * distance), vector.low[at], vector.high[at])
            move = value - inner[at]
            point = self._best_at(self._guesses(inner, drift * move, at, value), at, value)
            if abs((root := self._root(point)) - Z) < 2 * precision:
                break
            if root < Z:
                inner, drift, near, low = point.numbers, (point.numbers - inner) / (move or 1), distance, root
            else:
                far, high = distance, root
            if far == np.inf:
                distance = min(distance * min(Z / max(root, 1e-9), 4) * (1.5 if attempt > 2 else 1), room)
            elif far - near < precision * far:
                break
            else:
                share = (Z - low) / (high - low) if high < 3 * Z and attempt % 4 < 3 else 0.5
                distance = near + share * (far - near)
        return float(value)

    def _guesses(self, inner: Floats, move: Floats, at: int, value: float) -> list[Floats]:
        """At how the others follow the number at `at`."""
        guesses = [inner + move, inner, self._surface.vector.start]
        if value * (old := inner[at]) > 0 and value != old:
            guesses.append(inner + geometric(inner, move * old / (value - old), np.log(value / old)))
        return guesses

    def _best_at(self, guesses: list[Floats], at: int, value: float) -> Point:
        """Climbs from the best of the guesses, with one number held."""
        surface, rows = self._surface, np.array(guesses)
        rows[:, at] = value
        starts = surface.at_each([surface.vector.repaired(numbers, at) for numbers in rows])
        return surface.climb(max(starts, key=lambda point: point.value), at, roughly=True)
