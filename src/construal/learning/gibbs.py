"""The posterior of the words, given a table of individuals.

With an individual's vector integrated out, its degrees are jointly normal. Their means are the words' biases,
and their correlations are the cosines between the words' directions. So the table bears on the words only
through one scatter matrix, once a Gibbs step has filled in the degrees that were not measured (Albert and
Chib 1993). That step is linear in the rows.

Where classes are well apart, plain Gibbs sampling crawls. So each step is overrelaxed (Adler 1981): a value's
normal score under its conditional distribution is reflected, with a little noise.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtr, chdtrc, chdtri, ndtr, ndtri

from construal.arrays import Floats, Indices
from construal.learning.columns import Evidence

_RELAXATION = -0.9
_SWEEPS, _WARMUP, _UNRELAXED = 512, 160, 16
_MOST_CHAINS, _ROWS_AT_ONCE, _FEW_ROWS = 8, 2_000, 60
_TINY = 1e-300
_LEAST_RIDGE = 1e-3
"""It keeps the scatter invertible where one column is a copy of another."""


class Draws(NamedTuple):
    """The classes' degrees come first, and then the measures, each with variance 1 about 0."""

    means: Floats
    """(draws, degrees)."""
    covariances: Floats
    """(draws, degrees, degrees)."""
    unscaled: Floats
    """The same before the measures' variances were set to 1, which hides some doubt about a cosine."""


def spans(widths: Sequence[int]) -> list[slice]:
    ends = np.cumsum([0, *widths]).tolist()
    return list(map(slice, ends[:-1], ends[1:], strict=True))


def _chance(probabilities: Floats) -> Floats:
    return np.clip(probabilities, _TINY, 1 - 1e-15)


class _Chains:
    """Several at once, where the table is small enough for that to cost little."""

    def __init__(self, evidence: Evidence, widths: Sequence[int], rng: np.random.Generator) -> None:
        # In a fixed order, so that the rows' order in the table changes nothing.
        order = np.lexsort([*np.round(evidence.measures, 6), *evidence.classes])
        known = np.vstack([~np.isnan(evidence.measures), evidence.classes >= 0])
        order = order[known[:, order].any(axis=0)]
        measures, self._classes = evidence.measures[:, order], evidence.classes[:, order]
        self._rng, self._spans, self._latent = rng, spans(widths), sum(widths)
        self._rows, self._size = len(order), self._latent + len(measures)
        self.count: int = 2 ** int(
            np.log2(np.clip(_ROWS_AT_ONCE / (self._rows + self._size**2 / 4), 1, _MOST_CHAINS))
        )
        self._gaps = [np.flatnonzero(np.isnan(row)) for row in measures]
        self._degrees = rng.standard_normal((self.count, self._size + 1, self._rows)) / 2
        """Each individual's, and then a 1."""
        self._degrees[:, self._latent : -1], self._degrees[:, -1] = np.nan_to_num(measures), 1
        for span, codes in zip(self._spans, self._classes, strict=True):
            own = self._degrees[:, span]
            holds = codes == (np.arange(own.shape[1])[:, None] if own.shape[1] > 1 else 1)
            own[:] = np.where(codes < 0, own, (abs(own) + 0.3) * np.where(holds, 1, -1))
        self.root: Floats = np.tile(np.eye(self._size + 1, self._size), (self.count, 1, 1))
        """Lower triangular. Each column regresses a degree on the later ones, to leave a standard normal."""
        self._ridges = np.ones((2, self.count, self._size + 1))
        """The prior precision of each row of the root: in the classes' columns, and in the measures'."""
        self._relaxation = 0.0
        # Reflection is slow to show a spread, and the measures' words need it only where cells are missing.
        unknown = max(map(len, self._gaps), default=0) / self._rows
        self._reflected = np.where(np.arange(self._size) < self._latent, 1, unknown)

    def sweep(self, relaxation: float) -> None:
        self._relaxation = relaxation
        self._draw_ridges()
        self._draw_words()
        for span, codes in zip(self._spans, self._classes, strict=True):
            for at in range(span.start, span.stop):
                self._draw_class_degrees(at, *self._constraint(span, at, codes))
            self._draw_scale(span)
        for at, rows in enumerate(self._gaps, self._latent):
            if len(rows):
                scores, spread = self._scores(at, rows)
                self._degrees[:, at, rows] += (self._relaxed(scores) - scores) * spread

    def _relaxed(self, scores: Floats, share: Floats | float = 1.0) -> Floats:
        relaxation, noise = share * self._relaxation, self._rng.standard_normal(scores.shape)
        return np.asarray(relaxation * scores + np.sqrt(1 - relaxation**2) * noise)

    def _scores(self, at: int, rows: Indices | slice) -> tuple[Floats, Floats]:
        """Some individuals' standard scores on one degree, given their other degrees, and the spread."""
        precisions = self.root[:, at, None] @ self.root.swapaxes(1, 2)
        spread = precisions[:, :, at] ** -0.5
        return (precisions @ self._degrees[:, :, rows])[:, 0] * spread, spread

    def _draw_ridges(self) -> None:
        latent, size = self._latent, self._size
        if 0 < latent < size:
            # How sharply classes depend on measures is itself learnt, with an exponential prior.
            slopes = self.root[:, latent:, :latent]
            rate = 1 + np.einsum("cij,cij->c", slopes, slopes) / 2
            self._ridges[0, :, latent:] = (self._rng.gamma(1 + slopes[0].size / 2, size=self.count) / rate)[
                :, None
            ]
        if size - latent > 1:
            # With a fixed ridge, measures of variance 1 could not have a cosine near 1 (Huang and Wand 2013).
            own = self.root[:, latent:size, latent:]
            ridges = self._rng.chisquare(size - latent + 2, own.shape[:2]) / (1 + (own**2).sum(axis=2))
            self._ridges[1, :, latent:size] = np.maximum(ridges, _LEAST_RIDGE)

    def _draw_words(self) -> None:
        """The conjugate normal-Wishart step, in Bartlett's coordinates, which are independent."""
        latent, size, diagonal = self._latent, self._size, np.arange(self._size)
        scatter = self._degrees @ self._degrees.swapaxes(1, 2) + self._ridges[..., None] * np.eye(size + 1)
        whitening = np.linalg.cholesky(scatter[..., ::-1, ::-1])[..., ::-1, ::-1].swapaxes(-1, -2)
        both = whitening @ self.root
        bartlett = np.where(diagonal < latent, both[0], both[1])
        freedom, squares = size + 1 + self._rows - diagonal, bartlett[:, diagonal, diagonal] ** 2
        scores = np.where(squares > freedom, ndtri(chdtrc(freedom, squares)), -ndtri(chdtr(freedom, squares)))
        bartlett = np.tril(self._relaxed(bartlett, self._reflected), -1)
        bartlett[:, diagonal, diagonal] = np.sqrt(
            chdtri(freedom, _chance(ndtr(self._relaxed(scores.clip(-7, 7), self._reflected))))
        )
        both = np.linalg.solve(whitening, bartlett)
        self.root = np.where(diagonal < latent, both[0], both[1])

    def _constraint(self, span: slice, at: int, codes: Indices) -> tuple[Floats, Floats]:
        """Which way each individual's degree is free to go, and how far it can go the other way."""
        if span.stop - span.start == 1:
            sign, bound = np.where(codes == 1, 1.0, -1.0), np.zeros(1)
        else:
            # The highest of the others bounds the winner from below, and a loser from above.
            sign, block = np.where(codes == at - span.start, 1.0, -1.0), self._degrees[:, span]
            bound = block[:, np.maximum(codes, 0), np.arange(self._rows)]
            winners = np.flatnonzero(sign > 0)
            bound[:, winners] = np.delete(block[:, :, winners], at - span.start, axis=1).max(axis=1)
        return sign, np.where(codes < 0, np.inf, sign * (self._degrees[:, at] - bound))

    def _draw_class_degrees(self, at: int, sign: Floats, slack: Floats) -> None:
        """From normals that are cut off at one side."""
        scores, spread = self._scores(at, slice(None))
        scores *= sign
        margins = slack / spread - scores
        mass: Floats = np.maximum(ndtr(margins), _TINY)
        normal = self._relaxed(ndtri(_chance(ndtr(-scores) / mass)))
        sharpening, mass = self._sharpen(at, margins, mass)
        moved = np.maximum(-ndtri(_chance(ndtr(normal) * mass)) / sharpening, -margins)
        self._degrees[:, at] += sign * (moved - scores) * spread

    def _sharpen(self, at: int, margins: Floats, mass: Floats) -> tuple[Floats, Floats]:
        """A Metropolis step on how much of a degree is its own, with everyone's degree integrated out.

        The Gibbs steps alone would take thousands of sweeps to find that a class follows from other columns.
        """
        rng, classes = self._rng, self.root[:, :, : self._latent]
        factor = np.exp(rng.standard_normal((self.count, 1)) * self._rows ** -rng.uniform(0, 0.4) / 2)
        proposed = np.maximum(ndtr(margins * factor), _TINY)
        own = classes[:, at] / np.linalg.norm(classes[:, at], axis=1, keepdims=True)
        penalty = (self._ridges[0] * (classes @ own[..., None])[..., 0] ** 2).sum(axis=1, keepdims=True)
        log_ratio = np.log(proposed / mass).sum(axis=1, keepdims=True)
        log_ratio += (2 * self._size + 1) * np.log(factor) - (factor**2 - 1) * penalty / 2
        accepted = -rng.exponential(size=factor.shape) < log_ratio
        factor = np.where(accepted, factor, 1)
        stretch = np.eye(self._latent) + (factor[..., None] ** 2 - 1) * own[:, :, None] * own[:, None]
        classes[:] = classes @ np.linalg.cholesky(stretch) if accepted.any() else classes
        return factor, np.where(accepted, proposed, mass)

    def _draw_scale(self, span: slice) -> None:
        """No class depends on its degrees' scale, so that is drawn afresh (Liu and Wu 1999)."""
        own = self.root[:, span]
        squares = self._rng.chisquare((self._size + 1) * own.shape[1], self.count)
        factor = np.sqrt(np.einsum("cij,cij->c", own, own) / squares)[:, None, None]
        self._degrees[:, span] *= factor
        own /= factor


def posterior(
    evidence: Evidence, widths: Sequence[int], rng: np.random.Generator, report: Callable[[float], None]
) -> Draws:
    chains, kept = _Chains(evidence, widths, rng), []
    # A small table's posterior is wide, and takes more draws to sum up.
    stride = max(chains.count // (4 if evidence.classes.shape[1] <= _FEW_ROWS else 2), 1)
    for sweep in range(-_WARMUP, _SWEEPS):
        # Reflection would keep the first state's distance from the posterior.
        chains.sweep(0 if sweep + _WARMUP < _UNRELAXED else _RELAXATION)
        # Odd and even sweeps lie on opposite sides of a reflection, so both are taken.
        turn, place = divmod(sweep, stride)
        if sweep >= 0 and place == turn % min(stride, 2):
            kept.append(chains.root.copy())
        report((sweep + _WARMUP) / (_WARMUP + _SWEEPS))
    roots = np.concatenate(kept)
    inverses = np.linalg.inv(roots[:, :-1])
    return _standardised(-(roots[:, -1:] @ inverses)[:, 0], inverses.swapaxes(1, 2) @ inverses, widths)


def _standardised(means: Floats, covariances: Floats, widths: Sequence[int]) -> Draws:
    """Give each measure the table's own mean and spread, and keep how the classes depend on the measures."""
    latent, size, unscaled = sum(widths), means.shape[1], covariances.astype(np.float32)
    numeric, across = covariances[:, latent:, latent:], covariances[:, latent:, :latent]
    slopes = np.linalg.solve(numeric, across).swapaxes(1, 2)
    scale = np.einsum("sii->si", numeric) ** -0.5
    change = np.tile(np.eye(size), (len(means), 1, 1))
    change[:, latent:, latent:] *= scale[:, None]
    change[:, :latent, latent:] = slopes * (scale[:, None] - 1)
    covariances = change @ covariances @ change.swapaxes(1, 2)
    means[:, :latent] -= np.einsum("sij,sj->si", slopes, means[:, latent:])
    means[:, latent:] = 0
    scale = np.ones(means.shape)
    for span in spans(widths):
        scale[:, span] = np.einsum("sii->si", covariances[:, span, span]).mean(axis=1, keepdims=True) ** -0.5
    return Draws(means * scale, covariances * scale[:, :, None] * scale[:, None], unscaled)
