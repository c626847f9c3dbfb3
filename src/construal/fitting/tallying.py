"""From rows that have been read to blocks of situations, in which identical trials are counted once."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from construal import limits
from construal.arrays import Floats, Indices
from construal.errors import InputError, LimitError
from construal.fitting.family import Condition, Family
from construal.fitting.trials import Block, Rows, Trials, combinations
from construal.records import Records
from construal.rsa import Agent
from construal.rsa.engine.axes import afford


class Part(NamedTuple):
    """The rows of one table that share a role and a model."""

    role: str
    condition: Condition
    agent: Agent
    given: dict[str, Indices]
    response: dict[str, Indices]
    groups: list[Indices]
    counts: Floats
    ratings: Floats | None
    places: Indices


def tally(
    parts: Sequence[Part],
    family: Family,
    offered: Any,
    tables: Sequence[Records],
    levels: dict[str, list[Any]],
    notes: list[str],
) -> Trials:
    """`levels` has the labels of each column by which parameters vary, in the order of `Part.groups`."""
    units, first = combinations(
        groups := [np.concatenate(codes) for codes in zip(*[part.groups for part in parts], strict=True)],
        sum(len(part.places) for part in parts),
    )
    blocks, cells, start = [], [], 0
    for part, own in zip(parts, np.split(units, np.cumsum([len(p.places) for p in parts])), strict=False):
        block, cell = _block(part, own, family, offered)
        blocks.append(block)
        cells.append(start + cell)
        start += block.offered.size
    ratings = [np.zeros(len(part.places)) if part.ratings is None else part.ratings for part in parts]
    columns: list[Any] = [cells, [part.counts for part in parts], ratings, [part.places for part in parts]]
    order = np.argsort(np.concatenate(columns[-1]), kind="stable")
    rows = Rows(*(np.concatenate(column)[order] for column in columns))
    level_of_unit = {name: codes[first] for name, codes in zip(levels, groups, strict=True)}
    trials = Trials(blocks, rows, tables, levels, level_of_unit, notes)
    if (strange := (trials.counts > 0) & ~trials.offered).any():
        raise InputError(f"{trials.place(strange)[0]}: this response is not among those offered.")
    return trials


def _block(part: Part, units: Indices, family: Family, is_offered: Any) -> tuple[Block, Indices]:
    model = family.model(part.condition)
    for names in part.given, part.response:
        afford(part.agent.scope.axes([*names]))
    given, response = ({name: model.variables[name] for name in own} for own in (part.given, part.response))
    shape, width = [*map(len, given.values())], math.prod(map(len, response.values()))
    situation = np.ravel_multi_index([*part.given.values()], shape) if shape else np.zeros_like(units)
    option = np.ravel_multi_index([*part.response.values()], [*map(len, response.values())])
    codes, first = combinations([situation, units], len(units))
    if (size := len(first) * width) > limits.TABLE_CELLS:
        raise LimitError(
            f"The {part.role} trials have {size:,} options in all their situations; "
            f"the limit is {limits.TABLE_CELLS:,}."
        )
    offered = np.ones((len(first), width), bool)
    if is_offered is not None:
        afford(part.agent.scope.axes([*given, *response]))
        table = model.table(is_offered)().to_xarray()
        for name in (name for name in table.dims if name not in given | response):
            raise InputError(f"offered reads {name}, which the {part.role} trials do not state.")
        whole = table.expand_dims([name for name in given | response if name not in table.dims])
        shape += map(len, response.values())
        offered = np.broadcast_to(whole.transpose(*given, *response) > 0, shape).reshape(-1, width)
        offered = offered[situation[first]]
    rated = part.ratings is not None
    block = Block(
        part.role,
        part.condition,
        part.agent.name,
        given,
        response,
        situation[first],
        units[first],
        offered,
        rated,
    )
    return block, codes * width + option
