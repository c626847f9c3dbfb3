"""Tabulating plain Python functions, whose parameter names say which variables they read.

A function means what it returns for one cell at a time. A large table is first tried in one call on whole
arrays, which is kept only if it agrees with that meaning.
"""

import inspect
import itertools
import threading
import warnings
from collections.abc import Callable, Collection, Mapping
from numbers import Real
from typing import Any

import numpy as np

from construal.errors import InputError
from construal.rsa import constants
from construal.rsa.engine.algebra import Value
from construal.rsa.engine.axes import Axis, Label, afford, cells, shape, union, without
from construal.rsa.engine.logspace import Array, concrete, is_numpy, namespace
from construal.rsa.engine.tables import Table
from construal.spelling import suggestion

# Below this many cells, calling once for each is as quick as checking one call on arrays.
LOOP_CELLS = 500
SPOT_CHECKS = 24
BLOCK_CELLS = 2**16
# Threads that overlap in `catch_warnings` would leave every warning off for good.
_QUIET = threading.RLock()
_PLAIN = bool, int, float
_GROWING = np.add, np.subtract, np.multiply, np.power, np.square, np.left_shift


def names_read(function: Callable[..., Any], known: Collection[str]) -> tuple[str, ...]:
    """The function's parameters. One that has a default and is not a known name keeps its default."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        raise InputError(f"{function!r} does not name its parameters. Wrap it in a lambda.") from None
    names = []
    for parameter in parameters:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if parameter.name in known and parameter.kind != parameter.POSITIONAL_ONLY:
            names.append(parameter.name)
        elif parameter.default is parameter.empty:
            raise InputError(
                f"A function reads {parameter.name!r}, which is not a variable or parameter here. "
                + suggestion(parameter.name, known)
            )
    return tuple(names)


class Call:
    """A function and what it reads: for each name, an axis to range over or one fixed value."""

    def __init__(
        self, function: Callable[..., Any], arguments: Mapping[str, Axis | Label], what: str
    ) -> None:
        self._function, self._arguments, self._what = function, dict(arguments), what
        self._axes = afford(tuple(value for value in arguments.values() if isinstance(value, Axis)))

    def tabulate(self, convert: Callable[[Any], Any]) -> Table:
        """Call the function once for each cell, and convert what it returns to a number."""
        columns = [value.labels if isinstance(value, Axis) else [value] for value in self._arguments.values()]
        results = itertools.starmap(self._by_position(), itertools.product(*columns))
        blocks: list[Array] = []
        for start in range(0, cells(self._axes), BLOCK_CELLS):
            block: list[Any] = []
            try:
                block.extend(map(convert, itertools.islice(results, BLOCK_CELLS)))
            except Exception as error:
                reason = str(error) if isinstance(error, InputError) else repr(error)
                raise InputError(f"{self._what} fails{self._place(start + len(block))}: {reason}") from error
            blocks.append(namespace(*[x for x in block if type(x) not in _PLAIN]).asarray(block))
        return Table.arranged(self._axes, namespace(*blocks).concat(blocks).reshape(shape(self._axes)))

    def _by_position(self) -> Callable[..., Any]:
        """Calls by position are several times quicker than calls by name."""
        names, parameters = list(self._arguments), inspect.signature(self._function).parameters.values()
        if [p.name for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD][: len(names)] == names:
            return self._function
        return lambda *values: self._function(**dict(zip(names, values, strict=True)))

    def _cell(self, flat: int) -> dict[str, Label]:
        position = map(int, np.unravel_index(flat, shape(self._axes)))
        return self._arguments | {
            axis.name: axis.labels[at] for axis, at in zip(self._axes, position, strict=True)
        }

    def _place(self, flat: int) -> str:
        place = ", ".join(f"{name} = {label!r}" for name, label in self._cell(flat).items())
        return place and f" at {place}"

    def value(self) -> Value:
        """The function's number in each cell."""
        if cells(self._axes) > LOOP_CELLS:
            words = [axis for axis in self._axes if axis.numbers is None]
            if not words and (table := self._on_arrays()):
                return table
            if words and cells(without(self._axes, words)) > 10 * LOOP_CELLS:
                axis = words[0]
                rows = [
                    Call(self._function, self._arguments | {axis.name: x}, self._what) for x in axis.labels
                ]
                return constants.stack(axis, [row.value() for row in rows])
        return self.tabulate(_number).map(lambda data: data.astype(float))

    def _on_arrays(self) -> Table | None:
        axes = union(self._axes)
        grids = {axis.name: Table((axis,), np.array(axis.numbers)).on(axes).view(_Cells) for axis in axes}
        try:
            with _QUIET, warnings.catch_warnings(action="ignore"), np.errstate(all="raise", under="ignore"):
                data = _number(self._function(**self._arguments | grids), arrays=True)
            data = np.asarray(data) if is_numpy(data) else data
            # The result need not vary with everything that the function reads.
            read = tuple(
                axis for axis, size in zip(axes, data.shape or [1] * len(axes), strict=True) if size > 1
            )
            table = Table(read, (data if data.dtype == bool else data.astype(float)).reshape(shape(read)))
            return table if self._agrees(table) else None
        except Exception:  # the loop will give the answer, or the error with its cell
            return None

    def _agrees(self, table: Table) -> bool:
        if (data := concrete(table.data)) is None:
            return True
        everywhere = Table(table.axes, data).filled(self._axes)
        # The last cell, and others spread by the golden ratio.
        shares = [n * 0.6180339887 % 1 for n in range(SPOT_CHECKS)]
        for spot in [everywhere.size - 1, *(int(share * everywhere.size) for share in shares)]:
            one, many = float(self._function(**self._cell(spot))), float(everywhere.flat[spot])
            if one != many and not abs(one - many) <= 1e-12 * abs(one):
                return False
        return True


def _number(result: Any, arrays: bool = False) -> Any:
    if type(result) in _PLAIN:
        return 1.0 * result if type(result) is int else result
    if isinstance(result, Real):
        return float(result)
    if hasattr(result, "dtype") and result.dtype.kind in "biuf" and (arrays or result.shape == ()):
        return result
    raise InputError(f"it gives {result!r:.60}, which is not a number or a truth value.")


class _Cells(np.ndarray[Any, Any]):
    """An array that acts as each of its numbers would in Python, or fails."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, /, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options or ufunc.signature:
            self._refuse()
        plain = [np.asarray(x) if isinstance(x, _Cells) else x for x in inputs]
        if ufunc in _GROWING and all(np.asarray(x).dtype.kind in "biu" for x in plain):
            plain = [np.asarray(x, np.int64) for x in plain]  # True + True is 2
            if np.abs(ufunc(*[np.abs(x).max() * 1.0 for x in plain])) > 2**53:
                raise OverflowError
        result = ufunc(*plain)
        return result.view(_Cells) if isinstance(result, np.ndarray) else result

    def _refuse(self, *arguments: Any) -> Any:
        raise TypeError("not an operation on each cell apart")

    __iter__ = __getitem__ = __len__ = __contains__ = __str__ = __repr__ = __format__ = _refuse
