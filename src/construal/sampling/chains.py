"""A batch of Markov chains on the tempered posterior, in islands that never exchange a particle."""

from collections.abc import Sequence

import numpy as np

from construal.arrays import Booleans, Floats, Indices
from construal.sampling.estimate import SampleRecord, StoppingCriteria, compute_moments
from construal.sampling.moves import BlockMove, Move, SwapMove
from construal.sampling.rows import RowMove
from construal.sampling.schedule import build_stages
from construal.sampling.target import (
    MAX_INVERSE_TEMPERATURE,
    Draws,
    Target,
    draw_rows,
    get_collective_factors,
    get_hard_factor_mask,
)

ISLAND_COUNT = 16
_MAX_BYTES = 60_000_000


def compute_island_size(target: Target, effort: int) -> int:
    """The number of chains per island that amortizes the fixed cost of a batch, within `_MAX_BYTES`."""
    balanced_size = int(np.clip(target.cost_per_batch / target.cost_per_draw * 2 / ISLAND_COUNT, 16, 64))
    return max(
        2,
        min(
            round(balanced_size * effort**0.5), _MAX_BYTES // (ISLAND_COUNT * compute_bytes_per_chain(target))
        ),
    )


def compute_bytes_per_chain(target: Target) -> int:
    return target.bytes_per_draw + 4 * target.channel_count * count_chain_rows(target)


def count_chain_rows(target: Target) -> int:
    """The number of rows in a chain's state: 0 if no factor reads them."""
    return target.row_count if get_collective_factors(target) else 0


class Chains:
    def __init__(
        self, target: Target, draws: Draws, rng: np.random.Generator, criteria: StoppingCriteria
    ) -> None:
        self.target, self.rng, self.criteria, self.island_count = target, rng, criteria, ISLAND_COUNT
        self.draws = Draws(draws.vector, np.ascontiguousarray(draws.rows[:, :, : count_chain_rows(target)]))
        self.size: int = draws.vector.shape[1]
        self.is_hard = get_hard_factor_mask(target)
        self.inverse_temperature = 0.0
        """Soft factors reach their full weight at 1."""
        self.energy_scales = np.ones(len(target.factors))
        self.energies = self.compute_scaled_energies(self.draws, range(len(target.factors)))
        # Scale each violation by its mean under the prior. A rarely violated factor is then enforced
        # first, so that chains cannot satisfy the other factors by violating it.
        mean_energies = self.energies.mean(axis=1) + 1e-3 / self.size
        self.energy_scales[self.is_hard] = 1 / mean_energies[self.is_hard]
        self.energies *= self.energy_scales[:, None]
        self._moves: list[Move] = [*map(BlockMove, build_stages(target))]
        if count_chain_rows(target):
            self._moves += [RowMove(target), SwapMove(target)]

    @property
    def is_at_posterior(self) -> bool:
        return self.inverse_temperature == MAX_INVERSE_TEMPERATURE

    @property
    def island_indices(self) -> Indices:
        return np.arange(self.size) * self.island_count // self.size

    def select_survivors(self, survivors: Indices) -> None:
        """Keep the chains whose indices are in `survivors`: (islands, chains)."""
        self.island_count, self.size, indices = len(survivors), survivors.size, survivors.ravel()
        self.draws = Draws(self.draws.vector.take(indices, axis=1), self.draws.rows[indices])
        self.energies = self.energies.take(indices, axis=1)

    def run_sweep(self) -> None:
        for move in self._moves:
            move(self)

    def draw_moments(self, record: SampleRecord) -> Floats:
        """Run one sweep, add the values to `record`, and return each chain's `compute_moments`."""
        self.run_sweep()
        vector, rows = self.draws
        if not count_chain_rows(self.target):
            rows = draw_rows(self.target, self.rng, self.island_count, self.target.row_count)
        values = self.target.evaluate(Draws(vector, rows)).compute_values()
        record.add(values, np.zeros(self.size), self.island_indices)
        return compute_moments(values)

    def add_cost(self, factor_fraction: float = 1.0) -> None:
        self.criteria.cost += (
            self.target.cost_per_batch * factor_fraction + self.size * self.target.cost_per_draw
        )

    def compute_scaled_energies(self, draws: Draws, factors: Sequence[int]) -> Floats:
        """The energies of `factors` at `draws`, multiplied by `energy_scales`."""
        self.add_cost(len(factors) / max(1, len(self.target.factors)))
        return self.target.evaluate(draws).compute_energies(factors) * self.energy_scales[factors, None]

    def compute_energy_changes(self, factors: list[int], energies: Floats) -> Floats:
        """For each of `factors`, the tempered difference between `energies` and its current energy."""
        inverse_temperature = np.where(
            self.is_hard[factors], self.inverse_temperature, min(self.inverse_temperature, 1)
        )
        return np.asarray(inverse_temperature[:, None] * (energies - self.energies[factors]))

    def accept_or_reject(
        self, proposal: Draws, factors: list[int], accepted_change: Floats | float = 0.0
    ) -> Booleans:
        """Apply the Metropolis test to each chain, and update the energies of those that accept.

        Args:
            proposal: The proposed state of each chain.
            factors: The indices of the factors that the proposal can change.
            accepted_change: The tempered energy change that an earlier test has already accepted.
        """
        energies = self.compute_scaled_energies(proposal, factors)
        energy_change = self.compute_energy_changes(factors, energies).sum(axis=0) - accepted_change
        accepted: Booleans = energy_change < self.rng.standard_exponential(self.size)
        self.energies[factors] = np.where(accepted, energies, self.energies[factors])
        return accepted
