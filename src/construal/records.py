"""A table with named columns and a row for each trial or individual, from a file or a DataFrame."""

import json
import math
import os
import re
import unicodedata
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pandas as pd

from construal import limits
from construal.arrays import Booleans, Floats, Indices
from construal.errors import InputError, LabelError
from construal.exports import normalize_export, parse_export
from construal.spelling import suggestion
from construal.spreadsheets import (
    Columns,
    DoubtfulNumberError,
    Sheet,
    decimal_marks,
    number,
    parse_columns,
    read_table_text,
)

type Source = str | os.PathLike[str] | pd.DataFrame | Mapping[str, Any] | Sequence[Mapping[str, Any]]

_MISSING = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "null", "?", "-", "–", "—", "."])
_SAMPLE_CELLS = 1_000
_ORIGIN_PREFIX = "origin of "
"""Names the column that records which column each stacked cell came from, for error messages."""


class Column(NamedTuple):
    """Each distinct cell stands once in `values`, in order of appearance, so that it is read only once."""

    name: str
    codes: Indices
    values: list[Any]


class Parsed(NamedTuple):
    """A column's distinct values as numbers. Each that is not one is NaN, and has a reason."""

    numbers: Floats
    reasons: dict[int, ValueError]


def _strip_quotes(text: str) -> str:
    """Strip whitespace, and the quotes of a JSON string, which MTurk's tools leave in each cell."""
    text = text.strip()
    if text.startswith('"') and text.endswith('"'):
        with suppress(ValueError):
            return str(json.loads(text)).strip()
    return text


def folded(label: object) -> str:
    """The label without the differences that typing and saving make."""
    if isinstance(label, float) and label.is_integer():
        label = int(label)
    text = " ".join(unicodedata.normalize("NFKC", _strip_quotes(str(label))).casefold().split())
    return text.removesuffix(".") if text[-2:-1].isalnum() else text


def folded_name(name: object) -> str:
    return re.sub(r"[\s_.-]+", " ", folded(name))


def is_missing(value: object) -> bool:
    return isinstance(value, str) and value.casefold() in _MISSING


class Records:
    """`rows` holds each row's number in a file, or its label in a DataFrame's index."""

    def __init__(self, source: str, columns: Columns) -> None:
        self.source, self._whole = source, columns
        self.names, self.rows, self.blank = columns.names, columns.rows, columns.blank
        self.notes = columns.notes
        self._columns: dict[str, Column] = {}
        self._parsed: dict[str, Parsed] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def only(self, kept: Booleans | Indices) -> Records:
        return Records(self.source, self._whole.select_rows(kept))

    def add_note(self, note: str) -> Records:
        return Records(self.source, self._whole._replace(notes=(*self.notes, note)))

    def rename_columns(self, names: list[str]) -> Records:
        return Records(self.source, self._whole._replace(names=names))

    def add_column(self, name: str, cells: Any) -> Records:
        columns = self._whole._replace(names=[*self.names, name], cells=[*self._whole.cells, cells])
        return Records(self.source, columns)

    def stack_columns(self, names: Sequence[str], new_name: str) -> Records:
        """Repeat each row once for each of `names`, with that column's cell in the column `new_name`."""
        names = list(map(self.require, names))
        cells = [np.asarray(self._whole.cells[self.names.index(name)], object) for name in names]
        return (
            self.only(np.repeat(np.arange(len(self)), len(names)))
            .add_column(new_name, np.column_stack(cells).ravel())
            .add_column(_ORIGIN_PREFIX + new_name, np.tile(np.array(names, object), len(self)))
        )

    def find(self, name: str) -> str | None:
        """The header's spelling of a column's name, if it has the column."""
        found = [own for own in self.names if own == str(name)]
        found = found or [own for own in self.names if folded_name(own) == folded_name(name)]
        if found[1:]:
            raise InputError(f"{self.source} has {len(found)} columns named {name!r}.")
        return found[0] if found else None

    def require(self, name: str) -> str:
        if (found := self.find(name)) is None:
            raise InputError(f"{self.source} has no column {name!r}. {suggestion(name, self.names)}")
        return found

    def column(self, name: str) -> Column:
        name = self.require(name)
        if name not in self._columns:
            try:
                codes, distinct = pd.factorize(self._whole.cells[self.names.index(name)])
            except TypeError as error:
                raise InputError(f"{self.source}, column {name!r}: {error}. Use text or numbers.") from None
            values = np.asarray(distinct, float if distinct.dtype == np.longdouble else object).tolist()
            values = [_strip_quotes(value) if isinstance(value, str) else value for value in values]
            if (absent := codes < 0).any():
                codes, values = np.where(absent, len(values), codes), [*values, ""]
            self._columns[name] = Column(name, codes, values)
        return self._columns[name]

    def place(self, row: int, name: str | None = None) -> str:
        if (origin := f"{_ORIGIN_PREFIX}{name}") in self.names:
            name = self._whole.cells[self.names.index(origin)][row]
        return f"{self.source}, row {self.rows[row]}" + ("" if name is None else f", column {name!r}")

    def refuse(self, column: Column, code: int, reason: str, kind: type[Exception] = InputError) -> NoReturn:
        """Name the first row that has this one of the column's values."""
        raise kind(f"{self.place(int(np.argmax(column.codes == code)), column.name)}: {reason}") from None

    def number_reader(self, name: str) -> Callable[[Any], float]:
        """Reads a cell of this column, or raises ValueError. Other cells may show what "1,200" means."""
        texts = [value for value in self.column(name).values[:_SAMPLE_CELLS] if isinstance(value, str)]
        top = self._whole.top
        marks = decimal_marks(texts) or decimal_marks(cell for row in top.rows for cell in row.cells)
        decimal_commas = "." not in marks and (top.decimal_commas or "," in marks)

        def read(value: Any) -> float:
            if isinstance(value, str):
                is_decimal = "," in marks and "." not in value
                value = number(value, decimal_commas, 0 if is_decimal else math.inf)
            elif not hasattr(value, "as_integer_ratio") and not isinstance(value, Real):
                raise ValueError(f"{value!r:.60} is not a number")
            with suppress(OverflowError):
                if math.isfinite(value):
                    return float(value)
            raise DoubtfulNumberError(f"{value!r:.60} is not a finite number")

        return read

    def parsed(self, name: str) -> Parsed:
        column = self.column(name)
        if column.name not in self._parsed:
            read, numbers, reasons = self.number_reader(name), np.full(len(column.values), np.nan), {}
            for code, value in enumerate(column.values):
                try:
                    numbers[code] = read(value)
                except ValueError as error:
                    reasons[code] = error.with_traceback(None)
            self._parsed[column.name] = Parsed(numbers, reasons)
        return self._parsed[column.name]

    def numbers(self, name: str, hint: str = "") -> Floats:
        """NaN where a cell is missing."""
        column, (numbers, reasons) = self.column(name), self.parsed(name)
        for code, reason in reasons.items():
            if not is_missing(value := column.values[code]) and folded(value) != "none":
                self.refuse(column, code, f"{reason}.{hint}")
        return numbers[column.codes]

    def positions(
        self, name: str, labels: Sequence[Any], what: str, renamed: Mapping[Any, Any] | None = None
    ) -> Indices:
        """Each cell's place among the labels, or -1 where it is missing. `renamed` maps cells to labels."""
        column, read, renamed = self.column(name), self.number_reader(name), renamed or {}
        find, find_renamed, targets = finder(labels), finder(renamed), list(renamed.values())
        positions = np.full(len(column.values), -1)
        for code, value in enumerate(column.values):
            if (at := find_renamed(value, read)) is not None:
                value = targets[at]
            if (at := find(value, read)) is not None:
                positions[code] = at
            elif not is_missing(value):
                hint = suggestion(value, [*(cell for cell in renamed if renamed[cell] != value), *labels])
                self.refuse(column, code, f"{value!r:.60} is not a known {what}. {hint}", LabelError)
        row_positions: Indices = positions[column.codes]
        return row_positions

    def categories(self, name: str) -> tuple[Indices, list[Any]]:
        """Each cell's place, or -1 where it is missing, among the labels in their commonest spellings."""
        column = self.column(name)
        spellings: dict[str, Any] = {}
        for code in np.argsort(-np.bincount(column.codes), kind="stable"):
            if not is_missing(value := column.values[code]):
                spellings.setdefault(folded(value), value)
        order = {key: at for at, key in enumerate(sorted(spellings, key=_natural))}
        places = np.array([order.get(folded(value), -1) for value in column.values], np.intp)
        return places[column.codes], [spellings[key] for key in order]


def _natural(text: str) -> list[Any]:
    """Sorts "p2" before "p10"."""
    return [part.zfill(20) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", text))]


def finder(labels: Iterable[Any]) -> Callable[..., int | None]:
    """Finds a label's place from the label itself, or from any other spelling that only it has."""
    exact, loose = {}, dict[Hashable, int | None]()
    for at, label in enumerate(labels):
        exact[label] = at
        for key in _spellings(label, number):
            loose[key] = None if key in loose else at

    def find(value: Any, read: Callable[[Any], float] = number) -> int | None:
        if isinstance(value, Hashable) and value in exact:
            return exact[value]
        return next((loose[key] for key in _spellings(value, read) if key in loose), None)

    return find


def _spellings(label: Any, read: Callable[[Any], float]) -> list[Hashable]:
    try:
        return [folded(label), float(f"{label if isinstance(label, Real) else read(str(label)):.12g}")]
    except ValueError, TypeError, OverflowError:
        return [folded(label)]


def _read_file(path: str | os.PathLike[str], expected: Collection[str]) -> Columns:
    normalized_names = set(map(folded_name, expected))

    def is_name(cell: str) -> bool:
        return folded_name(cell) in normalized_names

    table = read_table_text(path, limits.RECORDS_CHARACTERS, is_name)
    return parse_export(table.text, str(path)) or parse_columns(table, is_name, path)


def read_records(source: Source, expected: Collection[str] = (), name: str = "DataFrame") -> Records:
    """`expected` holds names that the header may have, which tell it from a title. `name` is for messages."""
    expected = list(map(str, expected))
    if isinstance(source, str | os.PathLike):
        name, columns = str(source), _read_file(source, expected)
    else:
        try:
            frame = pd.DataFrame(source)
        except (ValueError, TypeError, OverflowError) as error:
            raise InputError(f"A table must be a file's path or a DataFrame ({error}).") from None
        names = [str(title).strip() for title in frame.columns]
        # pandas cannot index by extended precision, as it would have to for a class's label.
        cells = [(one.astype(float) if one.dtype == np.longdouble else one).array for _, one in frame.items()]
        for at, title in enumerate(frame.index.names):  # as grouping and counting leaves them
            if title is not None and str(title) not in names:
                names.append(str(title))
                cells.append(frame.index.get_level_values(at).array)
        columns = Columns(names, cells, frame.index, np.zeros(0, np.intp), Sheet([], False))
    records = Records(name, normalize_export(columns, name, expected))
    if not len(records):
        raise InputError(f"{records.source} has no rows below its header.")
    if not records.names:
        raise InputError(f"{records.source} has no columns with names.")
    return records
