"""Premises and queries as a target for the sampler."""

import operator
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import cast

import numpy as np

from construal.arrays import Booleans, Floats
from construal.inference.blocks import Blocks
from construal.inference.conditions import (
    ConstraintWeight,
    CountWeight,
    Feasibility,
    Reweighting,
    SuperlativeWeight,
)
from construal.logic import terms as t
from construal.logic.rewrite import conjuncts, find, words
from construal.sampling.target import Block, Draws, Evaluation, Factor
from construal.worlds.batch import Worlds
from construal.worlds.constraints import Constraints, TupleFact
from construal.worlds.cost import estimate_cost
from construal.worlds.cross_product import CrossProductDomain, find_crossable_words
from construal.worlds.evaluator import Evaluator
from construal.worlds.layout import Layout, TupleFactArrays
from construal.worlds.prior import Prior
from construal.worlds.theory import Theory

QueryTerm = t.Formula | t.Number
_FactorPartition = tuple[list[tuple[list[int], TupleFactArrays]], list[int]]


class WorldsTarget:
    def __init__(
        self,
        theory: Theory,
        prior: Prior,
        premises: Sequence[t.Term],
        queries: Sequence[QueryTerm],
        constraints: Constraints,
        anonymous_count: int,
    ) -> None:
        """Lay out the unknowns, and build one factor for each condition.

        Args:
            theory: The theory under which the terms were expanded.
            prior: The laws and the priors of biases.
            premises: The terms to condition on.
            queries: The terms to evaluate in each world.
            constraints: The premises that are made true by construction.
            anonymous_count: The number of anonymous individuals, used only if a term is quantified.
        """
        formulas = [premise for premise in premises if isinstance(premise, t.Formula)]
        other_premises = [premise for premise in premises if not isinstance(premise, t.Formula)]
        self.conditions = [
            *_merge_bounds(formulas),
            *other_premises,
            *constraints.remaining_observations,
            *constraints.by_individual,
            *map(ConstraintWeight, constraints.generated_atoms),
        ]
        """One for each factor. An individual represents the weight of its constraints."""
        x = t.Variable(0)
        self.conditions += [CountWeight(t.Count(x, t.Degree(word, x) > 0)) for word in constraints.counts]
        for degree, _, variable, members in constraints.superlatives.values():
            self.conditions.append(SuperlativeWeight(degree, t.Count(variable, members)))
        self.queries, self.quantities = queries, len(queries)
        terms = [*self.conditions, *queries]
        is_quantified = any(
            term.nesting for term in [*terms, *prior.network.find_governing_terms(words(*terms))]
        )
        self.layout = layout = Layout(
            theory, prior, self.conditions, queries, constraints, anonymous_count if is_quantified else 0
        )
        self.dimension = layout.dimension
        self.channel_count = layout.channel_count
        self.row_count = layout.anonymous_count
        self.bytes_per_draw, self.cost_per_draw, self.cost_per_batch = estimate_cost(layout, layout.terms)

        self._partition_cache: dict[tuple[int, ...], _FactorPartition] = {}
        self._blocks = Blocks(layout)
        self.keys = self._blocks.keys
        self.blocks: Sequence[Block] = self._blocks.blocks
        self.factors: Sequence[Factor] = [self._build_factor(condition) for condition in self.conditions]
        self.counted_sets = list(dict.fromkeys(self._find_counted_sets()))
        self.counter_factors: Sequence[int | None] = [factor for _, _, factor in self.counted_sets]
        self.has_pairwise_row_factors = bool(constraints.superlatives) or any(
            len(atom.free) > 1 for atom in find(t.Related, *self.conditions)
        )
        queried_names = find(t.Individual, *find(t.Degree, *queries), *find(t.Related, *queries))
        self.queried_members: Sequence[int] = [
            self._blocks.get_index(individual) for individual in queried_names
        ]

    def evaluate(self, draws: Draws) -> WorldsEvaluation:
        return WorldsEvaluation(self, Evaluator(Worlds(self.layout, *draws)))

    def compute_query_values(self, evaluation: WorldsEvaluation) -> Floats:
        evaluator = evaluation.evaluator
        values = np.empty((len(self.queries), evaluator.worlds.size))
        for value, query in zip(values, self.queries, strict=True):
            if fact := self.layout.constraints.marginalized_queries.get(query):
                value[:] = evaluator.worlds.compute_fact_probability(fact)
            elif isinstance(query, t.Formula):
                value[:] = evaluator.evaluate_formula(query)[:, 0]
            else:
                value[:] = evaluator.evaluate_number(query)[:, 0]
        return values

    def partition_factors(self, factors: tuple[int, ...]) -> _FactorPartition:
        """Partition the indices into `factors`: constrained tuple facts by relation, and the rest."""
        if factors not in self._partition_cache:
            facts = [self.layout.constraints.tuple_facts.get(self.conditions[factor]) for factor in factors]
            by_relation: dict[tuple[str, ...], dict[int, TupleFact]] = defaultdict(dict)
            for index, fact in enumerate(facts):
                if fact:
                    by_relation[fact.atom.roles][index] = fact
            tuple_groups = [
                (list(relation_facts), self.layout.pack_tuple_facts(list(relation_facts.values())))
                for relation_facts in by_relation.values()
            ]
            self._partition_cache[factors] = (
                tuple_groups,
                [index for index, fact in enumerate(facts) if not fact],
            )
        return self._partition_cache[factors]

    def _build_factor(self, condition: t.Term) -> Factor:
        constraints = self.layout.constraints
        terms = [condition, *self.layout.prior.network.find_governing_terms(words(condition))]
        for word in (word for word in words(*terms) if word in constraints.superlatives):
            degree, _, variable, members = constraints.superlatives[word]
            terms += [
                degree,
                t.Count(variable, members),
                *self.layout.prior.network.find_governing_terms(words(members)),
            ]
        is_collective = self.layout.theory.first_order and any(term.nesting for term in terms)
        individuals = find(t.Individual, *terms)
        # A constrained individual's coordinates depend on the words of its constraints.
        constrained_words = (
            constraints.words
            if is_collective
            else [
                constraint.word
                for individual in individuals
                for constraint in constraints.by_individual.get(individual, [])
            ]
        )
        dependency_words = self.layout.add_class_nouns([*words(*terms), *constrained_words])
        hidden_thresholds = self.layout.theory.find_hidden_thresholds(dependency_words)
        keys: list[str | t.Term] = [
            *dependency_words,
            *find(t.Threshold, *terms),
            *hidden_thresholds,
            *individuals,
        ]
        is_hard = isinstance(condition, Feasibility) or (
            isinstance(condition, t.Formula) and not constraints.is_enforced(condition)
        )
        is_crossable = (
            is_collective
            and not constraints.by_individual
            and len(terms) == 1
            and isinstance(condition, t.Formula)
        )
        crossable_words = self._find_crossable_words(t.as_formula(condition)) if is_crossable else []
        return Factor(
            self._blocks.get_indices(self.add_dependencies(keys)),
            is_hard,
            is_collective,
            self._blocks.get_indices(crossable_words),
        )

    def _find_crossable_words(self, condition: t.Formula) -> list[str]:
        """Excludes learnt words, whose meaning is outside their block, and words coupled by norms."""
        layout = self.layout
        normed_words = layout.add_class_nouns(word for word in words(condition) if word in layout.norms)
        return [
            word
            for word in find_crossable_words(condition)
            if word not in normed_words and not layout.theory.find_hidden_thresholds([word])
        ]

    def add_dependencies(self, unknowns: list[str | t.Term]) -> list[str | t.Term]:
        """`unknowns`, and any other keys whose coordinates determine their values."""
        return unknowns

    def _find_counted_sets(self) -> Iterator[tuple[t.Variable, t.Formula, int | None]]:
        """The sets whose sizes the premises depend on, each with the universal factor it violates, if any."""
        for index, condition in enumerate(self.conditions):
            for binder in find(t.Binder, condition):
                if not binder.free and binder.nesting == 1:
                    match binder:
                        case t.Share(variable, restrictor):
                            sets = restrictor, binder.overlap
                            yield from ((variable, members, None) for members in sets if members != t.TRUE)
                        case t.Exists(variable, body) | t.Count(variable, body) | t.Mean(variable, body):
                            is_universal = isinstance(binder, t.Exists) and condition == ~binder
                            yield variable, body, index if is_universal else None


def _merge_bounds(premises: Sequence[t.Formula]) -> Iterator[t.Formula]:
    """The conjuncts of `premises`, with each count's bounds merged so that annealing enforces both."""
    groups: dict[t.Term, dict[t.Formula, None]] = defaultdict(dict)
    for formula in conjuncts(premises):
        match formula:
            case t.Greater(t.Binder() as size, t.Constant()) | t.Greater(t.Constant(), t.Binder() as size):
                groups[size][formula] = None
            case _:
                groups[formula][formula] = None
    return map(t.all_of, groups.values())


class WorldsEvaluation:
    def __init__(self, target: WorldsTarget, evaluator: Evaluator) -> None:
        self.target = target
        self.evaluator = evaluator

    def compute_energies(self, factors: Sequence[int]) -> Floats:
        evaluator, worlds = self.evaluator, self.evaluator.worlds
        energies = np.empty((len(factors), worlds.size))
        tuple_groups, other_indices = self.target.partition_factors(tuple(factors))
        for indices, facts in tuple_groups:
            energies[indices] = -worlds.compute_tuple_log_probabilities(facts)
        for index in other_indices:
            energy = energies[index]
            match self.target.conditions[factors[index]]:
                case t.Formula() as formula if fact := worlds.layout.constraints.private_facts.get(formula):
                    energy[:] = -worlds.compute_fact_log_probabilities(fact.word)[fact]
                case t.Formula() as formula:
                    energy[:] = evaluator.compute_violation(formula)[:, 0]
                case t.Observation() as observation:
                    energy[:] = -evaluator.compute_log_likelihood(observation)[:, 0]
                case ConstraintWeight(atom):
                    energy[:] = -worlds.generation.get_log_weight(atom)
                case CountWeight(count):
                    energy[:] = -worlds.get_count_weight(words(count)[0])
                case SuperlativeWeight(degree):
                    energy[:] = -worlds.get_superlative_weight(degree.word)
                case Feasibility(family_index):
                    energy[:] = worlds.generation.tables.get_violation(
                        worlds.layout.prior.network.families[family_index]
                    )
                case Reweighting(formula, log_weight):
                    energy[:] = -log_weight * evaluator.evaluate_formula(formula)[:, 0]
                case t.Individual() as individual:
                    energy[:] = -worlds.compute_constraint_log_weight(individual)
        return energies

    def compute_row_indicators(self) -> Booleans:
        population = self.evaluator.population
        tallies = np.empty(
            (len(self.target.counted_sets), population.worlds.size, population.anonymous_count), bool
        )
        for members, (variable, formula, _) in zip(tallies, self.target.counted_sets, strict=True):
            members[:] = population.compute_membership(self.evaluator, variable, formula)[
                :, : population.anonymous_count
            ]
        return tallies

    def evaluate_pairwise(self, factors: Sequence[int], block: int, others: Evaluation) -> Booleans:
        word = str(self.target.keys[block])
        extension = cast(WorldsEvaluation, others).evaluator.population.compute_extension(word)
        crossed = Evaluator(self.evaluator.worlds, CrossProductDomain(self.evaluator, word, extension))
        conditions = (self.target.conditions[factor] for factor in factors)
        return reduce(
            operator.mul, (crossed.evaluate_formula(t.as_formula(condition)) for condition in conditions)
        )

    def compute_values(self) -> Floats:
        return self.target.compute_query_values(self)
