"""Generating the words that laws govern, for every individual in a batch of worlds.

An individual's private coordinate for a word is read as a *quantile*, the share of the word's prior that lies
above it. Its family's table turns that into the truth of each atom, and what is left of it into a degree.
"""

from collections.abc import Sequence

import numpy as np
lazy from scipy.special import ndtri

from construal.arrays import Booleans, Floats, Indices
from construal.logic import terms as t
from construal.logic.rewrite import substitute
from construal.worlds.laws.atoms import GENERIC, evaluate_formula, get_degree, normalize_atoms
from construal.worlds.laws.graph import Graph
from construal.worlds.laws.nodes import Family, Gate, Instance, Node
from construal.worlds.laws.offsets import normalize_rows
from construal.worlds.laws.parameters import WorldParameters
from construal.worlds.laws.tables import Tables
from construal.worlds.normal import compute_normal_cdf
lazy from construal.worlds.evaluator import Evaluator

_MAX_QUANTILE = np.nextafter(np.float32(1), np.float32(0))
_MIN_TAIL = 1e-12


class Generation:
    """Values are (worlds, anonymous individuals) for the generic individual, and otherwise (worlds, 1)."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._worlds = evaluator, evaluator.worlds
        self._layout = evaluator.worlds.layout
        self._network = self._layout.prior.network
        self.tables = Tables(self._network, WorldParameters(evaluator))
        self._values: dict[t.Formula, Booleans] = {}
        self._quantiles: dict[t.Degree, Floats] = {}
        self._draws: dict[t.Formula, tuple[Floats, Floats]] = {}
        """For each generated atom, the quantile and the probability that decided it."""
        self._log_weights: dict[t.Formula, Floats] = {}

    def _get_graph(self, term: t.Term) -> Graph:
        return self._network.lifted if term.free else self._network.ground

    def evaluate_atom(self, atom: t.Formula) -> Booleans:
        """The truth of a normalized `atom`, or of a compound of such atoms."""
        stack = [atom]
        while stack:
            if stack[-1] in self._values:
                stack.pop()
                continue
            node = self._get_graph(stack[-1]).get_node(stack[-1])
            if missing := [parent for parent in node.parents if parent not in self._values]:
                stack += missing
            elif isinstance(node, Family | Instance):
                self._generate_children(node)
            else:
                self._values[node.children[0]] = self._evaluate_node(node)
        return self._values[atom]

    def get_log_weight(self, atom: t.Formula) -> Floats:
        """The log probability of the constrained value of `atom`, given the earlier atoms: (worlds,)."""
        self.evaluate_atom(atom)
        return self._log_weights[atom]

    def compute_positions(self, word: str, entity: t.Entity) -> Floats:
        """The degree of a governed `word`, less its bias."""
        return np.asarray(-ndtri(self._get_quantile(t.Degree(word, entity)).clip(_MIN_TAIL, 1 - _MIN_TAIL)))

    def compute_expected_degree(self, number: t.ExpectedDegree) -> Floats:
        """The value of `number` in each world: the mean of a truncated normal, averaged over the cells."""
        word = number.degree.word
        bias: Floats = self._worlds.biases[self._layout.words[word]]
        if (family := self._network.lifted.families_by_word.get(word)) is None:
            return bias
        atoms = [atom for atom in family.children if get_degree(atom) == t.Degree(word, GENERIC)]
        members = t.And((normalize_atoms(substitute(number.members, {number.degree.of: GENERIC})),))
        joint = self.tables.compute_marginal(self._network.lifted, (members, *atoms))
        upper, lower = (bound[0] for bound in self.tables.compute_interval(Node(tuple(atoms)), atoms))
        densities = [np.exp(-(ndtri(bound) ** 2) / 2) / np.sqrt(2 * np.pi) for bound in (upper, lower)]
        positions = (densities[0] - densities[1]) / np.maximum(upper - lower, _MIN_TAIL)
        return np.asarray(bias + (normalize_rows(joint[len(joint) // 2 :], axis=0) * positions).sum(axis=0))

    def _evaluate_node(self, node: Node) -> Booleans:
        (atom,) = node.children
        if isinstance(node, Gate):
            return np.atleast_2d(evaluate_formula(node.definition, self._values))
        if (degree := get_degree(atom)) and degree.word in self._network.governed_words:
            probability = self.tables.parameters.compute_atom_probability(atom)
            return np.asarray(self._get_quantile(degree) < probability[:, None])
        anonymous = self._worlds.rows.shape[2]
        if atom.free:
            return self._evaluator.evaluate_formula(atom)[:, :anonymous]
        if source := self._network.ground.sources.get(atom):
            truth = self._evaluator.evaluate_formula(source[0])
            return (
                truth[:, anonymous + self._layout.individuals[source[1]], None]
                if truth.shape[1] > 1
                else truth
            )
        return self._evaluator.evaluate_formula(atom)

    def _get_prior_quantile(self, degree: t.Degree) -> Floats:
        worlds, channel = self._worlds, self._layout.get_word_channels(degree.word)[-1]
        if isinstance(degree.of, t.Individual):
            normals = self._layout.named.get_view(worlds.vector)[
                channel, self._layout.individuals[degree.of], :, None
            ]
        else:
            normals = worlds.rows[:, channel]
        quantiles = np.minimum(compute_normal_cdf(-normals).astype(np.float32), _MAX_QUANTILE)
        return quantiles.repeat(worlds.size // len(quantiles), axis=0)

    def _get_quantile(self, degree: t.Degree) -> Floats:
        """The quantile of `degree` once its laws have acted."""
        if degree not in self._quantiles:
            node = self._get_graph(degree).get_governing_node(degree)
            atoms = [atom for atom in node.children if get_degree(atom) == degree] if node else []
            upper, lower = np.ones((1, 1)), np.zeros((1, 1))
            for atom in atoms:
                truth = self.evaluate_atom(atom)
                probability = self.tables.parameters.compute_atom_probability(atom)[:, None]
                upper = np.minimum(upper, np.where(truth, probability, 1))
                lower = np.maximum(lower, np.where(truth, 0, probability))
            remainder = self._compute_remainder(atoms[-1]) if atoms else self._get_prior_quantile(degree)
            self._quantiles[degree] = lower + remainder * (upper - lower)
        return self._quantiles[degree]

    def _compute_remainder(self, atom: t.Formula) -> Floats:
        """The quantile that decided `atom`, rescaled to be uniform and independent of its truth."""
        quantile, probability = self._draws[atom]
        if atom in self._log_weights:
            return quantile
        with np.errstate(all="ignore"):
            remainder = np.where(
                self._values[atom], quantile / probability, (quantile - probability) / (1 - probability)
            )
        return np.asarray(remainder.clip(1e-6, 1 - 1e-6))

    def _generate_children(self, node: Family | Instance) -> None:
        """Draw the children one at a time, each given the parents and those before it."""
        table, cells = self.tables.get_table(node), self._index_rows(node.parents)
        previous: dict[t.Degree, t.Formula] = {}
        for position, atom in enumerate(node.children):
            degree = get_degree(atom)
            assert degree
            masses = table.reshape(node.shape[0] << position, 2, -1, table.shape[-1]).sum(axis=2)
            totals = masses.sum(axis=1)
            conditionals = (masses[:, 1] / np.where(totals > 0, totals, 1)).T.astype(np.float32)
            probability = self._gather_probabilities(conditionals, cells)
            earlier = previous.get(degree)
            quantile = (
                self._get_prior_quantile(degree) if earlier is None else self._compute_remainder(earlier)
            )
            truth = quantile < probability
            if (constrained := self._layout.constraints.generated_atoms.get(atom)) is not None:
                likelihood = probability if constrained else 1 - probability
                truth = np.broadcast_to((likelihood > 0) == constrained, truth.shape)
                self._log_weights[atom] = np.log(np.where(likelihood > 0, likelihood, 1))[:, 0]
            self._values[atom], self._draws[atom], previous[degree] = truth, (quantile, probability), atom
            if position + 1 < len(node.children):
                cells = 2 * cells + truth

    def _index_rows(self, parents: Sequence[t.Formula]) -> Indices:
        cells = np.zeros((1, 1), np.intp)
        for parent in parents:
            cells = 2 * cells + self._values[parent]
        return cells

    def _gather_probabilities(self, conditionals: Floats, cells: Indices) -> Floats:
        """Each individual's entry of `conditionals`, which is (worlds or 1, cells)."""
        starts = np.arange(0, conditionals.size, conditionals.shape[1])[:, None]
        return np.asarray(np.ascontiguousarray(conditionals).take(starts + cells))
