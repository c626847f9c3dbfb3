"""Assigns a coordinate to the private term of each relation tuple that a problem needs.

A tuple of named individuals has a coordinate of the vector. Any other tuple belongs to the row of its first
anonymous member, on a channel that the rest of the tuple determines.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from construal import limits
from construal.arrays import Indices
from construal.errors import LimitError
from construal.logic import terms as t


class CellIndices(NamedTuple):
    """The indices of an atom's private terms, with one axis per variable, in order of appearance."""

    row_indices: Indices
    """Over all individuals: indices into the flattened rows. Unused where all members are named."""
    vector_indices: Indices
    """Over named individuals: indices of named cells, or -1 and -2 if constrained true and false."""


def get_free_arguments(atom: t.Related) -> list[t.Entity]:
    return [argument for argument in dict.fromkeys(atom.arguments) if argument.free]


class RelationCells:
    def __init__(
        self,
        atoms: Sequence[t.Related],
        named_indices: Mapping[t.Individual, int],
        anonymous_count: int,
        first_channel: int,
        facts: Iterable[tuple[t.Related, int]],
    ) -> None:
        """Assign the indices.

        Args:
            atoms: The relation atoms of the problem.
            named_indices: The index of each named individual.
            anonymous_count: The number of anonymous individuals.
            first_channel: The first channel available for private terms.
            facts: Constrained atoms with their signs, which need no coordinate.
        """
        self.relations = list(dict.fromkeys(atom.roles for atom in atoms))
        self._anonymous_count = anonymous_count
        self._size = anonymous_count + len(named_indices)
        self._first_channel = first_channel
        self._member_indices: dict[t.Entity, int] = {
            individual: anonymous_count + index for individual, index in named_indices.items()
        }
        self._channels: dict[tuple[object, ...], int] = {}
        self._named_cells: dict[tuple[int, tuple[int, ...]], int] = {}
        self._fact_signs = {
            (
                self.relations.index(atom.roles),
                tuple(map(self._member_indices.__getitem__, atom.arguments)),
            ): sign
            for atom, sign in facts
        }
        if (
            cell_count := max((self._size ** len(atom.free) for atom in atoms), default=0)
        ) > limits.RELATION_CELLS:
            raise LimitError(
                f"A relation among {self._size} individuals has {cell_count:,} tuples; "
                f"the limit is {limits.RELATION_CELLS:,}."
            )
        self.indices_by_atom = {atom: self._assign_indices(atom) for atom in atoms}
        self.channel_count = len(self._channels)
        self.relation_indices = [relation for relation, _ in self._named_cells]
        """For each named cell, the index of its relation in `relations`."""

    def _assign_indices(self, atom: t.Related) -> CellIndices:
        variables, relation = get_free_arguments(atom), self.relations.index(atom.roles)
        row_indices, vector_indices = [], []
        for values in product(range(self._size), repeat=len(variables)):
            assignment = dict(zip(variables, values, strict=True))
            members = tuple(
                assignment[argument] if argument.free else self._member_indices[argument]
                for argument in atom.arguments
            )
            owner_index = next(
                (index for index, member in enumerate(members) if member < self._anonymous_count), None
            )
            if owner_index is None:
                row_indices.append(0)
                if sign := self._fact_signs.get((relation, members)):
                    vector_indices.append(-1 if sign > 0 else -2)
                else:
                    vector_indices.append(
                        self._named_cells.setdefault((relation, members), len(self._named_cells))
                    )
            else:
                channel_key = (
                    relation,
                    owner_index,
                    *(-1 if member == members[owner_index] else member for member in members),
                )
                channel = self._first_channel + self._channels.setdefault(channel_key, len(self._channels))
                row_indices.append(channel * self._anonymous_count + members[owner_index])
        return CellIndices(
            np.reshape(row_indices, (self._size,) * len(variables)),
            np.array(vector_indices, np.intp).reshape((len(self._member_indices),) * len(variables)),
        )
