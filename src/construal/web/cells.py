"""Parsing the truth table's cells as typed, with the parsers that `construal rsa` uses for a file."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypedDict

from construal.rsa.truth_table import parse_truth_value
from construal.spreadsheets import decimal_marks, number

CellPath = tuple[str | int, ...]
"""A field of the request, then the cell's indices in it."""


class CellError(TypedDict):
    path: CellPath
    message: str


class ParsedCells(NamedTuple):
    """An invalid cell's value is NaN, and `errors` has an entry for it."""

    meaning: list[list[float]]
    prior: list[float] | None
    cost: list[float] | None
    errors: list[CellError]


def parse_cells(
    worlds: Sequence[str],
    utterances: Sequence[str],
    meaning: Sequence[Sequence[str]],
    prior: Sequence[str] | None,
    cost: Sequence[str] | None,
) -> ParsedCells:
    errors = [*_find_duplicate_names("worlds", worlds), *_find_duplicate_names("utterances", utterances)]
    texts = [text.strip() for row in [*meaning, prior or (), cost or ()] for text in row]
    decimal_commas = "," in decimal_marks(texts)

    def parse_row(row: Sequence[str], parse: Callable[[str], float], *path: str | int) -> list[float]:
        values = []
        for index, text in enumerate(row):
            try:
                values.append(parse(text.strip()))
            except ValueError as error:
                errors.append(CellError(path=(*path, index), message=f"{error}."))
                values.append(math.nan)
        return values

    truth_values = [parse_row(row, parse_truth_value, "meaning", index) for index, row in enumerate(meaning)]
    weights = parse_row(prior, partial(_parse_weight, decimal_commas), "prior") if prior else None
    costs = parse_row(cost, partial(_parse_cost, decimal_commas), "cost") if cost else None
    if weights and not any(weights):
        errors.append(CellError(path=("prior", 0), message="every prior is 0; at least one must be above 0."))
    return ParsedCells(truth_values, weights, costs, errors)


def _find_duplicate_names(field: str, names: Sequence[str]) -> list[CellError]:
    return [
        CellError(path=(field, index), message=f"the name “{name}” is already used; choose another.")
        for index, name in enumerate(names)
        if name in names[:index]
    ]


def _parse_cost(decimal_commas: bool, text: str) -> float:
    return _parse_finite_number(decimal_commas, text) if text else 0.0


def _parse_weight(decimal_commas: bool, text: str) -> float:
    if not text:
        raise ValueError("the cell is empty; write a number such as 1, 0.25 or 1/4")
    if (weight := _parse_finite_number(decimal_commas, text)) < 0:
        raise ValueError("a prior cannot be negative")
    return weight


def _parse_finite_number(decimal_commas: bool, text: str) -> float:
    if not math.isfinite(value := number(text, decimal_commas)):
        raise ValueError(f"{text!r:.60} is too large")
    return value
