"""How the user says that a table of trials is to be read."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from construal.arguments import dictionary
from construal.errors import InputError
from construal.fitting.family import Family
from construal.fitting.wide import parse_wide_layout
from construal.logic.terms import real
from construal.records import folded
from construal.rsa import Agent
from construal.spelling import suggestion

ROLES = "speaker", "listener"
OWN_COLUMNS = "role", "count", "rating", "participant", "condition"

Names = str | Iterable[str]


def names_in(written: Names, option: str) -> list[str]:
    names = [written] if isinstance(written, str) or not isinstance(written, Iterable) else list(written)
    for name in (name for name in names if not isinstance(name, str)):
        raise InputError(f"{option} takes names, not {name!r:.60}.")
    return names


class Options:
    """`fit` explains each."""

    def __init__(
        self,
        *,
        agent: object,
        depth: int,
        columns: object,
        labels: object,
        response: Names,
        where: object,
        scale: object,
        offered: Any,
        drop_missing: object,
        ratings: object,
        choices: object,
    ) -> None:
        self.agents = {role: _name(own) for role, own in agent.items()} if isinstance(agent, Mapping) else {}
        """The agent's name for some labels of the role."""
        self.agent = None if agent is None or isinstance(agent, Mapping) else _name(agent)
        """The name of the agent of all the trials."""
        self.depth, self.response, self.scale = depth, names_in(response, "response"), _ends(scale)
        self.where = dictionary(where, "where")
        self.labels = {
            name: dictionary(own, f"labels[{name!r}]") for name, own in dictionary(labels, "labels").items()
        }
        for name, own in self.labels.items():
            if not all(isinstance(label, Hashable | list) for label in own.values()):
                raise InputError(f"labels[{name!r}] must give one label for each of the table's.")
        columns = dictionary(columns, "columns")
        self.wide = parse_wide_layout(ratings, choices)
        if self.wide and self.wide.argument == "ratings":
            if columns.get("rating") is not None:
                raise InputError("Pass either ratings or columns={'rating': ...}, not both.")
            columns = {**columns, "rating": self.wide.value_column}
        self._by_role = {folded(role): own for role, own in columns.items() if isinstance(own, Mapping)}
        self._columns = {name: own for name, own in columns.items() if not isinstance(own, Mapping)}
        self.mapped = [pair for own in (self._columns, *self._by_role.values()) for pair in own.items()]
        """Each name that the user gave a column for, in any role, and that column."""
        if offered is not None and not callable(offered):
            raise InputError("offered must be a function of the variables, true of each option on offer.")
        if drop_missing is not None and not isinstance(drop_missing, int | np.bool_):
            raise InputError(f"drop_missing must be True or False, not {drop_missing!r:.60}.")
        self.offered, self.drop_missing = offered, bool(drop_missing)

    def columns(self, role: str) -> dict[str, Any]:
        """The columns that the user gave, for this role or for all."""
        return {**self._columns, **self._by_role.get(folded(role), {})}

    def check_names(self, family: Family, roles: Collection[str], groupings: Sequence[str]) -> None:
        """A mistyped option must not be passed over."""
        variables = family.variables
        known = [*variables, *OWN_COLUMNS, *family.columns, *groupings]
        for option, names, allowed in (
            ("columns", [name for name, _ in self.mapped], known),
            ("columns", self._by_role, [*roles, *ROLES]),
            ("labels", self.labels, [*variables, "role", *["condition"] * bool(family.labels)]),
            ("response", self.response, variables),
        ):
            for name in (name for name in names if name not in allowed):
                raise InputError(f"{option} names {name!r}, which is not known. {suggestion(name, allowed)}")


def _name(agent: object) -> str:
    if not isinstance(agent, str | Agent):
        raise InputError(f"agent must be an agent or its name, or a dictionary of them, not {agent!r:.60}.")
    return agent if isinstance(agent, str) else agent.name


def _ends(scale: object) -> tuple[float, float]:
    ends = [real(end, "An end of the scale") for end in np.ravel(np.array(scale, object))]
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise InputError(f"scale must be the slider's low and high ends, such as (0, 100), not {scale!r}.")
    return ends[0], ends[1]
