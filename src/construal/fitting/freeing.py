"""From the names that a user frees to a likelihood: ranges, starting values, and the link's own numbers."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, cast

import numpy as np

from construal.errors import InputError
from construal.fitting import games
from construal.fitting.family import Family
from construal.fitting.lapses import lapse_rate
from construal.fitting.likelihood import INTERCEPT, NOISE, SLOPE, Likelihood, double_precision
from construal.fitting.parameters import Parameter, Vector
from construal.fitting.tabulation import Tabulation
from construal.fitting.trials import Trials
from construal.rsa import Game
from construal.rsa.agents import TRUTH
from construal.spelling import suggestion

_LEAST_NOISE = 1e-6


def default_free(fixed: Collection[str]) -> set[str]:
    """What is free where the user names nothing, if it bears on any trial."""
    return {"alpha"}.difference(fixed)


class Freeing:
    def __init__(self, family: Family, trials: Trials) -> None:
        self._family, self._trials = family, trials
        self.notes: list[str] = []
        self._defaults: dict[str, Any] = {}
        for model in family.models.values():
            self._defaults = model.parameters | self._defaults
        self._defaults |= family.starts
        self._lapse = "response_lapse" if "lapse" in self._defaults else "lapse"
        self._link = {} if trials.rated.all() else {self._lapse: lapse_rate(self._lapse)}
        if trials.rated.any():
            self._link |= {
                NOISE: Parameter(NOISE, 0.2, _LEAST_NOISE, 1),
                INTERCEPT: Parameter(INTERCEPT, 0.0),
                SLOPE: Parameter(SLOPE, 1.0, 0, stated=1.0),
            }
        self._slots: dict[str, games.Slot] = {}
        self._meant: dict[str, list[str]] = {}
        """The parameters that each of the user's names stands for."""

    def likelihood(
        self,
        free: Mapping[str, Any] | None,
        start: Mapping[str, float],
        by: Mapping[str, str],
        participants: Collection[str],
        lapse: bool | float | None,
    ) -> Likelihood:
        constants = self._constants(lapse)
        if free is None:
            family = self._family
            read = [family.model(block.condition)[block.agent].parameters for block in self._trials.blocks]
            free = dict.fromkeys(default_free(family.fixed) & set(family.arguments).union(*read))
        wanted = dict.fromkeys([*free, *by, *participants]) | dict(free)
        wanted |= {name: None for name in self._needed(lapse) if name not in {*wanted, *constants}}
        parameters: dict[str, Parameter] = {}
        for name, written in wanted.items():
            for parameter in self._parameters(name, start, written is None):
                if parameter.name in {*self._family.fixed, *constants}:
                    raise InputError(f"{parameter.name} is both free and fixed.")
                if written is not None or parameter.name not in parameters:
                    parameters[parameter.name] = parameter if written is None else parameter.within(written)
        parameters = self._with_slots(parameters)
        for name, value in start.items():
            for own in self._named(name, "start", parameters):
                if not own.low <= value <= own.high:
                    raise InputError(f"{own.name} starts at {value:g}, outside its range.")
                parameters[own.name] = replace(own, start=float(value))
        changes = [(name, {"by": column}) for name, column in by.items()]
        for name, change in [*changes, *((name, {"by_participant": True}) for name in participants)]:
            named = self._named(name, "by", parameters)
            shares = {own.share_of for own in named} - {""}
            for own in [*named, *(own for own in parameters.values() if own.share_of in shares)]:
                parameters[own.name] = replace(own, **change)  # type: ignore[arg-type]
        self._check_sweeps(parameters)
        vector = Vector(list(parameters.values()), self._trials.levels)
        return Likelihood(self._family, self._trials, vector, constants, self._lapse)

    def _needed(self, lapse: bool | float | None) -> list[str]:
        return [name for name in self._link if name == NOISE or (name == self._lapse and lapse is True)]

    def _constants(self, lapse: bool | float | None) -> dict[str, float]:
        fixed = self._family.fixed
        known = [*self._defaults, *self._link, *self._family.variables]
        for name in (name for name in fixed if name not in known):
            raise InputError(f"fixed names {name!r}, which the model lacks. {suggestion(name, known)}")
        constants = {name: fixed[name] for name in self._link if name in fixed}
        if not isinstance(lapse, bool | None):
            constants[self._lapse] = lapse
        for name, value in constants.items():
            if (link := self._link.get(name)) is None:
                raise InputError("A lapse rate applies to choices, and these trials are all ratings.")
            if not isinstance(value, Real) or not link.low <= cast(float, value) <= link.high:
                raise InputError(f"{name} must be from {link.low:g} to {link.high:g}, not {value!r}.")
        return {name: float(value) for name, value in constants.items()}

    def _parameters(self, name: str, start: Mapping[str, float], unbounded: bool) -> list[Parameter]:
        known = {games.spelling(own): own for own in [*self._link, *self._defaults]}
        if (own := name if name in known.values() else known.get(games.spelling(name))) is not None:
            found = [self._link.get(own) or self._ranged(own, start.get(name), unbounded)]
        else:
            playable = [model for model in self._family.models.values() if isinstance(model, Game)]
            slots = {s.parameter.name: s for game in playable for s in games.slots_named(game, name)}
            if not slots:
                names = [
                    *known.values(),
                    *self._family.others,
                    *(n for g in playable for n in games.names_in(g)),
                ]
                raise InputError(f"The model has no number {name!r} to free. {suggestion(name, names)}")
            self._slots |= {own: slot for own, slot in slots.items() if own not in self._defaults}
            found = [slot.parameter for slot in slots.values()]
        self._meant[name] = [parameter.name for parameter in found]
        return found

    def _named(self, name: str, option: str, parameters: Mapping[str, Parameter]) -> list[Parameter]:
        if found := [parameters[own] for own in self._meant.get(name, [name]) if own in parameters]:
            return found
        raise InputError(f"{option} names {name!r}, which is not free. {suggestion(name, parameters)}")

    def _ranged(self, name: str, start: float | None, unbounded: bool) -> Parameter:
        """A number stays above 0, or below 1, if the model is not defined past there."""
        stated = np.ravel(self._defaults[name])[0]
        stated = float(stated) if np.isfinite(stated) else 1.0
        value = stated if start is None else start
        low = 0 if value >= 0 and not self._accepts(name, -0.013, value) else -math.inf
        # A range of the user's own may reach past 1, as a weight in a meaning can.
        high = 1 if unbounded and value <= 1 and not self._accepts(name, 1.013, value) else math.inf
        return Parameter(name, value, low, high, stated)

    def _accepts(self, name: str, value: float, start: float) -> bool:
        family = self._family
        singles = {own: np.ravel(at)[0] for own, at in self._defaults.items() if np.ndim(at)}
        values = singles | family.starts | {name: value}

        def truest(values: Mapping[str, Any]) -> float:
            model = family.model(block.condition, values)
            own = {key: at for key, at in values.items() if key in model.parameters.keys() - family.arguments}
            meanings = [agent.reasons[TRUTH] for agent in model.agents.values() if TRUTH in agent.reasons]
            read = [term for term in meanings if name in term.parameters or name in family.arguments]
            return max((np.max(term(**own)) for term in read), default=0)

        try:
            with double_precision():
                for block in self._trials.blocks:
                    Tabulation(family, block).logs(values)
                    if truest(values) > 1 + 1e-9 > truest(values | {name: start}):
                        return False
        except InputError:
            return False
        return True

    def _with_slots(self, parameters: dict[str, Parameter]) -> dict[str, Parameter]:
        family = self._family
        costs = [name for name, slot in self._slots.items() if slot.table == "cost"]
        utterances = {
            label for model in family.models.values() for label in model.variables.get("utterance", ())
        }
        whole = [name for name in self._meant if games.spelling(name) in ("cost", "costs")]
        if whole and costs and len(costs) == len(utterances) > 1 and parameters[costs[0]].low == -math.inf:
            first = parameters.pop(costs[0])
            del self._slots[first.name]
            self.notes.append(f"Only differences in cost matter, so {first.name} stays at {first.start:g}.")
        if not self._slots:
            return parameters
        for block in self._trials.blocks:
            games.check_standard(family.model(block.condition), block.agent)
        family.revise(partial(games.revision, slots=list(self._slots.values())))
        remainders = (
            s for m in family.models.values() if isinstance(m, games.Freed) for s in m.slots if not s.labels
        )
        return parameters | {slot.parameter.name: slot.parameter for slot in remainders}

    def _check_sweeps(self, free: Collection[str]) -> None:
        for model in self._family.models.values():
            for name, value in (model.parameters | self._family.fixed).items():
                if name in model.parameters and name not in free and np.ndim(value):
                    raise InputError(f"{name} is a sweep. Free it, or give it one value in `fixed`.")
