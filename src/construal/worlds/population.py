"""A finite domain, in which an extension is a bitset and a quantifier counts its bits."""

from typing import cast

import numpy as np

from construal.arrays import Bits, Booleans, Floats
from construal.logic import terms as t
from construal.worlds.batch import Worlds
from construal.worlds.domain import Valuation, evaluate_comparison, evaluate_connectives
from construal.worlds.tables import TableEvaluator, needs_table

_MAX_PAIRS_PER_CHUNK = 1 << 20


class Population:
    """The anonymous individuals, followed by the named ones."""

    def __init__(self, worlds: Worlds) -> None:
        self.worlds = worlds
        self.anonymous_count: int = worlds.rows.shape[2]
        self.size = self.anonymous_count + len(worlds.layout.individuals)
        self._padded_size = -(-self.size // 64) * 64
        self.population_mask = self._pack_bits(np.ones(self.size, bool))
        self._extensions: dict[str, Bits] = {}
        self._degrees: dict[tuple[str, float, int], Floats] = {}

    def compute_degrees(self, degree: t.Degree) -> Floats:
        key = degree.word, degree.noise, degree.use
        if key not in self._degrees:
            parts = [self.worlds.compute_anonymous_degrees(*key), self.worlds.compute_named_degrees(*key).T]
            self._degrees[key] = np.concatenate(parts, axis=1)
        return self._degrees[key]

    def create_membership_mask(self, individuals: tuple[t.Entity, ...]) -> Booleans:
        members, indices = np.zeros((1, self.size), bool), self.worlds.layout.individuals
        members[
            0, [self.anonymous_count + indices[cast(t.Individual, individual)] for individual in individuals]
        ] = True
        return members

    def compute_membership(self, valuation: Valuation, variable: t.Variable, formula: t.Formula) -> Booleans:
        """Which values of `variable` satisfy `formula`: (worlds or 1, individuals)."""
        bits = self.compute_bitset(valuation, variable, formula)[:, 0]
        return np.unpackbits(bits.view(np.uint8), axis=1, count=self.size).view(bool)

    def measure_formulas(
        self, valuation: Valuation, variable: t.Variable, *formulas: t.Formula
    ) -> list[Floats]:
        if any(map(needs_table, formulas)):
            return [TableEvaluator(self, valuation).count_members(variable, formula) for formula in formulas]
        counts = (np.bitwise_count(self.compute_bitset(valuation, variable, formula)) for formula in formulas)
        return [np.einsum("pok->po", count, dtype=np.float64) for count in counts]

    def compute_bitset(self, valuation: Valuation, variable: t.Variable, formula: t.Formula) -> Bits:
        """The values of `variable` that satisfy `formula`: (worlds or 1, outer values or 1, 64-bit words)."""

        def evaluate_atom(formula: t.Formula) -> Bits:
            if variable not in formula.free:
                return np.negative(valuation.evaluate_formula(formula).astype(np.uint64))[:, :, None]
            match formula:
                case t.Greater(t.Degree(word, _, 0.0), t.ZERO, True):
                    return self.compute_extension(word)[:, None]
                case t.Greater() if len(formula.free) == 2:
                    return self._compare_pairs(valuation, variable, formula)
            return self._pack_bits(valuation.evaluate_formula(formula))[:, None]

        return evaluate_connectives(formula, evaluate_atom) & self.population_mask

    def compute_extension(self, word: str) -> Bits:
        """The extension of `word`: (worlds, 64-bit words), with zero padding bits."""
        if word not in self._extensions:
            # Packing anonymous and named individuals separately is much faster than concatenating first.
            anonymous_bytes = np.packbits(self.worlds.compute_anonymous_truth(word), axis=1)
            packed_bytes = np.zeros((self.worlds.size, self._padded_size // 8), np.uint8)
            packed_bytes[:, : anonymous_bytes.shape[1]] = anonymous_bytes
            if self.size > self.anonymous_count:
                first_byte, offset = divmod(self.anonymous_count, 8)
                holds = np.zeros((self.worlds.size, -(-self.size // 8) - first_byte, 8), bool)
                holds.reshape(len(holds), -1)[:, offset : self.size - 8 * first_byte] = (
                    self.worlds.compute_named_truth(word).T
                )
                packed_bytes[:, first_byte : first_byte + holds.shape[1]] |= np.packbits(holds).reshape(
                    holds.shape[:2]
                )
            self._extensions[word] = packed_bytes.view(np.uint64)
        return self._extensions[word]

    def _compare_pairs(self, valuation: Valuation, variable: t.Variable, atom: t.Greater) -> Bits:
        """Evaluate `atom`, which compares two variables, in chunks that fit in the CPU cache."""
        sides = []
        for side in (atom.left, atom.right):
            values = np.broadcast_to(valuation.evaluate_number(side), (self.worlds.size, self.size))
            is_inner = variable in side.free
            sides.append(
                np.pad(values, [(0, 0), (0, self._padded_size - self.size)])[:, None]
                if is_inner
                else values[..., None]
            )
        chunk_size = max(1, _MAX_PAIRS_PER_CHUNK // self.size**2)
        chunks = (slice(start, start + chunk_size) for start in range(0, self.worlds.size, chunk_size))
        return np.concatenate(
            [self._pack_bits(evaluate_comparison(atom, sides[0][chunk], sides[1][chunk])) for chunk in chunks]
        )

    def _pack_bits(self, members: Booleans) -> Bits:
        if members.shape[-1] < self._padded_size:
            padded = np.zeros((*members.shape[:-1], self._padded_size), bool)
            padded[..., : self.size] = members
            members = padded
        return (
            np.packbits(members.reshape(-1))
            .view(np.uint64)
            .reshape(*members.shape[:-1], self._padded_size // 64)
        )
