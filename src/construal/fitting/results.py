"""A fitted model, and its predictions beside the data."""

import json
import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from construal.arrays import Floats
from construal.display.frames import frame_table
from construal.display.shown import Shown
from construal.display.tables import Cell, Table, aligned
from construal.fitting.correlation import select_independent_rows
from construal.fitting.lapses import ruled_out
from construal.fitting.likelihood import Likelihood, Prediction
from construal.fitting.profiles import LEVEL
from construal.fitting.trials import Trials, combinations, labels_at
from construal.records import Source


class Score(Shown):
    """How well a fitted model predicts some trials."""

    def __init__(self, likelihood: Likelihood, predict: Callable[[Likelihood], Prediction]) -> None:
        self._likelihood, self._predict = likelihood, predict
        self.trials = likelihood.trials.size
        """How many there are."""

    @cached_property
    def _prediction(self) -> Prediction:
        return Prediction(*map(np.asarray, self._predict(self._likelihood)))

    @cached_property
    def log_likelihood(self) -> float:
        """The sum of count × ln(probability), and of the ratings' log densities."""
        return float(self._likelihood.total(self._prediction))

    @property
    def table(self) -> pd.DataFrame:
        """A row for each option in each situation, with the model's and the people's share or mean rating."""
        return self._table_and_keys[0]

    @cached_property
    def _table_and_keys(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """`table`, and the columns that `select_independent_rows` needs for each of its rows."""
        trials, family = self._likelihood.trials, self._likelihood.family
        groupings = list(dict.fromkeys(p.by for p in self._likelihood.vector.parameters if p.by))
        weights = np.where(trials.rated, trials.counts, trials.totals) * trials.offered
        observed = np.where(trials.rated, trials.counts * trials.means, trials.counts)
        predicted = weights * np.where(trials.rated, self._prediction.cells, np.exp(self._prediction.cells))
        frames, keys, start = [], [], 0
        for block in trials.blocks:
            # Participants are pooled, but the labels by which a parameter varies are not.
            levels = [trials.level_of_unit[name][block.units] for name in groupings]
            pooled, first = combinations([block.situations, *levels], len(block.units))
            order = np.lexsort([own[first] for own in [block.situations, *levels]])
            width, cells = block.offered.shape[1], slice(start, start := start + block.offered.size)
            place = (np.argsort(order)[pooled, None] * width + np.arange(width)).ravel()
            sums = [np.bincount(place, own[cells]) for own in (weights, observed, predicted)]
            situation, option = np.divmod(kept := np.flatnonzero(sums[0]), width)
            rows, (n, data, model) = first[order][situation], (own[kept] for own in sums)
            columns: dict[str, Any] = {"role": [block.role] * len(kept)}
            columns |= {
                name: [at] * len(kept) for name, at in zip(family.columns, block.condition, strict=True)
            }
            for name, own in zip(groupings, levels, strict=True):
                columns[name] = [trials.levels[name][at] for at in own[rows]]
            columns |= labels_at(block.given, block.situations[rows]) | labels_at(block.response, option)
            measures = {"trials": n, "observed": data / n, "predicted": model / n}
            frames.append(
                pd.DataFrame({name + "_" * (name in measures): at for name, at in columns.items()} | measures)
            )
            options = list(product(*block.response.values()))
            key = {"role": block.role, "rated": block.rated, "situation": cells.start + situation}
            keys.append(pd.DataFrame(key | {"option": [options[index] for index in option]} | measures))
        table = pd.concat(frames, ignore_index=True)
        table = table[[*(name for name in table if name not in measures), *measures]]
        return table, pd.concat(keys, ignore_index=True)

    @cached_property
    def correlation_table(self) -> pd.DataFrame:
        """The rows of `table` that r is computed over. A choice between two options has one row."""
        table, keys = self._table_and_keys
        return table.loc[select_independent_rows(keys)]

    @cached_property
    def correlation(self) -> float:
        """Pearson's r between observed and predicted in `correlation_table`, or NaN if one is constant."""
        columns = self.correlation_table[["observed", "predicted"]].to_numpy().T
        return float(np.corrcoef(columns)[0, 1]) if np.ptp(columns, axis=1).min() > 1e-12 else math.nan

    def __repr__(self) -> str:
        r = "undefined" if math.isnan(self.correlation) else f"{self.correlation:.3f}"
        row_count = len(self.correlation_table)
        return (
            f"log likelihood {self.log_likelihood:.2f} on {self.trials:,.10g} trials, "
            f"r = {r} over {row_count:,} cell{'s' * (row_count != 1)}"
        )

    def _tables(self, whole: bool) -> list[Table]:
        return [frame_table(self.table, 2, whole)._replace(notes=[Score.__repr__(self)])]


class Fit(Score):
    """Maximum-likelihood estimates. docs/fit.md explains each attribute."""

    _ESTIMATE = "estimate"

    def __init__(
        self,
        likelihood: Likelihood,
        reread: Callable[[Source], Trials],
        names: Sequence[str],
        estimates: Floats,
        ends: Floats,
        unidentified: Sequence[str],
        notes: Sequence[str],
    ) -> None:
        super().__init__(likelihood, self._predicted)
        self._reread, self._numbers = reread, estimates[: likelihood.vector.size]
        self.parameters: dict[str, float] = dict(zip(names, estimates.tolist(), strict=True))
        self.intervals: dict[str, tuple[float, float]] = {
            name: (low, high) for name, (low, high) in zip(names, ends.tolist(), strict=True)
        }
        self.unidentified, self.notes = tuple(unidentified), tuple(notes)

    def _predicted(self, likelihood: Likelihood) -> Prediction:
        return likelihood.predict(likelihood.values(self._numbers))

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each parameter."""
        rows = [(value, *self.intervals[name]) for name, value in self.parameters.items()]
        return pd.DataFrame(
            rows, pd.Index(self.parameters, name="parameter"), [self._ESTIMATE, "low", "high"]
        )

    def score(self, trials: Source) -> Score:
        """How well the fit predicts other trials, which are read in the same way."""
        likelihood = self._likelihood.on(self._reread(trials))
        ruled_out(likelihood, self._numbers)  # for its refusal of undefined trials
        return Score(likelihood, self._predicted)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, with None for an infinity or a NaN."""
        return {
            "parameters": self.parameters,
            "log_likelihood": self.log_likelihood,
            "intervals": {name: list(map(finite, ends)) for name, ends in self.intervals.items()},
            "correlation": finite(self.correlation),
            "trials": self.trials,
            "unidentified": list(self.unidentified),
            "notes": list(self.notes),
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    def _columns(self) -> dict[str, list[str]]:
        return {
            "parameter": list(self.parameters),
            self._ESTIMATE: [f"{value:.4g}" for value in self.parameters.values()],
            f"{LEVEL:.0%} interval": [f"{low:.4g} to {high:.4g}" for low, high in self.intervals.values()],
        }

    def __repr__(self) -> str:
        return self.to_text()

    def to_text(self, notes: bool = True) -> str:
        lines = [aligned(self._lines())] if self.parameters else []
        return "\n".join([*lines, super().__repr__(), *self.notes * notes])

    def _lines(self) -> list[Sequence[str]]:
        columns = self._columns()
        if self.unidentified:
            columns[""] = ["not identified" * (name in self.unidentified) for name in self.parameters]
        return [list(columns), *zip(*columns.values(), strict=True)]

    def _tables(self, whole: bool) -> list[Table]:
        header, *rows = self._lines()
        notes = [super().__repr__(), *self.notes]
        return [Table("", header, [list(map(Cell, row)) for row in rows], notes=notes)]


def finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
