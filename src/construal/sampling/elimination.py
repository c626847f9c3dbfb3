"""Variable elimination (Dechter 1999) over each block's candidates, on a graph of treewidth at most 2.

That covers chains, stars and taxonomies with exclusive siblings. Summing out a block with two neighbours is
one matrix product; a third neighbour would cost a further factor of the number of candidates.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import accumulate
from math import gcd
from typing import Any, NamedTuple

import numpy as np

from construal.arrays import Booleans, Floats, Indices

Pair = tuple[int, int]
_CHUNK_SIZE = 8


class Step(NamedTuple):
    block: int
    neighbours: tuple[int, ...]
    """The blocks adjacent to `block` when it is summed out: at most two."""


def select_tractable_pairs(pairs: Sequence[Pair]) -> list[Pair]:
    """Select `pairs` greedily in order, omitting each that would raise the treewidth above 2."""
    selected: list[Pair] = []
    component: dict[int, set[int]] = {block: {block} for pair in pairs for block in pair}
    for first, second in pairs:
        if component[first] is not component[second]:
            merged = component[first] | component[second]
            component.update(dict.fromkeys(merged, merged))
        elif len(find_elimination_order(component, [*selected, (first, second)])) < len(component):
            continue
        selected.append((first, second))
    return selected


def find_elimination_order(blocks: Iterable[int], pairs: Iterable[Pair]) -> list[Step]:
    """Steps that sum out as many of `blocks` as possible, leaves first. `pairs` are the graph's edges."""
    neighbours: dict[int, set[int]] = {block: set() for block in blocks}
    for first, second in pairs:
        neighbours[first].add(second)
        neighbours[second].add(first)
    steps, pending = [], list(neighbours)
    degree_two_blocks: list[int] = []
    while pending or degree_two_blocks:
        queue = pending or degree_two_blocks
        block = queue.pop()
        if block not in neighbours or len(neighbours[block]) > 2:
            continue
        if len(neighbours[block]) == 2 and queue is pending:
            degree_two_blocks.append(block)
            continue
        adjacent = neighbours.pop(block)
        steps.append(Step(block, tuple(sorted(adjacent))))
        for other in adjacent:
            neighbours[other].remove(block)
            neighbours[other] |= adjacent - {other}
            pending.append(other)
    return steps


def sample_candidates(
    steps: Sequence[Step],
    log_weights: Floats,
    get_compatibility: Callable[[int, int], Booleans | None],
    draw_count: int,
    rng: np.random.Generator,
) -> tuple[Indices, Floats]:
    """Sample a candidate for each block by forward elimination and backward sampling.

    Args:
        steps: The elimination order.
        log_weights: (blocks, groups, candidates). It is modified in place.
        get_compatibility: Given two blocks, whether each pair of their candidates is allowed, as (groups,
            candidates, candidates); None if no factor joins them.
        draw_count: The number of draws per group.
        rng: The random number generator.

    Returns the candidates' indices (blocks, groups, draws), and each group's log total weight.
    """
    block_count, group_count, _ = log_weights.shape
    log_total = np.zeros(group_count)
    messages: dict[Pair, Floats] = {}
    conditionals: dict[int, list[Any]] = defaultdict(list)
    for block, neighbours in steps:
        max_log_weight, weights = _normalize_weights(log_weights[block])
        # Each table is (groups, the neighbour's candidates, the block's). The first includes the weights.
        tables = conditionals[block]
        for neighbour in neighbours:
            table = weights if not tables else np.float32(1)
            if (allowed := get_compatibility(neighbour, block)) is not None:
                table = table * allowed
            if (message := messages.pop((min(neighbour, block), max(neighbour, block)), None)) is not None:
                table = table * (message if neighbour < block else message.swapaxes(1, 2))
            tables.append(table)
        with np.errstate(divide="ignore"):
            match neighbours:
                case ():
                    tables.append(weights)
                    log_total += max_log_weight[:, 0] + np.log(weights.sum(axis=(1, 2)))
                case (neighbour,):
                    log_weights[neighbour] += max_log_weight + np.log(np.einsum("gnb->gn", tables[0]))
                case (first, second):
                    message = messages.get((first, second), 1) * (tables[0] @ tables[1].swapaxes(1, 2))
                    max_message = message.max(axis=(1, 2))
                    messages[first, second] = message / np.maximum(max_message, 1e-30)[:, None, None]
                    log_total += max_log_weight[:, 0] + np.log(np.maximum(max_message, 1e-30))

    chosen = np.zeros((block_count, group_count, draw_count), np.intp)
    group_indices = np.arange(group_count)[:, None]
    for block, neighbours in reversed(steps):
        # A root's table has one row, which the initial zeros select.
        conditioning_indices = [chosen[neighbour] for neighbour in neighbours] or [chosen[block]]
        rows = (
            table[group_indices, row]
            for table, row in zip(conditionals[block], conditioning_indices, strict=True)
        )
        chosen[block] = _sample_columns(
            reduce(np.multiply, rows).reshape(group_count * draw_count, -1), rng
        ).reshape(group_count, -1)
    return chosen, log_total


def _normalize_weights(log_weights: Floats) -> tuple[Floats, Floats]:
    """Each group's maximum log weight (groups, 1), and the relative weights (groups, 1, candidates)."""
    max_log_weight = np.maximum(log_weights.max(axis=1, keepdims=True), -1e300)
    return max_log_weight, np.exp(log_weights - max_log_weight).astype(np.float32)[:, None]


def _sample_columns(weights: Floats, rng: np.random.Generator) -> Indices:
    """Sample a column index per row of `weights`. Sampling a chunk first shortens the cumulative sums."""

    def sample_indices(weights: Floats) -> Indices:
        *partial_sums, total = accumulate(weights.T)
        # In double precision `threshold` is below `total`, so a zero weight is never sampled.
        threshold = rng.random(len(weights)) * total
        return sum((partial <= threshold for partial in partial_sums), np.zeros(len(weights), np.intp))

    chunk_size = gcd(weights.shape[1], _CHUNK_SIZE)
    chunks = weights.reshape(-1, chunk_size)
    chunk_indices = sample_indices((chunks @ np.ones(chunk_size, np.float32)).reshape(len(weights), -1))
    return chunk_indices * chunk_size + sample_indices(
        chunks[chunk_indices + weights.shape[1] // chunk_size * np.arange(len(weights))]
    )
