"""MCMC moves of the vector. Every proposal preserves the prior, so acceptance depends only on the factors."""

from collections.abc import Callable
from itertools import cycle

import numpy as np

from construal.arrays import Floats
from construal.sampling.schedule import Stage, group_factors_by_block
from construal.sampling.target import Draws, Target, get_collective_factors
lazy from construal.sampling.chains import Chains

type Move = Callable[[Chains], None]
_TARGET_ACCEPTANCE_RATE = 0.4


def adapt_step_size(
    step_size: Floats | float, acceptance_rate: Floats | float, maximum: float, minimum: float = 1e-7
) -> Floats:
    """Scale `step_size` to bring `acceptance_rate` to its target, within `minimum` and `maximum`."""
    return np.asarray(
        np.clip(step_size * np.exp(2 * (acceptance_rate - _TARGET_ACCEPTANCE_RATE)), minimum, maximum)
    )


class BlockMove:
    """Preconditioned Crank-Nicolson (Cotter, Roberts, Stuart and White 2013) on each block of a stage."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self._step_sizes: Floats = np.ones(len(stage.incidence))
        self._joint_move_probability = 1.0
        """The probability that a locally accepted move is submitted to the joint factors."""

    def __call__(self, chains: Chains) -> None:
        stage, rng, (vector, rows) = self.stage, chains.rng, chains.draws
        shape = len(self._step_sizes), chains.size
        # Randomize the step size, to suit both the wide and the narrow region of a funnel.
        multipliers = np.exp(1.3 * rng.standard_normal(shape))
        step_sizes = np.minimum(self._step_sizes[:, None] * multipliers, 1)[stage.block_indices]
        current, proposal = vector[stage.coordinates], vector.copy()
        noise = rng.standard_normal(current.shape)
        moved = np.sqrt(1 - step_sizes * step_sizes) * current + step_sizes * noise
        proposal[stage.coordinates] = moved
        energies = chains.compute_scaled_energies(Draws(proposal, rows), stage.local_factors)
        energy_changes = chains.compute_energy_changes(stage.local_factors, energies)
        accepted = stage.incidence @ energy_changes < rng.standard_exponential(shape)
        self._step_sizes = adapt_step_size(self._step_sizes, accepted.mean(axis=1), np.e)
        if stage.joint_factors:
            accepted &= rng.random(shape) < self._joint_move_probability
            proposal[stage.coordinates] = np.where(accepted[stage.block_indices], moved, current)
            jointly_accepted = chains.accept_or_reject(Draws(proposal, rows), stage.joint_factors)
            self._joint_move_probability = float(
                adapt_step_size(self._joint_move_probability, jointly_accepted.mean(), 1)
            )
            accepted &= jointly_accepted
        vector[stage.coordinates] = np.where(accepted[stage.block_indices], moved, current)
        changed = accepted[stage.incidence.argmax(axis=0)]
        chains.energies[stage.local_factors] = np.where(
            changed, energies, chains.energies[stage.local_factors]
        )


class SwapMove:
    """Swaps each queried member in turn with a row. Under an exact count, no other move changes its sets."""

    def __init__(self, target: Target) -> None:
        block_factors = group_factors_by_block(target)
        self._members = cycle(
            (
                target.blocks[index].row_coordinates,
                sorted({*block_factors[index], *get_collective_factors(target)}),
            )
            for index in target.queried_members
        )

    def __call__(self, chains: Chains) -> None:
        if chains.is_at_posterior and (member := next(self._members, None)):
            coordinates, factors = member
            vector, rows = chains.draws
            chain_indices = np.arange(chains.size)
            row_index = (
                chain_indices,
                slice(len(coordinates)),
                chains.rng.integers(rows.shape[2], size=chains.size),
            )
            member_values, row_values = vector[coordinates], rows[row_index]
            vector[coordinates], rows[row_index] = row_values.T, member_values.T
            accepted = chains.accept_or_reject(chains.draws, factors)
            vector[coordinates] = np.where(accepted, row_values.T, member_values)
            rows[row_index] = np.where(accepted[:, None], member_values.T, row_values)
