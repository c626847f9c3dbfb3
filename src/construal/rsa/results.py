"""Labelled results."""

import itertools
import json
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any

import numpy as np
lazy import pandas
lazy import xarray

from construal.display import tables
from construal.display.shown import Shown
from construal.errors import ConstrualWarning, InputError, LabelError, UndefinedError
from construal.rsa import constants, export
from construal.rsa.engine import algebra, logspace, normalisation, products
from construal.rsa.engine.axes import Axes, Axis, Label, Selection, describe, numbers_of, without
from construal.rsa.engine.factors import Product
from construal.rsa.engine.logspace import Array, arithmetic, concrete, is_numpy
from construal.rsa.engine.summation import sum_out
from construal.rsa.engine.tables import Table, combine
from construal.rsa.functions import Call, names_read
from construal.spelling import suggestion

_SINGLE_PRECISION = (
    'JAX is in single precision. Call jax.config.update("jax_enable_x64", True) for exact results.'
)


class Labelled(Mapping[Label, Any], Shown):
    """Numbers with labelled dimensions. Index it by labels, in the order of `dims`."""

    def __init__(self, name: str, axes: Axes, array: Array, fixed: Selection) -> None:
        self.name, self.array = name, array
        self._axes, self._fixed = axes, fixed
        self._rows, self._columns = axes[:-1], axes[-1:]

    @property
    def dims(self) -> tuple[str, ...]:
        return tuple(axis.name for axis in self._axes)

    @property
    def labels(self) -> dict[str, tuple[Label, ...]]:
        return {axis.name: tuple(axis.labels) for axis in self._axes}

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.array, dtype, copy=copy)

    def __float__(self) -> float:
        return float(self.array)

    def __getitem__(self, key: Label) -> Any:
        whole = not isinstance(key, tuple) or len(self._axes) == 1
        labels = (key,) if whole or (self._rows and _is_label(key, self._axes[0])) else key
        if len(labels) > len(self._axes):
            raise LabelError(f"{key!r} has more labels than the dimensions {self.dims}.")
        selection = {axis: axis.position(label) for axis, label in zip(self._axes, labels, strict=False)}
        return self._part(selection)

    def __contains__(self, key: object) -> bool:
        """An undefined row is left out, as it is in iteration."""
        try:
            return super().__contains__(key)
        except UndefinedError:
            return False

    def _part(self, selection: Selection) -> Any:
        data = self.array[tuple(selection.values())]
        if len(selection) == len(self._axes):
            return float(data) if is_numpy(data) else data
        return Labelled(self.name, self._axes[len(selection) :], data, self._fixed | selection)

    def __iter__(self) -> Iterator[Label]:
        """The labels of the first dimension, or of a joint distribution's cells."""
        axes = self._rows[:1] or self._columns
        return iter(axes[0].labels) if len(axes) == 1 else itertools.product(*[axis.labels for axis in axes])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @property
    def _sheet(self) -> export.Sheet:
        return export.Sheet(self.name, self._rows, self._columns, np.asarray(self.array))

    @property
    def title(self) -> str:
        return f"{self.name}({', '.join([*self.dims, describe(self._fixed)] if self._fixed else self.dims)})"

    def __repr__(self) -> str:
        return self.title if concrete(self.array) is None else f"{self.title}\n{export.text(self._sheet)}"

    def to_text(self) -> str:
        """The printed table, with no rows or columns left out."""
        return f"{self.title}\n{export.text(self._sheet, whole=True)}"

    def _tables(self, whole: bool) -> list[tables.Table]:
        return [export.as_table(self._sheet, self.title, whole, bars=isinstance(self, Probabilities))]

    def to_dict(self) -> Any:
        """Nested dictionaries, in the order of `dims`. A joint distribution's keys are tuples."""
        return export.nested(self._sheet)

    def to_json(self) -> str:
        return json.dumps(export.nested(self._sheet, for_json=True))

    def to_csv(self) -> str:
        """CSV text with a row for each cell, and every digit."""
        return export.as_csv(self._sheet)

    def to_pandas(self) -> pandas.Series[float] | pandas.DataFrame:
        """A Series for one distribution, or a DataFrame with one to a row."""
        return export.as_pandas(self._sheet)

    def to_xarray(self) -> xarray.DataArray:
        return export.as_xarray(self._sheet)


class Probabilities(Labelled):
    """A distribution over the variables in `over`, for each value of the dimensions before them.

    Where the agent is undefined, `array` holds NaN, and asking for that row raises `UndefinedError`.
    """

    def __init__(
        self,
        name: str,
        weights: Product,
        rows: Axes,
        over: Axes,
        fixed: Selection,
        undefined: Callable[[Selection], UndefinedError],
    ) -> None:
        with arithmetic():
            array = normalisation.probabilities(weights, over).filled(rows + over)
        if array.dtype != np.float64:
            warnings.warn(_SINGLE_PRECISION, ConstrualWarning, stacklevel=2)
        super().__init__(name, rows + over, array, fixed)
        self._weights, self._rows, self._columns, self._undefined = weights, rows, over, undefined
        defined = self._defined
        if defined is not None and not defined.any():
            raise undefined(fixed | dict.fromkeys(rows, 0))

    def __getstate__(self) -> dict[str, Any]:
        # The model's functions stay behind, since pickle cannot store a lambda.
        return vars(self) | {"_undefined": partial(_undefined_row, self.name)}

    @property
    def over(self) -> tuple[str, ...]:
        return tuple(axis.name for axis in self._columns)

    @property
    def _defined(self) -> Array | None:
        first = concrete(self.array[(..., *[0] * len(self._columns))])
        return None if first is None else ~np.isnan(first)

    @cached_property
    def log(self) -> Labelled:
        """The natural logarithms, which are exact even where a probability is too small for a float."""
        with arithmetic():
            logs = normalisation.log_probabilities(self._weights, self._columns)
        return Labelled(f"ln {self.name}", self._axes, logs.filled(self._axes), self._fixed)

    @property
    def title(self) -> str:
        given = [*(axis.name for axis in self._rows), *([describe(self._fixed)] if self._fixed else [])]
        return f"{self.name}({', '.join(self.over)}{' | ' * bool(given)}{', '.join(given)})"

    def __iter__(self) -> Iterator[Label]:
        if not self._rows or (defined := self._defined) is None:
            return super().__iter__()
        return itertools.compress(self._rows[0].labels, defined.reshape(self._rows[0].size, -1).any(axis=1))

    def _part(self, selection: Selection) -> Any:
        if len(selection) <= len(self._rows):
            return self._narrowed(selection, self._columns)
        if len(selection) < len(self._axes):
            raise LabelError(f"Give a label for each of {', '.join(self.over)}, or take a marginal first.")
        probability = super()._part(selection)
        if isinstance(probability, float) and np.isnan(probability):
            raise self._undefined(self._fixed | {axis: selection[axis] for axis in self._rows})
        return probability

    def _narrowed(self, selection: Selection, over: Axes) -> Probabilities:
        return from_weights(
            self.name, self._weights, self._rows, self._columns, over, selection, self._undefined, self._fixed
        )

    def _axis(self, name: str, among: Axes) -> Axis:
        named = {axis.name: axis for axis in among}
        if not isinstance(name, str) or name not in named:
            raise InputError(f"{self.title} is not over {name!r}. {suggestion(name, named)}")
        return named[name]

    def marginal(self, *names: str) -> Probabilities:
        """The distribution of some of the variables, with the others summed out."""
        return self._narrowed({}, tuple(dict.fromkeys(self._axis(name, self._columns) for name in names)))

    def given(self, /, **values: Label) -> Probabilities:
        """The distribution once some variables or swept parameters are known."""
        axes = [self._axis(name, self._axes) for name in values]
        selection = {axis: axis.position(value) for axis, value in zip(axes, values.values(), strict=True)}
        return self._narrowed(selection, without(self._columns, selection))

    def mean(self, quantity: str | Callable[..., Any] | None = None) -> Any:
        """The mean of a variable, or of a function of the variables. It is a number for each row."""
        if callable(quantity):
            known = {axis.name: axis.labels[at] for axis, at in self._fixed.items()}
            known |= {axis.name: axis for axis in self._axes}
            values = Call(
                quantity, {name: known[name] for name in names_read(quantity, known)}, "The quantity"
            ).value()
        elif quantity is None and len(self._columns) > 1:
            raise InputError(f"Say which variable's mean you want: {' or '.join(self.over)}.")
        else:
            axis = self._axis(self.over[0] if quantity is None else quantity, self._columns)
            values = Table((axis,), numbers_of(axis))
        with arithmetic():
            terms = combine(logspace.times, Table.arranged(self._axes, self.array), algebra.numbers(values))
        return self._summary("mean", terms.sum(self._columns), self._rows)

    def probability(self, event: Callable[..., Any]) -> Any:
        """The probability that a function of the variables is true."""
        return self.mean(event)

    def log_likelihood(self, counts: Any) -> Any:
        """The sum of count × ln(probability), for each value of any swept parameter.

        `counts` is a table over the other dimensions. A cell left out, or with a count of 0, adds nothing.
        """
        sweeps = tuple(axis for axis in self._rows if axis.swept)
        axes = without(self._axes, sweeps)
        table = algebra.numbers(constants.constant(counts, axes, "The count", missing=0))
        algebra.weights(table, "The count")
        logs = Table.arranged(self._axes, self.log.array)
        with arithmetic():
            terms = combine(logspace.times, table, logs)
        if (seen := concrete(terms.data)) is not None and np.isnan(seen).any():
            cell = Table(terms.axes, np.isnan(seen)).first()
            raise self._undefined(self._fixed | {axis: cell[axis] for axis in self._rows})
        return self._summary("log_likelihood", terms.sum(axes), sweeps)

    def _summary(self, name: str, table: Table, axes: Axes) -> Any:
        result = Labelled(name, axes, table.filled(axes), self._fixed)
        return result if axes else result[()]


def _is_label(key: Label, axis: Axis) -> bool:
    try:
        return key in axis.positions
    except TypeError:  # it holds something that cannot be hashed
        return False


def _undefined_row(name: str, situation: Selection) -> UndefinedError:
    return UndefinedError(f"{name} is undefined given {describe(situation)}.")


def from_weights(
    name: str,
    weights: Product,
    rows: Axes,
    random: Axes,
    over: Axes,
    selection: Selection,
    undefined: Callable[[Selection], UndefinedError],
    fixed: Selection,
) -> Probabilities:
    """Condition on `selection`, and sum out the `random` variables that are not in `over`."""
    if not over:
        raise InputError(
            f"No variable is left for {name} to give a distribution over. "
            "To get one probability, ask for the distribution and index it, as in result[label]."
        )
    with arithmetic():
        marginal = sum_out(products.select(weights, selection), without(random, {*selection, *over}))
    return Probabilities(name, marginal, without(rows, selection), over, fixed | selection, undefined)
