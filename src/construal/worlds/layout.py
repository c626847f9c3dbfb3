"""Assigns each unknown of a problem to coordinates of a standard normal vector."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np
lazy from scipy.special import ndtr

from construal.arrays import Floats, Indices
from construal.errors import InputError
from construal.logic import terms as t
from construal.logic.rewrite import find, words
from construal.worlds.constraints import Constraints, Fact, TupleFact
from construal.worlds.learnt import DRAW_SELECTOR
from construal.worlds.prior import Prior
from construal.worlds.relations import RelationCells
from construal.worlds.theory import Norm, Theory


class TupleFactArrays(NamedTuple):
    """Facts about one relation, as arrays."""

    roles: tuple[str, ...]
    individual_indices: Indices
    """(roles, facts)."""
    signs: Floats
    """(facts, 1)."""


class Segment:
    """A contiguous range of the vector's coordinates, viewed as an array of a given shape."""

    def __init__(self, start: int, shape: tuple[int, ...]) -> None:
        self._slice = slice(start, start + math.prod(shape))
        self.indices: Indices = np.arange(self._slice.start, self._slice.stop).reshape(shape)

    def get_view(self, vector: Floats) -> Floats:
        """A view of shape (*shape, worlds) on a batch of shape (dimension, worlds)."""
        return vector[self._slice].reshape(*self.indices.shape, vector.shape[1])


class Layout:
    """The coordinates of the words, thresholds and individuals that the premises and queries mention.

    An individual has one coordinate per *channel*: the shared axes, each word's private axis, and each
    source of noise. Named individuals are in the vector; the anonymous ones are a separate matrix of rows.
    """

    def __init__(
        self,
        theory: Theory,
        prior: Prior,
        premises: Sequence[t.Term],
        queries: Sequence[t.Term],
        constraints: Constraints,
        anonymous_count: int,
        is_collapsed: bool = False,
    ) -> None:
        """Allocate the coordinates.

        Args:
            theory: Gives the axes, norms and learnt words.
            prior: Gives the laws and the priors of biases.
            premises: The terms that are conditioned on.
            queries: The terms that are only evaluated.
            constraints: The constraints, whose levels need coordinates.
            anonymous_count: The number of anonymous individuals.
            is_collapsed: Whether the private coordinates of named individuals are summed out.
        """
        terms = [*premises, *queries]
        terms += prior.network.find_governing_terms([*words(*terms), *constraints.words])
        self.terms = terms
        """The premises and queries, and the terms of the laws that govern their words."""
        self.theory = theory
        self.prior = prior
        self.constraints = constraints
        self.anonymous_count = anonymous_count
        vocabulary = dict.fromkeys([*words(*terms), *constraints.words])
        self.norms: dict[str, list[Norm]] = {}
        """The class norms of each word that has any. The first matching class applies."""
        for norm in (norm for norm in theory.norms if norm.word in vocabulary):
            self.norms.setdefault(norm.word, []).append(norm)
        self.words = {word: index for index, word in enumerate(self.add_class_nouns(vocabulary))}
        restrictor_counts = Counter(
            word for share in find(t.Share, *premises) for word in words(share.restrictor)
        )
        self.anchor = (
            None if theory.first_order else max(self.words, key=restrictor_counts.__getitem__, default=None)
        )
        """The word fixed on the first axis, if any: the most frequent word in restrictors."""
        self.individuals = {name: index for index, name in enumerate(find(t.Individual, *terms))}
        self.facts: dict[str, list[Fact]] = defaultdict(list)
        """The facts that are constrained on a private axis, by word."""
        for fact in constraints.private_facts.values():
            self.facts[fact.word].append(fact)
        thresholds = find(t.Threshold, *terms, *theory.find_hidden_thresholds(self.words))
        self.thresholds = {threshold: index for index, threshold in enumerate(thresholds)}
        if len({threshold.name for threshold in self.thresholds}) < len(self.thresholds):
            raise InputError("Two thresholds have the same name but different ranges.")

        first_noise_channel = theory.axes + theory.private_axes * len(self.words)
        noise_sources = dict.fromkeys(
            (degree.word, degree.use) for degree in find(t.Degree, *terms) if degree.noise
        )
        self.noise_channels = {
            source: first_noise_channel + index for index, source in enumerate(noise_sources)
        }
        self.named_channel_count = first_noise_channel + len(noise_sources)
        """The number of channels that named individuals have too."""
        self.cells = RelationCells(
            find(t.Related, *terms),
            self.individuals,
            anonymous_count,
            self.named_channel_count,
            constraints.tuple_facts.values(),
        )
        self.channel_count = self.named_channel_count + self.cells.channel_count

        self.dimension = 0
        self.biases = self._allocate(len(self.words))
        self.directions = self._allocate(len(self.words), theory.axes + theory.private_axes)
        self.threshold_coordinates = self._allocate(len(self.thresholds))
        self.levels = self._allocate(len(constraints.level_words))
        self.named = self._allocate(
            theory.axes if is_collapsed else self.named_channel_count, len(self.individuals)
        )
        self.named_cells = self._allocate(len(self.cells.relation_indices))

    @cached_property
    def bias_priors(self) -> Floats:
        """The mean and the standard deviation of each word's bias: (2, words, 1)."""
        priors = [self.prior.biases.get(word, (0.0, 1.0)) for word in self.words]
        return np.reshape(np.transpose(priors), (2, -1, 1))

    def compute_biases(self, vector: Floats) -> Floats:
        """The biases that `vector` encodes: (words, worlds)."""
        biases = self.biases.get_view(vector)
        if self.prior.biases:
            biases = self.bias_priors[0] + self.bias_priors[1] * biases
        if uniform_biases := [entry for entry in self.theory.biases if entry[0] in self.words]:
            biases = biases.copy()
            for word, low, high in uniform_biases:
                biases[self.words[word]] = low + (high - low) * ndtr(
                    self.biases.get_view(vector)[self.words[word]]
                )
        if (learnt := self.theory.learnt) and DRAW_SELECTOR in self.thresholds:
            biases, draw_indices = biases.copy(), self.compute_draw_indices(vector)
            for word in learnt.biases.keys() & self.words.keys():
                biases[self.words[word]] = learnt.biases[word][draw_indices]
        return biases

    def compute_draw_indices(self, vector: Floats) -> Indices:
        """The index of the learnt words' posterior draw in each world of `vector`."""
        assert self.theory.learnt
        return self.theory.learnt.select_draws(
            self.threshold_coordinates.get_view(vector)[self.thresholds[DRAW_SELECTOR]]
        )

    def add_class_nouns(self, vocabulary: Iterable[str]) -> list[str]:
        """`vocabulary`, followed by the class nouns on which the degrees of its words depend."""
        nouns = (norm.noun for word in vocabulary for norm in self.norms.get(word, []))
        return list(dict.fromkeys([*vocabulary, *nouns]))

    def pack_tuple_facts(self, facts: Sequence[TupleFact]) -> TupleFactArrays:
        individual_indices = [
            [self.individuals[cast(t.Individual, argument)] for argument in fact.atom.arguments]
            for fact in facts
        ]
        signs = np.array([[fact.sign] for fact in facts], np.float32)
        return TupleFactArrays(facts[0].atom.roles, np.transpose(individual_indices), signs)

    def _allocate(self, *shape: int) -> Segment:
        segment = Segment(self.dimension, shape)
        self.dimension += segment.indices.size
        return segment

    def get_word_channels(self, word: str) -> list[int]:
        """The channels on which the direction of `word` lies."""
        private = [self.theory.axes + self.words[word]] if self.theory.private_axes else []
        return [*range(self.theory.axes), *private]
