"""The blocks of coordinates that the sampler moves together: one for each word, threshold and name."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from construal.arrays import Indices
from construal.logic import terms as t
from construal.logic.rewrite import find, is_sign, words
from construal.sampling.target import Block
from construal.worlds.layout import Layout

type BlockKey = str | t.Term
_MAX_ADAPTED_NAMES = 4


class Blocks:
    """The blocks of `layout`. The shares of a word's laws are in that word's block."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._share_owners = {
            law.quantile: words(*family.children)[0]
            for family in layout.prior.network.families
            for law in family.laws
            if law.quantile in layout.thresholds
        }
        self._graded_channels = _find_graded_channels(layout)
        blocks = dict([*self._build_word_blocks(), *self._build_other_blocks()])
        self.keys, self.blocks = list(blocks), list(blocks.values())
        self._indices: dict[BlockKey, int] = {key: index for index, key in enumerate(blocks)}
        self._indices.update({quantile: self._indices[word] for quantile, word in self._share_owners.items()})
        for roles in layout.cells.relations:
            self._indices.update(dict.fromkeys(roles, self._indices[roles[0]]))

    def get_index(self, key: BlockKey) -> int:
        return self._indices[key]

    def get_indices(self, keys: Iterable[BlockKey]) -> frozenset[int]:
        return frozenset(map(self._indices.__getitem__, keys))

    def _build_word_blocks(self) -> Iterator[tuple[BlockKey, Block]]:
        layout = self._layout
        level_words = np.array(layout.constraints.level_words, dtype=object)
        relations = {roles[0]: index for index, roles in enumerate(layout.cells.relations)}
        later_roles = {role for roles in layout.cells.relations for role in roles[1:]}
        shares = defaultdict(list)
        for quantile, word in self._share_owners.items():
            shares[word].append(layout.thresholds[quantile])
        for word in (word for word in layout.words if word not in later_roles):
            if word in relations:
                indices = [layout.words[role] for role in layout.cells.relations[relations[word]]]
                own = layout.named_cells.indices[np.equal(layout.cells.relation_indices, relations[word])]
            else:
                indices, own = [layout.words[word]], layout.levels.indices[level_words == word]
            directions = layout.directions.indices[[] if word in layout.prior.independent_words else indices]
            quantiles = layout.threshold_coordinates.indices[shares[word]]
            parts: tuple[Indices, ...] = layout.biases.indices[indices], directions.ravel(), own, quantiles
            if word in self._graded_channels:
                parts = (*parts, layout.named.indices[self._graded_channels[word]])
            yield word, Block(tuple(part for part in parts if len(part)), "free")

    def _build_other_blocks(self) -> Iterator[tuple[BlockKey, Block]]:
        layout, cuts = self._layout, defaultdict(set)
        for atom in find(t.Greater, *layout.terms) if layout.thresholds else ():
            match atom:
                case t.Greater(t.Threshold(_, 0, 1) as dial, t.Constant(cut)) if 0 < cut < 1:
                    cuts[dial].add(math.log(cut / (1 - cut)))
        for threshold, index in layout.thresholds.items():
            if threshold not in self._share_owners:
                coordinate = layout.threshold_coordinates.indices[[index]]
                yield threshold, Block((coordinate,), "context", tuple(sorted(cuts[threshold])))
        for individual, index in layout.individuals.items():
            coordinates = layout.named.indices[:, index]
            own = np.delete(coordinates, list(self._graded_channels.values()))
            yield individual, Block((own,), "member", row_coordinates=coordinates)


def _find_graded_channels(layout: Layout) -> dict[str, int]:
    """The private channels of the words on which a few named individuals are compared with a population.

    Those coordinates join their word's block, so that the proposal learns where the individuals must lie.
    """
    if (
        not layout.theory.private_axes
        or not layout.anonymous_count
        or len(layout.individuals) > _MAX_ADAPTED_NAMES
    ):
        return {}
    constrained = {*layout.constraints.words, *layout.constraints.superlatives}
    comparisons = (atom for atom in find(t.Greater, *layout.terms) if not is_sign(atom))
    degrees = (side for atom in comparisons for side in atom.children if isinstance(side, t.Degree))
    named = (degree.word for degree in degrees if not degree.free and degree.word not in constrained)
    return {word: layout.get_word_channels(word)[-1] for word in named}
