"""Weights kept as a product of small factors, so that their joint table need never be built."""

import operator
from collections.abc import Iterable
from functools import reduce

import numpy as np

from construal.rsa.engine.axes import Axes, Selection, afford, cells, union, without
from construal.rsa.engine.factors import Factor, Grid, Logs, Mask, Product
from construal.rsa.engine.logspace import INFINITY
from construal.rsa.engine.sparse import Sparse
from construal.rsa.engine.tables import Table, combine, scalar


def axes_of(product: Iterable[Factor]) -> Axes:
    return union(*[factor.axes for factor in product])


def traced(product: Iterable[Factor]) -> bool:
    return any(factor.traced for factor in product)


def multiply(*products: Iterable[Factor]) -> Product:
    """Factors of one kind over the same axes are merged, so a product does not grow with a model's depth."""
    kept: list[Factor] = []
    for product in products:
        for factor in product:
            for at, other in enumerate(kept):
                if other.axes == factor.axes and (both := other.merged(factor)):
                    kept[at] = both
                    break
            else:
                kept.append(factor)
    return tuple(kept)


def select(product: Product, selection: Selection) -> Product:
    if not selection:
        return product
    return multiply(*[(f,) if selection.keys().isdisjoint(f.axes) else f.select(selection) for f in product])


def power(product: Product, exponent: Table) -> Product:
    if not exponent.axes and exponent.data == 1:
        return product
    return multiply(*[factor.power(exponent) for factor in product])


def reciprocal(product: Product) -> Product:
    return multiply(*[factor.reciprocal() for factor in product])


def support(product: Product) -> Product:
    return multiply(*[factor.support() for factor in product])


def ruled_out(product: Product) -> bool:
    """Whether one mask alone makes the product zero everywhere."""
    return any(isinstance(factor, Mask) and not factor.truth.data.any() for factor in product)


def logs(product: Product) -> Table:
    """The logarithm of the whole product, in every cell."""
    afford(axes_of(product))
    tables = [factor.logs for factor in sorted(product, key=lambda factor: cells(factor.axes))]
    return reduce(lambda a, b: combine(operator.add, a, b), tables) if tables else scalar(0.0)


def _sparsest(product: Product) -> Sparse | None:
    sparse = [] if traced(product) else [factor for factor in product if isinstance(factor, Sparse)]
    return max(sparse, key=lambda factor: cells(factor.pattern.axes), default=None)


def collapse(product: Product) -> Logs | Sparse:
    """The product as one factor, which is sparse if it can be."""
    if (sparse := _sparsest(product)) is None:
        return Logs(logs(product))
    return reduce(Sparse.times, [factor.logs for factor in product if factor is not sparse], sparse)


def collapsed_cells(product: Product) -> int:
    if (sparse := _sparsest(product)) is None:
        return cells(axes_of(product))
    return sparse.pattern.listing.size * cells(without(axes_of(product), sparse.pattern.axes))


def as_grid(factor: Factor) -> Grid:
    return factor if isinstance(factor, Grid) else Logs(factor.logs)


class Cases(Factor):
    """A sum of products of which at most one is not zero in any cell, so that powers apply to each apart.

    This is how each utterance reads only its own threshold.
    """

    def __init__(self, cases: Iterable[Product]) -> None:
        self.cases = [case for case in cases if not ruled_out(case)]
        self.axes = union(*map(axes_of, self.cases))

    @property
    def logs(self) -> Table:
        afford(self.axes)
        return reduce(lambda a, b: combine(np.maximum, a, b), map(logs, self.cases), scalar(-INFINITY))

    @property
    def top(self) -> float:
        return max((sum(factor.top for factor in case) for case in self.cases), default=0.0)

    def select(self, selection: Selection) -> Product:
        selected = Cases(select(case, selection) for case in self.cases)
        return selected.cases[0] if len(selected.cases) == 1 else (selected,)

    def power(self, exponent: Table) -> Product:
        return (Cases(power(case, exponent) for case in self.cases),)

    def reciprocal(self) -> Product:
        return (Cases(map(reciprocal, self.cases)),)

    def support(self) -> Product:
        return (Cases(map(support, self.cases)),)
