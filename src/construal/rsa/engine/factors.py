"""Tables of non-negative weights, in the forms that are quick to multiply and to sum."""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from construal.rsa.engine import logspace
from construal.rsa.engine.axes import Axes, Axis, Selection, afford, cells, union, without
from construal.rsa.engine.logspace import INFINITY, Array, is_numpy
from construal.rsa.engine.tables import Table, combine

# Linear weights peak within this ratio of 1, so that a product of several neither overflows nor hides a loss.
PEAK_RANGE = 1e8
# A product whose logarithm is above this has kept all its digits.
LOG_UNDERFLOW = -650.0


class Factor(ABC):
    axes: Axes
    traced = False  # held by JAX, so that no branch may depend on its values

    @property
    @abstractmethod
    def logs(self) -> Table:
        """The logarithm of every weight."""

    @property
    @abstractmethod
    def top(self) -> float:
        """A bound on the logarithms, or 0 if every weight is zero."""

    @abstractmethod
    def select(self, selection: Selection) -> Product: ...

    @abstractmethod
    def power(self, exponent: Table) -> Product:
        """To a finite power of at least 0. Zeros stay zero."""

    @abstractmethod
    def reciprocal(self) -> Product:
        """Zeros stay zero."""

    @abstractmethod
    def support(self) -> Product:
        """1 wherever the weight is not zero."""

    def merged(self, other: Factor) -> Factor | None:
        """The product with a factor over the same axes, if that is a factor of the same kind."""
        return None


Product = tuple[Factor, ...]


class Grid(Factor):
    """A factor with a cell for each combination of values: its weight is `linear * exp(shift)`."""

    @property
    @abstractmethod
    def linear(self) -> Table: ...

    @property
    def shift(self) -> float:
        return 0.0

    @property
    @abstractmethod
    def floor(self) -> float:
        """A lower bound on log(linear) where the weight is not zero, had nothing underflowed."""


class Mask(Grid):
    """Weights of 0 and 1. Any power of a mask is the mask, which is why Boolean meanings are quick."""

    top = floor = 0.0

    def __init__(self, truth: Table) -> None:
        self.axes, self.truth = truth.axes, truth

    @property
    def logs(self) -> Table:
        return self.truth.map(lambda truth: np.where(truth, 0.0, -INFINITY))

    @cached_property
    def linear(self) -> Table:
        return self.truth.map(lambda truth: truth.astype(float))

    def select(self, selection: Selection) -> Product:
        return (Mask(self.truth.select(selection)),)

    def power(self, exponent: Table) -> Product:
        return (self,)

    def reciprocal(self) -> Product:
        return (self,)

    def support(self) -> Product:
        return (self,)

    def merged(self, other: Factor) -> Factor | None:
        if not isinstance(other, Mask):
            return None
        return self if other is self else Mask(Table(self.axes, self.truth.data & other.truth.data))


class Graded(Grid):
    """Any weights. Its subclasses differ in what is stored, and what is computed on demand."""

    def select(self, selection: Selection) -> Product:
        return (Logs(self.logs.select(selection)),)

    def power(self, exponent: Table) -> Product:
        # Each exponent of a sweep gets its own peak, since their scales differ widely.
        within = without(self.axes, exponent.axes)
        centred, peak = self._centred if within == self.axes else self._centre(within)
        return Power(centred, exponent), Logs(combine(operator.mul, peak, exponent))

    def _centre(self, within: Axes) -> tuple[Logs, Table]:
        peak = self.logs.max(within).map(logspace.finite)
        return Logs(combine(operator.sub, self.logs, peak)), peak

    @cached_property
    def _centred(self) -> tuple[Logs, Table]:
        return self._centre(self.axes)

    def reciprocal(self) -> Product:
        return (Logs(self.logs.map(lambda logs: logspace.power(logs, -1.0))),)

    def support(self) -> Product:
        possible = self.logs.map(lambda logs: logs > -INFINITY)
        if self.traced:
            return (Logs(possible.map(lambda truth: logspace.log(1.0 * truth))),)
        return () if possible.data.all() else (Mask(possible),)

    def merged(self, other: Factor) -> Factor | None:
        return Logs(combine(operator.add, self.logs, other.logs)) if isinstance(other, Graded) else None


class Logs(Graded):
    """Stored as logarithms, which is always safe."""

    def __init__(self, logs: Table) -> None:
        self.axes, self._logs, self.traced = logs.axes, logs, not is_numpy(logs.data)

    @property
    def logs(self) -> Table:
        return self._logs

    @cached_property
    def top(self) -> float:
        peak = float(self._logs.data.max())
        return 0.0 if peak == -INFINITY else peak

    @property
    def shift(self) -> float:
        return self.top

    @cached_property
    def linear(self) -> Table:
        return self._logs.map(lambda logs: np.exp(logs - self.top))

    @cached_property
    def floor(self) -> float:
        return _least(self._logs.data, -INFINITY, self.top) - self.top

    # A normaliser is computed through these four methods, which `Sparse` has too.

    @property
    def entries(self) -> Table:
        return self._logs

    def with_entries(self, logs: Table) -> Logs:
        return Logs(logs)

    def peak(self, over: Collection[Axis]) -> Table:
        """Beside each entry, the greatest of those that differ from it only in `over`."""
        return self._logs.max(over)

    def total(self, over: Collection[Axis]) -> Logs:
        return Logs(self._logs.logsumexp(over))


class Linear(Graded):
    """Stored as the weights themselves, none of which has underflowed."""

    def __init__(self, linear: Table, shift: float = 0.0) -> None:
        peak = float(linear.data.max()) or 1.0
        if not 1 / PEAK_RANGE <= peak <= PEAK_RANGE:
            linear, shift, peak = linear.map(lambda data: data / peak), shift + math.log(peak), 1.0
        self.axes, self._linear, self._shift, self._peak = linear.axes, linear, shift, peak

    @property
    def linear(self) -> Table:
        return self._linear

    @property
    def shift(self) -> float:
        return self._shift

    @property
    def top(self) -> float:
        return self._shift + math.log(self._peak)

    @cached_property
    def logs(self) -> Table:
        return self._linear.map(lambda data: np.log(data) + self._shift if self._shift else np.log(data))

    @cached_property
    def _positive(self) -> bool:
        return bool(self._linear.data.min() > 0)

    @cached_property
    def floor(self) -> float:
        return math.log(_least(self._linear.data, 0.0, 1.0))

    def select(self, selection: Selection) -> Product:
        return (Linear(self._linear.select(selection), self._shift),)

    def reciprocal(self) -> Product:
        if not cannot_underflow([self]):
            return super().reciprocal()
        data = self._linear.data
        inverse = 1 / data if self._positive else np.where(data > 0, 1 / data, 0.0)
        return (Linear(Table(self.axes, inverse), -self._shift),)

    def support(self) -> Product:
        return () if self._positive else (Mask(self._linear.map(lambda data: data > 0)),)

    def merged(self, other: Factor) -> Factor | None:
        if isinstance(other, Linear) and cannot_underflow([self, other]):
            return Linear(Table(self.axes, self._linear.data * other.linear.data), self._shift + other.shift)
        return super().merged(other)


class Power(Graded):
    """`base ** exponent`, for a base of at most 1. Powers of powers share the base's logarithms."""

    top = 0.0

    def __init__(self, base: Logs, exponent: Table) -> None:
        self.axes, self._base, self._exponent = union(base.axes, exponent.axes), base, exponent
        afford(self.axes)

    @cached_property
    def logs(self) -> Table:
        return combine(
            operator.mul if self._exponent.data.all() else logspace.power, self._base.logs, self._exponent
        )

    @cached_property
    def linear(self) -> Table:
        base, exponent = self._base.logs, self._exponent
        if exponent.axes and self.axes == base.axes + exponent.axes and cells(exponent.axes) > 50:
            # Utilities repeat, so a long sweep raises each distinct one once.
            distinct, position = np.unique(base.data, return_inverse=True)
            if 2 * distinct.size < base.data.size:
                raised = _exp_of_product(distinct.reshape(-1, *[1] * len(exponent.axes)), exponent.data)
                return Table(self.axes, raised.take(position, axis=0))
        return combine(_exp_of_product, base, exponent)

    @cached_property
    def floor(self) -> float:
        return (self._base.floor + self._base.top) * float(self._exponent.data.max())

    def select(self, selection: Selection) -> Product:
        return (
            Logs(
                combine(logspace.power, self._base.logs.select(selection), self._exponent.select(selection))
            ),
        )

    def power(self, exponent: Table) -> Product:
        compound = combine(operator.mul, self._exponent, exponent)
        return (Power(self._base, compound),) if np.isfinite(compound.data).all() else super().power(exponent)

    def support(self) -> Product:
        return self._base.support()


def cannot_underflow(grids: Iterable[Grid], scale: float = 0.0) -> bool:
    """Whether the product of their linear weights, times exp(scale), keeps all its digits in every cell."""
    return scale + sum(min(grid.floor, 0) for grid in grids) > LOG_UNDERFLOW


def _exp_of_product(logs: Array, exponent: Array) -> Array:
    scaled = np.asarray(logs * exponent if exponent.all() else logspace.power(logs, exponent))
    return np.exp(scaled, out=scaled)


def _least(data: Array, zero: float, default: float) -> float:
    """The least entry above `zero`."""
    least = data.min()
    return float(least if least > zero else np.where(data > zero, data, default).min())


def from_weights(weights: Table) -> Factor:
    """The best form for finite weights of at least 0."""
    data = weights.data
    if not is_numpy(data):
        return Logs(weights.map(logspace.log))
    if data.dtype == bool:
        return Mask(weights)
    # A glance at a few cells spares most graded tables the whole comparison.
    if all(((part == 0) | (part == 1)).all() for part in (data.flat[:64], data)):
        return Mask(weights.map(lambda weight: weight > 0))
    return Linear(weights) if data.max() <= PEAK_RANGE else Logs(weights.map(logspace.log))
