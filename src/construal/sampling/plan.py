"""Which links between blocks the tensor proposal sums out."""

from collections.abc import Mapping
from typing import NamedTuple

from construal.sampling.elimination import Pair, select_tractable_pairs


class Link(NamedTuple):
    """Factors that read the same two free blocks and have the same `pairwise_blocks`."""

    blocks: Pair
    pairwise_blocks: tuple[int, ...]
    factors: tuple[int, ...]


def plan_elimination(pass_rates: Mapping[Link, float]) -> dict[Pair, list[Link]]:
    """The most selective links in `pass_rates` that form a graph of treewidth at most 2."""
    links = sorted(pass_rates, key=pass_rates.__getitem__)
    tractable_pairs = set(select_tractable_pairs(list(dict.fromkeys(link.blocks for link in links))))
    pairs: dict[Pair, list[Link]] = {}
    for link in (link for link in links if link.blocks in tractable_pairs):
        pairs.setdefault(link.blocks, []).append(link)
    return pairs
