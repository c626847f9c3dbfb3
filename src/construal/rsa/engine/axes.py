"""Named finite variables, and the limit on the tables that they span."""

import math
import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from operator import attrgetter
from typing import Any, cast

import numpy as np

from construal import limits
from construal.errors import InputError, LabelError, LimitError
from construal.rsa.engine.logspace import Array
from construal.spelling import suggestion

Label = Any
# A parameter's sweep ranks after every variable, so that its long axis is contiguous in memory.
SWEEP_RANK = 1e6


@dataclass(eq=False)
class Axis:
    """A variable and its values. A table stores its axes in order of `rank`."""

    name: str
    labels: Sequence[Label]
    rank: float

    def __post_init__(self) -> None:
        self.size = len(self.labels)

    @property
    def swept(self) -> bool:
        return self.rank >= SWEEP_RANK

    @cached_property
    def positions(self) -> dict[Label, int]:
        return dict(zip(self.labels, range(self.size), strict=True))

    @cached_property
    def numbers(self) -> Array | None:
        """The labels as an array, if all are numbers that it can hold."""
        if not all(issubclass(kind, Real) for kind in set(map(type, self.labels))):
            return None
        array = np.array(self.labels)
        return None if array.dtype == object else array

    def position(self, label: Label) -> int:
        label = frozen(label)
        with suppress(KeyError, TypeError):  # the latter if it cannot be hashed
            return self.positions[label]
        if (
            isinstance(label, Real)
            and self.numbers is not None
            and abs(cast(float, label)) <= sys.float_info.max
        ):
            nearest = int(np.argmin(np.abs(self.numbers - float(label))))
            # A point of a computed grid may differ from the decimal that names it.
            if abs(self.numbers[nearest] - label) <= 1e-12 * np.abs(
                self.numbers[np.isfinite(self.numbers)]
            ).max(initial=0):
                return nearest
            raise LabelError(f"{self.name} has no value {label!r}. The nearest is {self.labels[nearest]!r}.")
        raise LabelError(f"{self.name} has no value {label!r}. {suggestion(label, self.labels)}")


Axes = tuple[Axis, ...]
Selection = dict[Axis, int]


def frozen(label: Label) -> Label:
    """The label as a plain, hashable Python value."""
    if isinstance(label, list):
        return tuple(map(frozen, label))
    if isinstance(label, set):
        return frozenset(label)
    return label.item() if isinstance(label, np.generic) else label


def numbers_of(axis: Axis) -> Array:
    if axis.numbers is None:
        raise InputError(
            f"The values of {axis.name} are not all numbers. Use a function that gives a number for each."
        )
    return axis.numbers.astype(float)


def describe(selection: Selection) -> str:
    return ", ".join(f"{axis.name} = {axis.labels[at]!r}" for axis, at in selection.items())


def sizes(axes: Iterable[Axis], between: str = " × ") -> str:
    return between.join(f"{axis.name} ({axis.size:,})" for axis in axes)


def union(*groups: Iterable[Axis]) -> Axes:
    return tuple(sorted({axis for group in groups for axis in group}, key=attrgetter("rank")))


def without(axes: Iterable[Axis], dropped: Collection[Axis]) -> Axes:
    return tuple([axis for axis in axes if axis not in dropped])


def shape(axes: Iterable[Axis]) -> tuple[int, ...]:
    return tuple([axis.size for axis in axes])


def cells(axes: Iterable[Axis]) -> int:
    return math.prod([axis.size for axis in axes])


def afford(axes: Axes) -> Axes:
    """Refuse a table over `axes` if it would be too large. Every allocation asks first."""
    if (count := cells(axes)) > limits.TABLE_CELLS:
        raise LimitError(
            f"This needs a table of {count:,} cells ({8 * count // 10**8 / 10:,} GB), over {sizes(axes)}. "
            f"The limit is {limits.TABLE_CELLS:,} cells. Use fewer values, or ask about fewer at once."
        )
    return axes
