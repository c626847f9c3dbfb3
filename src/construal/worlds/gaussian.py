"""The Gaussian measure as a domain. An extension is a half-space, and a quantifier integrates."""

from functools import cache, cached_property

import numpy as np
lazy from scipy.stats import qmc

from construal import limits
from construal.arrays import Booleans, Floats
from construal.errors import LimitError
from construal.logic import terms as t
from construal.logic.rewrite import open_atoms
from construal.worlds import halfspaces
from construal.worlds.batch import Worlds
from construal.worlds.domain import Valuation, evaluate_connectives
from construal.worlds.theory import Theory

QUADRATURE_NODE_COUNT = 2048
_MIN_MASS = 1e-13


def has_closed_form(atoms: list[t.Formula], variable: t.Variable, theory: Theory) -> bool:
    """Whether `halfspaces` can integrate `atoms` over `variable` exactly under `theory`."""
    sides = [side for atom in atoms for side in atom.children if variable in side.free]
    if not all(isinstance(side, t.Degree) for side in sides):
        return False
    is_noisy = any(isinstance(side, t.Degree) and side.noise for side in sides)
    is_planar = theory.axes <= 2 and not theory.private_axes and not is_noisy
    return len(atoms) <= (limits.HALF_PLANES if is_planar else 2)


@cache
def _generate_quadrature_nodes(channel_count: int) -> tuple[Floats, Floats]:
    """Quasi-random individuals (1, channels, nodes) and their weights."""
    normals = qmc.MultivariateNormalQMC(np.zeros(channel_count), rng=0).random(QUADRATURE_NODE_COUNT).T
    # Scale the first two axes so that small restrictors, far from the origin, contain nodes.
    scale_factor = 1.5
    weights = np.exp((1 - scale_factor**2) / 2 * (normals[:2] ** 2).sum(axis=0))
    normals[:2] *= scale_factor
    return normals[None].astype(np.float32), (weights / weights.sum()).astype(np.float32)


class GaussianMeasure:
    """Integrates exactly where `has_closed_form` is true, and otherwise by quadrature."""

    def __init__(self, worlds: Worlds) -> None:
        self.worlds = worlds
        self._probe_cache: dict[frozenset[t.Formula], tuple[dict[t.Formula, Booleans], Floats]] = {}

    @cached_property
    def _quadrature_worlds(self) -> Worlds:
        return Worlds(
            self.worlds.layout,
            self.worlds.vector,
            _generate_quadrature_nodes(self.worlds.layout.channel_count)[0],
        )

    def compute_degrees(self, degree: t.Degree) -> Floats:
        return self._quadrature_worlds.compute_anonymous_degrees(degree.word, degree.noise, degree.use)

    def measure_formulas(
        self, valuation: Valuation, variable: t.Variable, *formulas: t.Formula
    ) -> list[Floats]:
        atoms = open_atoms(variable, *formulas)
        if not has_closed_form(atoms, variable, self.worlds.layout.theory):
            if any(formula.free - {variable} for formula in formulas):
                raise LimitError(
                    "Over the Gaussian measure, a quantifier that depends on another can hold only two "
                    "predicates or comparisons. Use a theory with a population, such as 'finite'."
                )
            weights = _generate_quadrature_nodes(self.worlds.layout.channel_count)[1]
            truths = (valuation.evaluate_formula(formula) for formula in formulas)
            return [np.einsum("pn,n->p", truth, weights)[:, None].astype(np.float64) for truth in truths]

        key = frozenset(atoms)
        if key not in self._probe_cache:
            integrate = halfspaces.integrate_cells if len(atoms) <= 2 else halfspaces.integrate_arrangement
            probes = integrate(*self._build_halfspaces(valuation, variable, atoms))
            self._probe_cache[key] = dict(zip(atoms, probes.inside, strict=True)), probes.weights
        inside, weights = self._probe_cache[key]

        def evaluate_atom(formula: t.Formula) -> Booleans:
            return inside[formula] if formula in inside else valuation.evaluate_formula(formula)[None]

        masses = (
            (evaluate_connectives(formula, evaluate_atom) * weights).sum(axis=0) for formula in formulas
        )
        return [mass * (mass > _MIN_MASS) for mass in masses]

    def _build_halfspaces(
        self, valuation: Valuation, variable: t.Variable, atoms: list[t.Formula]
    ) -> tuple[list[Floats], list[Floats]]:
        """Each atom as `offset + normal·x > 0`, with a unit normal of shape (channels, worlds, 1)."""
        worlds, layout = self.worlds, self.worlds.layout
        channel_indices = {0: 0, 1: 1}
        affine_forms = []
        for atom in atoms:
            assert isinstance(atom, t.Greater)
            offset = np.zeros((1, 1))
            loadings: list[tuple[int, Floats | float]] = []
            for side, sign in [(atom.left, 1), (atom.right, -1)]:
                if isinstance(side, t.Degree) and side.of == variable:
                    index = layout.words[side.word]
                    offset = offset + sign * worlds.biases[index, :, None]
                    loadings += zip(
                        layout.get_word_channels(side.word), sign * worlds.directions[index], strict=True
                    )
                    if side.noise:
                        loadings.append((layout.noise_channels[side.word, side.use], sign * side.noise))
                elif side != t.ZERO:
                    offset = offset + sign * valuation.evaluate_number(side)
            affine_forms.append(
                (
                    offset,
                    [
                        (channel_indices.setdefault(channel, len(channel_indices)), loading)
                        for channel, loading in loadings
                    ],
                )
            )

        offsets: list[Floats] = []
        normals: list[Floats] = []
        for offset, loadings in affine_forms:
            normal = np.zeros((len(channel_indices), worlds.size, 1))
            for channel, loading in loadings:
                normal[channel, :, 0] += loading
            length = np.sqrt((normal * normal).sum(axis=0)) + 1e-100
            # Comparison with an undefined share is false, and Owen's formula divides by the offset.
            offsets.append(np.fmin(np.fmax(offset / length, -40), 40) + 1e-100)
            normals.append(normal / length)
        return offsets, normals
