"""The full posterior: its summary and checks, ArviZ's format, and leave-one-out cross-validation."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logsumexp, ndtri
lazy import jax
lazy import xarray
lazy from arviz_stats.base import array_stats
lazy from numpyro.diagnostics import effective_sample_size, gelman_rubin

from construal import limits
from construal.arrays import Floats, Indices
from construal.errors import LimitError
from construal.fitting.density import PARTICIPANT, Density
from construal.fitting.likelihood import Likelihood, Prediction, log_normal
from construal.fitting.profiles import LEVEL
from construal.fitting.results import Fit, finite
from construal.fitting.trials import Trials
from construal.records import Source
from construal.spelling import listed
lazy from construal.fitting.nuts import Chains

_ENDS = (1 - LEVEL) / 2, (1 + LEVEL) / 2
MOST_R_HAT, LEAST_ESS, MOST_K = 1.01, 100, 0.7
_CELLS_AT_ONCE = 4_000_000


class Loo(NamedTuple):
    """Leave-one-trial-out cross-validation, by Pareto-smoothed importance sampling."""

    elpd: float
    standard_error: float
    p_loo: float
    """The effective number of parameters."""
    unreliable: float
    """How many trials have a Pareto k above 0.7."""
    pointwise: Floats
    """For one trial of each row."""

    def __repr__(self) -> str:
        doubt = f", unreliable for {self.unreliable:,.10g} trials" * (self.unreliable > 0)
        return f"elpd {self.elpd:.1f} ± {self.standard_error:.1f}, p_loo {self.p_loo:.1f}{doubt}"


def total_and_error(values: Floats, counts: Floats) -> tuple[float, float]:
    """A sum over trials, and its standard error."""
    total, size = float(counts @ values), float(counts.sum())
    return total, float(np.sqrt(counts @ (values - total / size) ** 2 * size / max(size - 1, 1)))


def _diagnostics(draws: Floats) -> tuple[Floats, Floats]:
    """Split R-hat and bulk effective size, on normal scores (Vehtari et al. 2021), for each last index."""

    def scores(values: Floats) -> Floats:
        ranks = pd.DataFrame(values.reshape(-1, values.shape[-1])).rank().to_numpy()
        return np.reshape(ndtri((ranks - 3 / 8) / (len(ranks) + 1 / 4)), values.shape)

    half = draws.shape[1] // 2
    split = np.concatenate([draws[:, :half], draws[:, -half:]])
    bulk, tails = scores(split), scores(abs(split - np.median(split, axis=(0, 1))))
    with np.errstate(all="ignore"):
        return np.maximum(gelman_rubin(bulk), gelman_rubin(tails)), effective_sample_size(bulk)


class Posterior(Fit):
    """Draws from the posterior. `parameters` are medians, and predictions are averaged over the draws."""

    _ESTIMATE = "median"

    def __init__(
        self,
        density: Density,
        chains: Chains,
        reread: Callable[[Source], Trials],
        unidentified: Sequence[str],
        notes: Sequence[str],
    ) -> None:
        self._density, self._chains = density, chains
        self._overall, self._personal = density.reported(chains.z)
        names = [*density.vector.names, *(f"{parameter.name}_sd" for parameter in density.effects)]
        draws = np.concatenate([*self._overall.values()], axis=-1)
        self.draws: dict[str, Floats] = dict(zip(names, np.moveaxis(draws, -1, 0), strict=True))
        """(chains, draws) for each parameter."""
        r_hat, ess = _diagnostics(draws)
        self.r_hat: dict[str, float] = dict(zip(names, r_hat.tolist(), strict=True))
        self.ess: dict[str, float] = dict(zip(names, ess.tolist(), strict=True))
        self.divergences = int(chains.statistics["diverging"].sum())
        self.problems = tuple(self._problems())
        """What the convergence checks found."""
        ends = np.quantile(draws, _ENDS, axis=(0, 1)).T
        medians = np.median(draws, axis=(0, 1))
        super().__init__(
            density.likelihood, reread, names, medians, ends, unidentified, [*notes, *self.problems]
        )

    def _problems(self) -> list[str]:
        least, problems = LEAST_ESS * max(len(self._chains.z), 4), []
        if apart := [name for name, r_hat in self.r_hat.items() if not r_hat <= MOST_R_HAT]:
            problems.append(
                f"The chains disagree on {listed(apart)}: R-hat is above {MOST_R_HAT}. Take more draws."
            )
        if few := [name for name, ess in self.ess.items() if not ess >= least]:
            problems.append(f"There are under {least} effective draws of {listed(few)}. Take more draws.")
        if self.divergences:
            problems.append(
                f"{self.divergences:,} steps diverged. Raise target_accept, or narrow the priors."
            )
        return problems

    @property
    def converged(self) -> bool:
        return not self.problems

    @property
    def summary(self) -> pd.DataFrame:
        draws = pd.DataFrame({name: own.ravel() for name, own in self.draws.items()})
        checks = {"r_hat": pd.Series(self.r_hat), "ess": pd.Series(self.ess)}
        return super().summary.assign(mean=draws.mean(), sd=draws.std(), **checks)

    @property
    def participants(self) -> pd.DataFrame:
        """Each participant's value of each parameter that varies by participant."""
        vector, levels = self._density.vector, self._likelihood.trials.levels
        rows = [
            (name, person, *own)
            for base, draws in self._personal.items()
            for name, ends in zip(
                vector.names[vector.places[base]],
                np.quantile(draws, (0.5, *_ENDS), axis=(0, 1)).transpose(1, 2, 0),
                strict=True,
            )
            for person, own in zip(levels[PARTICIPANT], ends, strict=True)
        ]
        return pd.DataFrame(rows, columns=["parameter", PARTICIPANT, "median", "low", "high"])

    def _predictions(self, likelihood: Likelihood, z: Floats, cells: Indices) -> Prediction:
        """For some cells at each of some draws: (draws, cells)."""

        def predict(z: Any) -> Any:
            means, noise = likelihood.predict(self._density.values(z, likelihood))
            return means[cells], noise[cells] if np.ndim(noise) else (noise + 0 * z[:1])

        if not self._chains.traced:
            return Prediction(*map(np.array, zip(*map(predict, z), strict=True)))
        with jax.enable_x64(True):
            return Prediction(*map(np.asarray, jax.jit(lambda z: jax.lax.map(predict, z))(z)))

    def _predicted(self, likelihood: Likelihood) -> Prediction:
        z, trials = self._chains.z.reshape(-1, self._density.size), likelihood.trials
        most = max(_CELLS_AT_ONCE // len(trials.counts), 100) if self._chains.traced else 500
        cells, noise = self._predictions(likelihood, z[:: -(-len(z) // most)], np.arange(len(trials.counts)))
        with np.errstate(divide="ignore"):
            mean = np.where(trials.rated, cells.mean(axis=0), logsumexp(cells, axis=0) - np.log(len(cells)))
        return Prediction(mean, np.broadcast_to(noise.mean(axis=0), mean.shape))

    @cached_property
    def _observed(self) -> tuple[Indices, Prediction]:
        """The cells that have trials, and their predictions at every draw."""
        z, cells = (
            self._chains.z.reshape(-1, self._density.size),
            np.flatnonzero(self._likelihood.trials.counts),
        )
        if len(z) * len(cells) > limits.POINTWISE_CELLS:
            raise LimitError(
                f"{len(z):,} draws for {len(cells):,} distinct responses is more than "
                f"{limits.POINTWISE_CELLS:,} log likelihoods, which is the limit. Take fewer draws."
            )
        return cells, self._predictions(self._likelihood, z, cells)

    def _log_likelihoods(self, cells: Indices, counts: Any, means: Floats, squares: Any) -> Floats:
        """Of some sets of trials, each in one cell, at every draw: (draws, sets)."""
        observed, (predicted, noise) = self._observed
        place, rated = np.searchsorted(observed, cells), self._likelihood.trials.rated[cells]
        counts, squares = np.broadcast_arrays(counts, squares, cells)[:2]
        result, step = np.empty((len(predicted), len(cells))), _CELLS_AT_ONCE // len(predicted) + 1
        for some in (slice(start, start + step) for start in range(0, len(cells), step)):
            own = predicted[:, place[some]]
            result[:, some] = counts[some] * own
            if rated[some].any():
                errors = squares[some] + counts[some] * (own - means[some]) ** 2
                density = log_normal(
                    errors, counts[some], noise[:, place[some]] if noise.shape[1] > 1 else noise
                )
                result[:, some] = np.where(rated[some], density, result[:, some])
        return result

    @cached_property
    def arviz(self) -> xarray.DataTree:
        """Draws, sampler statistics and pointwise log likelihoods, as ArviZ keeps them."""
        trials, shape = self._likelihood.trials, self._chains.z.shape[:2]
        rows = trials.rows
        if trials.size * np.prod(shape) <= limits.POINTWISE_CELLS and not (rows.counts % 1).any():
            point, each = "trial", np.repeat(np.arange(len(rows.cells)), rows.counts.astype(int))
            pointwise = self._log_likelihoods(rows.cells[each], 1, rows.ratings[each], 0)
        else:
            point, cells = "cell", np.flatnonzero(trials.counts)
            pointwise = self._log_likelihoods(
                cells, trials.counts[cells], trials.means[cells], trials.squares[cells]
            )
        by = {parameter.name: parameter.by for parameter in self._density.vector.parameters}
        draws: dict[str, Any] = {}
        for suffix, group, people in (
            ("", self._overall, []),
            ("_by_participant", self._personal, [PARTICIPANT]),
        ):
            for name, own in group.items():
                dims = ["chain", "draw", *filter(None, [by.get(name)]), *people]
                # A slash would make a name a path.
                draws[(name + suffix).replace("/", "_")] = dims, own if by.get(name) else own[:, :, 0]
        steps = {"chain": np.arange(shape[0]), "draw": np.arange(shape[1])}
        statistics = {name: (tuple(steps), own) for name, own in self._chains.statistics.items()}
        return xarray.DataTree.from_dict(
            {
                "posterior": xarray.Dataset(draws, {**steps, **trials.levels}),
                "sample_stats": xarray.Dataset(statistics, steps),
                "log_likelihood": xarray.Dataset(
                    {"response": ((*steps, point), pointwise.reshape(*shape, -1))},
                    {**steps, point: np.arange(pointwise.shape[1])},
                ),
            }
        )

    @cached_property
    def loo(self) -> Loo:
        """Identical trials are smoothed once."""
        trials = self._likelihood.trials
        rows, (trial_of, first) = trials.rows, trials.distinct
        efficiency = min(np.mean([*self.ess.values()]) / self._chains.z[..., 0].size, 1)
        results, step = [], _CELLS_AT_ONCE // self._chains.z[..., 0].size + 1
        for some in np.split(first, range(step, len(first), step)):
            logs = self._log_likelihoods(rows.cells[some], 1, rows.ratings[some], 0).T.copy()
            weights, k = np.full(logs.shape, -np.log(logs.shape[1])), np.zeros(len(logs))
            # A trial that is as likely at every draw has no tail to smooth.
            if (varies := np.ptp(np.partition(logs, 4, axis=1)[:, :5], axis=1) > 1e-13).any():
                weights[varies], k[varies] = array_stats.psislw(logs[varies], r_eff=efficiency, axis=-1)
            results.append(
                [logsumexp(weights + logs, axis=1), logsumexp(logs, axis=1) - np.log(logs.shape[1]), k]
            )
        left_out, within, k = np.concatenate(results, axis=1)[:, trial_of]
        elpd, error = total_and_error(left_out, rows.counts)
        return Loo(
            elpd, error, float(rows.counts @ within) - elpd, float(rows.counts @ (k > MOST_K)), left_out
        )

    def to_dict(self) -> dict[str, Any]:
        checks = {
            "r_hat": {name: finite(value) for name, value in self.r_hat.items()},
            "ess": {name: finite(value) for name, value in self.ess.items()},
            "divergences": self.divergences,
            "converged": self.converged,
        }
        people = {"participants": self.participants.to_dict("records")} if self._personal else {}
        return super().to_dict() | checks | people

    def _columns(self) -> dict[str, list[str]]:
        r_hat, ess = (
            [f"{own:.2f}" for own in self.r_hat.values()],
            [f"{own:.0f}" for own in self.ess.values()],
        )
        return super()._columns() | {"R-hat": r_hat, "effective draws": ess}
