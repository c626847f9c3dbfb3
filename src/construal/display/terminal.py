"""Text for a terminal: tables with bars, and escaped control characters."""

import re
import shutil
from collections.abc import Iterable, Sequence
from numbers import Real
from textwrap import indent

from construal.display.tables import Cell, Table, aligned
from construal.errors import InputError

_EIGHTHS, _HEIGHTS = " ▏▎▍▌▋▊▉", " ▁▂▃▄▅▆▇█"
_LENGTHS = 20, 12, 8, 5
# C0 and C1 controls other than tab and newline, and the bidirectional overrides, which reorder a line.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape_control_characters(text: str) -> str:
    """Replace each character that a terminal would act on with its Python escape sequence."""
    return _CONTROL_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def bar(share: float, length: int = _LENGTHS[0]) -> str:
    """Only 0 is empty, and only 1 is full."""
    eighths = min(max(round(8 * length * share), share > 0), 8 * length - (share < 1))
    return ("█" * (eighths // 8) + _EIGHTHS[eighths % 8].strip()).ljust(length, "·")


def sparkline(heights: Iterable[float]) -> str:
    top = max(heights := list(heights))
    return "".join(_HEIGHTS[round(8 * height / top)] for height in heights)


def render(table: Table, width: int | None = None) -> str:
    """A grid with the longest bars that fit. If none do, each row becomes a list."""
    if not isinstance(width, Real | None):
        raise InputError(f"width must be a number of columns, not {width!r:.60}.")
    width = width or shutil.get_terminal_size().columns
    header = list(map(escape_control_characters, table.header))
    for length in _LENGTHS:
        body = aligned([header, *([_text(cell, length) for cell in row] for row in table.rows)])
        if max(map(len, body.splitlines())) <= width:
            break
    else:
        body = "\n".join(
            f"{', '.join(cell.text for cell in row[: table.stubs] if cell.text)}\n{listing(table, row)}"
            for row in table.rows
        )
    return escape_control_characters("\n".join(filter(None, [table.title, body, *table.notes])))


def listing(table: Table, row: Sequence[Cell]) -> str:
    """One row, with a line for each column."""
    cells = list(zip(map(escape_control_characters, table.header), row, strict=True))[table.stubs :]
    return indent(aligned([(name, _text(cell, _LENGTHS[0])) for name, cell in cells]), "   ")


def _text(cell: Cell, length: int) -> str:
    text = escape_control_characters(cell.text)
    return text if cell.share is None else f"{bar(cell.share, length)} {text}"
