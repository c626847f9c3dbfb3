"""The forms that a command's result can take: text, bars, JSON, LaTeX and a plot."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
lazy import pandas

import construal
from construal import InputError
from construal.cli.console import reporting
from construal.display import latex, terminal
from construal.display.frames import frame_table
lazy from construal.plots import check_file

Form = Literal["text", "bars", "json", "latex"]


def _checked(file: Path | None) -> Path | None:
    """A plot that cannot be saved is refused before the work, and not after."""
    if file is not None:
        with reporting():
            check_file(file)
    return file


def plot_option(text: str) -> Any:
    return typer.Option(metavar="FILE", callback=_checked, help=f"{text}, as a PNG, PDF or SVG file.")


Plot = Annotated[Path | None, plot_option("Save a plot")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Latex = Annotated[bool, typer.Option("--latex", help="Print the result as a LaTeX table.")]
Bars = Annotated[
    bool | None,
    typer.Option("--bars/--no-bars", help="Draw probabilities as bars, as is the default on a terminal."),
]


def form(as_json: bool, latex: bool, bars: bool | None) -> Form:
    if as_json + latex + bool(bars) > 1:
        raise InputError("Choose one of --json, --latex and --bars.")
    if bars is None:
        bars = sys.stdout.isatty() and sys.stdout.encoding.lower().startswith("utf")
    return "json" if as_json else "latex" if latex else "bars" if bars else "text"


def frame(table: pandas.DataFrame, shares: int, form: Form, style: str, index: str = "") -> str:
    """The last `shares` columns are probabilities. `index` heads the rows' labels if they are wanted."""
    if form == "text":
        escaped = table.rename(columns=lambda name: terminal.escape_control_characters(str(name)))
        return escaped.rename_axis(columns=None).to_string(index=bool(index), float_format=style.format)
    labelled = table.reset_index(names=index, allow_duplicates=True) if index else table
    return (latex.render if form == "latex" else terminal.render)(frame_table(labelled, shares, whole=True))


def save_plot(result: Any, file: Path | None, **options: Any) -> None:
    if file is not None:
        with reporting():
            construal.plot(result, file, **options)
