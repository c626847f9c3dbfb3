"""The model for each condition of an experiment, at any values of its free numbers."""

import inspect
import os
from collections.abc import Callable, Collection, Mapping
from numbers import Real
from typing import Any

from construal.errors import ConstrualError, InputError
from construal.fitting.parameters import Parameter
from construal.rsa import Agent, Game, Model
from construal.spelling import suggestion

type Models = Model | str | os.PathLike[str] | Mapping[Any, Model] | Callable[..., Model]
type Revision = Callable[[Any], Model]
type Condition = tuple[Any, ...]
"""A label for each of the family's `columns`."""


class Family:
    """One model, a dictionary with one for each condition, or a function that builds them."""

    def __init__(
        self, models: Models, free: Collection[str], fixed: Mapping[str, Any], columns: Collection[str]
    ) -> None:
        self.columns: list[str] = []
        """The columns that choose a model."""
        self.labels: list[Any] | None = None
        """The conditions that there are, if the column cannot have any others."""
        self.arguments: dict[str, float | None] = {}
        """The free numbers that the function takes, with their defaults."""
        self.fixed = dict(fixed)
        """Values for the models' own variables and parameters."""
        self.others: list[str] = []
        self._plan: Callable[[Model], Revision] = lambda _: lambda model: model
        self._revisions: dict[Condition, Revision] = {}
        self.models: dict[Condition, Model] = {}
        self._build: Callable[..., Any]
        if isinstance(models, str | os.PathLike):
            models = Game.from_table(models)
        if isinstance(models, Model):
            self._build = lambda: models
        elif isinstance(models, Mapping) and models:
            self.columns, self.labels = ["condition"], list(models)
            self._build = lambda condition: models[condition]
        elif callable(models) and not isinstance(models, Agent):
            self._read_signature(models, free, columns)
        else:
            raise InputError(
                "The model must be a Model, a truth table's path, a dictionary with a model for each "
                f"condition, or a function that makes one, not {type(models).__name__}."
            )
        self.starts: dict[str, float] = {}
        """The values at which the function is first called."""

    @property
    def variables(self) -> list[str]:
        """Those of all the models that have been made."""
        return list(dict.fromkeys(name for model in self.models.values() for name in model.variables))

    def begin(self, ranges: Mapping[str, Any], start: Mapping[str, float]) -> None:
        for name, default in self.arguments.items():
            parameter = Parameter(name, 0.5 if default is None else default)
            ranged = parameter if ranges.get(name) is None else parameter.within(ranges[name])
            self.starts[name] = start.get(name, ranged.start)

    def _read_signature(
        self, build: Callable[..., Any], free: Collection[str], columns: Collection[str]
    ) -> None:
        given = {}
        for name, argument in inspect.signature(build).parameters.items():
            if argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
                continue
            required = argument.default is argument.empty
            if name in free and (required or isinstance(argument.default, Real)):
                self.arguments[name] = None if required else float(argument.default)
            elif name in self.fixed:
                given[name] = self.fixed.pop(name)
            elif required or name in columns:
                self.columns.append(name)
            else:
                self.others.append(name)
        self._build = lambda **values: build(**given, **values)

    def revise(self, plan: Callable[[Model], Revision]) -> None:
        """From now on, change each model as `plan` says on seeing it at the starting values."""
        self._plan, conditions, self.models = plan, list(self.models), {}
        for condition in conditions:
            self.model(condition)

    def model(self, condition: Condition, values: Mapping[str, Any] | None = None) -> Model:
        """With no values, the model at the starting values, which is kept."""
        if values is not None and self.arguments:
            return self._revisions[condition](self._made(condition, values))
        if condition not in self.models:
            made = self._made(condition, self.starts)
            self._revisions[condition] = self._plan(made)
            self.models[condition] = self._revisions[condition](made)
        return self.models[condition]

    def _made(self, condition: Condition, values: Mapping[str, Any]) -> Model:
        arguments = dict(zip(self.columns, condition, strict=True)) | {n: values[n] for n in self.arguments}
        try:
            model = self._build(**arguments)
        except ConstrualError:
            raise
        except Exception as error:
            shown = ", ".join(f"{name} = {value!r:.40}" for name, value in arguments.items())
            raise InputError(f"The function that makes the model fails at {shown}: {error!r}") from error
        if not isinstance(model, Model):
            raise InputError(f"Each condition needs a Model or a Game, not {model!r:.60}.")
        return model


def agent_named(model: Model, name: str, depth: int) -> Agent:
    """By its own name; or "speaker" or "listener", for a game's at `depth` or another model's last."""
    if name in model.agents:
        return model.agents[name]
    if name in ("speaker", "listener"):
        if isinstance(model, Game):
            if name == "speaker" and depth == 0:
                raise InputError("There are speaker trials, but at depth 0 a game has no speaker.")
            return model.__getattr__(f"{name[0].upper()}{depth}")
        for agent in reversed(model.agents.values()):
            if agent.speaks == (name == "speaker"):
                return agent
    try:
        return model.__getattr__(name)
    except AttributeError:
        raise InputError(f"The model has no agent {name!r}. {suggestion(name, model.agents)}") from None
