"""Word classes and irregular forms, from LemmInflect's table of the NIH SPECIALIST Lexicon.

The table is read directly. Importing LemmInflect would parse all of it, and import spaCy if that is
installed, which takes longer than answering most questions.
"""

import gzip
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path


@cache
def _lines(table: str) -> list[bytes]:
    """Lines of `word,class,...`, sorted by word."""
    package = find_spec("lemminflect")
    assert package
    assert package.origin
    return gzip.decompress(
        Path(package.origin).with_name("resources").joinpath(f"{table}_lu.csv.gz").read_bytes()
    ).split(b"\n")[:-1]


def _rows(table: str, word: str) -> Iterator[list[str]]:
    lines, key = _lines(table), word.encode()
    start = bisect_left(lines, key, key=lambda line: line.partition(b",")[0])
    entries = takewhile(lambda line: line.startswith(key + b","), lines[start : start + 8])
    return (line.decode().strip().lower().split(",") for line in entries)


@lru_cache(maxsize=1024)
def look_up(form: str) -> dict[str, list[str]]:
    """The lower-case lemmas of a form, by class: noun, verb, adj, adv or aux. Letter case matters."""
    return {word_class: lemmas.split("/") for _, word_class, lemmas in _rows("lemma", form)}


def conjugate(verb: str) -> tuple[str, str]:
    """A verb's simple past and its third person singular."""
    for _, _, past, *_, third in (row for row in _rows("infl", verb) if row[1] == "verb"):
        return past.split("/")[0], third.split("/")[0]
    return verb.removesuffix("e") + "ed", _with_s(verb)


def plural_of(noun: str) -> str:
    return next((row[2].split("/")[0] for row in _rows("infl", noun) if row[1] == "noun"), _with_s(noun))


def _with_s(word: str) -> str:
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")
