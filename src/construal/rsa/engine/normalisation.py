"""From weights to probabilities, and from utilities to weights."""

import operator
from collections.abc import Collection

import numpy as np

from construal.rsa.engine import logspace, products
from construal.rsa.engine.axes import Axes, Axis, afford, cells, shape, without
from construal.rsa.engine.factors import Grid, Logs, Mask, Power, Product, cannot_underflow
from construal.rsa.engine.logspace import INFINITY, Array, is_numpy, namespace
from construal.rsa.engine.products import as_grid, axes_of, collapse, multiply, traced
from construal.rsa.engine.sparse import Sparse
from construal.rsa.engine.summation import contract, sum_out
from construal.rsa.engine.tables import Table, combine

# Factors whose logarithms reach m, and cancel, leave an error near m * 1e-16. Past the first magnitude they
# are collapsed into one table where that is cheap, and past the second at any cost.
COLLAPSE_IF_CHEAP = 1e3
COLLAPSE_ALWAYS = 1e6
CHEAP_CELLS = 20_000_000
LARGE_CELLS = 500_000
# Utilities this close, relative to their size, differ only by rounding. They tie when alpha is infinite.
TIE = 1e-11


def normalise(product: Product, over: Axes) -> Product:
    """Divide by the sum over `over`. Where that sum is zero, the result is zero."""
    product = _cancel(product, over)
    if not traced(product):
        factored = multiply(product, products.reciprocal(sum_out(product, over)))
        if not _fragile(product, _magnitude(factored)):
            return factored
    centred, _ = _centre(collapse(product), over)
    return multiply([centred], centred.total(over).reciprocal())


def softmax_weights(utility: Product, alpha: Table, weight: Product, over: Axes) -> Product:
    """`weight * exp(alpha * utility)`, up to a factor that is constant along `over`.

    `utility` is a product whose logarithm is the utility.
    """
    varying = _cancel(utility, over)
    if is_numpy(alpha.data) and not traced(varying):
        # A sweep multiplies every factor's size, so there one small table beats several.
        swept = cells(without(alpha.axes, axes_of(varying))) > cells(axes_of(varying)) / 10 > 1
        if not swept and not _fragile(varying, float(alpha.data.max()) * (1 + _magnitude(varying))):
            return multiply(weight, products.power(varying, alpha))
    options = collapse(multiply(varying, products.support(weight)))
    if isinstance(options, Sparse) and not is_numpy(alpha.data):
        options = Logs(options.logs)
    regret, peak = _centre(options, over)
    if isinstance(regret, Sparse):
        alpha = alpha.take(regret.pattern.positions)
    elif not regret.traced and is_numpy(alpha.data):
        if np.isfinite(alpha.data).all():
            return multiply(weight, [Power(regret, alpha)])
        if not alpha.axes:
            return multiply(weight, [Mask(combine(_is_best, regret.entries, peak))])
    return multiply(weight, [regret.with_entries(combine(_temper, regret.entries, peak, alpha))])


def _is_best(regret: Array, peak: Array) -> Array:
    return regret >= -TIE * (1 + abs(peak))


def _temper(regret: Array, peak: Array, alpha: Array) -> Array:
    xp = namespace(regret, alpha)
    best = xp.where(_is_best(regret, peak), 0.0, -INFINITY)
    return xp.where(alpha == INFINITY, best, logspace.power(regret, xp.where(alpha == INFINITY, 0.0, alpha)))


def _cancel(product: Product, over: Collection[Axis]) -> Product:
    """Factors that are constant along `over` cancel against the normaliser, apart from their zeros."""
    return multiply(*[(f,) if any(axis in over for axis in f.axes) else f.support() for f in product])


def _centre(factor: Logs | Sparse, over: Axes) -> tuple[Logs | Sparse, Table]:
    """The factor less its peak along `over`, and that peak."""
    peak = factor.peak(over).map(logspace.finite)
    return factor.with_entries(combine(operator.sub, factor.entries, peak)), peak


def _magnitude(product: Product) -> float:
    return sum(abs(factor.top) for factor in product)


def _fragile(product: Product, magnitude: float) -> bool:
    if magnitude < COLLAPSE_IF_CHEAP:
        return False
    return magnitude > COLLAPSE_ALWAYS or products.collapsed_cells(product) <= CHEAP_CELLS


def log_probabilities(product: Product, over: Axes) -> Table:
    """The normalised product's logarithm in every cell, or NaN where there is nothing to normalise."""
    centred, _ = _centre(Logs(products.logs(_cancel(product, over))), over)
    return combine(_log_ratio, centred.entries, centred.total(over).logs)


def _log_ratio(logs: Array, total: Array) -> Array:
    return namespace(logs).where(total == -INFINITY, np.nan, logs - logspace.finite(total))


def probabilities(product: Product, over: Axes) -> Table:
    """The normalised product in every cell, or NaN where there is nothing to normalise."""
    if not traced(product):
        grids = [as_grid(factor) for factor in _cancel(product, over)]
        weights = _multiply_out(grids)
        unread = without(over, weights.axes)
        total = contract([weights], without(over, unread)).sum(unread)
        # Above this total, any probability over 1e-250 has all its digits.
        if total.data.min() > 1e-50 or cannot_underflow(grids):
            data, divisor = weights.data, total.on(weights.axes)
            if data.size > LARGE_CELLS:  # multiplying is quicker, but rounds once more
                data *= 1 / divisor
            else:
                data /= divisor
            return weights
    return log_probabilities(product, over).map(_exp_or_nan)


def _exp_or_nan(logs: Array) -> Array:
    xp = namespace(logs)
    return xp.where(xp.isnan(logs), np.nan, xp.exp(xp.where(xp.isnan(logs), 0.0, logs)))


def _multiply_out(grids: list[Grid]) -> Table:
    """The grids' product, in a new array."""
    axes = afford(axes_of(grids))
    tables = sorted((grid.linear for grid in grids), key=lambda table: -cells(table.axes))
    while len(tables) > 2 and cells({*tables[-1].axes, *tables[-2].axes}) < cells(axes):
        tables.append(combine(operator.mul, tables.pop(), tables.pop()))
    first, second, *rest = [table.on(axes) for table in tables] + [1.0] * (2 - len(tables))
    result = np.multiply(first, second, out=np.empty(shape(axes)))
    for data in rest:
        result *= data
    return Table(axes, result)
