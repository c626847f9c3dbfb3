"""What a model predicts for each cell of the trials, and how likely that makes them, in NumPy or JAX."""

import math
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np

from construal.arrays import Indices
from construal.fitting.family import Family
from construal.fitting.parameters import Vector
from construal.fitting.tabulation import Tabulation, Values
from construal.fitting.trials import Block, Trials
from construal.rsa.engine import logspace
from construal.rsa.engine.logspace import INFINITY, Array, arithmetic, namespace

NOISE, INTERCEPT, SLOPE = "rating_noise", "rating_intercept", "rating_slope"


class Prediction(NamedTuple):
    cells: Array
    """A choice's log probability, or a rating's mean."""
    noise: Array
    """The ratings' standard deviation, in all cells or in each."""


def double_precision() -> AbstractContextManager[Any]:
    """A model's own functions may use JAX, even where the fit does not."""
    return getattr(sys.modules.get("jax"), "enable_x64", nullcontext)(True)


def log_normal(squares: Array, count: Array, noise: Array) -> Array:
    """Of `count` ratings whose squared errors sum to `squares`."""
    return -squares / (2 * noise**2) - count * (namespace(noise).log(noise) + math.log(2 * math.pi) / 2)


class Likelihood:
    def __init__(
        self, family: Family, trials: Trials, vector: Vector, constants: Mapping[str, float], lapse: str
    ) -> None:
        """`constants` hold the link's own numbers that are not free, and `lapse` is the lapse rate's name."""
        self.family, self.trials, self.vector = family, trials, vector
        self.constants, self.lapse = constants, lapse
        self._tabulations = [Tabulation(family, block) for block in trials.blocks]
        self.chosen: Indices = np.flatnonzero((trials.counts > 0) & ~trials.rated)
        self.rated: Indices = np.flatnonzero((trials.counts > 0) & trials.rated)

    def on(self, trials: Trials) -> Likelihood:
        return Likelihood(self.family, trials, self.vector, self.constants, self.lapse)

    def values(self, point: Array) -> dict[str, Array]:
        """From a point of the vector, or from a row for each of several."""
        values, units = {}, self.trials.units
        for parameter in self.vector.parameters:
            own = point[..., self.vector.places[parameter.name]]
            if parameter.by:
                values[parameter.name] = own[..., self.trials.level_of_unit[parameter.by]]
            else:
                values[parameter.name] = np.broadcast_to(own, (len(own), units)) if own.ndim > 1 else own[0]
        return values

    def predict(self, values: Values) -> Prediction:
        values = {**self.constants, **values}
        points = max((np.shape(value)[:-1] for value in values.values()), default=())
        parts = []
        with arithmetic(), double_precision():
            for block, tabulation in zip(self.trials.blocks, self._tabulations, strict=True):
                part = self._linked(block, tabulation.logs(values), values)
                part = np.broadcast_to(part, points + block.offered.shape) if points else part
                parts.append(part.reshape(*points, -1))
        noise = values.get(NOISE, 1.0)
        cells = namespace(*parts).concat(parts, axis=-1)
        return Prediction(cells, noise[..., self.trials.unit_of] if np.ndim(noise) else noise)

    def terms(self, prediction: Prediction) -> list[Array]:
        """The log likelihood of each of the `chosen` cells, and of each of any `rated` ones."""
        trials, rated, (cells, noise) = self.trials, self.rated, prediction
        choices = cells[self.chosen] * trials.counts[self.chosen]
        if not len(rated):
            return [choices]
        squares = trials.squares[rated] + trials.counts[rated] * (cells[rated] - trials.means[rated]) ** 2
        return [choices, log_normal(squares, trials.counts[rated], noise[rated] if np.ndim(noise) else noise)]

    def total(self, prediction: Prediction) -> Array:
        return sum(terms.sum() for terms in self.terms(prediction))

    def _linked(self, block: Block, logs: Array, values: Values) -> Array:
        def number(name: str, default: float) -> Array:
            value = values.get(name, default)
            return value[..., block.units, None] if np.ndim(value) else value

        xp = namespace(logs, *values.values())
        if not block.offered.all():
            logs = xp.where(block.offered, logs, -INFINITY)
            logs = logs - logspace.logsumexp(logs, (logs.ndim - 1,))[..., None]
        if block.rated:
            return number(INTERCEPT, 0) + number(SLOPE, 1) * xp.exp(logs)
        if self.lapse not in values:
            return logs
        lapse, guess = number(self.lapse, 0), block.offered / block.offered.sum(axis=1, keepdims=True)
        return logspace.logaddexp(logs + logspace.log(1.0 - lapse), logspace.log(lapse * guess))
