"""The tables of a network's nodes, for a batch of parameter draws. Each is (rows, columns, draws or 1)."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from construal.arrays import Booleans, Floats
from construal.logic import terms as t
from construal.worlds.laws.atoms import get_cut_bounds, is_parameter
from construal.worlds.laws.graph import Graph
from construal.worlds.laws.law import Law
from construal.worlds.laws.network import Network
from construal.worlds.laws.nodes import Cut, Family, Gate, Instance, Node
from construal.worlds.laws.offsets import (
    compute_features,
    normalize_rows,
    select_independent_laws,
    solve_offsets,
)

_SHARE_TOLERANCE = 1e-10
_SIMULATED_INDIVIDUALS = 256


class Parameters(Protocol):
    """A batch of draws. Each method returns an array of shape (draws or 1,)."""

    def compute_atom_probability(self, atom: t.Formula) -> Floats:
        """The probability of a scale atom under its word's prior, or the truth of a parameter atom."""

    def compute_share(self, law: Law) -> Floats: ...


class _GenericParameters:
    """One draw under which whatever is possible has a positive probability."""

    def compute_atom_probability(self, atom: t.Formula) -> Floats:
        cut = 0.0
        if isinstance(atom, t.Greater) and not is_parameter(atom):
            cut = sum(get_cut_bounds(atom.right)) / 2
            cut = (cut - atom.left.mean) / atom.left.spread if isinstance(atom.left, t.Amount) else cut
        return np.full(1, 0.5 - np.arctan(np.nan_to_num(cut)) / np.pi)

    def compute_share(self, law: Law) -> Floats:
        return np.full(1, 0.5)


class Tables:
    """Without `parameters`, the tables only tell which cells are possible."""

    def __init__(self, network: Network, parameters: Parameters | None = None) -> None:
        self._network, self._is_generic = network, parameters is None
        self.parameters = parameters or _GenericParameters()
        self._tables: dict[object, Floats] = {}
        self._violations: dict[Family, Floats] = {}

    def get_table(self, node: Node) -> Floats:
        if node not in self._tables:
            self._tables[node] = self._compute_table(node)
        return self._tables[node]

    def get_cached(self, compute: Callable[[Tables], Floats]) -> Floats:
        """The result of `compute` for this batch, which is computed once."""
        if compute not in self._tables:
            self._tables[compute] = compute(self)
        return self._tables[compute]

    def get_violation(self, family: Family) -> Floats:
        """How far each draw is from one whose shares can all be met, for a family with no closed form."""
        self.get_table(family)
        return self._violations[family]

    def compute_marginal(self, graph: Graph, formulas: tuple[t.Formula, ...]) -> Floats:
        """The joint distribution of `formulas`, with no evidence: (assignments, draws or 1)."""
        nodes, elimination = graph.plan_marginal(formulas)
        joint, _ = elimination.sum_product([self.get_factor(node) for node in nodes])
        return normalize_rows(joint.reshape(1 << len(formulas), -1), axis=0)

    def get_factor(self, node: Node) -> Floats:
        """The table, with an axis for each parent and each child."""
        return self.get_table(node).reshape(*[2] * (len(node.parents) + len(node.children)), -1)

    def _compute_table(self, node: Node) -> Floats:
        match node:
            case Instance():
                return self.get_table(node.family)
            case Gate():
                return node.table[..., None].astype(float)
            case Family():
                return self._compute_family_table(node)
            case Cut() if node.parents:
                upper, lower = self.compute_interval(node, [*node.parents, *node.children])
                return normalize_rows(np.maximum(upper - lower, 0), axis=1)
        probability = self._compute_root_probability(node)
        return np.stack([1 - probability, probability])[None]

    def _compute_root_probability(self, node: Node) -> Floats:
        (atom,) = node.children
        if isinstance(atom, t.OneOf):  # an anonymous individual has no name
            return np.full(1, float(atom.entity in atom.individuals))
        if isinstance(node, Cut) or is_parameter(atom):
            return self.parameters.compute_atom_probability(atom)
        return np.full(1, 0.5)

    def compute_interval(self, node: Node, atoms: list[t.Formula]) -> tuple[Floats, Floats]:
        """For each cell, the bounds that `atoms` put on the probability of a higher degree."""
        upper, lower = np.ones((1, 1, 1)), np.zeros((1, 1, 1))
        for atom in atoms:
            truth, probability = (
                node.tabulate_formula(atom)[..., None],
                self.parameters.compute_atom_probability(atom),
            )
            upper = np.minimum(upper, np.where(truth, probability, 1))
            lower = np.maximum(lower, np.where(truth, 0, probability))
        return upper, lower

    def _compute_default(self, family: Family) -> Floats:
        table: Floats = family.allowed[..., None].astype(float)
        for default, indices in zip(family.defaults, family.default_indices, strict=True):
            cells = self.get_table(default)
            table = table * cells.reshape(-1, cells.shape[-1])[indices]
        if family.laws and family.has_plain_default:
            # Inside a law's condition, the word's own frequency says nothing. So opposed laws cancel.
            table = np.where(
                family.conditions.any(axis=(0, 2))[:, None, None], family.allowed[..., None], table
            )
        return normalize_rows(table, axis=1)

    def _compute_family_table(self, family: Family) -> Floats:
        default = self._compute_default(family)
        if not family.laws or self._is_generic:
            return default
        shares = np.array(np.broadcast_arrays(*map(self.parameters.compute_share, family.laws)))
        if not family.has_closed_form:
            return self._solve_family(family, default, shares)
        table = default * ~family.conditions.any(axis=0)[..., None]
        for condition, consequence, share in zip(family.conditions, family.consequences, shares, strict=True):
            for cells, probability in [
                (condition & consequence, share),
                (condition & ~consequence, 1 - share),
            ]:
                table = table + normalize_rows(default * cells[..., None], axis=1) * probability
        return table

    def _solve_family(self, family: Family, default: Floats, shares: Floats) -> Floats:
        rows = self.compute_marginal(self._network.get_graph(family), family.parents)
        draw_count = max(array.shape[-1] for array in (default, shares, rows))
        default, shares, rows = (
            np.broadcast_to(array, (*array.shape[:-1], draw_count)) for array in (default, shares, rows)
        )
        table, is_free = default, _select_free_laws(self._network, family)
        if is_free.any():
            features = compute_features(
                family.conditions[is_free], family.consequences[is_free], shares[is_free]
            )
            table = solve_offsets(table, rows, features)
        joint = (table * rows[:, None]).reshape(-1, draw_count)
        whole, part = (
            cells.reshape(len(shares), -1) @ joint
            for cells in (family.conditions, family.conditions & family.consequences)
        )
        actual = part / np.where(whole > 0, whole, 1)
        bounds = np.array([law.share.bounds for law in family.laws if law.share]).T[..., None]
        low, high = np.where(is_free[:, None], shares, bounds)
        gaps = np.maximum(np.maximum(low - actual, actual - high) - _SHARE_TOLERANCE, 0)
        # Where the other laws make a particular claim certain, they override its probability word.
        is_overridden = (not family.children[0].free) & ~is_free[:, None] & ((part == 0) | (part == whole))
        self._violations[family] = np.where((whole > 0) & ~is_overridden, gaps, 0).sum(axis=0)
        return table


@lru_cache(maxsize=16)
def get_generic_tables(network: Network) -> Tables:
    return Tables(network)


@lru_cache(maxsize=256)
def _select_free_laws(network: Network, family: Family) -> Booleans:
    generic = get_generic_tables(network)
    rows = generic.compute_marginal(network.get_graph(family), family.parents)
    possible = (rows > 0) & (generic.get_table(family)[..., 0] > 0)
    return select_independent_laws(possible, family.conditions, family.consequences)


def simulate_possibilities(network: Network, formulas: Sequence[t.Formula]) -> list[bool]:
    """Whether each of `formulas`, about the generic individual, holds of one of a few possible individuals.

    One pass serves all the formulas, where variable elimination would take a pass for each.
    """
    tables, rng = get_generic_tables(network), np.random.default_rng(0)
    values: dict[t.Formula, Booleans] = {}
    is_valid = np.ones(_SIMULATED_INDIVIDUALS, bool)
    for node in network.lifted.find_ancestors(formulas):
        rows = np.zeros(_SIMULATED_INDIVIDUALS, np.intp)
        for parent in node.parents:
            rows = 2 * rows + values[parent]
        option_counts = (tables.get_table(node)[..., 0] > 0).cumsum(axis=1)[rows]
        is_valid &= option_counts[:, -1] > 0
        columns = (option_counts > rng.random((len(rows), 1)) * option_counts[:, -1:]).argmax(axis=1)
        values.update(
            {child: columns >> shift & 1 > 0 for shift, child in enumerate(reversed(node.children))}
        )
    return [bool((values[formula] & is_valid).any()) for formula in formulas]
