"""What the learnt columns and classes are called in English and in the logic."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from construal.english import Lexicon
from construal.english.dictionary import look_up
from construal.english.lexicon import Scale, Spread
from construal.english.units import CURRENCIES, parse_measure
from construal.errors import InputError, LabelError
from construal.learning.columns import Classes, Column, Measure, name_and_unit
from construal.records import folded_name
from construal.spelling import suggestion


class Entry(NamedTuple):
    """A measure, or one class of a column."""

    word: str
    column: Column
    code: int
    """The class's place among the column's labels."""
    degree: int
    """The place of the column's first degree."""

    @property
    def title(self) -> str:
        if isinstance(self.column, Measure) or (self.column.answers and self.code):
            return self.column.name
        return f"{self.column.name}={self.column.labels[self.code]}"


def _word(name: Any) -> str:
    return re.sub(r"^is[ _]", "", "_".join(str(name).casefold().split()))


class Vocabulary:
    def __init__(
        self, columns: Sequence[Column], base: Lexicon, words: Mapping[str, str], units: Mapping[str, str]
    ) -> None:
        """`words` renames columns and classes, and `units` gives the measures'."""
        self.entries = list(self._entries(columns))
        for name, word in words.items():
            if not isinstance(word, str) or not word.strip():
                raise InputError(f"words must give a word for {name!r}, not {word!r}.")
            entry = self.entry(name)
            self.entries[self.entries.index(entry)] = entry._replace(word=_word(word))
        self.units = {
            column.name: name_and_unit(column.name)[1] for column in columns if isinstance(column, Measure)
        }
        for name, unit in units.items():
            if (column := self.entry(name).column.name) not in self.units:
                raise InputError(f"{column!r} holds classes, so it has no unit.")
            self.units[column] = str(unit)
        scales = []
        for at, entry in enumerate(self.entries):
            if isinstance(entry.column, Measure):
                scales.append(scale := self._scale(entry.word, entry.column, base))
                self.entries[at] = entry._replace(word=scale.high[0][0])
        self.lexicon = self._extended(base, scales)

    @staticmethod
    def _entries(columns: Sequence[Column]) -> Iterator[Entry]:
        degree = 0
        for column in columns:
            if isinstance(column, Measure):
                yield Entry(_word(name_and_unit(column.name)[0]), column, 0, degree)
            elif column.answers:
                yield Entry(_word(column.name.rstrip("?")), column, 1, degree)
            else:
                yield from (
                    Entry(_word(label), column, code, degree) for code, label in enumerate(column.labels)
                )
            degree += column.width

    def _scale(self, word: str, measure: Measure, base: Lexicon) -> Scale:
        """The lexicon's scale that the word names, with the column's mean and spread; or else a new one."""
        known = (s for s in base.scales if word in (s.name, s.verb, *s.high[0]))
        scale = next(known, Scale(word, ((word,),)))
        overall, unit = None, self.units[measure.name]
        if unit is not None:
            numbers = (np.format_float_positional(own, trim="-") for own in (measure.mean, measure.spread))
            overall = Spread(*(f"{number} {CURRENCIES.get(unit, unit)}" for number in numbers))
            try:
                parse_measure(f"1 {CURRENCIES.get(unit, unit)}")
            except InputError:  # no sentence could use such a unit either
                overall = self.units[measure.name] = None
        return replace(scale, overall=overall, classes={}, anchored=True)

    def _extended(self, base: Lexicon, scales: list[Scale]) -> Lexicon:
        """A class is all or nothing, so it leaves any scale that it was on."""
        classes = {entry.word for entry in self.entries if isinstance(entry.column, Classes)}
        names = {scale.name for scale in scales}
        kept = []
        for scale in [*scales, *(scale for scale in base.scales if scale.name not in names)]:
            high, low = (
                tuple(filter(None, (tuple(w for w in step if w not in classes) for step in end)))
                for end in (scale.high, scale.low)
            )
            if scale.anchored or high[:1] == scale.high[:1]:
                kept.append(replace(scale, high=high or scale.high, low=low))
        kinds = {word: kind for word, kind in base.adjective_kinds.items() if word not in classes}
        return replace(base, scales=tuple(kept), adjective_kinds=kinds)

    def entry(self, name: str) -> Entry:
        """By a column's name, a class's label, `column=label`, or its word."""
        wanted = re.sub(" ?= ?", "=", folded_name(name))

        def names(entry: Entry) -> list[Any]:
            column = entry.column
            if isinstance(column, Classes) and not column.answers:
                return [entry.title, column.labels[entry.code], entry.word]
            return [entry.title, name_and_unit(column.name)[0], entry.word]

        for rank in range(3):
            if found := [entry for entry in self.entries if folded_name(names(entry)[rank]) == wanted]:
                return _only(found, name)
        titles = [entry.title for entry in self.entries if folded_name(entry.column.name) == wanted]
        known = titles or list(dict.fromkeys(str(own) for entry in self.entries for own in names(entry)[1:]))
        hint = f"Name one of its classes, as in {titles[0]!r}." if titles else suggestion(name, known)
        raise LabelError(f"{name!r} is not a learnt word. {hint}")

    def meant(self, word: str) -> Entry | None:
        """The entry for a word of the logic. That is a lemma, as "fly" is for a column named "flies"."""
        found = [entry for entry in self.entries if entry.word == word] or [
            entry
            for entry in self.entries
            if isinstance(entry.column, Classes)
            and any(word in look_up(entry.word).get(kind, ()) for kind in ("noun", "verb"))
        ]
        return _only(found, word) if found else None


def _only(entries: list[Entry], name: str) -> Entry:
    if entries[1:]:
        first, second = (entry.title for entry in entries[:2])
        raise InputError(
            f"{name!r} could be {first!r} or {second!r}. Give one of them another name in `words`."
        )
    return entries[0]
