"""A factor graph as a target for the sampler. Only parameters are drawn; individuals are summed out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from construal.arrays import Booleans, Floats
from construal.graphs import components
from construal.inference.blocks import BlockKey, Blocks
from construal.inference.factor_graph import FactorGraph, Product, UnsupportedProblemError
from construal.inference.model import Existence
from construal.logic import terms as t
from construal.logic.rewrite import find, words
from construal.sampling.target import Block, Draws, Evaluation, Factor
from construal.worlds.batch import Worlds
from construal.worlds.constraints import Constraints
from construal.worlds.cost import estimate_table_cost
from construal.worlds.evaluator import Evaluator
from construal.worlds.laws.network import get_family_terms
from construal.worlds.laws.nodes import Family
from construal.worlds.laws.parameters import WorldParameters
from construal.worlds.laws.tables import Tables
from construal.worlds.layout import Layout
from construal.worlds.prior import Prior
from construal.worlds.theory import Theory

_MAX_LOCATED_INDIVIDUALS = 4

type Constraint = Product | Family | Existence
"""A likelihood, a family whose shares must be feasible, or a claim that must be possible."""


def build_targets(graph: FactorGraph, theory: Theory, prior: Prior) -> list[NetworkTarget]:
    """The target of the queries, then one for each group of constraints that is independent of them."""
    families = [family for family in prior.network.families if not family.has_closed_form]
    constraints: list[Constraint] = [*graph.likelihoods, *families, *graph.unverified]
    query_terms = [term for query in graph.queries for term in query.terms]
    terms = [query_terms, *(_find_terms(constraint, prior) for constraint in constraints)]
    located = _find_located_individuals((term for some in terms for term in some), theory, prior)
    if len(located) > _MAX_LOCATED_INDIVIDUALS and not prior.network.laws:
        raise UnsupportedProblemError  # constraints handle a table of facts far faster, word by word
    keys = [_find_keys(some, theory, prior, located) for some in terms]
    groups: dict[int, list[int]] = defaultdict(list, {0: []})
    for index, group in enumerate(components(keys)[1:]):
        groups[group].append(index)
    return [
        NetworkTarget(
            Layout(
                theory, prior, own_terms, [] if group else query_terms, Constraints(), 0, is_collapsed=True
            ),
            [(constraints[index], keys[index + 1]) for index in indices],
            [] if group else graph.queries,
            located,
        )
        for group, indices in groups.items()
        for own_terms in [[term for index in indices for term in terms[index + 1]]]
    ]


def _find_terms(constraint: Constraint, prior: Prior) -> list[t.Term]:
    if isinstance(constraint, Product):
        return constraint.terms
    own = (
        get_family_terms(constraint)
        if isinstance(constraint, Family)
        else [constraint.guard, constraint.body]
    )
    return [*own, *prior.network.find_governing_terms(words(*own))]


def _find_located_individuals(terms: Iterable[t.Term], theory: Theory, prior: Prior) -> set[t.Entity]:
    """Those whose position on the shared axes links two words. For the others it is integrated out."""
    vocabularies = defaultdict(set)
    for degree in find(t.Degree, *terms):
        if not degree.free and degree.word not in prior.independent_words:
            vocabularies[degree.of].add(degree.word)
    return {
        who
        for who, vocabulary in vocabularies.items()
        if len(vocabulary) > 1 or theory.find_hidden_thresholds(vocabulary)
    }


def _find_keys(
    terms: Sequence[t.Term], theory: Theory, prior: Prior, located: set[t.Entity]
) -> list[BlockKey]:
    degrees, vocabulary = find(t.Degree, *terms), words(*terms)
    individuals = (one.of for one in degrees if one.of in located and one.word not in prior.independent_words)
    return [*vocabulary, *find(t.Threshold, *terms), *theory.find_hidden_thresholds(vocabulary), *individuals]


class NetworkTarget:
    channel_count = row_count = 0
    has_pairwise_row_factors = False
    counter_factors: Sequence[int | None] = ()
    queried_members: Sequence[int] = ()

    def __init__(
        self,
        layout: Layout,
        constraints: Sequence[tuple[Constraint, Sequence[BlockKey]]],
        queries: Sequence[Product],
        located: set[t.Entity],
    ) -> None:
        self.layout, self.queries, self.located = layout, queries, located
        self.quantities, self.dimension = len(queries), layout.dimension
        blocks = Blocks(layout)
        self.blocks: Sequence[Block] = blocks.blocks
        # A likelihood is a hard factor where it is zero, and a soft one elsewhere.
        entries = [
            (constraint, Factor(blocks.get_indices(keys), is_hard=is_hard))
            for constraint, keys in constraints
            for is_hard in ([True, False] if isinstance(constraint, Product) else [True])
        ]
        self.constraints = [constraint for constraint, _ in entries]
        self.factors: Sequence[Factor] = [factor for _, factor in entries]

        products = [*queries, *(one for one, _ in constraints if isinstance(one, Product))]
        eliminations = [product.elimination for product in products]
        families = (one for one in layout.prior.network.families if words(*one.children)[0] in layout.words)
        table_costs = [estimate_table_cost(family) for family in families]
        cell_count, step_count = (
            sum(getattr(one, name) for one in eliminations) for name in ("total_cells", "step_count")
        )
        self.bytes_per_draw = (
            64 + 32 * layout.dimension + 8 * cell_count + sum(cost[0] for cost in table_costs)
        )
        nanoseconds = (
            20 * layout.dimension + 2 * cell_count + 40 * step_count + sum(cost[1] for cost in table_costs)
        )
        self.cost_per_draw = 1.5e-9 * (nanoseconds + 50)
        self.cost_per_batch = 2e-4 + 3e-5 * step_count + 6e-7 * sum(cost[1] for cost in table_costs)

    def evaluate(self, draws: Draws) -> NetworkEvaluation:
        return NetworkEvaluation(self, Evaluator(Worlds(self.layout, *draws)))


class NetworkEvaluation:
    def __init__(self, target: NetworkTarget, evaluator: Evaluator) -> None:
        self._target, self._evaluator = target, evaluator
        self._network = target.layout.prior.network
        self._tables = Tables(self._network, WorldParameters(evaluator, target.located))
        self._likelihoods: dict[Product, tuple[Floats, Floats]] = {}

    def compute_energies(self, factors: Sequence[int]) -> Floats:
        energies = np.empty((len(factors), self._evaluator.worlds.size))
        for energy, index in zip(energies, factors, strict=True):
            energy[:] = self._compute_energy(
                self._target.constraints[index], self._target.factors[index].is_hard
            )
        return energies

    def _compute_energy(self, constraint: Constraint, is_hard: bool) -> Floats | Booleans:
        if isinstance(constraint, Family):
            return self._tables.get_violation(constraint)
        if isinstance(constraint, Existence):
            probability = self._tables.compute_marginal(self._network.lifted, (constraint.body,))[1]
            return np.asarray(self._evaluator.evaluate_formula(constraint.guard)[:, 0] & (probability == 0))
        if constraint not in self._likelihoods:
            self._likelihoods[constraint] = constraint.compute(self._tables)
        likelihood, log_scale = self._likelihoods[constraint]
        if is_hard:
            return np.asarray(likelihood <= 0)
        return np.asarray(np.where(likelihood > 0, -np.log(np.maximum(likelihood, 1e-320)) - log_scale, 0))

    def compute_values(self) -> Floats:
        values = np.empty((self._target.quantities, self._evaluator.worlds.size))
        for value, query in zip(values, self._target.queries, strict=True):
            joint, _ = query.compute(self._tables)
            value[:] = joint[1] / np.maximum(joint.sum(axis=0), 1e-320)
        return values

    def compute_row_indicators(self) -> Booleans:
        raise TypeError("A network target has no rows.")

    def evaluate_pairwise(self, factors: Sequence[int], block: int, others: Evaluation) -> Booleans:
        raise TypeError("A network target has no crossable factors.")
