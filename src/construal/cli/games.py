"""A game from a truth table and the options that go with it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from construal import InputError
lazy from construal.rsa import Game
lazy from construal.rsa.truth_table import read_truth_table
lazy from construal.spreadsheets import number

_WEIGHTS = "NAME=NUMBER"

Table = Annotated[
    Path, typer.Argument(metavar="TABLE.csv", help="A header of worlds, then a row for each utterance.")
]
Prior = Annotated[
    list[str] | None,
    typer.Option(metavar=_WEIGHTS, help="A world's weight. Repeat it, or list all in order: 0.2,0.5,0.3."),
]
Cost = Annotated[
    list[str] | None,
    typer.Option(metavar=_WEIGHTS, help="An utterance's cost, in the same way. The default is 0."),
]


def read_game(table: Path, prior: list[str] | None, cost: list[str] | None, alpha: float) -> Game:
    sheet = read_truth_table(table)
    return Game(
        sheet.worlds,
        sheet.utterances,
        sheet.meaning,
        prior=(sheet.prior or {}) | _numbers(prior or [], sheet.worlds, "prior") or None,
        cost=(sheet.cost or {}) | _numbers(cost or [], sheet.utterances, "cost") or None,
        alpha=alpha,
    )


def _numbers(options: Sequence[str], labels: Sequence[str], option: str) -> dict[str, float]:
    """From `name=number` items, or from bare numbers in the table's order."""
    folded = {label.casefold(): label for label in labels} | {label: label for label in labels}
    items = []
    for written in options:
        # A lone item is taken whole, since its name or number may hold a comma.
        items += (
            [written]
            if written.count("=") == 1 or written.rpartition("=")[0] in folded
            else written.split(",")
        )
    named, listed = {}, []
    for item in items:
        name, equals, value = (part.strip() for part in item.rpartition("="))
        label = folded.get(name, folded.get(name.casefold(), name))
        if label in named:
            raise InputError(f"--{option} is given twice for {label!r}.")
        try:
            if equals:
                named[label] = number(value)
            else:
                listed.append(number(value))
        except ValueError as error:
            raise InputError(f"--{option} {item}: {error}.") from None
    if listed and (named or len(listed) != len(labels)):
        raise InputError(
            f"Write --{option} as {_WEIGHTS} throughout, or as {len(labels)} numbers in the table's order."
        )
    return named or dict(zip(labels, listed, strict=False))
