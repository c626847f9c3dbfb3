"""Reading a table of trials: which agent each row is about, what it was given, and what it did."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from construal.arrays import Indices
from construal.errors import InputError
from construal.fitting.events import find_trial_rows, get_event_types
from construal.fitting.family import Condition, Family, agent_named
from construal.fitting.fields import Fields
from construal.fitting.options import OWN_COLUMNS, ROLES, Options
from construal.fitting.tallying import Part, tally
from construal.fitting.trials import Trials, combinations
from construal.records import Records, Source, finder, folded, read_records
from construal.rsa import Agent, Game, Model
from construal.spelling import suggestion


def read_trials(
    source: Source | Mapping[str, Source],
    family: Family,
    options: Options,
    groupings: Sequence[str],
    levels: dict[str, list[Any]] | None = None,
) -> Trials:
    """`groupings` are the columns by which parameters vary. With `levels`, they can have no other labels."""
    reader = _Reader(family, options, groupings, levels)
    by_role = isinstance(source, Mapping) and all(
        isinstance(table, str) or hasattr(table, "__fspath__") or hasattr(table, "columns")
        for table in source.values()
    )
    sources: Any = source if by_role else {None: source}
    parts = [part for role, table in sources.items() for part in reader.parts(table, role)]
    if not parts:
        raise InputError(" ".join(["No trials are left to fit.", *reader.notes]))
    options.check_names(family, reader.roles, groupings)
    return tally(parts, family, options.offered, reader.tables, reader.levels, reader.notes)


class _Reader:
    def __init__(
        self, family: Family, options: Options, groupings: Sequence[str], levels: dict[str, list[Any]] | None
    ) -> None:
        self._family, self._options, self._groupings = family, options, groupings
        self._closed = levels is not None
        self.levels: dict[str, list[Any]] = levels or {name: [] for name in groupings}
        self._level_of = {
            name: {folded(label): at for at, label in enumerate(own)} for name, own in self.levels.items()
        }
        self.tables: list[Records] = []
        self.notes: list[str] = []
        self.roles: set[str] = set()

    def parts(self, source: Source, only: str | None) -> Iterator[Part]:
        """`only` is the role of all the table's rows, if it has just one."""
        options, family = self._options, self._family
        names = [*OWN_COLUMNS, "world", "utterance", *family.columns, *options.where, *self._groupings]
        names += [own for _, own in options.mapped]
        names += options.wide.columns if options.wide else []
        table = read_records(source, names, f"{only or ''} DataFrame".strip())
        self.notes += table.notes
        table = self._remove_non_trials(self._selected(table))
        if options.wide and len(table):
            table = options.wide.stack_columns(table)
        offset = sum(map(len, self.tables))
        self.tables.append(table)
        if not len(table):
            return
        whole = Fields(table, options, "", np.arange(len(table)), np.zeros(len(table), bool))
        for agent_name, in_role in self._by_role(whole, only):
            self.roles.add(folded(in_role.role))
            groups = [self._group(whole, in_role, name) for name in self._groupings]
            for condition, rows in self._by_condition(whole, in_role):
                agent = agent_named(family.model(condition), agent_name, options.depth)
                if only is not None or options.agent is not None:
                    _check_role(whole, agent)
                part = self._part(
                    in_role.only(rows, in_role.role), condition, agent, [g[rows] for g in groups]
                )
                if len(part.places):
                    yield part._replace(places=part.places + offset)
        if whole.dropped.any():
            first = table.place(int(np.argmax(whole.dropped)))
            self.notes.append(
                f"Rows with a missing cell were left out: {whole.dropped.sum():,}, first {first}."
            )

    def _selected(self, table: Records) -> Records:
        kept = np.ones(len(table), bool)
        for name, wanted in self._options.where.items():
            codes, labels = table.categories(name)
            find, places = finder(labels), []
            for label in wanted if isinstance(wanted, list | tuple | set | range) else [wanted]:
                if (place := find(label)) is None:
                    hint = suggestion(label, labels)
                    raise InputError(f"{table.source}, column {name!r}: no row has {label!r}. {hint}")
                places.append(place)
            kept &= np.isin(codes, places)
        if kept.all():
            return table
        self.notes.append(f"{kept.sum():,} of the {len(table):,} rows in {table.source} were selected.")
        return table.only(kept)

    def _remove_non_trials(self, table: Records) -> Records:
        options, family = self._options, self._family
        # Where columns select the model, its variables are unknown until those columns are read.
        if not len(table) or (family.columns and get_event_types(table) is None):
            return table
        variables = {} if family.columns else family.model(()).variables
        fields = [*(variables or ["world", "utterance"]), *family.columns, "role", "count", "rating"]
        names = [name for name in fields if name not in options.columns("")]
        names += [column for name, column in options.mapped if name != "participant" and column is not None]
        names += options.wide.columns if options.wide else []
        labels = [label for values in variables.values() for label in values]
        labels += [label for mapping in options.labels.values() for label in mapping if variables]
        is_trial = find_trial_rows(table, set(filter(None, map(table.find, names))), labels)
        if is_trial.all():
            return table
        first_row = table.place(int(np.argmin(is_trial)))
        self.notes.append(f"Rows that are not trials were skipped: {(~is_trial).sum():,}, first {first_row}.")
        return table.only(is_trial)

    def _by_role(self, whole: Fields, role: str | None) -> Iterator[tuple[str, Fields]]:
        """The name of each role's agent, and the role's rows."""
        agent, named = self._options.agent, self._options.agents
        if role is not None:
            yield agent or named.get(role, str(role)), whole.only(whole.rows, role)
        elif agent is not None:
            yield folded(agent) if folded(agent) in ROLES else agent, whole.only(whole.rows, agent)
        else:
            otherwise = (
                " Or, if all the trials are one agent's, say so with agent='listener' or --agent listener."
            )
            column = whole.needed("role", "says whose trial a row is", otherwise)
            labels = [*named, *(name for name in ROLES if name not in map(folded, named))]
            labels += [name for name in self._agents(whole.table, column) if name not in labels]
            codes = whole.positions(column, labels, "role")
            whole.drop(codes < 0, column)
            for code in np.flatnonzero(np.bincount(codes + 1)[1:]):
                rows = whole.only(np.flatnonzero(codes == code), str(labels[code]))
                yield named.get(labels[code], labels[code]), rows

    def _agents(self, table: Records, column: str) -> list[str]:
        """The agents' own names that the role column may use."""
        if self._family.columns:
            return []
        model = self._family.model(())
        if isinstance(model, Game):
            for value in table.column(column).values[:100]:
                hasattr(model, str(value)[:10].upper())  # a game makes its levels on demand
        return list(model.agents)

    def _by_condition(self, whole: Fields, in_role: Fields) -> Iterator[tuple[Condition, Indices]]:
        """Each condition, and its places among the role's rows."""
        family, columns = self._family, []
        for name in family.columns:
            why = "chooses the model" if family.labels else "the model's function takes, and is not free"
            column = in_role.needed(name, why)
            if family.labels:
                codes, labels = in_role.positions(column, family.labels, "condition"), family.labels
            else:
                codes, labels = whole.table.categories(column)
                codes, labels = codes[in_role.rows], whole.as_numbers(column, labels)
            in_role.drop(codes < 0, column)
            columns.append((codes, labels))
        codes, first = combinations([own + 1 for own, _ in columns], len(in_role.rows))
        grouped = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes)))
        for row, some in zip(first, grouped, strict=False):
            if all(own[row] >= 0 for own, _ in columns):
                yield tuple(labels[own[row]] for own, labels in columns), some

    def _group(self, whole: Fields, in_role: Fields, name: str) -> Indices:
        """The level of each of the role's rows, in a column by which a parameter varies."""
        known, level_of = self.levels[name], self._level_of[name]
        if name == "role":
            codes, labels, column = np.zeros(len(in_role.rows), np.intp), [in_role.role], name
        else:
            column = in_role.needed(name, "a parameter varies by")
            codes, labels = whole.table.categories(column)
            codes = codes[in_role.rows]
            in_role.drop(codes < 0, column)
        places = np.zeros(len(labels) + 1, np.intp)
        for code in np.flatnonzero(np.bincount(codes + 1)[1:]):
            if folded(label := labels[code]) not in level_of:
                if self._closed:
                    place = in_role.table.place(int(np.argmax(codes == code)), column)
                    raise InputError(f"{place}: {label!r} was not in the fit. {suggestion(label, known)}")
                level_of[folded(label)] = len(known)
                known.append(label)
            places[code] = level_of[folded(label)]
        return places[codes]

    def _part(self, fields: Fields, condition: Condition, agent: Agent, groups: list[Indices]) -> Part:
        model = self._family.model(condition)
        states = self._read_states(fields, agent, self._get_stacked_columns(fields, model, agent))
        response = self._response(fields, model, agent, list(states))
        counts, ratings = fields.counts([*self._groupings, *model.variables]), fields.ratings()
        kept = ~fields.dropped[fields.rows] & (counts > 0)
        return Part(
            fields.role,
            condition,
            agent,
            {name: codes[kept] for name, codes in states.items() if name not in response},
            {name: states[name][kept] for name in response},
            [codes[kept] for codes in groups],
            counts[kept],
            None if ratings is None else ratings[kept],
            fields.rows[kept],
        )

    def _get_stacked_columns(self, fields: Fields, model: Model, agent: Agent) -> dict[str, str]:
        """The column for each variable that the `ratings` or `choices` argument supplies."""
        if (wide := self._options.wide) is None:
            return {}
        inferred = [axis.name for axis in agent.over]
        worlds = [name for name in inferred if isinstance(model, Game) and name in model.worlds]
        responses = [name for name in inferred if name in self._options.response] or worlds or inferred
        if len(responses) != 1:
            raise InputError(
                f"{wide.argument} needs one response variable. Set response to one of {responses}."
            )
        if wide.argument == "ratings":
            return {responses[0]: wide.label_column}
        given = [axis.name for axis in agent.given if axis.name not in self._family.fixed]
        if len(given) > 1:
            given = [name for name in given if len(model.variables[name]) > 1 and fields.column(name) is None]
        if len(given) != 1:
            raise InputError(
                f"The keys of choices label one variable that {agent.name} is given and that has no column, "
                f"but there are {len(given)} such variables."
            )
        return {responses[0]: wide.value_column, given[0]: wide.label_column}

    def _read_states(
        self, fields: Fields, agent: Agent, stacked_columns: Mapping[str, str]
    ) -> dict[str, Indices]:
        """Each row's value of those of the agent's variables that the trials state."""
        states = {}
        for axis in agent.given + agent.over + agent.summed:
            if axis.name in self._family.fixed:
                continue
            if (column := stacked_columns.get(axis.name) or fields.column(axis.name)) is not None:
                codes = fields.positions(column, axis.labels, axis.name)
                # In a file with two roles, a column may be for only one of them.
                if codes.max() >= 0 or axis in agent.given or agent.over == (axis,):
                    fields.drop(codes < 0, column)
                    states[axis.name] = codes
            elif axis in agent.given:
                if axis.size > 1:
                    raise fields.no_column(
                        axis.name, f"{agent!r} is given", " Or give it one value in `fixed`."
                    )
                states[axis.name] = np.zeros(len(fields.rows), np.intp)
        return states

    def _response(self, fields: Fields, model: Model, agent: Agent, stated: list[str]) -> list[str]:
        """The variables that the participant reported. Any others that have a column were known."""
        random = [axis.name for axis in agent.over + agent.summed]
        if named := [name for name in dict.fromkeys(self._options.response) if name in random]:
            for name in (name for name in named if name not in stated):
                raise fields.no_column(name, "is the response")
            return named
        found = [axis.name for axis in agent.over if axis.name in stated]
        found = [name for name in found if isinstance(model, Game) and name in model.worlds] or found
        if not found:
            raise fields.no_column(agent.over[0].name, f"is the response of {agent!r}")
        if found[1:]:
            raise InputError(
                f"{agent.name} infers {' and '.join(found)}, and each has a column. Say in `response` which "
                "were reported; the others are taken as known."
            )
        return found


def _check_role(whole: Fields, agent: Agent) -> None:
    """Where one agent is given for a whole table, a column of roles must not say otherwise."""
    if (name := whole.column("role")) is not None:
        column = whole.table.column(name)
        for code, value in enumerate(column.values):
            if folded(value) == ROLES[agent.speaks]:
                reason = f"the role is {value!r}, but the agent was given as {agent.name}."
                whole.table.refuse(column, code, reason)
