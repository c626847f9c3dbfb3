"""Tables that are described now and computed when asked for."""

import operator
from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial
from typing import Any

from construal.errors import InputError
from construal.rsa.engine import algebra
from construal.rsa.engine.algebra import Value
from construal.rsa.engine.axes import Axes, Axis, Label, union, without
from construal.rsa.engine.tables import Table
lazy from construal.rsa.results import Labelled
lazy from construal.rsa.scope import Scope

# A term, a function of variables and parameters, the name of one, a number, or a table of numbers.
type TableLike = Any
type Names = str | Sequence[str]


class Term:
    """A number for each combination of some variables' values.

    Terms combine by `+ - * / **`, with each other and with numbers, functions and the names of variables.
    In a product, 0 times an infinity is 0. Call a term to see its numbers.
    """

    __array_ufunc__ = None  # so that a NumPy number on the left defers to this class

    def __init__(
        self,
        scope: Scope,
        compute: Callable[..., Value],
        inputs: Iterable[Term] = (),
        axes: Axes | None = None,
    ) -> None:
        self.scope, self.compute, self.inputs = scope, compute, tuple(inputs)
        self.axes: Axes = union(*[term.axes for term in self.inputs]) if axes is None else axes
        self.parameters: frozenset[str] = frozenset().union(*[term.parameters for term in self.inputs])

    def derive(self, compute: Callable[..., Value], *others: TableLike, axes: Axes | None = None) -> Term:
        return Term(self.scope, compute, [self, *map(self.scope.term, others)], axes)

    def upstream(self, stop: Container[Term] = ()) -> list[Term]:
        """This term and all that it is computed from, each after its inputs, going no further than `stop`."""
        order, seen, stack = [], set(), [(self, False)]
        while stack:
            term, ready = stack.pop()
            if ready:
                order.append(term)
            elif term not in seen:
                seen.add(term)
                stack.append((term, True))
                stack += [] if term in stop else [(source, False) for source in reversed(term.inputs)]
        return order

    def __add__(self, other: TableLike) -> Term:
        return self.derive(algebra.add, other)

    def __mul__(self, other: TableLike) -> Term:
        return self.derive(algebra.multiply, other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Term:
        return self.derive(algebra.negate)

    def __sub__(self, other: TableLike) -> Term:
        return self + -self.scope.term(other)

    def __rsub__(self, other: TableLike) -> Term:
        return self.scope.term(other) - self

    def __truediv__(self, other: TableLike) -> Term:
        return self.derive(algebra.divide, other)

    def __rtruediv__(self, other: TableLike) -> Term:
        return self.scope.term(other) / self

    def __pow__(self, other: TableLike) -> Term:
        return self.derive(algebra.power, other)

    def __rpow__(self, other: TableLike) -> Term:
        return self.scope.term(other) ** self

    def __bool__(self) -> bool:
        raise InputError(
            "A term is a whole table, so it is neither true nor false. Write the test in a function."
        )

    def own_axes(self, names: Names) -> Axes:
        axes = self.scope.axes(names)
        for axis in without(axes, self.axes):
            read = ", ".join(axis.name for axis in self.axes) or "no variable"
            raise InputError(f"This table does not depend on {axis.name}. It depends on {read}.")
        return axes

    def sum(self, *names: str) -> Term:
        """The sum over some variables."""
        over = self.own_axes(names)
        return self.derive(partial(algebra.total, over=over), axes=without(self.axes, over)) if over else self

    def at(self, /, **values: Label) -> Term:
        """The table with some variables fixed at a value, or set by a function of other variables.

        `L0.at(state=lambda guess: guess)` renames a variable.
        """
        positions: dict[Axis, Table] = {}
        fixed = {}
        for axis, value in zip(self.own_axes(list(values)), values.values(), strict=True):
            if callable(value):
                positions[axis] = self.scope.positions(value, axis.position, f"The value of {axis.name}")
            else:
                fixed[axis] = axis.position(value)
        axes = union(without(self.axes, {*positions, *fixed}), *[table.axes for table in positions.values()])
        return self.derive(lambda value: algebra.take(algebra.select(value, fixed), positions), axes=axes)

    def __call__(self, /, **values: Label) -> Labelled:
        """The numbers, with any variables fixed and any parameters changed."""
        return self.scope.show(self, self.scope.query(values), "value")

    def __repr__(self) -> str:
        return f"<Term over {', '.join(map(operator.attrgetter('name'), self.axes)) or 'no variable'}>"
