"""A labelled result as text, dictionaries, JSON, CSV, pandas or xarray."""

import csv
import io
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
lazy import pandas
lazy import xarray

from construal.display.tables import COLUMNS_SHOWN, GAP, ROWS_SHOWN, Cell, Table, aligned, shown
from construal.errors import InputError
from construal.rsa.engine.axes import Axes, Axis, Label, cells, shape
from construal.rsa.engine.logspace import Array


class Sheet(NamedTuple):
    name: str
    rows: Axes
    columns: Axes
    array: Array


def _cells(axes: Axes) -> Iterator[tuple[Label, ...]]:
    return itertools.product(*[axis.labels for axis in axes])


def label_text(label: Label) -> str:
    if isinstance(label, tuple | frozenset):
        parts = ", ".join(
            map(label_text, label) if isinstance(label, tuple) else sorted(map(label_text, label))
        )
        return f"({parts})" if isinstance(label, tuple) else f"{{{parts}}}"
    text = f"{label:.6g}" if isinstance(label, float) else str(label)
    return text if text.isprintable() and text else repr(text)


def text(sheet: Sheet, whole: bool = False) -> str:
    """An aligned table. A large one loses its middle, unless it is wanted whole."""
    names, headings, rows = _layout(sheet, whole)
    corner = [[""] * len(names)] * (len(headings[0]) - 1) + [names]
    lines = [[*own, *labels] for own, labels in zip(corner, zip(*headings, strict=True), strict=False)]
    return aligned(lines + [[*labels, *map(_number, values)] for labels, values in rows])


def as_table(sheet: Sheet, title: str, whole: bool, bars: bool) -> Table:
    def cell(value: float | None) -> Cell:
        return Cell(_number(value), value if bars and value == value else None)

    names, headings, rows = _layout(sheet, whole)
    header = [*names, *(", ".join(labels) or sheet.name for labels in headings)]
    return Table(
        title, header, [[*map(Cell, labels), *map(cell, values)] for labels, values in rows], len(names)
    )


def _layout(
    sheet: Sheet, whole: bool
) -> tuple[list[str], list[list[str]], Iterator[tuple[list[str], list[float | None]]]]:
    """The rows' variables, each column's labels, and each row's labels and values. None marks a gap."""
    rows, columns = (sheet.rows, sheet.columns) if sheet.rows else (sheet.columns, ())
    down, across = shown(cells(rows), ROWS_SHOWN, whole), shown(cells(columns), COLUMNS_SHOWN, whole)
    block = sheet.array.reshape(cells(rows), -1)[np.ix_(down, across)] + 0.0  # no negative zeros
    values = (
        [None if GAP in (row, at) else value for at, value in zip(across, own.tolist(), strict=True)]
        for row, own in zip(down, block, strict=True)
    )
    names = [axis.name for axis in rows]
    return names, _labels(columns, across), zip(_labels(rows, down), values, strict=True)


def _labels(axes: Axes, places: Sequence[int]) -> list[list[str]]:
    def labels(flat: int) -> list[str]:
        position = zip(axes, np.unravel_index(flat, shape(axes)), strict=True)
        return [label_text(axis.labels[int(at)]) for axis, at in position]

    return [["..."] * len(axes) if flat == GAP else labels(flat) for flat in places]


def _number(value: float | None) -> str:
    return "..." if value is None else "undefined" if math.isnan(value) else f"{value:.4g}"


def nested(sheet: Sheet, for_json: bool = False) -> Any:
    """Undefined rows are left out. JSON's keys are strings, and it has null in place of an infinity."""
    key: Callable[[Label], Any] = str if for_json else lambda label: label
    for axis in sheet.rows + sheet.columns if for_json else ():
        if len(set(map(str, axis.labels))) < len(set(axis.labels)):
            raise InputError(
                f"Two values of {axis.name} print alike, so JSON would keep only one. Use to_dict."
            )
    columns = [key(cell[0] if len(cell) == 1 else cell) for cell in _cells(sheet.columns)]

    def level(rows: Axes, array: Array) -> Any:
        if rows:
            parts = zip(rows[0].labels, array, strict=True)
            return {key(label): level(rows[1:], part) for label, part in parts if not np.isnan(part).all()}
        if for_json and not np.isfinite(array).all():
            array = np.where(np.isfinite(array), array, np.array(None))
        return dict(zip(columns, array.ravel().tolist(), strict=True)) if sheet.columns else array.item()

    return level(sheet.rows, sheet.array)


def as_csv(sheet: Sheet) -> str:
    axes, file = sheet.rows + sheet.columns, io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_inert, [*(axis.name for axis in axes), sheet.name]))
    labels = itertools.product(*[list(map(_inert, axis.labels)) for axis in axes])
    for cell, value in zip(labels, sheet.array.ravel().tolist(), strict=True):
        writer.writerow([*cell, value if value == value else ""])
    return file.getvalue()


def _inert(label: Label) -> Label:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{label}" if isinstance(label, str) and label.lstrip().startswith(tuple("=+-@")) else label


def _index(axes: Sequence[Axis]) -> pandas.Index[Any]:
    levels = [pandas.Index(list(axis.labels), name=axis.name, tupleize_cols=False) for axis in axes]
    if len(levels) < 2:
        return levels[0] if levels else pandas.RangeIndex(1)
    codes = np.indices(shape(axes)).reshape(len(axes), -1)
    # Unverified, since a sweep may repeat a value.
    return pandas.MultiIndex(levels, list(codes), names=[axis.name for axis in axes], verify_integrity=False)


def as_pandas(sheet: Sheet) -> pandas.Series[float] | pandas.DataFrame:
    if not sheet.rows:
        return pandas.Series(sheet.array.ravel(), _index(sheet.columns), name=sheet.name, copy=True)
    table = sheet.array.reshape(cells(sheet.rows), -1)
    return pandas.DataFrame(table, _index(sheet.rows), _index(sheet.columns), copy=True)


def as_xarray(sheet: Sheet) -> xarray.DataArray:
    axes = sheet.rows + sheet.columns
    coordinates = {axis.name: _index([axis]) for axis in axes}
    return xarray.DataArray(sheet.array.copy(), coordinates, list(coordinates), name=sheet.name)
