"""The cheapest derivations of a sentence, or an error that says which words were not understood."""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NoReturn, cast

from construal import limits
from construal.english.ambiguity import too_ambiguous
from construal.english.chart import Chart, Derivation, TooMuchWorkError
from construal.english.morphology import COERCED
from construal.english.tokens import CLOSED_CLASSES, UNCOVERED, Word
from construal.errors import LimitError, ParseError

_MOST_SUGGESTIONS = 12
_RARE = 10
_ASKING = {"who", "whom", "whose", "what", "which", "where", "when", "why"}
_OPEN_CLASSES = {
    "NAME": "a name",
    "NOUN_S": "a singular noun",
    "NOUN_P": "a plural noun",
    "BARE_P": "a plural noun",
    "VERB_P": "a verb (as in “fly”)",
    "VERB_S": "a verb (as in “flies”)",
    "VERB_ED": "a verb (as in “flew”)",
    "VERB_EN": "a verb (as in “flown”)",
    "ADJECTIVE": "an adjective",
    "COMPARATIVE": "a comparative",
    "NUMBER_P": "a number",
    "DETERMINER_S": "a determiner",
    "DETERMINER_P": "a determiner",
    "PREPOSITION": "a preposition",
    "NOUN_PREPOSITION": "a preposition",
}

_Shape = tuple[frozenset[tuple[str, tuple[int, int]]], ...]
"""All that parsing depends on: each word's terminals, with their costs and lengths."""


def parse(sentence: str, words: list[Word]) -> list[tuple[float, Derivation]]:
    """The derivations that cost least or little more, with their costs, the cheapest first."""
    derivations = find_derivations(sentence, words)
    with _convert_limit_errors(sentence):
        return derivations or _refuse(sentence, words, *_compute_shapes(words))


def find_derivations(
    sentence: str, words: list[Word], allow_coercion: bool = True
) -> list[tuple[float, Derivation]]:
    """Like `parse`, but returns an empty list for a sentence outside the grammar, without diagnosing it."""
    shape, likely = _compute_shapes(words)
    with _convert_limit_errors(sentence):
        derivations = _parse(likely)
        if allow_coercion and (not derivations or derivations[0][0] >= COERCED):
            # A forced word is unlikely to be in a rare construction too.
            derivations = _parse(shape, _RARE) or derivations
        return derivations


def _compute_shapes(words: list[Word]) -> tuple[_Shape, _Shape]:
    """The shape with and without coerced analyses. Few sentences need those, and they slow the parser."""
    shape = tuple(frozenset((name, (a.cost, a.length)) for name, a in w.analyses.items()) for w in words)
    return shape, tuple(frozenset(edge for edge in edges if edge[1][0] < COERCED) for edges in shape)


@contextmanager
def _convert_limit_errors(sentence: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise too_deep(sentence) from None
    except TooMuchWorkError:
        raise too_ambiguous(sentence) from None


def too_deep(sentence: str) -> LimitError:
    return LimitError(
        f"The sentence that begins “{sentence[:30]}” has too many phrases inside one another; "
        f"the limit is {limits.QUANTIFIER_NESTING} quantifiers."
    )


@lru_cache(maxsize=1024)
def _parse(shape: _Shape, costliest: float | None = None) -> list[tuple[float, Derivation]]:
    chart = Chart([*map(dict, shape)], costliest)
    if len(shape) not in chart.spans("text", 0):
        return []
    return [(cost, cast(Derivation, parts[0])) for cost, parts in chart.derivations("text", 0, len(shape))]


def _refuse(sentence: str, words: list[Word], shape: _Shape, likely: _Shape) -> NoReturn:
    if sentence.endswith("?") and words[0].text.lower() in _ASKING:
        raise ParseError(
            sentence, 0, "only a question that takes yes or no, or asks how many or how much, is covered."
        )
    end = len(words) - (sentence[-1:] in ".?!")
    # Rare constructions can carry a parse to the end by accident, which would say nothing of the fault.
    for edges, costliest in [(shape, math.inf), (likely, _RARE)]:
        chart = Chart([*map(dict, edges)], costliest)
        chart.spans("text", 0)
        place, terminals = chart.expected()
        if place < end:
            break
    if place >= end:
        reason = "it ends too soon, or its verb does not agree with its subject." if words else "it is empty."
    elif words[place].text.lower() in UNCOVERED:
        unknown = [f"“{later.text}”" for later in words[place:] if later.text.lower() in UNCOVERED]
        reason = f"{' and '.join(unknown)} {'is' if len(unknown) == 1 else 'are'} not covered."
    else:
        reason = f"“{words[place].text}” cannot come here."
    position = words[place].position if place < len(words) else len(sentence)
    raise ParseError(sentence, position, reason, _describe(terminals))


def _describe(terminals: Collection[str]) -> list[str]:
    open_classes = dict.fromkeys(text for name, text in _OPEN_CLASSES.items() if name in terminals)
    literals = sorted(name.strip('"') for name in terminals if name[0] == '"')
    closed = (
        words[0] for name, words in CLOSED_CLASSES.items() if name in terminals and name not in _OPEN_CLASSES
    )
    found = [*open_classes, *(f"“{word}”" for word in dict.fromkeys([*literals, *closed]))]
    return found if len(found) <= _MOST_SUGGESTIONS else [*found[:_MOST_SUGGESTIONS], "and others"]
