"""What `interpret` returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from construal.display.shown import Shown
from construal.display.tables import Cell, Table, aligned
from construal.inference.results import (
    Distribution,
    Verdict,
    create_distribution_table,
    create_probability_cell,
    format_probability,
    format_warnings,
)
from construal.interpretation.explanation import Explanation
from construal.logic import Formula


@dataclass(frozen=True)
class Resolution:
    """One reading of an ambiguous utterance, and its probability for each listener."""

    logical_form: Formula = field(repr=False)
    probability: float
    literal: float


@dataclass(frozen=True, kw_only=True)
class _Heard(Shown):
    utterance: str = field(repr=False)
    notes: tuple[str, ...]
    """What a reader should know before relying on the numbers."""
    alternatives: tuple[str, ...] = field(repr=False)
    """What else the speaker could have said, besides nothing."""
    readings: tuple[Resolution, ...] = field(repr=False)
    explanation: Explanation | None = field(repr=False)


@dataclass(frozen=True)
class Interpretation(_Heard):
    """The probability of a sentence, for a listener who wonders why the speaker chose her words."""

    sentence: str
    probability: float
    standard_error: float
    literal: float
    """The probability for a listener who learns only that the utterance is true."""
    literal_standard_error: float
    verdict: Verdict
    """What the utterance and the common ground settle by logic, for both listeners."""
    population: int | None = field(repr=False)

    def __str__(self) -> str:
        if self.verdict != "open":
            return f"{self.probability:g} ({self.verdict})"
        literal = format_probability(self.literal, self.literal_standard_error)
        return f"literal {literal}, pragmatic {format_probability(self.probability, self.standard_error)}"

    def _tables(self, whole: bool) -> list[Table]:
        chances = (self.literal, self.literal_standard_error), (self.probability, self.standard_error)
        row = [Cell(self.sentence), *(create_probability_cell(*chance, self.verdict) for chance in chances)]
        notes = format_warnings(self.sentence, self.notes)
        return [Table("", ["sentence", "literal", "pragmatic"], [row], notes=notes)]


@dataclass(frozen=True)
class DegreeInterpretation(_Heard):
    """The answer to a question such as "How tall is Al?"."""

    sentence: str
    unit: str
    """Empty for a count."""
    distribution: Distribution
    literal: Distribution
    threshold: Distribution | None
    """That of the standard against which the utterance holds this degree, if it does."""
    literal_threshold: Distribution | None
    _sample_prior: Callable[[], Distribution] = field(repr=False, compare=False)

    @cached_property
    def prior(self) -> Distribution:
        """Given the common ground, and whatever else the utterance says, such as that Al is a baby."""
        return self._sample_prior()

    @property
    def title(self) -> str:
        return self.sentence + (self.unit and f" (unit: {self.unit})")

    @property
    def mean(self) -> float:
        return self.distribution.mean

    @property
    def standard_error(self) -> float:
        return self.distribution.standard_error

    @property
    def _rows(self) -> dict[str, Distribution]:
        rows = {
            "literal": self.literal,
            "pragmatic": self.distribution,
            "literal threshold": self.literal_threshold,
            "pragmatic threshold": self.threshold,
        }
        return {name: row for name, row in rows.items() if row}

    def __str__(self) -> str:
        return aligned([(name, str(row)) for name, row in self._rows.items()])

    def _tables(self, whole: bool) -> list[Table]:
        return [create_distribution_table(self.title, self._rows, format_warnings(self.sentence, self.notes))]


Result = Interpretation | DegreeInterpretation
