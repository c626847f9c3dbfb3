"""Excel and OpenDocument workbooks, converted to tab-separated text."""

import csv
import io
import os
import re
from collections.abc import Callable

lazy import python_calamine

from construal.errors import InputError
from construal.spelling import listed, suggestion

_SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_PATH_WITH_SHEET = re.compile(r"(.+\.(?:xls[xmb]?|ods))#(.+)", re.IGNORECASE)
_HEADER_SEARCH_ROWS = 50

type Grid = list[list[str]]


def split_sheet_name(path: str) -> tuple[str, str | None]:
    """Split "book.xlsx#Trials" into the file's path and the sheet's name."""
    match = _PATH_WITH_SHEET.fullmatch(path)
    return (match[1], match[2]) if match and not os.path.exists(path) else (path, None)


def is_workbook(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def convert_workbook(
    data: bytes, path: str, sheet_name: str | None, is_column_name: Callable[[str], bool]
) -> tuple[str, list[str]]:
    """Return one sheet as tab-separated text, and a note if other sheets have data.

    Without `sheet_name`, exactly one visible sheet must be the best match for `is_column_name`.
    """
    try:
        workbook = python_calamine.load_workbook(io.BytesIO(data))
        if sheet_name is not None and sheet_name not in workbook.sheet_names:
            hint = suggestion(sheet_name, workbook.sheet_names)
            raise InputError(f"{path} has no sheet {sheet_name!r}. {hint}")
        visible = python_calamine.SheetVisibleEnum.Visible
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == visible]
        grids = {
            name: grid
            for name in ([sheet_name] if sheet_name else names)
            if (grid := _read_grid(workbook, name))
        }
    except python_calamine.CalamineError as error:
        raise InputError(f"Cannot read {path} as a workbook: {error}.") from None
    if not grids:
        raise InputError(f"{path} holds no table.")
    scores = {name: _score_grid(grid, is_column_name) for name, grid in grids.items()}
    selected, *ties = [name for name, score in scores.items() if score == max(scores.values())]
    if ties:
        raise InputError(
            f"{path} has tables on the sheets {listed(list(map(repr, [selected, *ties])))}. "
            f"Select one, as in {f'{path}#{selected}'!r}."
        )
    output = io.StringIO()
    csv.writer(output, delimiter="\t", lineterminator="\n").writerows(grids[selected])
    return output.getvalue(), [f"{path}: only the sheet {selected!r} was read."] if len(grids) > 1 else []


def _read_grid(workbook: python_calamine.CalamineWorkbook, sheet_name: str) -> Grid:
    try:
        sheet = workbook.get_sheet_by_name(sheet_name, load_merged_cells=True)
        merged_ranges = sheet.merged_cell_ranges
    except python_calamine.MergedCellsNotSupported:  # OpenDocument
        sheet, merged_ranges = workbook.get_sheet_by_name(sheet_name, load_merged_cells=False), []
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    grid = [list(map(_format_cell, row)) for row in rows]
    # A vertically merged cell applies to each of its rows. A horizontally merged one is usually a title.
    for (top, left), (bottom, right) in merged_ranges:
        for row in grid[top + 1 : bottom + 1] if left == right else []:
            row[left : left + 1] = grid[top][left : left + 1]
    return grid


def _format_cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # the precision that Excel displays
    return value.value if isinstance(value, python_calamine.CellError) else str(value)


def _score_grid(grid: Grid, is_column_name: Callable[[str], bool]) -> tuple[bool, int]:
    """Whether the sheet has several rows and columns, and the most expected names in one row."""
    rows = [list(filter(None, row)) for row in grid[:_HEADER_SEARCH_ROWS]]
    name_count = max(sum(map(is_column_name, set(row))) for row in rows)
    return sum(len(row) > 1 for row in rows) > 1, name_count
