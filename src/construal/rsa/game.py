"""The standard stack of listeners and speakers, to any depth."""

import inspect
import os
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from construal import limits
from construal.display.shown import Plotted
from construal.errors import InputError, LimitError
from construal.rsa import constants
from construal.rsa.agents import NOTHING, Agent
from construal.rsa.alignment import normalize_name
from construal.rsa.engine.axes import Label
from construal.rsa.explanation import Explanation
from construal.rsa.model import Model
from construal.rsa.priors import WrittenPriors
from construal.rsa.results import Probabilities
from construal.rsa.terms import Names, TableLike, Term
from construal.rsa.truth_table import read_truth_table
from construal.rsa.utilities import Question, informativity
from construal.spelling import suggestion

_LEVEL = re.compile(r"L(0)|[LS]([1-9][0-9]*)")
# Levels are built when first asked for. All games share the lock, since one in a game could not be copied.
_BUILDING = threading.RLock()


class Game(Model, Plotted):
    """A model whose agents are L0, S1, L1, S2 and so on:

        L0(w | u) ∝ ⟦u⟧(w) · P(w)
        Sn(u | w) ∝ exp(alpha · (ln Ln-1(w | u) − cost(u)))
        Ln(w | u) ∝ Sn(u | w) · P(w)

    worlds: the values of a variable named `world`, or a dictionary of several variables.
    utterances: each one's meaning, as a function, a set of worlds or a row of truth values. Or a list of
        utterances, with `meaning` as one function or table for them all.
    prior: weights for the worlds, or a dictionary with weights for any variables.
    literal_prior: the same for L0 alone, where it differs. A prior of 1 is uniform.
    cost: a table over the utterances. In a dictionary, a list of costs is swept.
    latents: variables that meanings read, such as thresholds and senses. L0 and S1 are given them, and L1
        infers them, unless they are in `resolved_at_l0`, where L0 infers them and no one else sees them.
    quds: questions under discussion, by name. Each speaker is given one as `qud`, and her listener infers it.
    """

    def __init__(
        self,
        worlds: Iterable[Label] | Mapping[str, Iterable[Label]],
        utterances: Iterable[Label] | Mapping[Label, TableLike],
        meaning: TableLike = None,
        *,
        prior: TableLike = None,
        literal_prior: TableLike = None,
        cost: TableLike = None,
        alpha: Any = 1,
        latents: Mapping[str, Iterable[Label]] | None = None,
        resolved_at_l0: Names = (),
        quds: Mapping[Label, Question] | None = None,
        parameters: Mapping[str, Any] | None = None,
        source: str = "",
    ) -> None:
        worlds, utterances, latents = map(_kept, (worlds, utterances, latents))
        self._arguments = {
            name: value for name, value in locals().items() if name not in ("self", "__class__")
        }
        if isinstance(utterances, Mapping) == (meaning is not None):
            raise InputError(
                "Give utterances as a dictionary of their meanings, or as a list along with `meaning`."
            )
        if isinstance(utterances, Mapping):
            _check_rows(utterances)
        for argument, value in ("latents", latents), ("quds", quds), ("parameters", parameters):
            if not isinstance(value, Mapping | None):
                raise InputError(f"{argument} must be a dictionary with names as its keys.")
        states, latents = worlds if isinstance(worlds, Mapping) else {"world": worlds}, latents or {}
        cost, sweeps = _swept_costs(cost)
        variables = _joined({"utterance": utterances}, states, latents, {"qud": quds} if quds else {})
        numbers = _joined({} if "alpha" in variables else {"alpha": alpha}, sweeps, parameters or {})
        if "depth" in {*variables, *numbers}:
            raise InputError("In a game, depth is the number of levels. Give your variable another name.")
        self._worlds = list(states)
        super().__init__(
            variables, priors=self._by_variable(prior, variables), parameters=numbers, source=source
        )
        literal = [axis.name for axis in self._scope.axes(resolved_at_l0)]
        for name in set(literal) - set(latents):
            raise InputError(f"resolved_at_l0 names {name!r}, which is not among the latents.")
        self._lifted, self._quds = [name for name in latents if name not in literal], quds
        self._latents, heard = self._scope.axes(list(latents)), self._scope.axes("utterance")
        self._cost = None if cost is None else self._scope.term(cost, heard, "The cost", missing=0)
        truth = self._scope.term(
            utterances if meaning is None else meaning, heard + self._scope.axes(self._worlds), "The meaning"
        )
        own = self._by_variable(literal_prior, variables)
        truth = self._revised(truth)
        self._listeners = [self.add_listener("L0", truth, infers=self._worlds + literal, priors=own)]
        self._speakers: list[Agent] = []
        self._reach(1, 0)

    def _revised(self, truth: Term) -> Term:
        """A subclass's chance to change the meaning, the cost and the priors before any agent reads them."""
        return truth

    @property
    def worlds(self) -> tuple[str, ...]:
        """The variables that make up a world."""
        return tuple(self._worlds)

    @property
    def latents(self) -> tuple[str, ...]:
        return tuple(axis.name for axis in self._latents)

    @classmethod
    def from_table(cls, table: Any, **options: Any) -> Game:
        """A game from a pandas or xarray table or a CSV file's path.

        It has a row per utterance and a column per world, unless the names of its dimensions say otherwise.
        """
        if constants.is_a(table, "xarray", "DataArray") and table.ndim == 2:
            table = table.to_pandas()
        if constants.is_a(table, "pandas", "Series") and table.index.nlevels == 2:
            table = _unstack_series(table)
        if constants.is_a(table, "pandas", "DataFrame"):
            if (
                normalize_name(table.columns.name) == "utterance"
                or normalize_name(table.index.name) == "world"
            ):
                table = table.T
            read = {"worlds": table.columns, "utterances": table.index, "meaning": table.to_numpy()}
        elif isinstance(table, str | os.PathLike):
            read = read_truth_table(table)._asdict()
        else:
            raise InputError(f"from_table takes a DataFrame or the path of a CSV file, not {table!r:.60}.")
        return cls(**read | _known(options))

    def replace(self, **changes: Any) -> Game:
        """A new game, with some of the arguments changed. Agents that you added are left behind."""
        if isinstance(changes.get("utterances"), Mapping):
            changes = {"meaning": None, **changes}
        return Game(**self._arguments | _known(changes))

    def _by_variable(self, prior: TableLike, variables: Mapping[str, Any]) -> WrittenPriors | None:
        def names_variables(key: Any) -> bool:
            return all(name in variables for name in (key if isinstance(key, tuple) and key else [key]))

        # A world may share a variable's name, but then its weight is a number.
        if (
            isinstance(prior, Mapping)
            and any(map(names_variables, prior))
            and (all(map(names_variables, prior)) or not all(map(np.isscalar, prior.values())))
        ):
            return prior
        return None if prior is None else {tuple(self._worlds): prior}

    def _reach(self, depth: int, least: int) -> int:
        """Build the agents up to this depth."""
        if not isinstance(depth, Integral) or depth < least:
            raise InputError(f"depth must be a whole number of at least {least}, not {depth!r}.")
        if depth > limits.DEPTH:
            raise LimitError(f"The limit on depth is {limits.DEPTH:,}.")
        with _BUILDING:
            while len(self._listeners) <= depth:
                self._add_level(len(self._listeners))
        return depth

    def _add_level(self, level: int) -> None:
        utility = informativity(self._listeners[-1], self._quds or self._worlds)
        self._speakers.append(speaker := self.add_speaker(f"S{level}", utility, cost=self._cost))
        inferred = self._worlds + self._lifted * (level == 1) + ["qud"] * bool(self._quds)
        unseen = self._latents_behind(speaker, inferred)
        self._listeners.append(self.add_listener(f"L{level}", speaker, infers=inferred, sums=unseen))

    def _latents_behind(self, speaker: Agent, inferred: list[str]) -> list[str]:
        """Latents that a listener does not infer, but must sum out because a cost or a prior reads them."""
        read = {*speaker.axes, *self._scope.axes(inferred)}
        for _ in self._priors:  # a prior's conditions may have conditional priors too
            read.update(*[prior.axes for axes, prior in self._priors.items() if not read.isdisjoint(axes)])
        return [axis.name for axis in self._latents if axis in read and axis.name not in inferred]

    def __getitem__(self, name: str) -> Term:
        return self.__getattr__(name) if _LEVEL.fullmatch(str(name)) else super().__getitem__(name)

    def __getattr__(self, name: str) -> Agent:
        if (level := _LEVEL.fullmatch(name)) and name not in self.agents:
            self._reach(int(level[1] or level[2]), 0)
        return super().__getattr__(name)

    def listener(
        self, utterance: Label = NOTHING, /, *, depth: int = 1, over: Names | None = None, **values: Any
    ) -> Probabilities:
        """What the listener at `depth` believes about the worlds, or about the variables in `over`.

        With no utterance, there is a row for each. `values` fix other variables and change parameters.
        """
        return self._listeners[self._reach(depth, 0)](utterance, over=self._open(over, values), **values)

    def speaker(self, world: Label = NOTHING, /, *, depth: int = 1, **values: Any) -> Probabilities:
        """What the speaker at `depth` says. There is a row for each value of the variables left open."""
        return self._speakers[self._reach(depth, 1) - 1](world, **values)

    def explain(
        self, utterance: Label = NOTHING, /, *, depth: int = 1, over: Names | None = None, **values: Any
    ) -> Explanation:
        """The tables behind `listener`'s answer to the same question."""
        return self._listeners[self._reach(depth, 0)].explain(
            utterance, over=self._open(over, values), **values
        )

    def _open(self, over: Names | None, values: Mapping[str, Any]) -> Names | None:
        """By default the worlds, or whatever else is inferred once they are fixed."""
        return over if over is not None else [name for name in self._worlds if name not in values] or None


def _unstack_series(series: Any) -> Any:
    """Return a DataFrame whose labels keep the order that they have in the two-level `series`."""
    if not series.index.is_unique:
        raise InputError(f"The table has two entries for {series.index[series.index.duplicated()][0]!r}.")
    return series.unstack().reindex(index=series.index.unique(0), columns=series.index.unique(1))


def _known(arguments: dict[str, Any]) -> dict[str, Any]:
    known = inspect.signature(Game).parameters
    for name in arguments.keys() - known:
        raise InputError(f"A game has no argument {name!r}. {suggestion(name, known)}")
    return arguments


def _kept(written: Any) -> Any:
    """With lists in place of iterators, which would have run out by the time of `replace`."""
    if isinstance(written, Mapping):
        return {key: list(own) if isinstance(own, Iterator) else own for key, own in written.items()}
    return list(written) if isinstance(written, Iterator) else written


def _joined(*groups: Mapping[str, Any]) -> dict[str, Any]:
    joined: dict[str, Any] = {}
    for group in groups:
        for name in joined.keys() & group.keys():
            raise InputError(f"The name {name!r} is used twice.")
        joined |= group
    return joined


def _swept_costs(cost: TableLike) -> tuple[TableLike, dict[str, Any]]:
    """Each list in a dictionary of costs becomes a parameter."""
    if not isinstance(cost, Mapping):
        return cost, {}
    names = {
        u: f"cost_{u}"
        for u, value in cost.items()
        if isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0
    }
    return {**cost, **names}, {name: cost[utterance] for utterance, name in names.items()}


def _check_rows(meanings: Mapping[Label, TableLike]) -> None:
    """A list of the worlds where an utterance is true must not pass for a row of weights."""
    for utterance, row in meanings.items():
        if isinstance(row, list | tuple | range) and any(isinstance(x, Real) and not x <= 1 for x in row):
            raise InputError(
                f"The meaning for {utterance!r} is a list, so it must hold truth values, from 0 to 1. "
                "To list the worlds where it is true, use a set."
            )
