"""The move that redraws the rows."""

import numpy as np

from construal.arrays import Booleans, Floats, Indices
from construal.sampling.moves import adapt_step_size
from construal.sampling.target import Draws, Target, draw_rows, get_collective_factors
lazy from construal.sampling.chains import Chains

_ROUND_COUNT = 4
_MIN_REPLACEMENT_RATE = 0.3
_MAX_SPARSE_FRACTION = 0.04
"""Below this fraction of the rows, indexing is faster than masking."""


class RowMove:
    """Proposes a replacement for every row.

    The rowwise factors test each proposal separately, as in slice sampling. Proposals that change no counter
    are applied together. The others are applied over `_ROUND_COUNT` rounds at an adapted rate, with a higher
    probability for those that change a rarely changed counter. Each selection is symmetric in the proposed
    and the current row, so the move is reversible.
    """

    def __init__(self, target: Target) -> None:
        self.target = target
        self._collective_factors = get_collective_factors(target)
        self._step_size = 1.0
        self._replacement_rate = float(target.row_count)

    def __call__(self, chains: Chains) -> None:
        target, rng, (vector, rows) = self.target, chains.rng, chains.draws

        # An island's chains share random numbers, which is much faster and barely slows mixing.
        def repeat_per_chain(numbers: Floats) -> Floats:
            return numbers.repeat(chains.size // chains.island_count, axis=0)

        proposals = draw_rows(target, rng, chains.island_count, target.row_count)
        if self._step_size < 1:
            proposals = (
                repeat_per_chain(np.float32(self._step_size) * proposals)
                + np.float32(np.sqrt(1 - self._step_size**2)) * rows
            )
        proposed_indicators, current_indicators = (
            target.evaluate(Draws(vector, candidate_rows)).compute_row_indicators()
            for candidate_rows in (proposals, rows)
        )
        chains.add_cost(2)
        energy_change = np.zeros((chains.size, target.row_count))
        for factor, new, old in zip(
            target.counter_factors, proposed_indicators, current_indicators, strict=True
        ):
            if factor is not None:
                energy_change += chains.energy_scales[factor] * (new.view(np.int8) - old.view(np.int8))
        locally_accepted = energy_change < repeat_per_chain(
            rng.standard_exponential((chains.island_count, target.row_count)) / chains.inverse_temperature
        )
        self._step_size = float(adapt_step_size(self._step_size, locally_accepted.mean(), 1))

        changed_indicators = ((proposed_indicators ^ current_indicators) & locally_accepted).astype(
            np.float32
        )
        counter_rates = np.float32(self._replacement_rate) / np.maximum(
            np.einsum("tpr->tp", changed_indicators), 1
        )
        selection_probability = np.einsum("tpr,tp->pr", changed_indicators, counter_rates)
        if target.has_pairwise_row_factors:
            selection_probability += locally_accepted * np.float32(self._replacement_rate / target.row_count)
        self._replace_rows(chains, proposals, locally_accepted & (selection_probability == 0), energy_change)
        with np.errstate(divide="ignore", invalid="ignore"):
            round_indices = np.floor(
                repeat_per_chain(rng.random((chains.island_count, target.row_count), np.float32))
                / selection_probability
            )
        for round_index in range(_ROUND_COUNT):
            if (selected := round_indices == round_index).any():
                accepted = self._replace_rows(chains, proposals, selected, energy_change)
                if not round_index:
                    acceptance_rate = accepted[selected.any(axis=1)].mean()
                    self._replacement_rate = float(
                        adapt_step_size(
                            self._replacement_rate, acceptance_rate, target.row_count, _MIN_REPLACEMENT_RATE
                        )
                    )

    def _replace_rows(
        self, chains: Chains, proposals: Floats, selected: Booleans, energy_change: Floats
    ) -> Booleans:
        """Test the `selected` proposals against the collective factors. Returns which chains accepted."""
        rows, proposed_bits = chains.draws.rows.view(np.int32), proposals.view(np.int32)
        chains_per_proposal = chains.size // len(proposals)
        row_indices: Indices | slice
        # Exclusive-or swaps the values in, and back out, several times faster than np.where.
        if np.count_nonzero(selected) > _MAX_SPARSE_FRACTION * selected.size:
            chain_indices, row_indices = np.arange(chains.size), slice(None)
            change = (
                rows.reshape(-1, chains_per_proposal, *rows.shape[1:]) ^ proposed_bits[:, None]
            ).reshape(rows.shape)
            change &= np.subtract(0, selected, dtype=np.int32)[:, None]
            rows ^= change
        else:
            chain_indices, row_indices = np.divmod(np.flatnonzero(selected), selected.shape[1])
            change = (
                rows[chain_indices, :, row_indices]
                ^ proposed_bits[chain_indices // chains_per_proposal, :, row_indices]
            )
            rows[chain_indices, :, row_indices] ^= change
        accepted_change = (
            0.0
            if chains.is_at_posterior
            else chains.inverse_temperature * np.einsum("pr,pr->p", energy_change, selected)
        )
        accepted = chains.accept_or_reject(chains.draws, self._collective_factors, accepted_change)
        rejected = ~accepted[chain_indices]
        rows[
            chain_indices[rejected],
            :,
            row_indices if isinstance(row_indices, slice) else row_indices[rejected],
        ] ^= change[rejected]
        return accepted
