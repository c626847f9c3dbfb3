"""Where an error lies in the text as it was typed."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from construal import ConflictError, ConstrualError, ParseError, limits
from construal.english.premise_text import locate_premises
from construal.english.tokens import tidy


class Mark(NamedTuple):
    field: str
    line: int
    start: int
    end: int


def marks(error: ConstrualError, fields: Mapping[str, Any]) -> dict[str, Any]:
    """The stretches to mark, in code points, and for a parse error a message that needs no caret."""
    if isinstance(error, ConflictError):
        premises = enumerate(_locate_sentences(fields, "premises"), 1)
        return {"marks": [mark._asdict() for number, (mark, _) in premises if number in error.premises]}
    if isinstance(error, ParseError):
        for mark, text in [*_locate_sentences(fields, "premises"), *_locate_sentences(fields, "ask")]:
            if len(text) <= limits.SENTENCE_CHARACTERS and tidy(text) == error.sentence:
                start, end = (mark.start + at for at in _word_at(text, error))
                word = mark._replace(start=start, end=end)._asdict()
                return {"marks": [word], "reason": error.reason, "expected": error.expected}
    return {}


def _locate_sentences(fields: Mapping[str, Any], field: str) -> Iterator[tuple[Mark, str]]:
    text = "\n".join(fields[field])
    for sentence, offset in locate_premises(text):
        start = offset - text.rfind("\n", 0, offset) - 1
        yield Mark(field, text.count("\n", 0, offset), start, start + len(sentence)), sentence


def _word_at(text: str, error: ParseError) -> tuple[int, int]:
    """The error's position counts in the tidied sentence. Past the last word, that word is marked."""
    words = [match.span() for match in re.finditer(r"[\w'’-]+|\S", text)] or [(0, 0)]
    return next((word for word in words if len(tidy(text[: word[1]])) > error.position), words[-1])
