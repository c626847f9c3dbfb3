"""What `infer` and `distribution` return."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from construal.arrays import Floats
from construal.display.shown import Shown
from construal.display.tables import Cell, Table
from construal.display.terminal import sparkline
from construal.errors import InputError
from construal.inference.histogram import Density, estimate_density
from construal.logic import Formula, Number, Observation

Verdict = Literal["entailed", "contradicted", "open"]
Method = Literal["proof", "exact", "sampling"]
_SPARKLINE_BIN_COUNT = 16
_ROUNDING_ERROR = 1e-9


@dataclass(frozen=True)
class Reading:
    """One meaning of an ambiguous sentence."""

    sentence: str
    logical_form: Formula = field(repr=False)
    probability: float
    """Given the premises. NaN if sampling failed and the answer comes from a proof alone."""


@dataclass(frozen=True)
class Answer(Shown):
    """The probability of a sentence, given the premises."""

    sentence: str
    probability: float
    """Exactly 1 or 0 only where logic has shown it."""
    standard_error: float
    verdict: Verdict
    notes: tuple[str, ...]
    """What a reader should know before relying on the number."""
    population: int | None = field(repr=False)
    """The number of anonymous individuals, if the answer depends on it."""
    logical_form: Formula = field(repr=False)
    premises: tuple[Formula | Observation, ...] = field(repr=False)
    """The premises' logical forms."""
    readings: tuple[Reading, ...] = field(default=(), repr=False)
    """Those of each ambiguous premise, and of the question if it is ambiguous."""
    counter_example: tuple[str, ...] | None = field(default=None, repr=False)
    """If asked for, sentences that describe a world where the premises are true and the question is not."""
    method: Method = "sampling"
    """How the probability was found. A proof and exact arithmetic have no standard error."""

    def __str__(self) -> str:
        if self.verdict != "open":
            return f"{self.probability:g} ({self.verdict})"
        if self.method == "exact":
            return f"{format_probability(self.probability, 0)} (exact)"
        return f"{format_probability(self.probability, self.standard_error)} (standard error)"

    def _tables(self, whole: bool) -> list[Table]:
        row = [
            Cell(self.sentence),
            create_probability_cell(self.probability, self.standard_error, self.verdict),
        ]
        return [
            Table("", ["sentence", "probability"], [row], notes=format_warnings(self.sentence, self.notes))
        ]


@dataclass(frozen=True, eq=False)
class Distribution(Shown):
    """The posterior of a number, over the worlds in which it is defined."""

    number: Number = field(repr=False)
    mean: float
    standard_error: float
    """The Monte Carlo error of `mean`."""
    standard_deviation: float
    notes: tuple[str, ...]
    population: int | None = field(repr=False)
    samples: Floats = field(repr=False)
    weights: Floats = field(repr=False)
    """The samples' weights, which sum to 1."""

    def quantile(self, probability: float) -> float:
        if not 0 <= probability <= 1:
            raise InputError(f"A quantile is between 0 and 1, not {probability}.")
        return float(np.quantile(self.samples, probability, weights=self.weights, method="inverted_cdf"))

    def interval(self, mass: float = 0.95) -> tuple[float, float]:
        """The central interval with this much probability."""
        return self.quantile((1 - mass) / 2), self.quantile((1 + mass) / 2)

    def density(self) -> Density:
        """`points` and `heights`, of a smoothed curve or, for a count, of its values' probabilities."""
        return estimate_density(self.samples, self.weights)

    def format_value(self, value: float) -> str:
        """Format a value on this scale, with enough digits to distinguish it from nearby samples."""
        low, high = self.interval()
        width = high - low or self.standard_deviation
        if width <= _ROUNDING_ERROR * abs(value) or not width:
            decimal_count = _count_decimals(value or 1, 10)
        else:
            decimal_count = max(_count_decimals(width, 2), _count_decimals(max(abs(value), width), 3))
        return np.format_float_positional(round(value, decimal_count) + 0.0, trim="-")

    def _format_statistics(self) -> list[str]:
        mean_decimals, other_decimals = (
            _choose_decimal_count(size if size > 1e-9 else 1)
            for size in (self.standard_error, self.standard_deviation)
        )
        # A constant keeps all its digits.
        if self.standard_deviation <= _ROUNDING_ERROR:
            other_decimals = max(other_decimals, len(self.format_value(self.mean).partition(".")[2]))
            mean_decimals = max(mean_decimals, other_decimals)
        return [
            f"{self.mean:.{mean_decimals}f} ± {self.standard_error:.{mean_decimals}f}",
            *(f"{statistic:.{other_decimals}f}" for statistic in (self.standard_deviation, *self.interval())),
        ]

    def __str__(self) -> str:
        return "mean {}, standard deviation {}, 95% between {} and {}".format(*self._format_statistics())

    def _tables(self, whole: bool) -> list[Table]:
        return [create_distribution_table("", {str(self.number): self}, self.notes)]


def create_distribution_table(
    title: str, distributions: Mapping[str, Distribution], notes: Sequence[str]
) -> Table:
    """A table with the statistics and histogram of each distribution.

    Args:
        title: If empty, the histogram's range is shown in each row instead of the header.
        distributions: The distribution for each row label.
        notes: Shown below the table.
    """
    bounds = np.array([distribution.interval(0.99) for distribution in distributions.values()])
    value_range, rows = (bounds.min(), bounds.max()), []
    widest = list(distributions.values())[np.ptp(bounds, axis=1).argmax()]
    start, end = map(widest.format_value, value_range)
    for name, distribution in distributions.items():
        mean, standard_deviation, low, high = distribution._format_statistics()
        heights, _ = np.histogram(
            distribution.samples, _SPARKLINE_BIN_COUNT, value_range, weights=distribution.weights
        )
        histogram_text = sparkline(heights) if title else f"{start} {sparkline(heights)} {end}"
        rows.append(list(map(Cell, [name, mean, standard_deviation, f"{low} to {high}", histogram_text])))
    header = ["", "mean", "sd", "95% interval", f"{start} to {end}" if title else ""]
    return Table(title, header, rows, notes=notes, sketches=1)


def create_probability_cell(probability: float, standard_error: float, verdict: Verdict) -> Cell:
    text = (
        format_probability(probability, standard_error)
        if verdict == "open"
        else f"{probability:g} ({verdict})"
    )
    return Cell(text, probability)


def format_warnings(sentence: str, notes: Sequence[str]) -> list[str]:
    return [f"Warning on “{sentence}”: {note}" for note in notes]


def format_probability(probability: float, standard_error: float) -> str:
    """Format `probability` so that it never rounds to 0 or 1. `standard_error` is 0 if it is exact."""
    if not standard_error:
        return f"{probability:.{_choose_decimal_count(1.9 * min(probability, 1 - probability)) + 3}f}".rstrip(
            "0"
        )
    decimal_count = _choose_decimal_count(
        min(standard_error if standard_error > 1e-12 else 1, 1.9 * probability, 1.9 * (1 - probability))
    )
    return f"{probability:.{decimal_count}f} ± {standard_error:.{decimal_count}f}"


def _count_decimals(value: float, significant_digits: int) -> int:
    return max(0, significant_digits - 1 - math.floor(math.log10(abs(value))))


def _choose_decimal_count(min_magnitude: float) -> int:
    return max(3, -math.floor(math.log10(min_magnitude)) + (min_magnitude < 1e-3))
