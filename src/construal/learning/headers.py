"""A second header row, of units or of a survey's questions."""

import re

import numpy as np

from construal.english.units import CURRENCIES, unit_named
from construal.errors import InputError
from construal.learning.columns import name_and_unit
from construal.records import Records, folded_name, is_missing

_BRACKETED = re.compile(r"\(.+\)|\[.+\]")
_BASE_UNITS = re.compile(
    r"%|(kilogram|meter|second|kelvin|bit|dollar|euro|percent|point|score|count|star|degree)s?", re.IGNORECASE
)
_MAX_UNIT_LENGTH = 30


def merge_header_rows(table: Records) -> Records:
    """Skip a first row of questions, and move a first row of units into the column names."""
    if (cells := _get_header_candidates(table)) and any(_is_question(table, name) for name in cells):
        note = f"{table.place(0)} was skipped, since it describes the columns."
        table = table.only(np.arange(1, len(table))).add_note(note)
        cells = _get_header_candidates(table)
    units = {name: cell for name, cell in cells.items() if _is_numeric(table, name)}
    if any(map(_is_unit, units.values())):
        names = [
            f"{name} ({_strip_brackets(units[name])})"
            if name in units and not name_and_unit(name)[1]
            else name
            for name in table.names
        ]
        table = table.only(np.arange(1, len(table))).rename_columns(names)
    return table


def _get_header_candidates(table: Records) -> dict[str, str]:
    """The first row's non-missing cells, if each is non-numeric text that is unique in its column."""
    cells = {}
    for name in table.names if len(table) > 1 else []:
        try:
            column = table.column(name)
        except InputError:  # reported later, if the column is used
            return {}
        if is_missing(cell := column.values[code := column.codes[0]]):
            continue
        if not isinstance(cell, str) or np.count_nonzero(column.codes == code) > 1:
            return {}
        if code not in table.parsed(name).reasons:
            return {}
        cells[name] = cell
    return cells


def _is_numeric(table: Records, name: str) -> bool:
    """Whether the column has numbers below its first row, and nothing else but missing cells."""
    column, (numbers, reasons) = table.column(name), table.parsed(name)
    other_codes = reasons.keys() - {column.codes[0]}
    return not np.isnan(numbers).all() and all(is_missing(column.values[code]) for code in other_codes)


def _is_question(table: Records, name: str) -> bool:
    """Whether only the first cell is a phrase that ends as a prompt does or contains the column's name."""

    def is_prompt(cell: object) -> bool:
        words = re.findall(r"\w+", folded_name(cell))
        return len(words) > 1 and (str(cell).endswith(("?", ":")) or folded_name(name) in words)

    column = table.column(name)
    return is_prompt(column.values[column.codes[0]]) and sum(map(is_prompt, column.values)) == 1


def _strip_brackets(cell: str) -> str:
    return cell[1:-1].strip() if _BRACKETED.fullmatch(cell) else cell.removeprefix("in ")


def _is_unit(cell: str) -> bool:
    if len(text := _strip_brackets(cell)) > _MAX_UNIT_LENGTH:
        return False
    if _BRACKETED.fullmatch(cell) or text in CURRENCIES or re.fullmatch("USD|EUR|GBP", text):
        return True
    unit = unit_named(text)  # unrecognized text is its own base unit
    return unit.base != unit.name or bool(_BASE_UNITS.fullmatch(unit.base))
