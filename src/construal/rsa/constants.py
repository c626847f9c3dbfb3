"""Tables as users write them: numbers, lists, arrays, sets, dictionaries, and pandas' and SciPy's tables."""

import sys
from collections.abc import Mapping, Sequence, Set
from numbers import Real
from typing import Any

import numpy as np

from construal.errors import InputError, LabelError
from construal.rsa.alignment import Level, find_variable, match_levels, split_index
from construal.rsa.engine import algebra, products, sparse, tables
from construal.rsa.engine.addition import CELLS_PER_CASE
from construal.rsa.engine.algebra import Value, Weights
from construal.rsa.engine.axes import Axes, Axis, afford, cells, describe, shape, sizes, union, without
from construal.rsa.engine.factors import Mask
from construal.rsa.engine.logspace import Array, is_numpy, namespace
from construal.rsa.engine.tables import Table, scalar
from construal.spelling import suggestion

# Sets of values that fill less than this share of a large table are stored sparsely.
SPARSE_SHARE = 0.02


def is_a(value: object, module: str, name: str) -> bool:
    """`isinstance`, without importing a library that the user has not."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def constant(
    written: Any, axes: Axes, what: str, missing: float | None = None, other_axes: Axes = ()
) -> Value:
    """Read a table over `axes`, outermost first. Keys left out stand for `missing`, if it is given.

    A table with named dimensions may have them in any order, and may also range over `other_axes`.
    """
    variables = {axis.name: axis for axis in (*axes, *other_axes)}
    if is_a(written, "xarray", "DataArray"):
        return _from_xarray(written, axes, variables, what, missing)
    if is_a(written, "scipy.sparse", "sparray") or is_a(written, "scipy.sparse", "spmatrix"):
        return _from_scipy(written, axes, what)
    if is_a(written, "pandas", "DataFrame") or is_a(written, "pandas", "Series"):
        return _from_pandas(written, axes, variables, what, missing)
    if is_a(written, "construal.rsa.results", "Labelled") and is_numpy(written.array):
        codes = np.indices(written.array.shape, sparse=True)
        levels = list(map(Level, written.dims, written.labels.values(), codes, strict=True))
        data = written.array if missing is None else np.where(np.isnan(written.array), missing, written.array)
        return _from_levels(data, levels, match_levels(levels, axes, variables, what), what, missing)
    if _has_joint_keys(written, axes):
        key_indices = np.arange(len(written))
        levels = [Level(None, labels, key_indices) for labels in zip(*written, strict=True)]
        return _from_levels(list(written.values()), levels, axes, what, missing)
    if _is_set(written):
        return _from_sets([written], None, axes, what)
    if not isinstance(written, Mapping):
        return _from_array(written, axes, what)
    entries = in_order(written, axes, what, missing)
    if all(isinstance(entry, Real) for entry in entries):
        return _from_array(entries, axes[:1], what)
    if all(map(_is_set, entries)):
        return _from_sets(entries, axes[0], axes[1:], what)
    rows = [
        constant(entry, axes[1:], of_entry(what, label), missing, without(other_axes, axes[:1]))
        for label, entry in zip(axes[0].labels, entries, strict=True)
    ]
    return stack(axes[0], rows)


def _has_joint_keys(written: Any, axes: Axes) -> bool:
    """Whether `written` maps tuples of the values of `axes` to numbers, as a joint distribution does."""
    return (
        isinstance(written, Mapping)
        and len(axes) > 1
        and len(written) > 0
        and all(
            isinstance(key, tuple)
            and len(key) == len(axes)
            and key not in axes[0].positions
            and isinstance(value, Real)
            for key, value in written.items()
        )
    )


def _is_set(written: Any) -> bool:
    """A list of words can only be a set. A list of numbers is a row of numbers."""
    return isinstance(written, Set) or (
        isinstance(written, list | tuple) and all(isinstance(x, str) for x in written)
    )


def of_entry(what: str, label: object) -> str:
    return f"{what} for {label!r}"


def in_order(written: Mapping[Any, Any], axes: Axes, what: str, missing: float | None) -> list[Any]:
    """A dictionary's values, in the order of the first axis."""
    _check_depth(1, axes, what)
    axis = axes[0]
    entries = dict(zip(_positions(written, axis, what), written.values(), strict=True))
    if missing is None and len(entries) < axis.size:
        absent = next(label for at, label in enumerate(axis.labels) if at not in entries)
        raise InputError(f"{what} has no entry for {axis.name} = {absent!r}.")
    return [entries.get(at, missing) for at in range(axis.size)]


def stack(axis: Axis, rows: Sequence[Value]) -> Value:
    """A row for each value of `axis`. Rows over different variables are kept apart, if that is smaller."""
    row_axes = list(map(algebra.axes_of, rows))
    axes = union([axis], *row_axes)
    apart = sum(CELLS_PER_CASE + cells(own) for own in row_axes)
    if cells(axes) > 10 * apart and all(isinstance(row, Table) and algebra.within(row, 0) for row in rows):
        chosen = (Mask(Table((axis,), np.arange(axis.size) == at)) for at in range(axis.size))
        cases = [
            products.multiply([mask], algebra.weights(row, "A row"))
            for mask, row in zip(chosen, rows, strict=True)
        ]
        return Weights((products.Cases(cases),))
    return tables.stack(axis, [row if isinstance(row, Table) else algebra.numbers(row) for row in rows])


def _check_depth(depth: int, axes: Axes, what: str) -> None:
    if depth > len(axes):
        names = " and ".join(axis.name for axis in axes)
        raise InputError(
            f"{what} has more dimensions than there are variables for it{names and f' ({names})'}. "
            "Write it as a function, or name its variables with Model.table."
        )


def _positions(labels: Any, axis: Axis, what: str) -> list[int]:
    known = axis.positions
    try:
        return [known[label] if label in known else axis.position(label) for label in labels]
    except LabelError as error:
        raise LabelError(f"{what}: {error}") from None


def _from_array(written: Any, axes: Axes, what: str) -> Table:
    data = as_array(written, what)
    if data.ndim == 0:
        return Table((), data[()])
    _check_depth(data.ndim, axes, what)
    if data.shape == (cells(axes),):  # a flat list over several variables, the last changing fastest
        data = data.reshape(shape(axes))
    _check_shape(data.shape, axes, what)
    return Table.arranged(afford(axes), data)


def _check_shape(found: tuple[int, ...], axes: Axes, what: str) -> None:
    if found != shape(axes):
        raise InputError(f"{what} has the shape {found}, but needs a number for each {sizes(axes)}.")


def as_array(written: Any, what: str) -> Array:
    """A copy, so that a model does not change with the array it was made from."""
    if hasattr(written, "__array_namespace__") and not is_numpy(written):
        return written.astype(float)
    try:
        data = np.array(written)
        if data.dtype.kind in "biuf" or (
            data.dtype == object and all(isinstance(x, Real | np.bool_) for x in data.flat)
        ):
            return data if data.dtype == bool else data.astype(float, copy=False)
    except TypeError:  # a list that holds values which JAX is tracing
        if isinstance(written, Sequence):
            rows = [as_array(row, what) for row in written]
            return namespace(*rows).stack(rows)
    except ValueError:
        raise InputError(f"{what} has rows of different lengths.") from None
    except OverflowError:
        raise InputError(f"{what} holds a number that is too large for a float.") from None
    raise InputError(
        f"{what} must hold numbers or truth values, not {written!r:.60}. "
        "To list the values of which something is true, use a set."
    )


def _from_levels(data: Any, levels: Sequence[Level], axes: Axes, what: str, missing: float | None) -> Table:
    """Scatter `data` into a table over `axes`, which has one variable for each of `levels`."""
    data = as_array(data, what)
    if not axes:
        return Table((), data[()])
    indices = tuple(
        np.array(_positions(level.labels, axis, what), np.intp)[level.codes]
        for level, axis in zip(levels, axes, strict=True)
    )
    flat_indices = np.ravel_multi_index(indices, shape(afford(axes))).ravel()
    counts = Table.arranged(axes, np.bincount(flat_indices, minlength=cells(axes)).reshape(shape(axes)))
    if (counts.data > 1).any():
        cell = Table(counts.axes, counts.data > 1).first()
        labels = ", ".join(f"{axis.labels[index]!r} of {axis.name}" for axis, index in cell.items())
        raise InputError(f"{what} has two entries for {labels}.")
    if counts.data.all():
        result = np.empty(shape(axes), data.dtype)
    elif missing is None:
        raise InputError(f"{what} has no entry for {describe(Table(counts.axes, counts.data == 0).first())}.")
    else:
        result = np.full(shape(axes), float(missing))
    result[indices] = data
    return Table.arranged(axes, result)


def _from_pandas(
    table: Any, axes: Axes, variables: Mapping[str, Axis], what: str, missing: float | None
) -> Value:
    if table.ndim == 2:
        table = _squeeze_value_column(table, variables)
    levels = [
        level
        for dimension, index in enumerate(table.axes)
        for level in split_index(index, dimension, table.ndim, variables)
    ]
    matched = match_levels(levels, axes, variables, what)
    if len(levels) == 1 and table.dtype == object and table.index.is_unique:  # entries may be sets or rows
        return constant(dict(table.items()), matched + without(axes, matched), what, missing)
    return _from_levels(table.to_numpy(), levels, matched, what, missing)


def _squeeze_value_column(frame: Any, variables: Mapping[str, Axis]) -> Any:
    """Convert a long-format DataFrame, whose one value column is no variable's label, to a Series."""
    value_columns = [name for name in frame.columns if not find_variable(name, variables)]
    if (
        len(value_columns) != 1
        or any(find_variable(name, variables) for name in frame.columns.names)
        or any(value_columns[0] in axis.positions for axis in variables.values())
    ):
        return frame
    if keys := [name for name in frame.columns if find_variable(name, variables)]:
        frame = frame.set_index(
            keys, append=any(find_variable(name, variables) for name in frame.index.names)
        )
    return frame[value_columns[0]]


def _from_xarray(
    written: Any, axes: Axes, variables: Mapping[str, Axis], what: str, missing: float | None
) -> Table:
    levels = []
    codes = np.indices(written.shape, sparse=True)
    for dimension, name in enumerate(written.dims):
        index, axis = written.indexes.get(name), find_variable(name, variables)
        if index is not None and index.nlevels > 1 and not axis:  # stacked dimensions
            levels += split_index(index, dimension, written.ndim, variables)
        elif not axis:
            raise InputError(f"{what} has a dimension {name!r}. {suggestion(name, variables)}")
        else:
            if index is None:
                _check_shape((written.sizes[name],), (axis,), what)
            levels.append(Level(name, axis.labels if index is None else index.tolist(), codes[dimension]))
    return _from_levels(
        written.to_numpy(), levels, match_levels(levels, axes, variables, what), what, missing
    )


def _from_scipy(written: Any, axes: Axes, what: str) -> Value:
    _check_shape(written.shape, axes, what)
    if written.dtype.kind not in "biuf":
        raise InputError(f"{what} must hold numbers or truth values, not {written.dtype}.")
    matrix = written.tocsr(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    matrix = matrix.tocoo()
    positions = dict(zip(axes, (at.astype(np.intp) for at in matrix.coords), strict=True))
    for wrong in np.flatnonzero(~(np.isfinite(matrix.data) & (matrix.data > 0)))[:1]:
        cell = describe({axis: at[wrong] for axis, at in positions.items()})
        algebra.weights(scalar(matrix.data[wrong]), f"{what} at {cell}")
    return from_cells(positions, matrix.data)


def _from_sets(sets: Sequence[Set[Any]], outer: Axis | None, axes: Axes, what: str) -> Value:
    """True of the members of each set. Over several variables, a member is a tuple of their values."""
    _check_depth(1, axes, what)
    members = [member for group in sets for member in group]
    if len(axes) > 1 and not all(
        isinstance(member, tuple) and len(member) == len(axes) for member in members
    ):
        names = ", ".join(axis.name for axis in axes)
        raise InputError(f"{what} is a set, so each of its members must be a tuple ({names}).")
    columns = [members] if len(axes) == 1 else [[member[at] for member in members] for at in range(len(axes))]
    positions = {
        axis: np.array(_positions(own, axis, what), np.intp) for axis, own in zip(axes, columns, strict=True)
    }
    if outer:
        positions[outer] = np.repeat(np.arange(outer.size), [len(group) for group in sets])
    return from_cells(positions, np.ones(len(members), bool))


def from_cells(positions: dict[Axis, Array], weights: Array) -> Value:
    """A table that is zero outside the listed cells."""
    axes = union(positions)
    if len(axes) > 1 and len(weights) + CELLS_PER_CASE < SPARSE_SHARE * cells(axes) and len(weights):
        return Weights((sparse.from_cells(positions, weights),))
    data = np.zeros(shape(afford(axes)), bool if weights.dtype == bool else float)
    data[tuple(positions[axis] for axis in axes)] = weights
    return Table(axes, data)
