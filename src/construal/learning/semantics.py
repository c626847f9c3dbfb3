"""Learnt words in logical forms, and their draws as biases and directions in a world."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from construal import limits
from construal.arrays import Floats
from construal.english.units import STANDARD_DEVIATION
from construal.errors import InputError, LimitError
from construal.learning.columns import Classes, Measure
from construal.learning.gibbs import Draws
from construal.learning.vocabulary import Entry, Vocabulary
from construal.logic import terms as t
from construal.logic.rewrite import map_children
from construal.worlds.learnt import LearntWords
from construal.worlds.theory import Theory


class Semantics:
    def __init__(self, draws: Draws, vocabulary: Vocabulary) -> None:
        self._draws, self._vocabulary = draws, vocabulary

    def apply(self, forms: Sequence[t.Term], theory: Theory) -> tuple[list[t.Term], Theory]:
        """The forms with each class defined by degrees, and a theory that has the draws for those."""
        if not theory.complete:
            raise InputError(
                "Learnt words need a theory with a population and private axes, such as 'finite'."
            )
        used: dict[str, int] = {}
        rewritten = [self._rewritten(form, used) for form in forms]
        return rewritten, self._theory(dict(sorted(used.items())), theory) if used else theory

    def _degree(self, entry: Entry, code: int, used: dict[str, int]) -> str:
        """The name in the logic of the degree for one of a column's classes."""
        several = entry.column.width > 1
        own = next(e for e in self._vocabulary.entries if e.column is entry.column and e.code == code)
        name = own.word if sum(e.word == own.word for e in self._vocabulary.entries) == 1 else own.title
        used[name] = entry.degree + code * several
        return name

    def _rewritten(self, term: t.Term, used: dict[str, int]) -> Any:
        meant = self._vocabulary.meant
        match term:
            case t.Greater(t.Degree(word, who, 0.0), t.ZERO, True) if (e := meant(word)) and isinstance(
                e.column, Classes
            ):
                who, count = self._rewritten(who, used), len(e.column.labels)
                if count == 2:
                    holds = t.Degree(self._degree(e, 1, used), who) > 0
                    return holds if e.code else ~holds
                degrees = [t.Degree(self._degree(e, code, used), who) for code in range(count)]
                # A tie goes to the earlier class, so that logic too finds exactly one.
                own = degrees[e.code]
                return t.all_of(
                    [
                        *(own > one for one in degrees[: e.code]),
                        *(own >= one for one in degrees[e.code + 1 :]),
                    ]
                )
            case t.Amount(t.Degree(word), _, _, unit) if (
                e := meant(word)
            ) and unit != STANDARD_DEVIATION.name:
                if not self._vocabulary.units.get(e.column.name):
                    raise InputError(
                        f"The table does not say what unit {e.column.name!r} is in. Put it in the "
                        f"header, as in '{e.column.name} ({unit or 'cm'})', or give it in `units`."
                    )
            case t.Degree(word, who, noise, use) if meant(word):
                return t.Degree(self._graded(word, used), self._rewritten(who, used), noise, use)
            case t.Cosine(first, second):
                return t.Cosine(
                    *(self._graded(word, used) if meant(word) else word for word in (first, second))
                )
        return map_children(term, lambda child: self._rewritten(child, used))

    def _graded(self, word: str, used: dict[str, int]) -> str:
        entry = self._vocabulary.meant(word)
        assert entry
        if isinstance(entry.column, Classes) and not (entry.column.answers and entry.code):
            raise InputError(
                f"“{word}” was learnt as a class of {entry.column.name!r}, so it has no degrees."
            )
        return self._degree(entry, entry.code, used)

    @cached_property
    def _principal(self) -> tuple[Floats, Floats]:
        values, vectors = np.linalg.eigh(self._draws.covariances)
        return values[:, ::-1], vectors[:, :, ::-1][:, :, : limits.AXES]

    def _theory(self, used: dict[str, int], theory: Theory) -> Theory:
        """Any directions with the right cosines will do. Other words share the table's main axes."""
        common, places = theory.axes, list(used.values())
        if common + len(used) > limits.AXES:
            raise LimitError(
                f"These sentences use {len(used)} learnt words; the limit is {limits.AXES - common}."
            )
        values, vectors = self._principal
        main = min(common, values.shape[1] - 1) or 1
        floor = values[:, main:].mean(axis=1, keepdims=True) if values[:, main:].size else values / 3
        loadings = np.zeros((len(values), len(used), common))
        loadings[..., :main] = (
            vectors[:, places, :main] * np.sqrt(np.maximum(values[:, :main] - floor, 0))[:, None]
        )
        rest = self._draws.covariances[:, places][:, :, places] - loadings @ loadings.swapaxes(1, 2)
        variances, axes = np.linalg.eigh(rest)
        shared = axes[..., 1:] * np.sqrt(variances[:, None, 1:] - variances[:, None, :1])
        private = np.broadcast_to(np.sqrt(variances[:, None, :1]), (len(values), len(used), 1))
        directions = np.concatenate([loadings, shared, private], axis=2).transpose(1, 2, 0)
        measures = {e.degree for e in self._vocabulary.entries if isinstance(e.column, Measure)}
        biases = {word: self._draws.means[:, at] for word, at in used.items() if at not in measures}
        learnt = LearntWords(tuple(used), biases, np.ascontiguousarray(directions), common)
        return theory.derive(axes=directions.shape[1] - 1, learnt=learnt)
