"""Turning the costs, priors and truth values that a game states as plain numbers into named parameters."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from construal.arrays import Indices
from construal.errors import InputError
from construal.fitting.family import Revision
from construal.fitting.parameters import Parameter
from construal.records import folded
from construal.rsa import Game, Model, Term
from construal.rsa.agents import TRUTH
from construal.rsa.engine.axes import Axes, Axis, shape, union
from construal.rsa.engine.logspace import namespace
from construal.rsa.engine.tables import Table
from construal.rsa.priors import read_priors


class Slot(NamedTuple):
    """One number of a game's table. With no labels, it is the weight that the rest of a prior shares."""

    table: str
    variables: tuple[str, ...]
    labels: tuple[Any, ...]
    parameter: Parameter


def spelling(name: str) -> str:
    """`cost_blue`, `cost:blue` and `cost[Blue]` are one name."""
    return re.sub(r"[\s_:,\[\]()]+", " ", folded(name)).strip()


def slots_named(game: Game, name: str) -> list[Slot]:
    """The numbers that a name stands for: a whole table's, or one of them."""
    wanted = spelling(name)
    for table in _tables(game):
        if wanted in (spelling(table), f"{spelling(table)}s"):
            slots = list(_slots(game, table))
            if table != TRUTH:
                return slots
            if graded := [slot for slot in slots if 0 < slot.parameter.start < 1]:
                return graded
            raise InputError(
                "truth frees the values between 0 and 1, and this game has none. "
                f"Name a cell, such as {slots[0].parameter.name!r}."
            )
        if wanted.startswith(f"{spelling(table)} "):
            slots = list(_slots(game, table))
            exact = [slot for slot in slots if slot.parameter.name == name]
            if found := exact or [slot for slot in slots if spelling(slot.parameter.name) == wanted]:
                return found[:1]
    return []


def names_in(game: Game) -> list[str]:
    """The names that a mistyped one is likeliest to be."""
    tables = _tables(game)
    cells = (
        f"{table}_{label}"
        for table, (name, *more) in tables.items()
        if not more
        for label in game.variables[name]
    )
    return [*tables, *cells]


def _tables(game: Game) -> dict[str, tuple[str, ...]]:
    tables: dict[str, tuple[str, ...]] = {"cost": ("utterance",)}
    if not game.worlds[1:]:
        tables |= {"prior": game.worlds, TRUTH: ("utterance", *game.worlds)}
    others = [name for name in game.variables if name != "utterance" and (name,) != game.worlds]
    return tables | {f"{name}_prior": (name,) for name in others}


def _slots(game: Game, table: str) -> Iterator[Slot]:
    variables = _tables(game)[table]
    if table == TRUTH:
        term = game.L0.reasons[TRUTH]
    else:
        term = (
            (game.table(0) if game._cost is None else game._cost)
            if table == "cost"
            else game.prior(*variables)
        )
    labels = [game.variables[name] for name in variables]
    stated = (term + game.table(np.zeros(list(map(len, labels))), *variables))()
    for other in (name for name in stated.dims if name not in variables):
        raise InputError(
            f"The game's {table} depends on {other}, so it is not a plain table of numbers to free. "
            "Name its numbers in the game's `parameters`, and free those."
        )
    for place, value in np.ndenumerate(np.asarray(stated)):
        cell = tuple(own[at] for own, at in zip(labels, place, strict=True))
        name = "_".join([table, *map(str, cell)])
        if table != "cost":
            share_of = "" if table == TRUTH else table
            yield Slot(table, variables, cell, Parameter(name, min(float(value), 1), 0, 1, share_of=share_of))
        elif value < np.inf:
            yield Slot(table, variables, cell, Parameter(name, float(value), stated=float(value)))


def check_standard(model: Model, agent: str) -> None:
    if isinstance(model, Game) and model[agent] not in [*model._listeners, *model._speakers]:
        raise InputError(
            f"{agent} was added to the game, so its plain tables cannot be freed. "
            "Name their numbers in the game's `parameters`, and free those."
        )


def revision(model: Model, slots: Sequence[Slot]) -> Revision:
    """What frees those of the slots that a model has."""
    if not isinstance(model, Game):
        return lambda same: same
    variables = model.variables
    own = [
        s for s in slots if all(x in variables.get(v, ()) for v, x in zip(s.variables, s.labels, strict=True))
    ]
    return partial(Freed, slots=[*own, *_remainders(model, own)])


def _remainders(game: Game, slots: Sequence[Slot]) -> Iterator[Slot]:
    """Where only part of a prior is free, its other values share what is left, in their old proportions."""
    for table, variables in {slot.table: slot.variables for slot in slots if slot.parameter.share_of}.items():
        freed = {slot.labels for slot in slots if slot.table == table}
        if rest := sum(slot.parameter.start for slot in _slots(game, table) if slot.labels not in freed):
            yield Slot(table, variables, (), Parameter(f"{table}_others", rest, 0, 1, share_of=table))


def _filled(axes: Axes, source: Indices, *numbers: Table) -> Table:
    """Each cell has the number that `source` gives, counting from 1, or else 0."""
    if sweeps := union(*[number.axes for number in numbers]):
        stacked = np.zeros((1 + len(numbers), *shape(sweeps)))
        for at, number in enumerate(numbers, 1):
            stacked[at] = number.on(sweeps)
    else:
        values = [number.data for number in numbers]
        stacked = namespace(*values).asarray([0.0, *values])
    return Table.arranged(axes + sweeps, stacked[source])


class Freed(Game):
    """The same game, with a named parameter in each slot."""

    def __init__(self, game: Game, slots: Sequence[Slot]) -> None:
        self.slots = slots
        super().__init__(**game._arguments)

    def _revised(self, truth: Term) -> Term:
        for table, variables in {slot.table: slot.variables for slot in self.slots}.items():
            slots = [slot for slot in self.slots if slot.table == table]
            axes = self._scope.axes(variables)
            source = np.zeros(shape(axes), np.intp)
            terms: list[Term] = []
            rest: Term | int = 0
            for _, _, labels, parameter in slots:
                term = self._scope.declare(parameter.name, parameter.start)
                if labels:
                    terms.append(term)
                    source[tuple(map(Axis.position, axes, labels, strict=True))] = len(terms)
                else:
                    rest = term
            free = Term(self._scope, partial(_filled, axes, source), terms, union(axes))
            others = self.table(source == 0, *variables)
            if table == TRUTH:
                truth = truth * others + free
            elif table == "cost":
                self._cost = free if self._cost is None else self._cost * others + free
            else:
                if any(set(axes) < set(joint) for joint in self._priors):
                    raise InputError(
                        f"The prior of {variables[0]} is part of a joint one, so it cannot be freed."
                    )
                if isinstance(rest, Term):
                    old = self.prior(*variables) * others
                    free = free + old / old.sum(*variables) * rest
                self._priors |= read_priors(self._scope, {variables: free})
        return truth
