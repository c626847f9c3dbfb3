"""Machine-independent estimates of evaluation cost, for choosing batch sizes and budgets."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from construal.logic import terms as t
from construal.logic.rewrite import find, open_atoms, subterms, words
from construal.worlds.extremes import parse_extremum_comparison
from construal.worlds.laws.nodes import Family
from construal.worlds.layout import Layout
lazy from construal.worlds.gaussian import QUADRATURE_NODE_COUNT, has_closed_form


class Cost(NamedTuple):
    bytes_per_world: int
    """Excludes the anonymous individuals, which worlds can share."""
    seconds_per_world: float
    seconds_per_batch: float


def estimate_table_cost(family: Family) -> tuple[int, float]:
    """The bytes and nanoseconds that the table of `family` takes, for one draw."""
    cell_count = math.prod(family.shape)
    if family.has_closed_form:
        return 16 * cell_count, 60 + 4 * cell_count * (1 + len(family.laws))
    return 48 * cell_count * (1 + len(family.laws)), 1500 + 100 * cell_count * len(family.laws)


def estimate_cost(layout: Layout, terms: Sequence[t.Term]) -> Cost:
    """The memory and time needed to evaluate `terms` in worlds with the given `layout`."""
    node_count = sum(term.size for term in terms)
    binders = [node for node in subterms(*terms) if isinstance(node, t.Binder)]
    byte_count = 24 * layout.dimension + 8 * node_count + 64
    nanoseconds = (
        10.0 * layout.dimension
        + 2 * node_count
        + 60 * sum(map(len, layout.constraints.by_individual.values()))
    )
    nanoseconds += sum(
        4 * len(order.members) ** 2 for _, order in layout.constraints.orders if not order.is_total
    )
    network = layout.prior.network
    families = [family for family in network.families if words(*family.children)[0] in layout.words]
    table_costs = [estimate_table_cost(family) for family in families]
    byte_count += sum(cost[0] for cost in table_costs)
    nanoseconds += sum(cost[1] for cost in table_costs)
    generated_cell_count = sum(len(family.children) for family in families) * (
        layout.anonymous_count + len(layout.individuals)
    )
    byte_count += 12 * generated_cell_count
    nanoseconds += 5 * generated_cell_count
    node_count += 20 * len(families)
    if layout.theory.first_order:
        population_size = layout.anonymous_count + len(layout.individuals) if binders else 0
        tuple_count = sum(
            8 * population_size
            if parse_extremum_comparison(binder)
            else population_size ** (1 + len(binder.free))
            for binder in binders
            if binder.free
        )
        cell_counts = [population_size ** len(atom.free) for atom in find(t.Related, *terms)]
        byte_count += population_size * (24 + len(layout.words) // 4) + tuple_count // 2
        byte_count += (
            10 * max(cell_counts, default=0)
            + 8 * population_size * len(cell_counts)
            + 16 * population_size * len(find(t.Amount, *terms))
        )
        nanoseconds += (
            population_size * len(layout.words) + 40 * len(binders) + tuple_count / 2 + 1.5 * sum(cell_counts)
        )
    elif binders:
        for binder in binders:
            atoms = open_atoms(binder.variable, *binder.bodies)
            if has_closed_form(atoms, binder.variable, layout.theory):
                value_count = QUADRATURE_NODE_COUNT if binder.free else 1
                nanoseconds += 100 * len(atoms) ** 2 * value_count
                byte_count += 40 * len(atoms) ** 2 * value_count
            else:
                nanoseconds += 2 * QUADRATURE_NODE_COUNT * len(atoms)
                byte_count += 8 * QUADRATURE_NODE_COUNT * len(atoms)
    return Cost(byte_count, 1.5e-9 * nanoseconds, 2e-4 + 4e-6 * node_count)
