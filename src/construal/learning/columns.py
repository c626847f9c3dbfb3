"""A table's columns as measures and classes, and its rows as evidence about degrees."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from construal import limits
from construal.arrays import Floats, Indices
from construal.errors import InputError, LimitError
from construal.records import Records, folded, folded_name, is_missing
from construal.spelling import nearest
from construal.spreadsheets import DoubtfulNumberError

_IDENTIFIER = re.compile(r"(.* )?(id|index|row|no|nr|#|unnamed: 0)|number|n", re.IGNORECASE)
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|mean|average):?")
_WITH_UNIT = re.compile(r"[$€£]\s*[\d.,]+|[+-]?[\d.,]+\s*[^\d\s.,]+")
_UNIT_IN_NAME = re.compile(r"(.+?)\s*[(\[](.+)[)\]]")
_ANSWERS = {
    **dict.fromkeys(["yes", "y", "true", "t", "1"], True),
    **dict.fromkeys(["no", "n", "false", "f", "0"], False),
}
_FEW_CLASSES = 12
_FARTHEST = 1e6
_TO_CLASSIFY = " If the column holds classes, name it in `categorical`, or with --categorical."


@dataclass(frozen=True)
class Measure:
    """A numeric column. It has one degree: the number, less the mean, over the spread."""

    name: str
    mean: float
    spread: float
    width = 1


@dataclass(frozen=True)
class Classes:
    """Two classes share one degree, which is positive for the second. Of more, the highest degree's holds."""

    name: str
    labels: tuple[Any, ...]
    answers: bool = False
    """Whether the labels say no and yes to the column's name."""
    numbers: bool = False
    """Whether they are the only two values of a numeric column. Another number counts as the nearer."""

    @property
    def width(self) -> int:
        return 1 if len(self.labels) == 2 else len(self.labels)


Column = Measure | Classes


class Evidence(NamedTuple):
    measures: Floats
    """(measures, rows), standardised, with NaN where missing."""
    classes: Indices
    """(columns of classes, rows), with -1 where missing."""


def name_and_unit(header: str) -> tuple[str, str | None]:
    """A header such as "weight (lb)" gives both."""
    both = _UNIT_IN_NAME.fullmatch(header)
    return (both[1], both[2].strip()) if both else (header, None)


def columns_of(
    table: Records,
    categorical: Collection[str],
    ignored: Collection[str],
    target: str | None,
    notes: list[str],
) -> tuple[list[Classes], list[Measure]]:
    """In order of their names, so that the order in the table changes nothing."""
    _refuse_totals(table)
    columns = []
    for name in sorted((name for name in table.names if name not in ignored), key=folded):
        column = _column(table, table.require(name), name in categorical, notes)
        if isinstance(column, str) and name == target:
            raise InputError(f"{table.source}: the column {name!r} cannot be predicted, since {column}.")
        if isinstance(column, str):
            notes.append(f"The column {name!r} was left out, since {column}.")
        else:
            columns.append(column)
    if not columns:
        raise InputError(" ".join([f"{table.source} has no column to learn from.", *notes]))
    if (words := sum(column.width for column in columns)) > limits.LEARNT_WORDS:
        raise LimitError(
            f"{table.source} has {words:,} measures and classes; the limit is {limits.LEARNT_WORDS:,}. "
            "Leave some columns out."
        )
    return [c for c in columns if isinstance(c, Classes)], [c for c in columns if isinstance(c, Measure)]


def _refuse_totals(table: Records) -> None:
    """A spreadsheet's last rows may sum up the others, and would pass for giants."""
    for column in map(table.column, table.names):
        for row in range(max(len(table) - 3, 1), len(table)):
            code = column.codes[row]
            if _TOTAL.fullmatch(folded(column.values[code])) and (column.codes == code).sum() == 1:
                table.refuse(
                    column,
                    code,
                    f"{column.values[code]!r} looks like a summary, not an individual. Remove that row.",
                )


def _column(table: Records, name: str, categorical: bool, notes: list[str]) -> Column | str:
    """The column, or why it is of no use."""
    cells, (_, reasons) = table.column(name), table.parsed(name)
    sizes = np.bincount(cells.codes)
    words = {
        c: cells.values[c] for c, reason in reasons.items() if not isinstance(reason, DoubtfulNumberError)
    }
    words |= {code: value for code, value in enumerate(cells.values) if isinstance(value, bool)}
    numeric = len(table) - sizes[list(words)].sum()
    present = len(table) - sum(sizes[code] for code, word in words.items() if is_missing(word))
    with_unit = sum(sizes[code] for code, word in words.items() if _WITH_UNIT.fullmatch(str(word)))
    if not present:
        return "it is empty"
    measured = 2 * numeric > present or (
        2 * (numeric + with_unit) > present and len(sizes) > _FEW_CLASSES / 2
    )
    if measured and not categorical:
        hint = " Put a unit in the header, as in 'weight (lb)'." if with_unit else _TO_CLASSIFY
        return _measure(name, table.numbers(name, hint))
    codes, labels = table.categories(name)
    if numeric == present and words.keys() == reasons.keys():  # "1" and "1.0" are one class
        spelled = dict(zip(map(table.number_reader(name), labels), labels, strict=True))
        labels = [spelled[number] for number in sorted(spelled)]
        codes = table.positions(name, labels, "class")
    if len(labels) < 2:
        return "every row has the same value"
    if not categorical and (len(labels) == present > 2 or len(labels) > max(present / 2, _FEW_CLASSES)):
        return "nearly every row has its own value"
    if len(labels) > limits.CLASSES:
        raise LimitError(
            f"{table.source}, column {name!r}: there are {len(labels):,} classes; the limit is "
            f"{limits.CLASSES}. A column that is not classes can be left out with `ignore`, or --ignore."
        )
    notes += _slips(table, name, codes, labels)
    if len(labels) == 2 and {_ANSWERS.get(folded(label)) for label in labels} == {False, True}:
        return Classes(name, tuple(sorted(labels, key=lambda label: _ANSWERS[folded(label)])), answers=True)
    return Classes(name, tuple(labels))


def _measure(name: str, numbers: Floats) -> Column | str:
    known = numbers[~np.isnan(numbers)]
    distinct = np.unique(known)
    if len(distinct) < 2:
        return "every row has the same value"
    if _IDENTIFIER.fullmatch(folded_name(name)) and len(distinct) == len(numbers) and not (known % 1).any():
        return "it numbers the rows"
    if len(distinct) == 2 and len(known) > 2:  # 0 and 1, in whatever unit
        return Classes(
            name,
            tuple(int(x) if x.is_integer() else x for x in distinct.tolist()),
            answers=True,
            numbers=True,
        )
    size = abs(distinct).max()
    return Measure(name, float(size * np.mean(known / size)), float(size * np.std(known / size)))


def _slips(table: Records, name: str, codes: Indices, labels: Sequence[Any]) -> Iterator[str]:
    """A class with one member, spelled almost as a common one is."""
    sizes = np.bincount(codes[codes >= 0])
    common = [label for label, size in zip(labels, sizes, strict=True) if size >= 3]
    for code in np.flatnonzero(sizes == 1).tolist():
        if not re.search(r"\d", str(labels[code])) and (close := nearest(labels[code], common, cutoff=0.75)):
            place = table.place(int(np.argmax(codes == code)), name)
            yield f"{place}: {labels[code]!r} is a class of one. Did you mean {close[0]!r}?"


def find_column(table: Records, name: str) -> str | None:
    """With or without the unit in its header."""
    bare = folded_name(name_and_unit(name)[0])
    alike = [own for own in table.names if folded_name(name_and_unit(own)[0]) == bare]
    return table.find(name) or (alike[0] if len(alike) == 1 else None)


def evidence(
    table: Records, classes: Sequence[Classes], measures: Sequence[Measure], found: dict[str, str]
) -> Evidence:
    """`found` has the table's own name for each column that it has."""
    numbers, codes = np.full((len(measures), len(table)), np.nan), np.full((len(classes), len(table)), -1)
    for row, measure in zip(numbers, measures, strict=True):
        if measure.name in found:
            with np.errstate(over="ignore"):  # what overflows is clipped
                row[:] = (table.numbers(found[measure.name]) - measure.mean) / measure.spread
    for own, column in zip(codes, classes, strict=True):
        if column.name in found:
            own[:] = _codes(table, found[column.name], column)
    return Evidence(numbers.clip(-_FARTHEST, _FARTHEST), codes)


def _codes(table: Records, name: str, column: Classes) -> Indices:
    plain = column.answers and all(folded(label) in _ANSWERS for label in column.labels)
    in_words = plain and all(is_missing(v) or folded(v) in _ANSWERS for v in table.column(name).values)
    if column.numbers and not in_words:
        numbers = table.numbers(name)
        return np.where(np.isnan(numbers), -1, numbers > sum(label / 2 for label in column.labels))
    answers = {word: column.labels[answer] for word, answer in _ANSWERS.items() if plain}
    return table.positions(name, column.labels, "class", answers)
