"""What a result says about itself, before any format is chosen."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

ROWS_SHOWN = 40
COLUMNS_SHOWN = 12
GAP = -1
"""The position that stands for those left out."""


class Cell(NamedTuple):
    text: str
    share: float | None = None
    """The length of its bar, from 0 to 1, if it has one."""


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    stubs: int = 1
    """How many of the first columns hold labels."""
    notes: Sequence[str] = ()
    sketches: int = 0
    """How many of the last columns are drawn in characters, which a paper would not print."""


def shown(count: int, most: int, whole: bool) -> Sequence[int]:
    """The positions to show. A long run loses its middle, unless it is wanted whole."""
    end = most // 4
    return range(count) if whole or count <= most else [*range(end), GAP, *range(count - end, count)]


def stacked(tables: Iterable[Table]) -> list[Table]:
    """Neighbours with the same title and columns become one."""
    joined = []
    for _, run in groupby(tables, lambda table: (table.title, table.header)):
        alike = list(run)
        rows = [row for table in alike for row in table.rows]
        notes = dict.fromkeys(note for table in alike for note in table.notes)
        joined.append(alike[0]._replace(rows=rows, notes=list(notes)))
    return joined


def aligned(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines)
