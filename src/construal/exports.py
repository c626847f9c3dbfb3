"""The export formats of experiment platforms: Ibex and PCIbex, Qualtrics, jsPsych and MTurk."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd

from construal.arrays import Booleans
from construal.errors import InputError
from construal.spreadsheets import Columns, Sheet

_IBEX_SCHEMA_START = re.compile(r"# (Columns below this comment are|The lines below this comment are in)")
_IBEX_COLUMN = re.compile(r"#\s+(?:Col\. )?(\d{1,4})[.:] (.*?)\.?,*\s*")
_IBEX_GROUP_LINE = re.compile(r"# Line \d+:")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')
_QUALTRICS_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:""")
_QUALTRICS_DESCRIPTIONS = {
    ("StartDate", "Start Date"),
    ("EndDate", "End Date"),
    ("RecordedDate", "Recorded Date"),
    ("ResponseId", "Response ID"),
    ("Duration (in seconds)", "Duration (in seconds)"),
    ("Status", "Response Type"),
    ("V1", "ResponseID"),
}
_QUALTRICS_TEST_STATUSES = {"Survey Preview", "Survey Test", "Spam", "Preview Spam", "1", "2", "8", "9"}
_JSPSYCH_RESPONSES = "response", "responses"
_SAMPLE_CHARACTERS = 100_000


def parse_export(text: str, source: str) -> Columns | None:
    """Parse Ibex results, a JSON array of objects, or JSON Lines. Return None for any other text."""
    if text.lstrip()[:1] == "#" and _IBEX_SCHEMA_START.search(text, 0, _SAMPLE_CHARACTERS):
        lines = text.split("\n")
        note = f"Ibex comment lines in {source} were skipped: {sum(line[:1] == '#' for line in lines):,}."
        return _build_columns(dict(_parse_ibex_rows(lines, source)))._replace(notes=(note,))
    if start := _JSON_START.match(text):
        try:
            objects = json.loads(text) if start[1] else list(map(json.loads, text.strip().split("\n")))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{source} is not valid JSON: {error}.") from None
        if not all(isinstance(item, dict) for item in objects):
            raise InputError(f"{source}: every row must be a JSON object.")
        return _build_columns(dict(enumerate(objects, 1)))
    return None


def _parse_ibex_rows(lines: Sequence[str], source: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each line number and row.

    Comments define a schema, or several that consecutive rows cycle through. PCIbex lists only the columns
    that differ from the previous schema.
    """
    schemas, row_count = [dict[int, str]()], 0
    for line_number, line in enumerate(lines, 1):
        if _IBEX_SCHEMA_START.match(line):
            schemas, row_count = [{}], 0
        elif _IBEX_GROUP_LINE.match(line):
            schemas += [{}] if schemas[-1] else []
        elif column := _IBEX_COLUMN.fullmatch(line):
            schemas[-1][int(column[1])] = column[2]
        elif line.strip(", \t") and not line.startswith("#"):
            schema, cells = schemas[row_count % len(schemas)], line.rstrip(",").split(",")
            names = [schema[index] for index in sorted(schema)]
            # Some PCIbex versions declare the controller's column and omit its cells.
            if names[2:3] == ["Controller name"] and "".join(cells[2:3]).isdecimal():
                del names[2]
            if len(cells) > len(names):
                raise InputError(
                    f"{source}, row {line_number}: this row has {len(cells)} cells, "
                    f"but the comments above it name {len(names)} columns."
                )
            row_count += 1
            yield line_number, dict(zip(_number_duplicates(names), map(unquote, cells), strict=False))


def _number_duplicates(names: Sequence[str]) -> Iterator[str]:
    counts = Counter[str]()
    for name in names:
        counts[name] += 1
        yield name if counts[name] == 1 else f"{name} {counts[name]}"


def _build_columns(rows: dict[int, dict[str, Any]]) -> Columns:
    """`rows` maps row numbers to rows. The columns are the union of their keys."""
    names = list(dict.fromkeys(name for row in rows.values() for name in row))
    cells = [np.array([_format_json(row.get(name)) for row in rows.values()], object) for name in names]
    return Columns(names, cells, np.array(list(rows), np.intp), np.zeros(0, np.intp), Sheet([], False))


def _format_json(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _parse_json(cell: Any) -> Any:
    """The object or array in `cell`, or None."""
    if isinstance(cell, str) and cell.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell if isinstance(cell, dict | list) else None


def is_jspsych(names: Collection[str]) -> bool:
    return "trial_type" in names and not {"trial_index", "time_elapsed", "internal_node_id"}.isdisjoint(names)


def normalize_export(columns: Columns, source: str, expected_names: Collection[str]) -> Columns:
    """Remove extra header rows, and expand JSON cells that `expected_names` refer to as "column.key"."""
    if not len(columns.rows) or not columns.names:
        return columns
    test_statuses = _get_qualtrics_test_statuses(columns)
    if (is_header := _find_header_rows(columns)).any():
        first_row = columns.rows[int(np.argmax(is_header))]
        note = f"Extra header rows were skipped: {is_header.sum():,}, first {source}, row {first_row}."
        columns = columns.select_rows(~is_header)._replace(notes=(*columns.notes, note))
    if test_statuses:
        statuses = columns.cells[columns.names.index("Status")]
        is_test = _match_text(statuses, test_statuses.__contains__)
        if is_test.any() and not is_test.all():
            note = f"Qualtrics previews, tests and spam in {source} were skipped: {is_test.sum():,}."
            columns = columns.select_rows(~is_test)._replace(notes=(*columns.notes, note))
    for name in columns.names:
        prefix = f"{name}.".casefold()
        if any(path.casefold().startswith(prefix) and path not in columns.names for path in expected_names):
            columns = _expand_json(columns, name)
    if is_jspsych(columns.names):
        cells = [
            _unwrap_responses(values, columns) if name in _JSPSYCH_RESPONSES else values
            for name, values in zip(columns.names, columns.cells, strict=True)
        ]
        columns = columns._replace(cells=cells)
    return columns


def _get_qualtrics_test_statuses(columns: Columns) -> set[str]:
    """The "Status" labels and codes of previews, tests and spam. Empty if the table is not from Qualtrics."""
    if (
        "Status" not in columns.names
        or str(columns.cells[columns.names.index("Status")][0]) != "Response Type"
    ):
        return set()
    return _QUALTRICS_TEST_STATUSES


def _match_text(cells: Any, predicate: Callable[[str], object]) -> Booleans:
    """Apply `predicate` to each text cell, or once to each category."""
    if isinstance(cells, pd.Categorical):
        return np.asarray(np.append(_match_text(cells.categories, predicate), False)[cells.codes])
    if cells.dtype.kind in "biufc":
        return np.zeros(len(cells), bool)
    return np.array([isinstance(cell, str) and bool(predicate(cell)) for cell in cells], bool)


def _equals_name(name: str, cell: str) -> bool:
    return cell.strip("\ufeff \t") == name


def _find_header_rows(columns: Columns) -> Booleans:
    """Mark Qualtrics' question and import ID rows, and the headers inside concatenated files."""
    is_header = np.zeros(len(columns.rows), bool)
    if len(columns.names) > 1:
        indices = np.arange(len(is_header))
        pairs = zip(columns.names, columns.cells, strict=True)
        # Categorical columns are the cheapest to compare, and usually leave no candidates.
        for name, cells in sorted(pairs, key=lambda pair: not isinstance(pair[1], pd.Categorical)):
            if len(indices):
                indices = indices[_match_text(cells[indices], partial(_equals_name, name))]
        is_header[indices] = True
    for name, cells in zip(columns.names, columns.cells, strict=True):
        if isinstance(cells[0], str) and (name, cells[0]) in _QUALTRICS_DESCRIPTIONS:
            is_header |= _match_text(cells, cells[0].__eq__)
            break
    for cells in columns.cells:
        if (in_first_rows := _match_text(np.asarray(cells[:2], object), _QUALTRICS_IMPORT_ID.match)).any():
            is_import_id = _match_text(cells, _QUALTRICS_IMPORT_ID.match)
            is_header |= is_import_id
            if not in_first_rows[0]:
                is_header[:-1] |= is_import_id[1:]
            break
    return is_header


def _expand_json(columns: Columns, name: str) -> Columns:
    """Add a column "name.key" for each key in the column's objects. An array gives a row per element."""
    indices, objects = [], []
    for index, value in enumerate(map(_parse_json, columns.cells[columns.names.index(name)])):
        for item in value if value and isinstance(value, list) else [value]:
            indices.append(index)
            objects.append(item if isinstance(item, dict) else {})
    if not any(objects):
        return columns
    columns, fields = columns.select_rows(np.array(indices)), _build_columns(dict(enumerate(objects)))
    return columns._replace(
        names=[*columns.names, *(f"{name}.{key}" for key in fields.names)],
        cells=[*columns.cells, *fields.cells],
    )


def _unwrap_responses(cells: Any, columns: Columns) -> Any:
    """Replace a one-question survey's object by its answer, and a null response by an empty cell."""
    responses = np.array(cells, object)
    for index, value in enumerate(map(_parse_json, responses)):
        if isinstance(value, dict) and len(value) == 1:
            (answer,) = value.values()
            responses[index] = _format_json(
                answer[0] if isinstance(answer, list) and len(answer) == 1 else answer
            )
    if "rt" in columns.names:  # with a response time, "null" is a label
        has_no_time = _match_text(columns.cells[columns.names.index("rt")], {"null", ""}.__contains__)
        responses[has_no_time & _match_text(responses, "null".__eq__)] = ""
    return responses
