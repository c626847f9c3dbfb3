"""Comparatives among named individuals, as a partial order whose rankings can be drawn directly."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np
lazy from scipy.special import ndtr

from construal.arrays import Floats, Indices
from construal.graphs import components
from construal.logic import terms as t

_MIN_CHAIN_LENGTH = 3
_MIN_MEMBER_COUNT = 6
"""An order without such a chain is left to rejection sampling, unless it has this many members."""


class PartialOrder(NamedTuple):
    """A partial order, with `members` in ascending topological order."""

    members: list[t.Individual]
    successors: list[list[int]]
    """For each member, the indices of the members that are stated to be higher."""
    upper_set_sizes: list[int]
    """For each member, the number of members that must be at least as high."""

    @property
    def is_total(self) -> bool:
        return self.upper_set_sizes == list(range(len(self.members), 0, -1))

    def sample_rankings(self, normals: Floats) -> tuple[Indices, Floats]:
        """A ranking for each column of `normals`, and the log weight that makes rankings uniform.

        `normals` has shape (members, worlds). The next lowest member is chosen in proportion to its upper set
        size, which is exact if the order is a tree.
        """
        size, world_count = normals.shape
        adjacency = np.zeros((size, size), np.int16)
        for index, successor_indices in enumerate(self.successors):
            adjacency[index, successor_indices] = 1
        in_degrees = np.tile(adjacency.sum(axis=0, dtype=np.int16), (world_count, 1))
        upper_set_sizes = np.array(self.upper_set_sizes, np.int32)
        # The diagonal makes a selected member's in-degree negative, so it is not selected again.
        adjacency[np.diag_indices(size)] = 1
        ranks = np.empty((size, world_count), np.intp)
        log_weight = np.zeros(world_count)
        world_indices = np.arange(world_count)
        for sample_rankings, uniforms in enumerate(np.minimum(ndtr(normals), 1 - 1e-12)):
            cumulative_weights = (upper_set_sizes * (in_degrees == 0)).cumsum(axis=1, dtype=np.int32)
            lowest = (
                cumulative_weights > (uniforms * cumulative_weights[:, -1]).astype(np.int32)[:, None]
            ).argmax(axis=1)
            ranks[lowest, world_indices] = sample_rankings
            log_weight += np.log(cumulative_weights[:, -1])
            in_degrees -= adjacency[lowest]
        return ranks, log_weight - sum(map(math.log, self.upper_set_sizes))


def find_partial_orders(
    predecessors: Mapping[t.Individual, Sequence[t.Individual]], excluded: set[t.Individual]
) -> Iterator[PartialOrder]:
    """The connected components of a partial order that random draws are unlikely to satisfy.

    Args:
        predecessors: For each individual, those that are stated to be lower.
        excluded: The individuals to omit.
    """
    graph = {
        individual: [predecessor for predecessor in lower_individuals if predecessor not in excluded]
        for individual, lower_individuals in predecessors.items()
        if individual not in excluded
    }
    try:
        ascending = list(TopologicalSorter(graph).static_order())
    except CycleError:
        return
    chain_lengths: dict[t.Individual, int] = {}
    members_by_component = defaultdict(list)
    for individual, component in zip(
        ascending,
        components([[individual, *graph.get(individual, [])] for individual in ascending]),
        strict=True,
    ):
        chain_lengths[individual] = 1 + max(
            (chain_lengths[predecessor] for predecessor in graph.get(individual, [])), default=0
        )
        members_by_component[component].append(individual)
    for members in members_by_component.values():
        if (
            len(members) >= _MIN_MEMBER_COUNT
            or max(chain_lengths[individual] for individual in members) >= _MIN_CHAIN_LENGTH
        ):
            yield _build_order(members, graph)


def _build_order(
    members: list[t.Individual], predecessors: Mapping[t.Individual, Sequence[t.Individual]]
) -> PartialOrder:
    indices = {individual: index for index, individual in enumerate(members)}
    successors: list[list[int]] = [[] for _ in members]
    upper_sets = [1 << index for index in range(len(members))]
    for individual in reversed(members):
        for predecessor in predecessors.get(individual, []):
            successors[indices[predecessor]].append(indices[individual])
            upper_sets[indices[predecessor]] |= upper_sets[indices[individual]]
    return PartialOrder(members, successors, [bits.bit_count() for bits in upper_sets])
