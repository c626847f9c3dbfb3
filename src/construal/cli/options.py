"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import construal
from construal import InputError
from construal.cli.console import print_remarks
lazy from construal.cli.premises import read_premises
lazy from construal.inference.preparation import split_premises

Theory = Annotated[str, typer.Option(metavar="NAME", help="finite, classical or bernardy2018.")]
Lexicon = Annotated[
    Path | None, typer.Option(metavar="PATH", help="A TOML file that adds to the built-in lexicon.")
]
Learn = Annotated[
    Path | None, typer.Option(metavar="TABLE.csv", help="A table of individuals to learn words from.")
]
Tolerance = Annotated[float, typer.Option(metavar="ERROR", help="The standard error to reach.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same answer.")]


def repeated(metavar: str, description: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=f"{description} It can repeat.")


def premises(written: list[str] | None, files: list[Path] | None) -> list[str]:
    """The sentences on the command line, then those in the files."""
    return [*split_premises(written or []), *(one for path in files or [] for one in read_premises(path))]


def words(
    lexicon: Path | None, table: Path | None, seed: int, progress: Callable[[construal.Progress], None]
) -> Any:
    """The `lexicon` argument for a file, a table to learn from, or both."""
    if table is None:
        return lexicon
    meanings = construal.learn(table, lexicon=lexicon, seed=seed, progress=progress)
    print_remarks(meanings.notes)
    return meanings


def pairs(written: list[str] | None, option: str, form: str) -> list[tuple[str, str]]:
    """From a repeated option whose values are as `form`, such as NAME=COLUMN."""
    for item in (item for item in written or [] if "=" not in item):
        raise InputError(f"Write --{option} as {form}, not {item!r}.")
    return [(name.strip(), value.strip()) for name, value in (item.split("=", 1) for item in written or [])]
