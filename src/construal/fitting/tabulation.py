"""An agent's log probabilities in a block's situations, at one setting of the numbers or at many."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
lazy import jax

from construal.arrays import Floats, Indices
from construal.fitting.family import Family
from construal.fitting.games import Freed
from construal.fitting.trials import Block, combinations
from construal.rsa.engine.axes import SWEEP_RANK, Axis, cells
from construal.rsa.engine.logspace import Array, is_numpy, namespace
from construal.rsa.engine.tables import Table

Values = Mapping[str, Array]
"""For each parameter, one number, or one for each unit. In NumPy, there may be a row of those for each of
several points."""

_FEW_COLUMNS = 4
_SWEPT_CELLS = 400_000
_CELLS_PER_CALL = 20_000
"""A call to the engine costs about as much as this many cells."""


class Tabulation:
    def __init__(self, family: Family, block: Block) -> None:
        self._family, self._block = family, block
        model = family.model(block.condition)
        agent = model[block.agent]
        # A function may build another kind of model at other values.
        self._read = {*agent.scope.defaults, *family.arguments} if family.arguments else agent.parameters
        self._slots = {slot.parameter.name for slot in model.slots} if isinstance(model, Freed) else set()
        self._units, self._unit = np.unique(block.units, return_inverse=True)
        self._situations, self._situation = np.unique(block.situations, return_inverse=True)
        self._shape = [len(labels) for labels in block.given.values()]
        whole = math.prod(self._shape) * block.offered.shape[1]
        self._few = len(self._situations) * (_CELLS_PER_CALL + block.offered.shape[1]) < whole
        largest = max(cells(term.axes) for term in agent.upstream())
        self._at_once = 1 if self._few else max(_SWEPT_CELLS // largest, 1)

    def logs(self, values: Values) -> Array:
        """(situations, options), after any axis of points."""
        own = {name: value for name, value in values.items() if name in self._read}
        varying = {name: value[..., self._units] for name, value in own.items() if np.ndim(value)}
        if not varying:
            return self._table(own)[self._situation]
        if namespace(*varying.values()) is not np:
            return jax.vmap(lambda some: self._table({**own, **some}))(varying)[self._unit, self._situation]
        settings = np.stack(np.broadcast_arrays(*varying.values()), axis=-1)
        setting, first = _distinct(rows := settings.reshape(-1, len(varying)))
        tables = self._tables(own, list(varying), rows[first])
        return tables[setting.reshape(settings.shape[:-1])[..., self._unit], self._situation]

    def _tables(self, values: Values, names: list[str], settings: Floats) -> Floats:
        """One for each row of settings. Rows that one sweep can hold go to the engine together.

        A sweep holds any slots, which no function of the user's reads, and one other of the model's
        parameters, whose values a function takes from the sweep's labels.
        """
        swept = np.array([name in self._slots for name in names])
        others = [at for at in np.flatnonzero(~swept) if names[at] not in self._family.arguments]
        leader = max(others, key=lambda at: len(set(settings[:, at])), default=swept.argmax())
        swept[leader] |= bool(others)
        group, first = _distinct(settings[:, ~swept])
        tables = np.empty((len(settings), len(self._situations), self._block.offered.shape[1]))
        for rows in (np.flatnonzero(group == at) for at in range(len(first))):
            for some in np.split(rows, range(self._at_once, len(rows), self._at_once)):
                own = settings[some].T
                axis = Axis(names[leader], own[leader].tolist(), SWEEP_RANK)
                sweep = {names[at]: Table((axis,), own[at]) for at in np.flatnonzero(np.ptp(own, axis=1))}
                tables[some] = self._table({**values, **dict(zip(names, own[:, 0], strict=True))}, sweep)
        return tables

    def _table(self, values: Values, sweep: Mapping[str, Table] | None = None) -> Array:
        """A row for each distinct situation, after the sweep's axis."""
        block, family, sweep = self._block, self._family, sweep or {}
        agent: Any = family.model(block.condition, values)[block.agent]
        scope = agent.scope
        # Slots can be many, and their ranges have been kept to, so they skip the query's checks.
        slots = {
            n: Table((), np.asarray(at)) for n, at in values.items() if n in self._slots and is_numpy(at)
        }
        known = set(scope.names).difference(family.arguments, sweep, slots)
        query = scope.query({name: at for name, at in {**family.fixed, **values}.items() if name in known})
        query.parameters.update(slots | dict(sweep))
        given, response = scope.axes([*block.given]), scope.axes([*block.response])
        if self._few and given and all(map(is_numpy, values.values())):
            # The engine keeps the agent's factors from one row to the next.
            places = np.transpose(np.unravel_index(self._situations, self._shape)).tolist()
            selections = (query.selection | dict(zip(given, place, strict=True)) for place in places)
            rows = [agent.log_table((), response, query._replace(selection=one)) for one in selections]
            return namespace(*rows).stack(rows).reshape(len(rows), -1)
        lead = next((table.axes for table in sweep.values()), ())
        logs = agent.log_table(lead + given, response, query)
        logs = logs.reshape(*logs.shape[: len(lead)], -1, block.offered.shape[1])
        return logs[..., self._situations, :]


def _distinct(rows: Floats) -> tuple[Indices, Indices]:
    """Which of the distinct rows each row is, and the first of each."""
    columns = rows.T[np.ptp(rows, axis=0) > 0]
    if len(columns) > _FEW_COLUMNS:
        columns = np.array([[row.tobytes() for row in columns.T]], object)
    return combinations([pd.factorize(column)[0] for column in columns], len(rows))
