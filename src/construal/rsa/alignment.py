"""Matching the index levels of a pandas, xarray or result table to a model's variables."""

import difflib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from construal.arrays import Indices
from construal.errors import InputError, LabelError
from construal.rsa.engine.axes import Axes, Axis, Label, without
from construal.spelling import suggestion


class Level(NamedTuple):
    """One dimension of a table, or one level of a MultiIndex."""

    name: Any
    labels: Sequence[Label]
    codes: Indices
    """Indices into `labels`, which broadcast against the table's data."""


def find_variable(name: Any, variables: Mapping[str, Axis]) -> Axis | None:
    """Return the variable that a level's name denotes. Letter case and a plural -s are ignored."""
    if not isinstance(name, str):
        return None
    matches = (axis for key, axis in variables.items() if normalize_name(key) == normalize_name(name))
    return variables.get(name) or next(matches, None)


def normalize_name(name: Any) -> str:
    return str(name).strip().casefold().removesuffix("s")


def split_index(index: Any, dimension: int, ndim: int, variables: Mapping[str, Axis]) -> list[Level]:
    """Return the levels of a pandas index, which labels `dimension` of an array of `ndim` dimensions."""
    shape = [-1 if position == dimension else 1 for position in range(ndim)]
    is_named = any(find_variable(name, variables) for name in index.names)
    # A MultiIndex may hold the values of one variable whose values are tuples.
    if not is_named and any(_contains_labels(axis, index) for axis in variables.values()):
        return [Level(index.name, index.tolist(), np.arange(len(index)).reshape(shape))]
    levels = []
    for number, name in enumerate(index.names):
        codes, labels = index.get_level_values(number).factorize(use_na_sentinel=False)
        levels.append(Level(name, labels.tolist(), codes.reshape(shape)))
    return levels


def match_levels(levels: Sequence[Level], axes: Axes, variables: Mapping[str, Axis], what: str) -> Axes:
    """Return each level's variable: by name among `variables`, or else by labels and order among `axes`."""
    named = [find_variable(level.name, variables) for level in levels]
    matched = [axis for axis in named if axis]
    for axis in matched:
        if matched.count(axis) > 1:
            raise InputError(f"{what} has two dimensions named {axis.name}.")
    unnamed = [level for level, axis in zip(levels, named, strict=True) if not axis]
    remaining = iter(_match_by_labels(unnamed, without(axes, matched), what))
    result = tuple(axis or next(remaining) for axis in named)
    if axes and result and set(axes).isdisjoint(result):
        raise InputError(
            f"{what} is indexed by {_join_names(result)}, but must be indexed by {_join_names(axes)}."
        )
    return result


def _match_by_labels(levels: Sequence[Level], axes: Axes, what: str) -> Axes:
    if len(levels) > len(axes):
        raise InputError(
            f"{what} has more dimensions than there are variables for it. "
            "Name each dimension after its variable, as with rename_axis, or list them in Model.table."
        )
    positional = axes[: len(levels)]
    candidates = [[axis for axis in axes if _contains_labels(axis, level.labels)] for level in levels]
    if all(axis in compatible for axis, compatible in zip(positional, candidates, strict=True)):
        for level, axis, compatible in zip(levels, positional, candidates, strict=True):
            _check_misspelling(level, axis, compatible, what)
        return positional
    assignments = list(itertools.islice(_list_assignments(candidates), 2))
    if len(assignments) > 1:
        raise InputError(
            f"{what} has labels that fit {_join_names(axes)} in several ways. "
            "Name each dimension after its variable, as with rename_axis."
        )
    # With no assignment, looking the labels up by position reports the one at fault.
    return assignments[0] if assignments else positional


def _list_assignments(candidates: Sequence[Sequence[Axis]]) -> Iterator[Axes]:
    return (axes for axes in itertools.product(*candidates) if len(set(axes)) == len(axes))


def _check_misspelling(level: Level, axis: Axis, compatible: Sequence[Axis], what: str) -> None:
    """Reject a name that resembles another variable with the same labels. Utterances are often “word”."""
    if isinstance(level.name, str) and axis.name != "utterance":
        names = [other.name for other in compatible]
        if difflib.get_close_matches(level.name, names, n=1) not in ([], [axis.name]):
            raise InputError(f"{what} has a dimension {level.name!r}. {suggestion(level.name, names)}")


def _contains_labels(axis: Axis, labels: Sequence[Label]) -> bool:
    try:
        for label in labels:
            axis.position(label)
    except LabelError:
        return False
    return True


def _join_names(axes: Axes) -> str:
    return " and ".join(axis.name for axis in axes)
