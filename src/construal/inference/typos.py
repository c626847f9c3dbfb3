"""Warnings for near-duplicate words that may be distinct on purpose. `english.typos` refuses clear typos."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence

from construal.english.lexicon import load_lexicon
from construal.errors import ConstrualWarning
from construal.logic import terms as t
from construal.logic.rewrite import find, words
from construal.spelling import Edit, generate_edits, meant, suggestion

_FUNCTION_WORDS = {"did", "will", "was", "can", "may", "self", "some", "as", "to", "be", "ongoing", "far"}
_NAME_LENGTHS = range(5, 25)
"""Shorter names are often one edit apart by coincidence."""


def warn_of_typos(
    questions: Sequence[t.Term], premises: Sequence[t.Term], learned_words: Sequence[str] = ()
) -> list[tuple[str, ...]]:
    """Issue a `ConstrualWarning` for each probable typo, and return the messages for each question.

    Args:
        questions: The logical forms of the questions.
        premises: The logical forms of the premises.
        learned_words: The words from `construal.learn`, which count as correctly spelled.
    """
    known_words = [*extract_vocabulary(*premises), *learned_words]
    name_typos = list(_find_mistyped_names(premises))
    typos = [(*name_typos, *_find_mistyped_words(question, known_words)) for question in questions]
    if learned_words and set(learned_words).isdisjoint(words(*questions, *premises)):
        typos = [
            (*question_typos, f"No sentence uses a learnt word. {suggestion('', learned_words)}")
            for question_typos in typos
        ]
    for typo in dict.fromkeys(typo for question_typos in typos for typo in question_typos):
        warnings.warn(typo, ConstrualWarning, stacklevel=3)
    return typos


def extract_vocabulary(*terms: t.Term) -> list[str]:
    """The names, and the words of which the predicates' and relations' names are made."""
    components = (
        component
        for word in words(*terms)
        for component in re.findall(r"[^\W_]+(?:-\w+)*", word.split("\0")[0])
    )
    names = (
        individual.name for individual in find(t.Individual, *terms) if not isinstance(individual, t.Referent)
    )
    return list(
        dict.fromkeys([*(component for component in components if component not in _FUNCTION_WORDS), *names])
    )


def _find_mistyped_words(question: t.Term, known_words: Sequence[str]) -> Iterator[str]:
    spellings = {word.lower(): word for word in known_words}
    for word in (
        word
        for word in extract_vocabulary(question)
        if word not in known_words and not (word.islower() and word in spellings)
    ):
        form = word.lower()
        # X1 and X2 differ on purpose.
        candidates = [
            other
            for other in spellings
            if other == form or _strip_numeric_suffix(other) != _strip_numeric_suffix(form)
        ]
        if close_match := meant(form, candidates, cutoff=0.75):
            yield f"No premise uses “{word}”. Did you mean “{spellings[close_match]}”?"


def _find_mistyped_names(premises: Sequence[t.Term]) -> Iterator[str]:
    """Warnings for each unlisted name that one premise uses, and that is one edit from another name."""
    counts = Counter(
        individual.name
        for premise in premises
        for individual in find(t.Individual, premise)
        if not isinstance(individual, t.Referent)
    )
    names = {name.lower(): name for name in counts}
    first_names, reported = load_lexicon().first_names, set()
    for form, name in reversed(names.items()):
        is_suspect = counts[name] == 1 and form not in first_names and form not in reported
        if len(names) == 1 or not (is_suspect and form.isalpha() and len(form) in _NAME_LENGTHS):
            continue
        for other, edit in generate_edits(form).items():
            # Distinct names often differ in the first or last letter: Daniel and Daniela, Mario and Maria.
            is_internal = other[0] == form[0] and other[-1] == form[-1]
            if other in names and edit <= (Edit.ADJACENT_KEY if is_internal else Edit.REPETITION):
                reported.add(other)
                yield f"Only one premise uses “{name}”. Did you mean “{names[other]}”?"


def _strip_numeric_suffix(word: str) -> str:
    return word.rstrip("0123456789")
