"""A model's variables and parameters, and the evaluation of terms under their values."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Set
from functools import partial
from typing import Any, NamedTuple

from construal import limits
from construal.errors import InputError, LimitError
from construal.rsa import constants
from construal.rsa.engine import algebra
from construal.rsa.engine.algebra import Value
from construal.rsa.engine.axes import (
    SWEEP_RANK,
    Axes,
    Axis,
    Label,
    Selection,
    afford,
    frozen,
    numbers_of,
    union,
    without,
)
from construal.rsa.engine.logspace import INFINITY, arithmetic, concrete, is_numpy
from construal.rsa.engine.tables import Table
from construal.rsa.functions import Call, names_read
from construal.rsa.results import Labelled
from construal.rsa.terms import Names, TableLike, Term
from construal.spelling import suggestion

# How many answers that depend on parameters are kept, for further questions to the same agent.
RECENT = 2


class Query(NamedTuple):
    selection: Selection
    parameters: dict[str, Table]
    changed: frozenset[str]

    def sweeps(self, term: Term) -> Axes:
        return union(*[self.parameters[name].axes for name in term.parameters | self.changed])


class Scope:
    def __init__(self, variables: Mapping[str, Iterable[Label]], parameters: Mapping[str, Any]) -> None:
        self.variables: dict[str, Axis] = {}
        self.defaults: dict[str, Table] = {}
        self._parameters: dict[str, Term] = {}
        self._settled: dict[Term, Value] = {}  # the values of terms that read no parameter
        self._recent: dict[Any, Value] = {}
        for name, values in variables.items():
            self._check_name(name)
            self.variables[name] = Axis(name, _labels(name, values), len(self.variables))
        for name, value in parameters.items():
            self.declare(name, value)

    @property
    def names(self) -> list[str]:
        return [*self.variables, *self.defaults]

    def _check_name(self, name: str) -> None:
        if not isinstance(name, str) or name == "over":
            raise InputError(f"{name!r} cannot name a variable or parameter. Use any string but 'over'.")
        if name in self.names:
            raise InputError(f"The name {name!r} is used twice.")

    def declare(self, name: str, value: Any) -> Term:
        self._check_name(name)
        self.defaults[name] = _parameter(name, value, SWEEP_RANK + len(self.defaults))
        term = self._parameters[name] = Term(self, partial(self.defaults.__getitem__, name))
        term.parameters = frozenset([name])
        return term

    def axes(self, written: Names) -> Axes:
        axes: list[Axis] = []
        for name in written if _is_several(written) else [written]:
            if not isinstance(name, str) or name not in self.variables:
                raise InputError(f"There is no variable {name!r}. {suggestion(name, self.variables)}")
            if self.variables[name] in axes:
                raise InputError(f"The variable {name} is named twice.")
            axes.append(self.variables[name])
        return tuple(axes)

    def term(
        self, written: TableLike, axes: Axes = (), what: str = "A table", missing: float | None = None
    ) -> Term:
        """Lists and dictionaries are read as tables over `axes`."""
        if isinstance(written, Term):
            if written.scope is not self:
                raise InputError(f"{what} belongs to another model.")
            return written
        if isinstance(written, str):
            return self._named(written)
        if callable(written):
            return self._function(written, what)
        if _has_formulas(written):
            entries = constants.in_order(written, axes, what, missing)
            rows = [
                self.term(entry, axes[1:], constants.of_entry(what, label), missing)
                for label, entry in zip(axes[0].labels, entries, strict=True)
            ]
            every = union(axes[:1], *[row.axes for row in rows])
            return Term(self, lambda *values: constants.stack(axes[0], values), rows, every)
        value = constants.constant(written, axes, what, missing, without(self.variables.values(), axes))
        return Term(self, lambda: value, axes=algebra.axes_of(value))

    def _named(self, name: str) -> Term:
        if name in self._parameters:
            return self._parameters[name]
        if name not in self.variables:
            raise InputError(f"There is no variable or parameter {name!r}. {suggestion(name, self.names)}")
        axis = self.variables[name]
        return Term(self, lambda: Table((axis,), numbers_of(axis)), axes=(axis,))

    def _function(self, function: Callable[..., Any], what: str) -> Term:
        names = names_read(function, self.names)
        variables = {name: self.variables[name] for name in names if name in self.variables}
        parameters = [name for name in names if name not in variables]

        def compute(*values: Table) -> Value:
            given = [value.axes[0] if value.axes else frozen(value.data) for value in values]
            arguments = {**variables, **dict(zip(parameters, given, strict=True))}
            return Call(function, {name: arguments[name] for name in names}, what).value()

        return Term(self, compute, map(self._named, parameters), afford(union(variables.values())))

    def positions(self, function: Callable[..., Label], position: Callable[[Label], int], what: str) -> Table:
        """The position of what a function of the variables returns, in each cell."""
        variables = {name: self.variables[name] for name in names_read(function, self.variables)}
        return Call(function, variables, what).tabulate(position)

    def query(self, values: Mapping[str, Any]) -> Query:
        selection, parameters = {}, dict(self.defaults)
        for name, value in values.items():
            if name in self.variables:
                selection[self.variables[name]] = self.variables[name].position(value)
            elif name in parameters:
                parameters[name] = _parameter(name, value, SWEEP_RANK + list(parameters).index(name))
            else:
                raise InputError(
                    f"There is no variable or parameter {name!r}. {suggestion(name, self.names)}"
                )
        return Query(selection, parameters, frozenset(values.keys() & parameters.keys()))

    def show(self, term: Term, query: Query, name: str) -> Labelled:
        axes = afford(query.sweeps(term) + without(term.axes, query.selection))
        with arithmetic():
            table = algebra.numbers(algebra.select(self.evaluate(term, query), query.selection))
        fixed = {axis: at for axis, at in query.selection.items() if axis in term.axes}
        return Labelled(name, axes, 1.0 * table.filled(axes), fixed)

    def evaluate(self, root: Term, query: Query) -> Value:
        """The term's value. A value is dropped once it has been used, so memory does not grow with depth."""
        read = {name: query.parameters[name] for name in root.parameters}
        plain = all(not table.axes and is_numpy(table.data) for table in read.values())
        key = (root, frozenset((name, float(table.data)) for name, table in read.items())) if plain else None
        if key in (recent := self._recent):  # another thread may replace it
            return recent[key]
        values: dict[Term, Value] = {self._parameters[name]: table for name, table in read.items()}
        needed = root.upstream(stop=self._settled)
        values |= {term: self._settled[term] for term in needed if term in self._settled}
        order = [term for term in needed if term not in values]
        uses = Counter(source for term in order for source in term.inputs)
        with arithmetic():
            for term in order:
                value = values[term] = term.compute(*[values[source] for source in term.inputs])
                if not term.parameters and not algebra.is_traced(value):
                    self._settled[term] = value
                for source in term.inputs:
                    uses[source] -= 1
                    if not uses[source]:
                        del values[source]
        if key and root.parameters and not algebra.is_traced(values[root]):
            self._recent = dict([*self._recent.items(), (key, values[root])][-RECENT:])
        return values[root]


def _has_formulas(written: Any) -> bool:
    if not isinstance(written, Mapping):
        return False
    return any(
        callable(entry) or isinstance(entry, str) or _has_formulas(entry) for entry in written.values()
    )


def _is_several(values: Any) -> bool:
    """A string is one value, and so is an array with no dimensions."""
    return isinstance(values, Iterable) and not isinstance(values, str) and getattr(values, "ndim", 1) != 0


def _labels(name: str, values: Any) -> Any:
    if not _is_several(values):
        raise InputError(f"The variable {name} needs a list of its values, not {values!r}.")
    if isinstance(values, range):
        if values[limits.TABLE_CELLS :]:
            raise LimitError(f"The variable {name} has more than {limits.TABLE_CELLS:,} values.")
        labels: Any = values
    else:
        labels = values.tolist() if hasattr(values, "tolist") else values
        labels = tuple(map(frozen, sorted(labels, key=str) if isinstance(labels, Set) else labels))
        try:
            repeated = len(set(labels)) < len(labels)
        except TypeError as error:
            if all(isinstance(label, Mapping) and label for label in labels):
                raise InputError(_describe_dictionary_values(name, labels)) from None
            raise InputError(
                f"A value of {name} cannot be a label ({error}). Use tuples or named tuples."
            ) from None
        if any(isinstance(label, float) and label != label for label in labels):
            raise InputError(f"The variable {name} has the value NaN, as a table does for a blank cell.")
        if repeated:
            raise InputError(
                f"The variable {name} has the value {Counter(labels).most_common(1)[0][0]!r} twice."
            )
    if not labels:
        raise InputError(f"The variable {name} has no values.")
    return labels


def _describe_dictionary_values(name: str, dictionaries: Iterable[Mapping[Any, Any]]) -> str:
    """Return an error message that rewrites a list of dictionaries as one variable for each key."""
    values: dict[Any, dict[str, None]] = {}
    for dictionary in dictionaries:
        for key, value in dictionary.items():
            values.setdefault(key, {})[repr(value)] = None
    entries = (
        f"{key!r}: [{', '.join([*list(texts)[:6], *['...'] * (len(texts) > 6)])}]"
        for key, texts in values.items()
    )
    keys = ", ".join(map(str, values))
    return (
        f"The values of {name} are dictionaries, and a dictionary cannot be a label. "
        "Make each key a variable, as in "
        f"{'worlds=' * (name == 'world')}{{{', '.join(entries)}}}, and write functions as lambda {keys}: ... "
        "To list only some combinations, use named tuples (collections.namedtuple)."
    )


def _parameter(name: str, value: Any, rank: float) -> Table:
    data = constants.as_array(value, f"The parameter {name}").astype(float)
    if data.ndim > 1 or data.size == 0:
        raise InputError(f"The parameter {name} must be a number, or a list of numbers to sweep.")
    labels = concrete(data)
    table = Table(
        (Axis(name, range(len(data)) if labels is None else labels.tolist(), rank),) if data.ndim else (),
        data,
    )
    algebra.require(table, -INFINITY, INFINITY, f"The parameter {name}", "it must be a number")
    return table
