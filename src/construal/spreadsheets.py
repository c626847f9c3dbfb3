"""Reading tables as spreadsheets save them and people type them."""

import csv
import io
import math
import os
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import filterfalse, islice, zip_longest
from typing import Any, NamedTuple

import numpy as np
lazy import pandas as pd

from construal import limits
from construal.arrays import Booleans, Indices
from construal.errors import InputError
from construal.files import check_length, checked_path, decode_text, read_bytes
from construal.workbooks import convert_workbook, is_workbook, split_sheet_name

# A comma comes late, since a file with another separator may also have decimal commas.
_SEPARATORS = "\t;,|"
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 50, 1_000_000
_QUOTED = re.compile(r'"[^"]*"')
_R_HEADER = re.compile(r'"[^"]*"( +"[^"]*")* *')
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_THOUSANDS_OR_DECIMALS = re.compile(r"([+-]?[1-9]\d{0,2})[.,](\d{3})")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([\s.,'’])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+")
_FRACTION = re.compile(r"([+-]?\d+) */ *([1-9]\d*)")
_VULGAR_FRACTION = re.compile(r"([+-]?)(\d*) ?([¼-¾⅐-⅞])")


class DoubtfulNumberError(ValueError):
    """A cell that is a number, but not one that can be used."""


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet(NamedTuple):
    rows: list[Row]
    decimal_commas: bool  # if so, a point may group thousands


class Columns(NamedTuple):
    names: list[str]
    cells: list[Any]
    """An array of text for each name."""
    rows: Any
    """Each row's number, as a spreadsheet shows it."""
    blank: Indices
    """The numbers of the blank rows above the last that is not."""
    top: Sheet
    """The first rows, which show how the file writes numbers."""
    notes: tuple[str, ...] = ()
    """Messages about the parts of the file that were skipped."""

    def select_rows(self, selection: Booleans | Indices) -> Columns:
        return self._replace(cells=[cells[selection] for cells in self.cells], rows=self.rows[selection])


class TableText(NamedTuple):
    text: str
    separators: list[str]
    """The candidates, in descending order of likelihood."""
    notes: list[str]


def read_table_text(
    path: str | os.PathLike[str], limit: int, is_name: Callable[[str], bool] = lambda cell: False
) -> TableText:
    """Read a text file, or one sheet of a workbook. `is_name` is true of the expected column names."""
    file_path, sheet_name = split_sheet_name(checked_path(path))
    if is_workbook(data := read_bytes(file_path, limit)):
        text, notes = convert_workbook(data, file_path, sheet_name, is_name)
        check_length(len(text), path, limit)
        return TableText(text, ["\t"], notes)
    text = decode_text(data, path, limit)
    lines = text[:_SAMPLE_CHARACTERS].split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS]
    if _is_space_separated([line for line in lines if line.strip()], is_name):
        return TableText(text.replace('\\"', '""'), [" "], [])  # R escapes quotes with a backslash
    return TableText(text, sorted(_SEPARATORS, key=lambda separator: -_score_separator(lines, separator)), [])


def _is_space_separated(lines: list[str], is_name: Callable[[str], bool]) -> bool:
    """Whether `lines` are in the default format of R's `write.table`, with or without quotes."""
    if len(lines) < 2:
        return False
    header, *rows = [_QUOTED.sub("_", line.replace('\\"', "")).strip() for line in lines]
    if _R_HEADER.fullmatch(lines[0]) and (" " in header or re.fullmatch(r"_ [^\s,;|]+", rows[0])):
        return True
    if (
        is_name(lines[0])
        or re.search(r"[(\[]", header)
        or re.search(f"[{_SEPARATORS}]", "".join([header, *rows]))
    ):
        return False
    width = len(header.split())
    return width > 1 and {len(row.split()) for row in rows} in ({width}, {width + 1})


def read_sheet(path: str | os.PathLike[str]) -> Sheet:
    """The cells, without stray spaces, blank rows, blank columns or empty cells at the ends of rows."""
    text, (separator, *_), _ = read_table_text(path, limits.SPREADSHEET_CHARACTERS)
    text = unicodedata.normalize("NFC", text)
    rows = list(_rows(text + "\n\n", separator, path))
    if rows and rows[-1].line > text.count("\n") + 1:  # only an open quotation takes in the added lines
        raise InputError(f"{path}: the quotation mark before {rows[-1].cells[-1]!r:.60} is never closed.")
    used = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    if len(used) <= max(used, default=-1):
        rows = [Row(row.line, [cell for at, cell in enumerate(row.cells) if at in used]) for row in rows]
    return Sheet(rows, separator == ";" or any(map(_DECIMAL_COMMA.fullmatch, _distinct_cells(rows))))


def parse_columns(table: TableText, is_name: Callable[[str], bool], path: str | os.PathLike[str]) -> Columns:
    """A long table under a header, without titles or blank rows. `is_name` helps to find the header."""
    text = table.text
    separator, header, sample = _layout(text[:_SAMPLE_CHARACTERS], table.separators, is_name, path)
    names = header.cells
    if not sample:
        raise InputError(f"{path} has no rows below its header, which is on row {header.line}.")
    *above, text = text.split("\n", header.line)
    # R writes no header cell above its row names. Without quotes, an extra cell may be a decimal comma.
    has_quoted_names = above[-1].startswith('"') and text.startswith('"')
    records = islice(filter(any, _create_reader(text[:_SAMPLE_CHARACTERS], separator)), len(sample))
    has_extra_cell = any(len(row.cells) == len(names) + 1 for row in sample) and all(
        len(record) > len(names) and not any(map(str.strip, record[len(names) + 1 :])) for record in records
    )
    has_row_names = has_extra_cell and len({row.cells[0] for row in sample}) == len(sample)
    if (
        has_row_names
        and len(next(_create_reader(above[-1], separator))) <= len(names)
        and (has_quoted_names or (separator != "," and sample[1:]))
    ):
        names = ["", *names]
    # Some programs pad lines with separators. One column more shows any row that is too long.
    lines = [above[-1], *text[:_SAMPLE_CHARACTERS].split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS]]
    width = 1 + max(len(names), *(line.count(separator) + 1 for line in lines))
    cells = _in_bulk(separator.join(['""'] * width) + "\n" + text, separator, header, sample, path)
    rows = header.line + (blank := np.arange(len(cells[0])))
    for column in cells:
        blank = blank[_blank(column[blank])]
    for column in cells[len(names) :]:
        for row in rows[~_blank(column)][:1]:
            raise _too_long(path, row, header)
    kept = slice(1, None) if len(blank) == 1 else np.delete(np.arange(len(rows)), blank)
    skipped = rows[blank[1:]]
    # A first column with no name is an index.
    named = [at for at, name in enumerate(names) if name or (at and not _blank(cells[at]).all())]
    return Columns(
        [names[at] or f"column {at + 1}" for at in named],
        [cells[at][kept] for at in named],
        rows[kept],
        skipped[skipped < rows[kept].max(initial=0)],
        Sheet(sample, separator == ";"),
        tuple(table.notes),
    )


def _layout(
    start: str, separators: list[str], is_name: Callable[[str], bool], path: str | os.PathLike[str]
) -> tuple[str, Row, list[Row]]:
    """The separator, the header, and the first rows below it."""
    lines = islice(re.finditer(r"[^\s,;|][^\n]*\n?", start), 2 * _SAMPLE_ROWS)
    start, layouts = start[: max((line.end() for line in lines), default=0)], []
    for separator in separators:
        if not (rows := list(islice(_rows(start, separator, path), _SAMPLE_ROWS))):
            raise InputError(f"{path} holds no table.")
        filled = [sum(map(bool, row.cells)) for row in rows]
        usual, known = statistics.mode(reversed(filled)), [sum(map(is_name, {*row.cells})) for row in rows]
        # A title is narrower than the table, even if it is one of the names.
        ranks = [
            (own >= min(usual, 2), names, own >= usual) for own, names in zip(filled, known, strict=True)
        ]
        at = ranks.index(max(ranks))
        # With one column, a comma in a cell is a decimal comma.
        fits = filled[at] > 1 or max(filled[at:]) == 1
        layouts.append(((known[at], fits), separator, rows[at], rows[at + 1 :]))
    return max(layouts, key=lambda layout: layout[0])[1:]


def _in_bulk(
    text: str, separator: str, header: Row, sample: list[Row], path: str | os.PathLike[str]
) -> list[Any]:
    """The columns of text whose first line stands in the header's place, and sets the width."""

    # Categories are by far the quickest to read and to match, unless most cells differ.
    kinds: dict[Any, Any] = dict.fromkeys(range(text.count(separator, 0, text.index("\n")) + 1), "category")
    for at, cells in enumerate(zip_longest(*[row.cells for row in sample])):
        if at in kinds and 2 * len(set(cells)) > len(cells):
            kinds[at] = object
    options: dict[str, Any] = {"na_filter": False, "skipinitialspace": True, "skip_blank_lines": False}
    try:
        frame = pd.read_csv(
            io.BytesIO(text.encode()), sep=separator, header=None, dtype=kinds, low_memory=False, **options
        )
    except pd.errors.ParserError as error:
        row_number = header.line
        for row_number, record in enumerate(_create_reader(text, separator), header.line):
            if len(record) > len(kinds):
                raise _too_long(path, row_number, header) from None
        # The only other syntax error is an open quotation, which extends the last row to the end of the file.
        raise InputError(f"{path}, row {row_number}: a quotation mark is never closed.") from error
    return [column.values for _, column in frame.items()]


def _blank(cells: Any) -> Booleans:
    codes, distinct = pd.factorize(cells)
    return np.asarray(np.array([not cell.strip() for cell in distinct], bool)[codes])


def _too_long(path: str | os.PathLike[str], row: int, header: Row) -> InputError:
    return InputError(
        f"{path}, row {row}: this row has more cells than the header on row {header.line}. "
        "Put quotation marks around a cell that holds the separator."
    )


def _create_reader(text: str, separator: str) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _rows(text: str, separator: str, path: str | os.PathLike[str]) -> Iterator[Row]:
    reader = _create_reader(text, separator)
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}.") from None


def _distinct_cells(rows: list[Row]) -> set[str]:
    return set().union(*[row.cells for row in rows])


def _score_separator(lines: list[str], separator: str) -> int:
    """How many of `lines` this separator splits into the same number of cells."""
    lines = [_QUOTED.sub("", line) for line in lines]
    widths = Counter(line.count(separator) for line in lines if separator in line)
    # A header has no decimal commas, so of two separators the true one is in more lines.
    return widths.total() + max(widths.values(), default=0)


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some of these cells use for decimals, and could not be using for thousands."""
    marks = set()
    for cell in filterfalse(_THOUSANDS_OR_DECIMALS.fullmatch, cells):
        if grouped := _GROUPED.fullmatch(cell):
            marks.add({".": ",", ",": "."}.get(grouped[2], (grouped[3] or "")[:1]))
        elif _NUMBER.fullmatch(cell):
            marks.update(cell)
    return marks & {".", ","}


def number(cell: str, decimal_commas: bool = False, at_most: float = math.inf) -> float:
    """A decimal, with a point or a comma, or a percentage or fraction. Raises ValueError with the reason."""
    if cell.startswith("0.") and cell[2:].isdecimal():  # by far the commonest form in a large table
        return float(cell)
    whole = cell.replace("−", "-").strip()
    text, per = whole.removesuffix("%").rstrip(), 100 if whole.endswith("%") else 1
    if either := _THOUSANDS_OR_DECIMALS.fullmatch(text):
        if at_most * per >= 1000 and (decimal_commas or "," in text):
            digits = "".join(either.groups())
            raise DoubtfulNumberError(f"{cell!r} could be {digits} or a decimal; write {digits} or {text}0")
    elif not _NUMBER.fullmatch(text):
        if fraction := _FRACTION.fullmatch(text):
            return float(fraction[1]) / float(fraction[2]) / per
        if mixed := _VULGAR_FRACTION.fullmatch(text):
            magnitude = float(mixed[2] or 0) + unicodedata.numeric(mixed[3])
            return (-magnitude if mixed[1] == "-" else magnitude) / per
        if not (grouped := _GROUPED.fullmatch(text)):
            raise ValueError(f"{cell!r:.60} is not a number")
        text = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    return float(text.replace(",", ".")) / per
