"""What was learnt from a table."""

import warnings
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np
import pandas as pd

from construal.arrays import Floats
from construal.display.shown import Shown
from construal.display.tables import Cell, Table
from construal.english.units import unit_named
from construal.errors import ConstrualWarning, InputError
from construal.inference.results import Distribution
from construal.learning.columns import Classes, Measure, evidence, find_column, name_and_unit
from construal.learning.gibbs import Draws
from construal.learning.headers import merge_header_rows
from construal.learning.prediction import class_probabilities
from construal.learning.semantics import Semantics
from construal.learning.vocabulary import Entry, Vocabulary
from construal.logic.terms import Cosine
from construal.records import Records, Source, folded_name, read_records
from construal.sampling.estimate import Progress, validate_progress_callback
from construal.spelling import nearest, suggestion

_BATCHES = 16
_LEAST_CHANCE = 1e-12
"""No table makes a class impossible."""


class Meanings(Shown):
    """The posterior of a table's words. Give it to `infer` or `interpret` as the `lexicon`."""

    def __init__(
        self,
        classes: Sequence[Classes],
        measures: Sequence[Measure],
        draws: Draws,
        vocabulary: Vocabulary,
        target: str | None,
        unused: Sequence[str],
        notes: Sequence[str],
    ) -> None:
        self._classes, self._measures, self._draws, self._vocabulary = classes, measures, draws, vocabulary
        self._unused = unused
        self.target, self.notes = target, tuple(notes)
        self.lexicon, self.apply = vocabulary.lexicon, Semantics(draws, vocabulary).apply

    @property
    def words(self) -> dict[str, str]:
        """The word for each measure and each class."""
        return {entry.title: entry.word for entry in self._vocabulary.entries}

    def __repr__(self) -> str:
        words = ", ".join(
            f"{word} ({title})" if word != title else word for title, word in self.words.items()
        )
        return "\n".join([f"Learnt words: {words}", *self.notes])

    def _tables(self, whole: bool) -> list[Table]:
        rows = [[Cell(title), Cell(word)] for title, word in self.words.items()]
        return [Table("Learnt words", ["in the table", "word"], rows, stubs=2, notes=self.notes)]

    def _contrast(self, entry: Entry) -> Floats:
        """The word's degree as a sum of the learnt ones. A class's is measured against its rivals' mean."""
        weights, width = np.zeros(self._draws.means.shape[1]), entry.column.width
        if width > 1:
            weights[entry.degree : entry.degree + width] = (np.arange(width) == entry.code) - 1 / width
        else:
            weights[entry.degree] = -1 if isinstance(entry.column, Classes) and not entry.code else 1
        return weights

    def cosine(self, first: str, second: str) -> Distribution:
        """The posterior of the cosine between two words' directions, which is their degrees' correlation."""
        entries = [self._vocabulary.entry(name) for name in (first, second)]
        cosines = _cosines(np.array(list(map(self._contrast, entries))), self._draws.unscaled)[:, 0, 1]
        error = cosines.reshape(_BATCHES, -1).mean(axis=1).std(ddof=1) / np.sqrt(_BATCHES)
        return Distribution(
            Cosine(*(entry.word for entry in entries)),
            float(cosines.mean()),
            float(error),
            float(cosines.std()),
            (),
            None,
            cosines,
            np.full(len(cosines), 1 / len(cosines)),
        )

    def cosines(self) -> pd.DataFrame:
        """The posterior mean of the cosine between every two words."""
        contrasts, draws = np.array(list(map(self._contrast, self._vocabulary.entries))), self._draws.unscaled
        total = sum(_cosines(contrasts, some).sum(axis=0) for some in np.array_split(draws, _BATCHES))
        return pd.DataFrame(np.divide(total, len(draws)), list(self.words), list(self.words))

    def predict(
        self, table: Source, target: str | None = None, *, progress: Callable[[Progress], None] | None = None
    ) -> pd.DataFrame:
        """The probability of each class of `target`, with a row for each of the table's.

        The table may lack cells or whole columns. Its own `target` column, if it has one, is not read.
        """
        at = self._target(target)
        known = list(dict.fromkeys(entry.column.name for entry in self._vocabulary.entries))
        records = merge_header_rows(
            read_records(table, [*known, *(name_and_unit(name)[0] for name in known)])
        )
        found = {name: own for name in known if (own := find_column(records, name))}
        notes = [*records.notes, *self._check(records, known, found, self._classes[at].name)]
        found.pop(self._classes[at].name, None)
        measures = [self._in_unit_of(measure, found.get(measure.name), records) for measure in self._measures]
        report = validate_progress_callback(progress)
        chances = class_probabilities(
            self._draws,
            [column.width for column in self._classes],
            at,
            evidence(records, self._classes, measures, found),
            lambda done: report(Progress("Predicting", done)),
        )
        for note in notes:
            warnings.warn(note, ConstrualWarning, stacklevel=2)
        chances = np.maximum(chances, _LEAST_CHANCE)
        index = records.rows if isinstance(records.rows, pd.Index) else None
        labels = pd.Index(self._classes[at].labels, name=self._classes[at].name, tupleize_cols=False)
        frame = pd.DataFrame(chances / chances.sum(axis=1, keepdims=True), index, labels)
        frame.attrs["notes"] = tuple(notes)
        return frame

    def _target(self, target: str | None) -> int:
        names = [column.name for column in self._classes]
        target = self.target if target is None else str(target)
        if (target := target or (names[0] if len(names) == 1 else None)) is None:
            raise InputError(f"Say which column of classes to predict. {suggestion('', names)}")
        for spelling in str, folded_name:
            for at in (at for at, name in enumerate(names) if spelling(name) == spelling(target)):
                return at
        raise InputError(
            f"{target!r} is not a column of classes. {suggestion(target, names)} "
            "To take a column of numbers as classes, give it to `learn` as the target."
        )

    def _check(self, records: Records, known: list[str], found: dict[str, str], target: str) -> list[str]:
        absent = [name for name in known if name not in found and name != target]
        unused = set(map(folded_name, self._unused))
        strange = [
            own for own in records.names if own not in found.values() and folded_name(own) not in unused
        ]
        for name in strange:
            if close := nearest(name, absent):
                raise InputError(
                    f"{records.source} has an unknown column {name!r}. Did you mean {close[0]!r}?"
                )
        if absent and len(absent) == len(known) - 1:
            raise InputError(f"{records.source} has none of the learnt columns. {suggestion('', absent)}")
        blanks = [
            f"{records.source}, row {row} is blank, and blank rows get no prediction. "
            "For an individual of whom nothing is known, write NA."
            for row in records.blank[:1]
        ]
        return blanks + [
            f"{records.source} {what}: {', '.join(map(repr, names))}."
            for what, names in (
                ("lacks columns, which count as missing", absent),
                ("has columns that were not learnt", strange),
            )
            if names
        ]

    def _in_unit_of(self, measure: Measure, header: str | None, records: Records) -> Measure:
        """A header may give another unit than the one that was learnt."""
        ours = self._vocabulary.units[measure.name] or name_and_unit(measure.name)[1]
        theirs = header and name_and_unit(header)[1]
        if not ours or not theirs or ours == theirs:
            return measure
        old, new = unit_named(ours), unit_named(theirs)
        if old.base != new.base:
            if ours.casefold() == theirs.casefold():  # an upper-case header, such as "HEIGHT (MM)"
                return measure
            raise InputError(f"{records.source}, column {header!r}: {theirs} does not convert to {ours}.")
        mean, spread = (
            float(new.from_base(old.to_base(Fraction(value), difference), difference))
            for value, difference in ((measure.mean, False), (measure.spread, True))
        )
        return Measure(measure.name, mean, spread)


def _cosines(contrasts: Floats, covariances: Floats) -> Floats:
    """(draws, words, words)."""
    products = contrasts @ covariances @ contrasts.T
    lengths = np.sqrt(np.einsum("dww->dw", products))
    return np.asarray(np.clip(products / (lengths[:, :, None] * lengths[:, None]), -1, 1))
