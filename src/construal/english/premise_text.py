"""The sentences of a premise file or a pasted list, without its list markers, comments and headings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from construal.english.lexicon import load_lexicon
from construal.english.morphology import COERCED
from construal.english.parser import parse
from construal.english.tokens import split_sentences, tidy, tokenize
from construal.errors import LimitError, ParseError

# A spreadsheet quotes a cell that holds a comma, and pads a row with separators.
_PADDING = ',;"“”\x1a\ufeff' + "".join(filter(str.isspace, map(chr, range(0x3001))))
_LABEL = r"(?i:premises?|assumptions?|facts?|axioms?|givens?)"
_LIST_MARKER = re.compile(
    rf"""(?: [-*+–—](?=\s) | [•◦▪·] | [-=_*]{{3,}}$
    | (?:[Pp]|\#)?\d+ (?: [.):](?![\d.]) | \.\d+\.(?=\s) | (?=\t) | \s+[-–](?=\s) )
    | [(\[] (?:[Pp]?\d+|[A-Za-z]|[ivx]+) [)\]] | (?:[A-Za-z]|[ivx]+)\) | (?:[a-z]|[ivx]+)\.(?=\s|$)
    | {_LABEL} (?:\s*\d+[.:)]|:) )""",
    re.VERBOSE,
)
_LABEL_HEADING = re.compile(rf"\w+ {_LABEL}")
"""The grammar accepts “Further premises” as a name and a verb."""
_QUERY_HEADING = re.compile(r"(?i)(?:\w+ )?(?:conclusions?|questions?|hypothes[ie]s|therefore|goal)(?: \d+)?")
_HASH = re.compile(r"(?<![\w#])#+")
_NUMBERED_ITEM = re.compile(r"#\d+[.):]?\s+")


class _Segment(NamedTuple):
    text: str
    offset: int
    is_heading: bool


def parse_premise_text(text: str) -> list[str]:
    """Return the sentences of `text`, however they are numbered, quoted or joined on a line."""
    return [sentence for sentence, _ in locate_premises(text)]


def locate_premises(text: str) -> list[tuple[str, int]]:
    """Return each sentence with its offset in `text`, of which it is an exact substring."""
    return [(segment.text, segment.offset) for segment in _split_segments(text) if not segment.is_heading]


def find_headings(text: str) -> list[str]:
    """Return the headings that `locate_premises` skips, so that the caller can report them."""
    return [segment.text for segment in _split_segments(text) if segment.is_heading]


def _split_segments(text: str) -> Iterator[_Segment]:
    line_offset = 0
    for line in text.splitlines(keepends=True):
        content = _remove_comment(line).rstrip(_PADDING)
        end = _skip_list_markers(content)
        for part in split_sentences(content[end:]):
            start = content.index(part, end)
            end = start + len(part)
            prefix_length = _skip_list_markers(part)
            if sentence := part[prefix_length:].rstrip(_PADDING):
                yield _classify_segment(sentence, line_offset + start + prefix_length)
        line_offset += len(line)


def _skip_list_markers(text: str) -> int:
    """Return the index of the first character after any padding and list markers."""
    index = 0
    while True:
        while index < len(text) and text[index] in _PADDING:
            index += 1
        if not (marker := _LIST_MARKER.match(text, index)):
            return index
        index = marker.end()


def _remove_comment(line: str) -> str:
    """A # that may belong to a sentence, as in “C#”, “car #2” or “likes #jazz”, starts no comment."""
    indent = len(line) - len(line.lstrip(_PADDING))
    if (marker := _NUMBERED_ITEM.match(line, indent)) and _is_sentence(
        split_sentences(_remove_inline_comment(line[marker.end() :]))[0]
    ):
        return " " * marker.end() + _remove_inline_comment(line[marker.end() :])
    return "" if line.startswith("#", indent) else _remove_inline_comment(line)


def _remove_inline_comment(line: str) -> str:
    for match in _HASH.finditer(line):
        if line[match.end() : match.end() + 1].isdigit():
            continue
        before, after = line[: match.start()], line[match.end() :]
        follows_sentence = before.rstrip(_PADDING).endswith((".", "!", "?", ":"))
        ends_sentence = after.rstrip(_PADDING).endswith((".", "!"))
        if follows_sentence or not (after[:1].strip() or ends_sentence):
            return before
    return line


def _classify_segment(text: str, offset: int) -> _Segment:
    """Text that ends in a colon is a heading unless it is a sentence."""
    body = text.removesuffix(":").rstrip()
    # Skipping “Conclusion:” would make the conclusion a premise. It is kept, so that parsing rejects it.
    if not text.endswith(":") or _QUERY_HEADING.fullmatch(body):
        return _Segment(text, offset, is_heading=False)
    if not _LABEL_HEADING.fullmatch(body) and _is_sentence(body):
        return _Segment(body, offset, is_heading=False)
    return _Segment(text, offset, is_heading=True)


def _is_sentence(text: str) -> bool:
    """Whether `text` parses without coercing a word to another word class."""
    try:
        sentence = tidy(text)
        return parse(sentence, tokenize(sentence, load_lexicon()))[0][0] < COERCED
    except ParseError:
        return False
    except LimitError:  # keep it, so that the caller reports the limit
        return True
