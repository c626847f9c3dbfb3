"""A batch of worlds: the biases and directions of words, and the degrees of individuals."""

import operator
import weakref
from functools import cached_property, reduce
from typing import cast

import numpy as np
lazy from scipy.special import gammaln, log_ndtr, ndtr

from construal.arrays import Booleans, Floats, Indices
from construal.logic import terms as t
from construal.worlds.constraints import Fact, TupleFact
from construal.worlds.laws.atoms import GENERIC
from construal.worlds.laws.generation import Generation
from construal.worlds.layout import Layout, TupleFactArrays
from construal.worlds.learnt import DRAW_SELECTOR
from construal.worlds.transport import ConstrainedCoordinates, apply_constraints, truncate_normals
lazy from construal.worlds.evaluator import Evaluator

_MIN_ABSOLUTE_DEGREE = 1e-30
_MAX_ABSOLUTE_DEGREE = np.float32(30)


class Worlds:
    """The worlds that a batch of standard normal draws encodes.

    Every degree is rounded to single precision once, so all sentences see the same first-order model.

    Args:
        layout: The index of each unknown in `vector` and `rows`.
        vector: Shape (dimension, worlds).
        rows: Shape (populations, channels, anonymous individuals). If there are fewer populations than
            worlds, consecutive worlds share one.
    """

    def __init__(self, layout: Layout, vector: Floats, rows: Floats) -> None:
        self.layout = layout
        self.vector = vector
        self.rows = rows
        self.size: int = vector.shape[1]
        self.biases = layout.compute_biases(vector)
        self._named_degree_cache: dict[tuple[str, float, int], Floats] = {}
        self._exact_degree_cache: dict[str, Floats] = {}
        self._superlative_weights: dict[str, Floats] = {}
        self._log_probability_cache: dict[str, dict[Fact, Floats]] = {}

    @cached_property
    def directions(self) -> Floats:
        """Unit vectors, uniform on the sphere: (words, axes, worlds), the private axis last."""
        normals, learnt = self.layout.directions.get_view(self.vector), self.layout.theory.learnt
        if learnt:
            normals = normals.copy()
            normals[:, learnt.common_axes : -1] = 0
        directions: Floats = normals / np.sqrt(np.einsum("wkp,wkp->wp", normals, normals))[:, None]
        # Only class norms or laws correlate these words with others.
        for word in self.layout.words.keys() & {*self.layout.norms, *self.layout.prior.independent_words}:
            directions[self.layout.words[word], :-1], directions[self.layout.words[word], -1] = 0, 1
        if learnt and DRAW_SELECTOR in self.layout.thresholds:
            draw_indices = self.layout.compute_draw_indices(self.vector)
            for word, learnt_directions in zip(learnt.words, learnt.directions, strict=True):
                if word in self.layout.words:
                    directions[self.layout.words[word]] = learnt_directions[:, draw_indices]
        if self.layout.anchor is not None:
            # Worlds are invariant under rotation, so fix the anchor word on the first axis. A word that is
            # correlated with it then has an identifiable direction, to which the proposal can adapt.
            shared_components = directions[self.layout.words[self.layout.anchor], : self.layout.theory.axes]
            shared_components[0], shared_components[1:] = np.linalg.norm(shared_components, axis=0), 0
        return directions

    @cached_property
    def generation(self) -> Generation:
        # A strong reference would make a cycle, and keep each batch's arrays until the next collection.
        return Generation(Evaluator(weakref.proxy(self)))

    def _find_governed_individuals(self, word: str) -> list[t.Individual]:
        network = self.layout.prior.network
        individuals = self.layout.individuals if word in network.governed_words else ()
        return [
            individual
            for individual in individuals
            if network.ground.get_governing_node(t.Degree(word, individual))
        ]

    @cached_property
    def constrained_coordinates(self) -> ConstrainedCoordinates:
        return apply_constraints(self.layout, self.vector, self.biases, self.directions)

    @cached_property
    def named_cells(self) -> Floats:
        """The named tuples' private terms, then the sentinels -inf and +inf: (cells, worlds)."""
        sentinels = np.broadcast_to([[-np.inf], [np.inf]], (2, self.size))
        return np.concatenate([self.layout.named_cells.get_view(self.vector), sentinels], dtype=np.float32)

    def compute_tuple_log_probabilities(self, facts: TupleFactArrays) -> Floats:
        """The log probability of each of `facts`, with its private term integrated out: (facts, worlds)."""
        degrees = (
            self.compute_named_degrees(role)[indices]
            for role, indices in zip(facts.roles, facts.individual_indices, strict=True)
        )
        return np.asarray(log_ndtr(facts.signs * reduce(operator.add, degrees)))

    def compute_fact_probability(self, fact: Fact | TupleFact) -> Floats:
        """The probability of `fact`, with its unconstrained private term integrated out: (worlds,)."""
        if isinstance(fact, Fact):
            _, signs, mean = self._compute_shared_means(fact.word, [fact])
            return np.asarray(ndtr(signs * mean)[0])
        return np.asarray(
            np.exp(self.compute_tuple_log_probabilities(self.layout.pack_tuple_facts([fact]))[0])
        )

    def compute_cosine(self, first_word: str, second_word: str) -> Floats:
        if first_word == second_word:
            return np.ones(self.size)
        shared_components = self.directions[
            [self.layout.words[first_word], self.layout.words[second_word]], : self.layout.theory.axes
        ]
        return np.asarray(shared_components.prod(axis=0).sum(axis=0))

    def compute_threshold(self, threshold: t.Threshold) -> Floats:
        """The value of `threshold` in each world, logit-normal between its bounds."""
        normal = self.layout.threshold_coordinates.get_view(self.vector)[self.layout.thresholds[threshold]]
        return np.asarray(threshold.low + (threshold.high - threshold.low) / (1 + np.exp(-normal)))

    def compute_named_degrees(self, word: str, noise: float = 0.0, use: int = 0) -> Floats:
        """`b + d·x` for each named individual: (individuals, worlds).

        Args:
            word: The word with bias `b` and direction `d`.
            noise: The standard deviation of the added noise.
            use: The occurrence of `word`, which selects the noise channel.
        """
        if (word, noise, use) not in self._named_degree_cache:
            index, named = self.layout.words[word], self.constrained_coordinates.named
            if noise:
                degrees = (
                    self.compute_named_degrees(word) + noise * named[self.layout.noise_channels[word, use]]
                )
            else:
                degrees = self.compute_exact_degrees(word).copy()
                if word in self.layout.facts:
                    indices, signs, mean = self._compute_shared_means(word, self.layout.facts[word])
                    truncated, _ = truncate_normals(
                        named[self.layout.get_word_channels(word)[-1], indices], mean, signs
                    )
                    magnitude = np.maximum(
                        abs((mean + truncated) * self.directions[index, -1]), _MIN_ABSOLUTE_DEGREE
                    )
                    degrees[indices] = signs * magnitude
            self._named_degree_cache[word, noise, use] = degrees.astype(np.float32)
        return self._named_degree_cache[word, noise, use]

    def compute_named_truth(self, word: str) -> Booleans:
        """Whether `word` holds of each named individual. Skips truncation for facts of known sign."""
        if word in self.layout.prior.network.governed_words:
            atoms = (t.Degree(word, individual) > 0 for individual in self.layout.individuals)
            return np.array([self.generation.evaluate_atom(atom)[:, 0] for atom in atoms])
        holds = self.compute_exact_degrees(word).astype(np.float32) > 0
        if facts := self.layout.facts.get(word):
            holds[[self.layout.individuals[fact.individual] for fact in facts]] = [
                [fact.sign > 0] for fact in facts
            ]
        return holds

    def compute_exact_degrees(self, word: str) -> Floats:
        """The named degrees of `word` in double precision, before private-axis constraints apply."""
        if word in self._exact_degree_cache:
            return self._exact_degree_cache[word]
        index = self.layout.words[word]
        coordinates = self.constrained_coordinates.named[self.layout.get_word_channels(word)]
        positions = np.einsum("kp,kip->ip", self.directions[index], coordinates)
        if word in self.layout.norms:
            mean, standard_deviation = self._compute_named_norms(word)
            positions = mean + standard_deviation * positions
        for individual in self._find_governed_individuals(word):
            positions[self.layout.individuals[individual]] = self.generation.compute_positions(
                word, individual
            )[:, 0]
        degrees: Floats = self.biases[index] + positions
        for indices, exact_values in self.constrained_coordinates.exact_values.get(word, []):
            degrees[indices] = exact_values
        if word in self.layout.constraints.superlatives:
            self._apply_superlative(word, degrees)
        return self._exact_degree_cache.setdefault(word, degrees)

    def _apply_superlative(self, word: str, degrees: Floats) -> None:
        """Truncate the superlative's entry of `degrees` beyond its class, and store the log weight."""
        degree, sign, variable, members = self.layout.constraints.superlatives[word]
        evaluator, bias = Evaluator(self), self.biases[self.layout.words[word]]
        is_other_member = evaluator.population.compute_membership(
            evaluator, variable, members & ~t.OneOf(variable, (degree.of,))
        )
        signed_degrees = sign * np.concatenate(
            [self.compute_anonymous_degrees(word), degrees.T.astype(np.float32)], axis=1
        )
        bound = sign * np.where(is_other_member, signed_degrees, -_MAX_ABSOLUTE_DEGREE).max(axis=1)
        index = self.layout.individuals[cast(t.Individual, degree.of)]
        position, self._superlative_weights[word] = truncate_normals(
            degrees[index] - bias, bias - bound, np.array(float(sign))
        )
        degrees[index] = bias + position

    def get_superlative_weight(self, word: str) -> Floats:
        """The log probability of the superlative constraint on `word`, given the other individuals."""
        self.compute_exact_degrees(word)
        return self._superlative_weights[word]

    def _compute_named_norms(self, word: str) -> tuple[Floats, Floats]:
        norms = self.layout.norms[word]
        is_stated = np.array(
            [[individual.name in norm.members for individual in self.layout.individuals] for norm in norms],
            bool,
        )
        is_eligible = (is_stated | ~is_stated.any(axis=0))[..., None]
        return self._select_norms(
            word,
            [
                self.compute_named_truth(norm.noun) & mask
                for norm, mask in zip(norms, is_eligible, strict=True)
            ],
        )

    def _select_norms(self, word: str, members: list[Booleans]) -> tuple[Floats, Floats]:
        """Each individual's mean and standard deviation on `word`, from its first class in `members`."""
        norms = self.layout.norms[word]
        means = [norm.mean for norm in norms]
        standard_deviations = [norm.standard_deviation for norm in norms]
        return np.select(members, means, 0.0), np.select(members, standard_deviations, 1.0)

    def compute_constraint_log_weight(self, individual: t.Individual) -> Floats:
        """The log importance weight that corrects for the constraints on `individual`."""
        index = self.layout.individuals[individual]
        log_weight: Floats = self.constrained_coordinates.log_weight[index]
        for word in (
            constraint.word
            for constraint in self.layout.constraints.by_individual[individual]
            if constraint.word in self.layout.norms
        ):
            # Replace the standard normal density in the weight with the density of the class.
            position = self.compute_exact_degrees(word)[index] - self.biases[self.layout.words[word]]
            mean, standard_deviation = (values[index] for values in self._compute_named_norms(word))
            log_weight = (
                log_weight
                + (position**2 - ((position - mean) / standard_deviation) ** 2) / 2
                - np.log(standard_deviation)
            )
        return log_weight

    def compute_fact_log_probabilities(self, word: str) -> dict[Fact, Floats]:
        """The log probability of each private-axis fact about `word`, given the shared axes."""
        if word not in self._log_probability_cache:
            _, signs, mean = self._compute_shared_means(word, self.layout.facts[word])
            self._log_probability_cache[word] = dict(
                zip(self.layout.facts[word], log_ndtr(signs * mean), strict=True)
            )
        return self._log_probability_cache[word]

    def _compute_shared_means(self, word: str, facts: list[Fact]) -> tuple[list[int], Floats, Floats]:
        """The individual indices and signs of `facts`, and their mean degrees in private-axis units."""
        index = self.layout.words[word]
        indices = [self.layout.individuals[fact.individual] for fact in facts]
        direction = self.directions[index]
        shared_projection = np.einsum(
            "kp,kip->ip", direction[:-1], self.constrained_coordinates.named[: len(direction) - 1, indices]
        )
        return (
            indices,
            np.array([[fact.sign] for fact in facts], dtype=np.float64),
            (self.biases[index] + shared_projection) / abs(direction[-1]),
        )

    def compute_anonymous_truth(self, word: str) -> Booleans:
        """Whether `word` holds of each anonymous individual: (worlds, individuals)."""
        if word in self.layout.prior.network.lifted.families_by_word:
            return self.generation.evaluate_atom(t.Degree(word, GENERIC) > 0)
        return self.compute_anonymous_degrees(word) > 0

    def compute_anonymous_degrees(self, word: str, noise: float = 0.0, use: int = 0) -> Floats:
        """`b + d·x` for each anonymous individual: (worlds, individuals).

        Args:
            word: The word with bias `b` and direction `d`.
            noise: The standard deviation of the added noise.
            use: The occurrence of `word`, which selects the noise channel.
        """
        bias = self.biases[self.layout.words[word]]
        if word in self.layout.norms:
            mean, standard_deviation = self._select_norms(
                word, [self.compute_anonymous_truth(norm.noun) for norm in self.layout.norms[word]]
            )
            positions = (mean + standard_deviation * self._project_rows(word, np.zeros_like(bias))).astype(
                np.float32
            )
            degrees: Floats = positions + bias[:, None].astype(np.float32)
        elif word in self.layout.prior.network.lifted.families_by_word:
            degrees = (self.generation.compute_positions(word, GENERIC) + bias[:, None]).astype(np.float32)
        elif word in self.layout.constraints.counts:
            is_member = np.arange(self.rows.shape[2]) < self._count_anonymous_members(word)[:, None]
            degrees = np.where(is_member, np.float32(1), np.float32(-1))
        else:
            degrees = self._project_rows(word, bias)
        if noise:
            by_population = degrees.reshape(len(self.rows), -1, self.rows.shape[2])
            by_population += np.float32(noise) * self.rows[:, None, self.layout.noise_channels[word, use]]
        return degrees

    def _count_anonymous_members(self, word: str) -> Indices:
        return np.asarray(self.layout.constraints.counts[word] - self.compute_named_truth(word).sum(axis=0))

    def get_count_weight(self, word: str) -> Floats:
        """The log probability of the anonymous member count that the constraint on `word` requires."""
        size, bias = self.layout.anonymous_count, self.biases[self.layout.words[word]]
        member_count = self._count_anonymous_members(word).clip(0, size)
        log_binomial_coefficient = (
            gammaln(size + 1) - gammaln(member_count + 1) - gammaln(size - member_count + 1)
        )
        return np.asarray(
            log_binomial_coefficient + member_count * log_ndtr(bias) + (size - member_count) * log_ndtr(-bias)
        )

    def _project_rows(self, word: str, bias: Floats) -> Floats:
        """`bias + d·x` for each row. A constant channel adds `bias`, which saves a pass over the result."""
        channels = self.layout.get_word_channels(word)
        population_count, _, anonymous_count = self.rows.shape
        loadings = np.empty((self.size, len(channels) + 1), np.float32)
        loadings[:, :-1], loadings[:, -1] = self.directions[self.layout.words[word]].T, bias
        coordinates = self.rows.take([*channels, 0], axis=1)
        coordinates[:, -1] = 1
        degrees: Floats = loadings.reshape(population_count, -1, len(channels) + 1) @ coordinates
        return degrees.reshape(self.size, anonymous_count)
