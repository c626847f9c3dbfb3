"""A proposal built from the factors: tensor Monte Carlo (Aitchison 2019).

A group of draws fixes a context: the rows and every block that is not free. Each free block then gets its
own candidates, from a Gaussian fitted to its posterior. Factors that read one free block weigh its
candidates; factors that read two are tested on every pair of candidates. Variable elimination then sums over
every combination of candidates, so a chain of unlikely factors costs the sum of their difficulties instead of
the product. Other factors are left to the importance weights.
"""

import operator
from collections import defaultdict
from collections.abc import Sequence
from functools import partial, reduce
from itertools import chain

import numpy as np

from construal.arrays import Booleans, Floats, Indices
from construal.sampling import elimination
from construal.sampling.candidates import CandidateDistribution
from construal.sampling.importance import GROUP_SIZE, ProposedBatch
from construal.sampling.plan import Link, plan_elimination
from construal.sampling.switches import SwitchProposal
from construal.sampling.target import Draws, Evaluation, Factor, Target, draw_prior, get_hard_factor_mask

_MIN_CANDIDATE_COUNT = 64
_SELECTIVE_PASS_RATE = 0.06
"""A link is selective if a smaller fraction of the candidate pairs satisfies it."""
_SELECTIVE_EFFECTIVE_GROUP_SIZE = 2
"""With a selective link, a group's draws repeat a few pairs, which limits its effective size."""
_PROBE_GROUP_COUNT, _PROBE_GROUP_SIZE = 4, 32
"""The size of the sample on which the links' pass rates are measured."""


class TensorProposal:
    def __init__(self, target: Target, rng: np.random.Generator) -> None:
        self.target, self.rng = target, rng
        self._free_blocks = [index for index, block in enumerate(target.blocks) if block.kind == "free"]
        free_indices = {block: index for index, block in enumerate(self._free_blocks)}
        factor_blocks = [
            sorted(free_indices[block] for block in factor.blocks if block in free_indices)
            for factor in target.factors
        ]
        self._unary_factors = {
            index: read_blocks[0] for index, read_blocks in enumerate(factor_blocks) if len(read_blocks) == 1
        }
        pass_rates = self._measure_pass_rates(factor_blocks, free_indices)
        self._pairs = plan_elimination(pass_rates)
        table_count = len(self._pairs)
        selective_count = sum(rate < _SELECTIVE_PASS_RATE for rate in pass_rates.values())
        self.group_size = (
            min(max(_MIN_CANDIDATE_COUNT, 16 * selective_count), GROUP_SIZE) if table_count else GROUP_SIZE
        )
        self.max_effective_group_size = (
            _SELECTIVE_EFFECTIVE_GROUP_SIZE if selective_count else self.group_size
        )
        pair_factors = (link.factors for links in self._pairs.values() for link in links)
        handled_factors = {*self._unary_factors, *chain(*pair_factors)}
        eliminated_blocks = sorted({block for factor in handled_factors for block in factor_blocks[factor]})
        self._steps = elimination.find_elimination_order(eliminated_blocks, self._pairs)
        self._is_eliminated = np.isin(np.arange(len(self._free_blocks)), eliminated_blocks)
        # A low-weight candidate wastes a whole draw unless its block is eliminated.
        defensive_mixture_weights = np.where(self._is_eliminated, 0.25, 0.15)
        for link, rate in pass_rates.items():
            # A selective link can have several modes, and the fitted Gaussian may cover only one.
            min_weight = 0.9 if rate < _SELECTIVE_PASS_RATE**2 else 0.5 if rate < _SELECTIVE_PASS_RATE else 0
            defensive_mixture_weights[list(link.blocks)] = np.maximum(
                defensive_mixture_weights[list(link.blocks)], min_weight
            )
        self.candidates = CandidateDistribution(
            [target.blocks[block] for block in self._free_blocks], defensive_mixture_weights, rng
        )
        self.remaining_factors = [
            index for index in range(len(target.factors)) if index not in handled_factors
        ]
        context = {block for index in handled_factors for block in target.factors[index].blocks}
        self._switches = SwitchProposal([target.blocks[block] for block in sorted(context)])
        self._independent_coordinates = self._find_independent_coordinates(
            [target.factors[index] for index in handled_factors]
        )
        self.bytes_per_draw = target.bytes_per_draw + 4 * table_count * self.group_size
        self.cost_per_draw = 1.5 * target.cost_per_draw + 1.2e-8 * table_count * self.group_size

    def _find_independent_coordinates(self, handled_factors: list[Factor]) -> Indices:
        """The context coordinates that `handled_factors` do not read, which are redrawn for every draw."""
        read_blocks = {block for factor in handled_factors for block in factor.blocks}
        kinds = (
            {"context"} if any(factor.is_collective for factor in handled_factors) else {"context", "member"}
        )
        independent_blocks = (
            block
            for index, block in enumerate(self.target.blocks)
            if block.kind in kinds and index not in read_blocks
        )
        return np.array(
            [index for block in independent_blocks for part in block.parts for index in part], np.intp
        )

    def _measure_pass_rates(
        self, factor_blocks: list[list[int]], free_indices: dict[int, int]
    ) -> dict[Link, float]:
        factors_by_link = defaultdict(list)
        for index, (factor, read_blocks) in enumerate(zip(self.target.factors, factor_blocks, strict=True)):
            if len(read_blocks) == 2 and factor.pairwise_blocks:
                factors_by_link[
                    (read_blocks[0], read_blocks[1]),
                    tuple(sorted(free_indices[block] for block in factor.pairwise_blocks)),
                ].append(index)
        if not factors_by_link:
            return {}
        group_count = _PROBE_GROUP_COUNT
        probe = self.target.evaluate(
            draw_prior(self.target, self.rng, group_count * _PROBE_GROUP_SIZE, group_count)
        )
        links = (Link(*key, tuple(factors)) for key, factors in factors_by_link.items())
        return {
            link: float(
                self._compute_pair_table(
                    probe, link.factors, link.pairwise_blocks[0], probe, group_count
                ).mean()
            )
            for link in links
        }

    def _compute_pair_table(
        self, base: Evaluation, factors: Sequence[int], block: int, candidates: Evaluation, group_count: int
    ) -> Booleans:
        """(groups, the base's draws, the block's candidates)."""
        table = base.evaluate_pairwise(factors, self._free_blocks[block], candidates)
        return table.reshape(group_count, -1, table.shape[1])

    def _compute_compatibility(
        self, candidates: Evaluation, group_count: int, first: int, second: int
    ) -> Booleans | None:
        def compute_table(link: Link) -> Booleans:
            if second in link.pairwise_blocks:
                return self._compute_pair_table(candidates, link.factors, second, candidates, group_count)
            return self._compute_pair_table(
                candidates, link.factors, first, candidates, group_count
            ).swapaxes(1, 2)

        links = self._pairs.get((min(first, second), max(first, second)))
        return reduce(operator.mul, map(compute_table, links)) if links else None

    def draw(self, group_count: int) -> ProposedBatch:
        contexts = draw_prior(self.target, self.rng, group_count, group_count)
        log_ratios = self._switches.oversample_rare_options(contexts.vector, self.rng)
        vector, rows, log_evidence = self._draw_given_contexts(contexts)
        log_evidence += log_ratios.repeat(self.group_size)
        if self._is_eliminated.all():
            return ProposedBatch(Draws(vector, rows), log_evidence.__getitem__)
        # No handled factor reads these blocks, so resampling their candidates would undo the fit.
        values = self.candidates.draw(group_count * self.group_size)
        is_direct = ~self._is_eliminated[self.candidates.block_indices]
        vector[self.candidates.coordinates[is_direct]] = values[is_direct]

        def compute_log_weights(indices: Indices | slice) -> Floats:
            log_ratios = self.candidates.compute_log_ratios(values[:, indices])
            return np.asarray(log_evidence[indices] + log_ratios[~self._is_eliminated].sum(axis=0))

        return ProposedBatch(Draws(vector, rows), compute_log_weights)

    def _draw_given_contexts(self, contexts: Draws) -> tuple[Floats, Floats, Floats]:
        context, rows = contexts
        vector = np.repeat(context, self.group_size, axis=1)
        vector[self._independent_coordinates] = self.rng.standard_normal(
            (len(self._independent_coordinates), vector.shape[1])
        )
        if not self._is_eliminated.any():
            return vector, rows, np.zeros(vector.shape[1])
        coordinates = self.candidates.coordinates
        values = self.candidates.draw(vector.shape[1], stratum_count=self.group_size)
        candidate_draws = vector.copy()
        candidate_draws[coordinates] = values
        log_evidence = self._select_candidates(Draws(candidate_draws, rows), values, vector)
        return vector, rows, np.repeat(log_evidence, self.group_size)

    def _select_candidates(self, candidate_draws: Draws, values: Floats, vector: Floats) -> Floats:
        """Write sampled candidates from `values` into `vector`. Returns each group's log total weight."""
        candidates, group_count = self.target.evaluate(candidate_draws), len(candidate_draws.rows)
        log_weights = self.candidates.compute_log_ratios(values)
        unary_factors, is_hard = list(self._unary_factors), get_hard_factor_mask(self.target)
        for factor, energy in zip(unary_factors, candidates.compute_energies(unary_factors), strict=True):
            log_weights[self._unary_factors[factor]] -= (
                np.where(energy > 0, np.inf, 0) if is_hard[factor] else energy
            )
        log_weights = log_weights.reshape(len(self._free_blocks), group_count, self.group_size) - np.log(
            self.group_size
        )
        chosen, log_evidence = elimination.sample_candidates(
            self._steps,
            log_weights,
            partial(self._compute_compatibility, candidates, group_count),
            self.group_size,
            self.rng,
        )
        offsets = self.group_size * np.arange(group_count)[:, None]
        eliminated_coordinates = np.flatnonzero(self._is_eliminated[self.candidates.block_indices])
        indices = (chosen + offsets).reshape(len(chosen), -1)[
            self.candidates.block_indices[eliminated_coordinates]
        ]
        vector[self.candidates.coordinates[eliminated_coordinates]] = values[
            eliminated_coordinates[:, None], indices
        ]
        return log_evidence
