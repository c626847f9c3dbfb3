"""Tables from pandas."""

from typing import Any

lazy import pandas

from construal.display.tables import GAP, ROWS_SHOWN, Cell, Table, shown


def frame_table(frame: pandas.DataFrame, shares: int, whole: bool) -> Table:
    """The last `shares` columns get bars, and the others label the rows."""
    stubs = len(frame.columns) - shares

    def cell(column: int, value: Any) -> Cell:
        if column >= stubs:
            return Cell(f"{value:.3f}", min(max(value, 0), 1))
        return Cell(f"{value:.6g}" if isinstance(value, float) else str(value))

    places = shown(len(frame), ROWS_SHOWN, whole)
    rows = [
        [Cell("...")] * len(row) if place == GAP else list(map(cell, range(len(row)), row, strict=True))
        for place, row in zip(places, frame.iloc[list(places)].itertuples(index=False), strict=True)
    ]
    return Table("", list(map(str, frame.columns)), rows, stubs)
