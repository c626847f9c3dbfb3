"""The value of a term in each world of a batch, under any theory."""

import operator
from functools import cached_property, reduce

import numpy as np

from construal.arrays import Booleans, Floats
from construal.logic import terms as t
from construal.worlds.batch import Worlds
from construal.worlds.domain import Domain, evaluate_comparison, evaluate_connectives, get_comparison_scale
from construal.worlds.extremes import parse_extremum_comparison
from construal.worlds.population import Population
from construal.worlds.tables import TableEvaluator
lazy from construal.worlds.gaussian import GaussianMeasure


class Evaluator:
    """Evaluates expanded terms with at most one free variable, as arrays of (worlds or 1, values or 1)."""

    def __init__(self, worlds: Worlds, domain: Domain | None = None) -> None:
        self.worlds = worlds
        if domain:
            self.domain = domain
        self._number_cache: dict[t.Number, Floats] = {}

    @cached_property
    def population(self) -> Population:
        return Population(self.worlds)

    @cached_property
    def domain(self) -> Domain:
        if self.worlds.layout.theory.first_order:
            return self.population

        return GaussianMeasure(self.worlds)

    def evaluate_formula(self, formula: t.Formula) -> Booleans:
        return evaluate_connectives(formula, self._evaluate_atom)

    def _evaluate_atom(self, atom: t.Formula) -> Booleans:
        match atom:
            case t.Related():
                return TableEvaluator(self.population, self).evaluate_atom(atom)
            case t.Greater(t.Degree(word, t.Individual(), 0.0), t.ZERO, True) if (
                word in self.worlds.layout.prior.network.governed_words
            ):
                return self.worlds.generation.evaluate_atom(atom)
            case t.Greater(left, right) | t.Equal(left, right):
                return evaluate_comparison(atom, self.evaluate_number(left), self.evaluate_number(right))
            case t.Exists() if self.worlds.layout.theory.first_order and (
                comparison := parse_extremum_comparison(atom)
            ):
                return comparison.evaluate(self.population, self)
            case t.Exists(variable, body):
                return self.domain.measure_formulas(self, variable, body)[0] > 0
            case t.OneOf(_, individuals):
                return self.population.create_membership_mask(individuals)
        return np.full((1, 1), atom == t.TRUE)

    def evaluate_number(self, number: t.Number) -> Floats:
        if number not in self._number_cache:
            self._number_cache[number] = self._compute_number(number)
        return self._number_cache[number]

    def _compute_number(self, number: t.Number) -> Floats:
        match number:
            case t.Constant(value):
                return np.full((1, 1), float(value))
            case t.Sum():
                return reduce(
                    operator.add,
                    (float(weight) * self.evaluate_number(part) for weight, part in t.addends(number)),
                )
            case t.Amount(degree, mean, standard_deviation):
                return float(mean) + float(standard_deviation) * self._compute_position(degree)
            case t.Mean(variable, body, degree):
                members = self.population.compute_membership(self, variable, body)
                total = np.einsum("pi,pi->p", *np.broadcast_arrays(members, self.evaluate_number(degree)))
                return np.asarray(total / np.maximum(members.sum(axis=1, dtype=np.float32), 1))[:, None]
            case t.ExpectedDegree():
                return self.worlds.generation.compute_expected_degree(number)[:, None]
            case t.Degree(word, t.Individual() as individual, noise, use):
                return self.worlds.compute_named_degrees(word, noise, use)[
                    self.worlds.layout.individuals[individual], :, None
                ]
            case t.Degree():
                return self.domain.compute_degrees(number)
            case t.Count(variable, body):
                return self.domain.measure_formulas(self, variable, body)[0]
            case t.Share(variable, restrictor):
                overlap_measure, restrictor_measure = self.domain.measure_formulas(
                    self, variable, number.overlap, restrictor
                )
                with np.errstate(invalid="ignore", divide="ignore"):
                    return np.minimum(overlap_measure / restrictor_measure, 1)
            case t.Threshold():
                return self.worlds.compute_threshold(number)[:, None]
            case t.Cosine(first, second):
                return self.worlds.compute_cosine(first, second)[:, None]
        raise TypeError(f"{type(number).__name__} is not in the core")

    def _compute_position(self, degree: t.Degree) -> Floats:
        """The position `d·x` of `degree`, in double precision."""
        worlds = self.worlds
        degrees = worlds.compute_exact_degrees(degree.word).T
        if isinstance(degree.of, t.Individual):
            degrees = degrees[:, worlds.layout.individuals[degree.of], None]
        else:
            degrees = np.concatenate([worlds.compute_anonymous_degrees(degree.word), degrees], axis=1)
        return np.asarray(degrees - worlds.biases[worlds.layout.words[degree.word], :, None])

    def compute_violation(self, formula: t.Formula, expected: bool = True) -> Floats:
        """The distance of the closed `formula` from the truth value `expected`; zero iff it has it."""
        match formula:
            case t.Not(body):
                return self.compute_violation(body, not expected)
            case t.And(operands) | t.Or(operands) if operands:
                is_conjunction = isinstance(formula, t.And) == expected
                parts = (self.compute_violation(operand, expected) for operand in operands)
                return reduce(operator.add if is_conjunction else np.minimum, parts)
            case t.Exists(variable, body) if not expected:
                return self.domain.measure_formulas(self, variable, body)[0]
            case t.Greater(left, right) | t.Equal(left, right):
                distance = abs(self.evaluate_number(left) - self.evaluate_number(right)) / (
                    get_comparison_scale(formula) or 1
                )
                term_types = {type(part) for side in (left, right) for _, part in t.addends(side)}
                # A tie violates a strict comparison by the smallest step of the compared numbers.
                min_violation = 1.0 if t.Count in term_types else 1e-6
                if t.Share in term_types:
                    distance, min_violation = (
                        np.fmin(distance, 1),
                        1 / (self.worlds.layout.anonymous_count or 1e6),
                    )
                return np.where(self._evaluate_atom(formula) == expected, 0.0, distance + min_violation)
        return np.where(self._evaluate_atom(formula) == expected, 0.0, 1.0)

    def compute_log_likelihood(self, observation: t.Observation) -> Floats:
        residuals = (
            self.evaluate_number(observation.number).astype(np.float64) - observation.value
        ) / observation.noise
        return np.asarray(-(residuals**2) / 2)
