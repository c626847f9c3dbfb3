"""Arithmetic on the three kinds of value. It keeps factors apart and logarithms exact where it can."""

import operator
from dataclasses import dataclass

import numpy as np

from construal.errors import InputError
from construal.rsa.engine import addition, logspace, products
from construal.rsa.engine.axes import Axes, Axis, Selection, describe, without
from construal.rsa.engine.factors import Logs, Product, from_weights
from construal.rsa.engine.logspace import INFINITY, Array, concrete, is_numpy, namespace
from construal.rsa.engine.summation import contract, sum_out
from construal.rsa.engine.tables import Table, combine, scalar


@dataclass(frozen=True)
class Weights:
    """Numbers of at least 0, such as probabilities."""

    product: Product


@dataclass(frozen=True)
class Score:
    """The logarithm of a product, such as a utility."""

    product: Product


Value = Table | Weights | Score


def is_traced(value: Value) -> bool:
    return not is_numpy(value.data) if isinstance(value, Table) else products.traced(value.product)


def axes_of(value: Value) -> Axes:
    return value.axes if isinstance(value, Table) else products.axes_of(value.product)


def numbers(value: Value) -> Table:
    if isinstance(value, Table):
        return value.map(lambda data: 1.0 * data) if value.data.dtype == bool else value
    logs = products.logs(value.product)
    return logs if isinstance(value, Score) else logs.map(logspace.exp)


def require(table: Table, least: float, most: float, what: str, rule: str) -> None:
    """Refuse a table with an entry out of range, naming the entry. JAX's traced values cannot be checked."""
    data = concrete(table.data)
    if data is None or data.size == 0 or data.dtype == bool or least <= data.min() <= data.max() <= most:
        return
    entry = Table(table.axes, ~((least <= data) & (data <= most))).first()
    place = f" at {describe(entry)}" if entry else ""
    raise InputError(f"{what} is {Table(table.axes, data).select(entry).data:g}{place}, but {rule}.")


LARGEST = float(np.finfo(float).max)


def weights(value: Value, what: str) -> Product:
    if isinstance(value, Weights):
        return value.product
    table = value if isinstance(value, Table) else numbers(value)
    require(table, 0, LARGEST, what, "it must be a finite number of at least 0")
    return (from_weights(table),)


def score(value: Value, what: str) -> Product:
    if isinstance(value, Score):
        return value.product
    table = numbers(value)
    require(table, -INFINITY, LARGEST, what, "it must be a finite number or -inf")
    return (Logs(table),)


def within(value: Value, least: float) -> bool:
    """Whether the value is a table known to be finite from above, and at least `least`."""
    if not isinstance(value, Table) or not is_numpy(value.data):
        return False
    return bool(least <= value.data.min() and value.data.max() < INFINITY)


def _as_weights(a: Value, b: Value) -> list[Product] | None:
    if any(isinstance(v, Weights) for v in (a, b)) and all(
        isinstance(v, Weights) or within(v, 0) for v in (a, b)
    ):
        return [weights(value, "A weight") for value in (a, b)]
    return None


def add(a: Value, b: Value) -> Value:
    if terms := _as_weights(a, b):
        return Weights(addition.add(terms))
    if any(isinstance(v, Score) for v in (a, b)) and all(
        isinstance(v, Score) or within(v, -INFINITY) for v in (a, b)
    ):
        return Score(
            products.multiply(*[v.product if isinstance(v, Score) else [Logs(numbers(v))] for v in (a, b)])
        )
    return combine(operator.add, numbers(a), numbers(b))


def negate(value: Value) -> Value:
    return numbers(value).map(operator.neg)


def multiply(a: Value, b: Value) -> Value:
    if terms := _as_weights(a, b):
        return Weights(products.multiply(*terms))
    for term, factor in (a, b), (b, a):
        if isinstance(term, Score) and not is_traced(term) and within(factor, np.finfo(float).tiny):
            return Score(products.power(term.product, numbers(factor)))
    return combine(logspace.times, _never_underflowing(a), _never_underflowing(b))


def _never_underflowing(value: Value) -> Table:
    """The numbers, with a positive weight kept positive, so that it still counts against an infinite loss."""
    if not isinstance(value, Weights):
        return numbers(value)

    def exp(logs: Array) -> Array:
        xp = namespace(logs)
        return xp.where(logs == -INFINITY, 0.0, xp.maximum(xp.exp(logs), xp.finfo(logs.dtype).tiny))

    return products.logs(value.product).map(exp)


def power(base: Value, exponent: Value) -> Value:
    exponent = numbers(exponent)
    if isinstance(base, Weights):
        return exp(multiply(Score(base.product), exponent))
    return combine(operator.pow, numbers(base), exponent)


def divide(a: Value, b: Value) -> Value:
    terms = _as_weights(a, b)
    if terms and not products.support(terms[1]):
        return Weights(products.multiply(terms[0], products.reciprocal(terms[1])))
    if isinstance(a, Score):
        return multiply(a, combine(operator.truediv, scalar(1.0), numbers(b)))
    return combine(operator.truediv, numbers(a), numbers(b))


def log(value: Value) -> Value:
    return Score(weights(value, "The argument of log"))


def exp(value: Value) -> Value:
    return Weights(score(value, "The argument of exp"))


def total(value: Value, over: Axes) -> Value:
    return Weights(sum_out(value.product, over)) if isinstance(value, Weights) else numbers(value).sum(over)


def select(value: Value, selection: Selection) -> Value:
    if isinstance(value, Table):
        return value.select(selection)
    return type(value)(products.select(value.product, selection))


def take(value: Value, positions: dict[Axis, Table]) -> Value:
    """Read the value at positions that depend on other variables."""
    if isinstance(value, Table):
        return value.take(positions)
    return type(value)(
        products.multiply(
            f if positions.keys().isdisjoint(f.axes) else Logs(f.logs.take(positions)) for f in value.product
        )
    )


def expectation(distribution: Product, over: Axes, value: Value) -> Table:
    """The mean of `value` under a distribution over `over`, or -inf where the distribution is undefined."""
    table = numbers(value)
    read = tuple([axis for axis in over if axis in table.axes])
    chances = _never_underflowing(Weights(sum_out(distribution, without(over, read))))
    undefined = chances.sum(read).map(lambda total: logspace.log(1.0 * (total > 0)))
    return combine(operator.add, _weighted_sum(chances, table, read), undefined)


def _weighted_sum(chances: Table, table: Table, read: Axes) -> Table:
    """What is impossible adds nothing, even if it is not finite."""
    if not (is_numpy(chances.data) and is_numpy(table.data)):
        return combine(logspace.times, chances, table).sum(read)
    mean = contract([chances, Table(table.axes, np.where(np.isfinite(table.data), table.data, 0.0))], read)
    for value, where in (-INFINITY, np.isneginf), (INFINITY, np.isposinf), (np.nan, np.isnan):
        if (found := where(table.data)).any():
            chance = contract([chances, Table(table.axes, 1.0 * found)], read)
            mean = Table(mean.axes, mean.data + np.where(chance.data > 0, value, 0.0))
    return mean
