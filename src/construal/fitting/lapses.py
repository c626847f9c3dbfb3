"""Trials that a model rules out, or cannot speak of."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from construal.arrays import Booleans, Floats
from construal.errors import InputError, UndefinedError
from construal.fitting.likelihood import Likelihood
from construal.fitting.parameters import Parameter, Vector


class Lapsing(NamedTuple):
    likelihood: Likelihood
    """Its vector ends with the lapse rate."""
    note: str


def lapse_rate(name: str) -> Parameter:
    return Parameter(name, 0.05, 0, 1)


def with_lapse(likelihood: Likelihood, numbers: Floats, allowed: bool) -> Lapsing | None:
    """None if every choice has a chance at these numbers."""
    trials, vector = likelihood.trials, likelihood.vector
    if not (impossible := ruled_out(likelihood, numbers)).any():
        return None
    place, cell = trials.place(impossible)
    block, given, response = trials.cell(cell)
    example = f"{place}, where {block.agent} never has {_shown(response)} given {_shown(given)}"
    if not allowed or likelihood.lapse in {*likelihood.constants, *vector.places}:
        raise InputError(f"The model gives probability 0 to {example}. Allow a lapse rate.")
    count = f"{trials.counts[impossible].sum():,.10g} of the {trials.size:,.10g} trials"
    longer = Vector([*vector.parameters, lapse_rate(likelihood.lapse)], trials.levels)
    return Lapsing(
        Likelihood(likelihood.family, trials, longer, likelihood.constants, likelihood.lapse),
        f"A lapse rate was added, since the model gives probability 0 to {count}. The first is {example}.",
    )


def ruled_out(likelihood: Likelihood, numbers: Floats) -> Booleans:
    """The cells of choices that have probability 0. A trial on which the agent is undefined is refused."""
    trials = likelihood.trials
    cells = np.asarray(likelihood.predict(likelihood.values(numbers)).cells)
    if (undefined := np.isnan(cells) & (trials.counts > 0)).any():
        place, cell = trials.place(undefined)
        block, given, _ = trials.cell(cell)
        model = likelihood.family.model(block.condition)
        fixed = {name: at for name, at in likelihood.family.fixed.items() if name in model.variables}
        try:
            model[block.agent](**given, **fixed)
            reason = f"{block.agent} gives none of the options a chance, given {_shown(given)}."
        except UndefinedError as error:
            reason = str(error)
        raise UndefinedError(f"{place}: {reason}")
    return np.asarray((cells == -np.inf) & (trials.counts > 0))


def _shown(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {label!r}" for name, label in values.items()) or "nothing"
