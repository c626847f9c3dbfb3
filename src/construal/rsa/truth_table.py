"""A truth table in a file: a header of worlds, then a row for each utterance, its name first."""

import os
import re
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from construal.arrays import Floats
from construal.errors import InputError
from construal.spreadsheets import Row, number, read_sheet

_TRUE = "true", "t", "yes", "y", "x", "✓", "✔", "wahr", "vrai", "verdadero"
_FALSE = "false", "f", "no", "n", "falsch", "faux", "falso"
_WORDS = dict.fromkeys(_TRUE, 1.0) | dict.fromkeys(_FALSE, 0.0)
_INDEX_HEADER = re.compile(r"(unnamed: 0|x)?(\.+\d+)?|index|id|row|no\.?|#")
_UTTERANCE_HEADER = re.compile(r"(utterance|message|word|sentence|expression|numeral|label|name)s?")
_COMMENT_HEADER = re.compile(r"(note|comment|remark|gloss|description)s?")
_PRIOR, _COST = ("prior", "priors"), ("cost", "costs")


class TruthTable(NamedTuple):
    worlds: list[str]
    utterances: list[str]
    meaning: Floats
    prior: dict[str, float] | None
    cost: dict[str, float] | None


def read_truth_table(path: str | os.PathLike[str]) -> TruthTable:
    """A row named `prior` and a column named `cost` are read as such."""
    sheet = read_sheet(path)
    header, rows = _split(sheet.rows, path)
    header, *rows = _select_columns(header, rows)
    amount = partial(number, decimal_commas=sheet.decimal_commas)
    columns = header.cells[1:]
    for row in rows:
        if len(row.cells) > len(header.cells):
            raise InputError(
                f"{path}, line {row.line}: this row has {len(row.cells) - 1} values, "
                f"but the header on line {header.line} names {len(columns)} columns."
            )
        if not row.cells[0]:
            raise InputError(f"{path}, line {row.line}: the utterance has no name.")
        row.cells.extend([""] * (len(header.cells) - len(row.cells)))
    if not all(columns):
        raise InputError(f"{path}, line {header.line}: column {columns.index('') + 2} has no name.")
    for kind, names in ("column", columns), ("utterance", [row.cells[0] for row in rows]):
        name, count = Counter(names).most_common(1)[0]
        if count > 1:
            raise InputError(
                f"{path} has the {kind} {name!r} twice. The header is taken to be line {header.line}, "
                "and the first cell of each row to be an utterance's name."
            )

    def read(row: Row, places: Sequence[int], parse: Callable[[str], float]) -> list[float]:
        values = []
        for at in places:
            try:
                values.append(parse(row.cells[at]))
            except ValueError as error:
                raise InputError(
                    f"{path}, line {row.line}, column {header.cells[at]!r:.60}: {error}."
                ) from None
        return values

    costs = [at for at, name in enumerate(columns, 1) if name.casefold() in _COST][-1:]
    worlds = [at for at in range(1, len(header.cells)) if at not in costs]
    priors = [row for row in rows if row.cells[0].casefold() in _PRIOR][-1:]
    rows = [row for row in rows if row not in priors]
    if not rows or not worlds:
        raise InputError(f"{path} needs at least one world and one utterance.")
    truth = cache(parse_truth_value)
    # Some people mark only what is true. Beside a stated falsehood or a degree, a blank may be a slip.
    if all(_is_mark(cell) for cell in {row.cells[at] for row in rows for at in worlds}):
        truth = cache(lambda cell: float(bool(cell)))
    names = [header.cells[at] for at in worlds]
    return TruthTable(
        names,
        [row.cells[0] for row in rows],
        np.array([read(row, worlds, truth) for row in rows]),
        dict(zip(names, read(priors[0], worlds, amount), strict=True)) if priors else None,
        {row.cells[0]: read(row, costs, amount)[0] for row in rows if costs and row.cells[costs[0]]} or None,
    )


def _split(rows: list[Row], path: str | os.PathLike[str]) -> tuple[Row, list[Row]]:
    """The header, with a corner cell, and the rows below it. Narrower rows above it are titles."""
    width = max((len(row.cells) for row in rows), default=0)
    if width < 2:
        raise InputError(
            f"{path} holds no table. It needs a header of worlds, then a row for each utterance, "
            "with commas, semicolons or tabs between the cells."
        )
    usual = max(2, statistics.mode(len(row.cells) for row in reversed(rows)))
    wide = next(at for at, row in enumerate(rows) if len(row.cells) >= usual)
    # Worlds can be named 0 and 1, but such a row is the header only if the row above it could not be.
    if wide and _is_utterance(rows[wide]) and len(rows[wide - 1].cells) >= min(2, width - 1):
        wide -= 1
    header, below = rows[wide], rows[wide + 1 :]
    if not below:
        raise InputError(f"{path} has a header on line {header.line}, but no utterances below it.")
    if header.cells[0] and all(len(row.cells) == len(header.cells) + 1 for row in below):
        header = Row(header.line, ["", *header.cells])  # as R writes it, with no corner cell
    return header, below


def _select_columns(header: Row, rows: list[Row]) -> list[Row]:
    """Return all rows with the utterances' column first, and without index or comment columns."""
    while _has_index_column(header, rows):
        header, *rows = [Row(row.line, row.cells[1:] or [""]) for row in (header, *rows)]
    names = [name.casefold() for name in header.cells]
    if any(len(row.cells) > len(names) for row in rows):
        return [header, *rows]
    grid = [row.cells + [""] * (len(names) - len(row.cells)) for row in (header, *rows)]

    def has_text(index: int) -> bool:
        return not all(_is_truth_value(cells[index]) for cells in grid[1:])

    def is_comment(index: int) -> bool:
        cells = [cells[index] for cells in grid[1:] if cells[index]]
        return bool(_COMMENT_HEADER.fullmatch(names[index])) and not any(map(_is_truth_value, cells))

    first = names.index("utterance") if "utterance" in names and not has_text(0) else 0
    indices = [first, *(index for index in range(len(names)) if index != first and not is_comment(index))]
    return [
        Row(row.line, [cells[index] for index in indices])
        for row, cells in zip((header, *rows), grid, strict=True)
    ]


def _has_index_column(header: Row, rows: list[Row]) -> bool:
    """Whether the first column holds R's row names or a pandas index, and not the utterances."""
    if len(header.cells) < 3:
        return False
    first_name, second_name = map(str.casefold, header.cells[:2])
    if second_name in ("utterance", "utterances", "unnamed: 0") and _INDEX_HEADER.fullmatch(first_name):
        return True
    pairs = [(row.cells[0], "".join(row.cells[1:2])) for row in rows]
    if not all(first.isdecimal() or first in (second, "") for first, second in pairs):
        return False
    has_utterance_column = "utterance" in map(str.casefold, header.cells[1:])
    if _INDEX_HEADER.fullmatch(first_name) and (
        has_utterance_column or _UTTERANCE_HEADER.fullmatch(second_name)
    ):
        return True
    if has_utterance_column:
        return False
    # "no" is both a quantifier and a truth value, so a majority of names suffices.
    name_count = sum(bool(second) and not _is_truth_value(second) for _, second in pairs)
    return 2 * name_count > len(pairs) and all(second for _, second in pairs)


def _is_truth_value(cell: str) -> bool:
    """Whether `cell` is a truth value, or a number that would be reported as an invalid one."""
    return cell.casefold() in _WORDS or not any(map(str.isalpha, re.sub(r"\d[eE]", "", cell)))


def _is_utterance(row: Row) -> bool:
    name, *values = map(str.casefold, row.cells)
    if not name or "utterance" in name:
        return False
    return name in _PRIOR or any(cell in _WORDS or re.fullmatch(r"[01]([.,]\d*)?", cell) for cell in values)


def _is_mark(cell: str) -> bool:
    return cell.casefold() in ("", "1", *_TRUE)


def parse_truth_value(cell: str) -> float:
    if (word := _WORDS.get(cell.casefold())) is not None:
        return word
    if not cell:
        raise ValueError("the cell is empty; write 0 for false")
    try:
        if 0 <= (value := number(cell, at_most=1)) <= 1:
            return value
    except ValueError:
        pass
    raise ValueError(f"{cell!r:.60} is not a truth value; use 1 or 0, TRUE or FALSE, or a degree between")
