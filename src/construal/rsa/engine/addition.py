"""Adding products, and keeping the sum in factors where masks allow it."""

import math
import operator
from collections.abc import Sequence
from functools import reduce

import numpy as np

from construal.rsa.engine import logspace, products
from construal.rsa.engine.axes import afford, cells, union
from construal.rsa.engine.factors import Factor, Linear, Logs, Mask, Product, cannot_underflow
from construal.rsa.engine.products import Cases, as_grid, axes_of, multiply, ruled_out, traced
from construal.rsa.engine.tables import Table, combine, scalar

# Keeping one more case costs about as much as filling this many cells.
CELLS_PER_CASE = 5_000
MOST_CASES = 1_024


def add(terms: Sequence[Product]) -> Product:
    if len(terms) == 1:
        return terms[0]
    if not any(map(traced, terms)) and (regions := _regions(terms)) is not None:
        return (Cases(multiply(masks, _add_cells(active)) for masks, active in regions),)
    return _add_cells(terms)


def _regions(terms: Sequence[Product]) -> list[tuple[Product, list[Product]]] | None:
    """Split the cells by which terms' masks hold, or give None if one whole table would be smaller.

    A speaker's normaliser depends on the world only through which utterances are true there. Within a region
    it is a table over the thresholds alone.
    """
    budget = cells(union(*map(axes_of, terms)))
    regions: list[tuple[Product, list[Product]]] = [((), [])]
    for term in terms:
        if len(regions) > MOST_CASES or len(regions) * CELLS_PER_CASE > budget:
            return None
        masks = [factor for factor in term if isinstance(factor, Mask)]
        rest = tuple(factor for factor in term if factor not in masks)
        failures = [(*masks[:at], Mask(mask.truth.map(np.logical_not))) for at, mask in enumerate(masks)]
        regions = [
            (narrower, active + addition)
            for region, active in regions
            for condition, addition in [(tuple(masks), [rest]), *((failure, []) for failure in failures)]
            if not ruled_out(narrower := multiply(region, condition))
        ]
    regions = [(region, active) for region, active in regions if active]
    size = sum(CELLS_PER_CASE + cells(union(*map(axes_of, active))) for _, active in regions)
    return regions if size < budget else None


def _add_cells(terms: Sequence[Product]) -> Product:
    if len(terms) == 1:
        return terms[0]
    if not terms:
        return (Mask(Table((), np.False_)),)
    afford(union(*map(axes_of, terms)))
    terms = sorted(terms, key=lambda term: cells(axes_of(term)))
    if not any(map(traced, terms)) and (total := _add_linear(terms)):
        return (total,)
    return (Logs(reduce(lambda a, b: combine(logspace.logaddexp, a, b), map(products.logs, terms))),)


def _add_linear(terms: Sequence[Product]) -> Factor | None:
    """The sum without logarithms, unless some weight could underflow."""
    grids = [[as_grid(factor) for factor in term] for term in terms]
    shifts = [sum(grid.shift for grid in term) for term in grids]
    total, common = scalar(0.0), max(shifts)
    for term, shift in zip(grids, shifts, strict=True):
        if not cannot_underflow(term, shift - common):
            return None
        weights = scalar(math.exp(shift - common))
        for grid in sorted(term, key=lambda grid: cells(grid.axes)):
            weights = combine(operator.mul, weights, grid.linear)
        total = combine(operator.add, total, weights)
    return Linear(total, common)
