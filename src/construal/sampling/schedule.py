"""Which coordinates can move at the same time.

Blocks that share no factor are independent given the rest, so one evaluation of the factors can accept or
reject a move of each. Colouring the blocks keeps the cost of a sweep linear in the size of the problem.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from construal.arrays import Floats, Indices
from construal.sampling.target import Target, get_collective_factors


@dataclass(frozen=True)
class Stage:
    """One part of several blocks that no local factor joins."""

    coordinates: Indices
    block_indices: Indices
    """For each coordinate, the index of its block in this stage."""
    local_factors: list[int]
    """The factors that read exactly one of the blocks."""
    incidence: Floats
    """(blocks, local factors): 1 where the factor reads the block."""
    joint_factors: list[int]
    """The collective factors, if the blocks are members. They test all the accepted moves together."""


def group_factors_by_block(target: Target) -> dict[int, list[int]]:
    block_factors = defaultdict(list)
    for index, factor in enumerate(target.factors):
        for block in factor.blocks:
            if not (factor.is_collective and target.blocks[block].kind == "member"):
                block_factors[block].append(index)
    return block_factors


def build_stages(target: Target) -> list[Stage]:
    block_factors = group_factors_by_block(target)
    stages = []
    for is_member in (False, True):
        blocks = [index for index, block in enumerate(target.blocks) if (block.kind == "member") == is_member]
        for colour in _colour_blocks(blocks, block_factors):
            for part in range(max(len(target.blocks[block].parts) for block in colour)):
                stage_blocks = [block for block in colour if part < len(target.blocks[block].parts)]
                parts = [target.blocks[block].parts[part] for block in stage_blocks]
                factor_blocks = np.repeat(
                    np.arange(len(stage_blocks)), [len(block_factors[block]) for block in stage_blocks]
                )
                stages.append(
                    Stage(
                        coordinates=np.concatenate(parts),
                        block_indices=np.repeat(np.arange(len(parts)), [len(indices) for indices in parts]),
                        local_factors=[factor for block in stage_blocks for factor in block_factors[block]],
                        incidence=(factor_blocks == np.arange(len(stage_blocks))[:, None]).astype(float),
                        joint_factors=get_collective_factors(target) if is_member else [],
                    )
                )
    return stages


def _colour_blocks(blocks: Sequence[int], block_factors: dict[int, list[int]]) -> list[list[int]]:
    """A greedy colouring, in which no two blocks of a colour share a factor."""
    colours: list[tuple[list[int], set[int]]] = []
    for block in blocks:
        available = next((colour for colour in colours if colour[1].isdisjoint(block_factors[block])), None)
        if available is None:
            colours.append(available := ([], set()))
        available[0].append(block)
        available[1].update(block_factors[block])
    return [members for members, _ in colours]
