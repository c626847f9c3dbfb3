"""The interface between the sampler and a posterior.

The prior is standard normal, over a vector and over a matrix of exchangeable rows. Each factor has an energy.
A hard factor's energy is a violation, which must be zero; a soft one multiplies the prior by exp(-energy).
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

import numpy as np

from construal.arrays import Booleans, Floats, Indices

MAX_INVERSE_TEMPERATURE = 1e200
"""The inverse temperature at which no violation is allowed. Unlike infinity, it can multiply a zero."""


class Draws(NamedTuple):
    vector: Floats
    """(dimension, draws)."""
    rows: Floats
    """(sets, channels, rows). With fewer sets than draws, consecutive draws share one."""


@dataclass(frozen=True)
class Block:
    """Coordinates that are updated together, in parts that have separate step sizes."""

    parts: tuple[Indices, ...]
    kind: Literal["free", "context", "member"]
    """Free blocks get many candidates per draw of the other blocks. Collective factors read every member."""
    cuts: tuple[float, ...] = ()
    """For a single coordinate that acts as a switch, the values at which its effect changes."""
    row_coordinates: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    """For a member, the coordinates that correspond to a row's channels, whichever blocks they are in."""


@dataclass(frozen=True)
class Factor:
    blocks: frozenset[int]
    is_hard: bool = True
    is_collective: bool = False
    """Whether it also reads the rows and every member block."""
    pairwise_blocks: frozenset[int] = frozenset()
    """The blocks for which `Evaluation.evaluate_pairwise` supports this factor."""


class Evaluation(Protocol):
    def compute_energies(self, factors: Sequence[int]) -> Floats:
        """(factors, draws)."""

    def compute_row_indicators(self) -> Booleans:
        """Whether each row is counted by each of the factors' counters: (counters, draws, rows)."""

    def evaluate_pairwise(self, factors: Sequence[int], block: int, others: Evaluation) -> Booleans:
        """Whether all of `factors` hold, for each pair of a draw here and a draw of `others` in its set.

        Entry (i, j) takes `block` from the j-th of those, and all else from draw i. Both have one context.
        """

    def compute_values(self) -> Floats:
        """The quantities whose means are estimated, NaN where undefined: (quantities, draws)."""


class Target(Protocol):
    dimension: int
    channel_count: int
    row_count: int
    blocks: Sequence[Block]
    factors: Sequence[Factor]
    counter_factors: Sequence[int | None]
    """For each counter, the *rowwise* factor whose energy equals it up to a row-independent term, or None."""
    has_pairwise_row_factors: bool
    """Whether some factor reads the rows in pairs, which counters cannot represent."""
    queried_members: Sequence[int]
    """The indices of the member blocks whose individual properties some value reads."""
    bytes_per_draw: int
    cost_per_draw: float
    cost_per_batch: float
    """Costs of an evaluation, in nominal seconds. Budgets use them, so results do not depend on wall time."""

    def evaluate(self, draws: Draws) -> Evaluation: ...


def draw_rows(target: Target, rng: np.random.Generator, set_count: int, row_count: int) -> Floats:
    return rng.standard_normal((set_count, target.channel_count, row_count), dtype=np.float32)


def draw_prior(target: Target, rng: np.random.Generator, draw_count: int, set_count: int) -> Draws:
    return Draws(
        rng.standard_normal((target.dimension, draw_count)),
        draw_rows(target, rng, set_count, target.row_count),
    )


def get_hard_factor_mask(target: Target) -> Booleans:
    return np.array([factor.is_hard for factor in target.factors], bool)


def get_collective_factors(target: Target) -> list[int]:
    return [index for index, factor in enumerate(target.factors) if factor.is_collective]


def compute_log_likelihood(target: Target, evaluation: Evaluation, factors: list[int]) -> Floats:
    """The log weight that `factors` give each draw of `evaluation`."""
    energies, is_hard = evaluation.compute_energies(factors), get_hard_factor_mask(target)[factors]
    return np.where(energies[is_hard].any(axis=0), -np.inf, -energies[~is_hard].sum(axis=0))


def compute_selected_values(target: Target, draws: Draws, evaluation: Evaluation, indices: Indices) -> Floats:
    """The values of the draws at `indices`. If `target` has no rows, only those draws are evaluated."""
    if target.row_count:
        return evaluation.compute_values()[:, indices]
    return target.evaluate(Draws(draws.vector.take(indices, axis=1), draws.rows[:1])).compute_values()
