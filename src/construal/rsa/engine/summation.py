"""Summing variables out of a product, by variable elimination."""

import itertools
import operator
from collections.abc import Collection, Sequence

import numpy as np

from construal.rsa.engine import products
from construal.rsa.engine.addition import add
from construal.rsa.engine.axes import Axes, Axis, afford, cells, shape, union, without
from construal.rsa.engine.factors import Factor, Grid, Linear, Logs, Product, cannot_underflow
from construal.rsa.engine.products import Cases, axes_of, collapse, multiply, ruled_out, traced
from construal.rsa.engine.tables import Table, combine, scalar

# Terms that underflow are below 1e-300, so a sum above this has lost no digit to them.
TRUSTED_SUM = 1e-200
# The slow, sure formula works on this many cells at a time.
SLICE_CELLS = 2**21


def sum_out(product: Product, over: Collection[Axis]) -> Product:
    if not over:
        return product
    outside = tuple([factor for factor in product if all(axis not in over for axis in factor.axes)])
    inside = tuple([factor for factor in product if factor not in outside])
    for factor in inside:
        if isinstance(factor, Cases):
            rest = [other for other in inside if other is not factor]
            terms = [multiply(rest, case) for case in factor.cases]
            return multiply(outside, add([sum_out(term, over) for term in terms if not ruled_out(term)]))
    if not inside:
        return multiply(outside, [Linear(scalar(cells(over)))])
    groups = [tuple([f for f in inside if axis in f.axes]) for axis in axes_of(inside) if axis in over]
    group = min(groups, key=lambda group: cells(axes_of(group)))
    rest = [factor for factor in inside if factor not in group]
    summed = without([axis for axis in axes_of(group) if axis in over], axes_of(rest))
    return sum_out(multiply(outside, rest, [_eliminate(group, summed)]), without(over, summed))


def _eliminate(group: Product, over: Axes) -> Factor:
    grids = [factor for factor in group if isinstance(factor, Grid)]
    if len(grids) < len(group) or traced(group):
        return collapse(group).total(over)
    total = contract([grid.linear for grid in grids], over)
    if total.data.min() > TRUSTED_SUM or cannot_underflow(grids):
        return Linear(total, sum(grid.shift for grid in grids))
    return Logs(_in_slices(group, over))


def _in_slices(group: Product, over: Axes) -> Table:
    """The plain log-space sum, in bounded memory."""
    axes = axes_of(group)
    kept = without(axes, over)
    largest = max(cells(factor.axes) for factor in group)
    if not kept or cells(axes) <= max(SLICE_CELLS, largest):
        return products.logs(group).logsumexp(over)
    result, rest = np.empty(shape(kept)), kept[1:]
    for at in range(kept[0].size):
        result[at] = _in_slices(products.select(group, {kept[0]: at}), over).filled(rest)
    return Table(kept, result)


def contract(tables: Sequence[Table], over: Axes) -> Table:
    """The sum over `over` of the tables' product. Each of those axes must be in some table."""
    kept, tables = afford(without(union(*[table.axes for table in tables]), over)), list(tables)
    while len(tables) > 2:
        pairs = itertools.combinations(range(len(tables)), 2)
        i, j = min(pairs, key=lambda pair: cells({*tables[pair[0]].axes, *tables[pair[1]].axes}))
        tables[i] = combine(operator.mul, tables[i], tables.pop(j))
    if len(tables) == 1:
        (table,), ends = tables, (tables[0].axes[: len(over)], tables[0].axes[-len(over) :])
        if not kept or union(over) not in ends:
            return table.sum(over)
        tables.append(Table(union(over), np.ones(shape(union(over)))))  # BLAS adds faster than NumPy does
    a, b = tables
    shared = [axis for axis in a.axes if axis in b.axes]
    if set(shared) == set(over) or (without(a.axes, shared) and without(b.axes, shared)):
        return _matrix_product(a, b, over)
    number = {axis: at for at, axis in enumerate(union(a.axes, b.axes))}.__getitem__
    subscripts = [list(map(number, axes)) for axes in (a.axes, b.axes, kept)]
    return Table(kept, np.einsum(a.data, subscripts[0], b.data, subscripts[1], subscripts[2]))


def _matrix_product(a: Table, b: Table, over: Axes) -> Table:
    inner = tuple([axis for axis in over if axis in a.axes and axis in b.axes])
    a, b = (table.sum([axis for axis in without(over, inner) if axis in table.axes]) for table in (a, b))
    batch = without([axis for axis in a.axes if axis in b.axes], inner)
    rows, columns = without(a.axes, b.axes), without(b.axes, a.axes)
    left = a.filled(batch + rows + inner).reshape(cells(batch), cells(rows), cells(inner))
    right = b.filled(batch + inner + columns).reshape(cells(batch), cells(inner), cells(columns))
    axes = batch + rows + columns
    return Table.arranged(axes, (left @ right).reshape(shape(axes)))
