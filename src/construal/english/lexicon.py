"""What is known about particular content words, from the built-in file and the user's own."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, NamedTuple

from construal.english.units import split_measure
from construal.errors import InputError
from construal.files import read_text

_ADJECTIVE_KINDS = ("intersective", "subsective", "evaluative", "nonsubsective", "privative")
_WORD = re.compile(r"[^{}\0]*[^{}\0.;:!?-]")
"""Braces are special in glosses, and no word of a sentence ends in punctuation."""
_CLASSES = {"nouns": "noun", "verbs": "verb", "adjectives": "adj", "adverbs": "adv"}
_QUANTIFIERS = (
    *("every", "some", "no", "most", "many", "few", "generic"),
    *("usually", "often", "rarely", "almost_all", "almost_no"),
)
_TABLES = (
    *("classes", "senses", "adjectives", "nouns", "verbs", "names", "antonyms", "scales", "plurals"),
    *("thresholds", "probabilities", "alternatives"),
)


class Spread(NamedTuple):
    """A normal distribution, as two measures such as "170 cm"."""

    mean: str
    spread: str


@dataclass(frozen=True)
class Scale:
    name: str
    high: tuple[tuple[str, ...], ...]
    """From the weakest word to the strongest. Each step is a list of synonyms."""
    low: tuple[tuple[str, ...], ...] = ()
    verb: str | None = None
    overall: Spread | None = None
    classes: Mapping[str, Spread] = field(default_factory=dict)
    threshold: tuple[float, float] | None = None
    """The ends of its uniform prior, in standard deviations from the mean."""
    anchored: bool = False
    """Whether all its words speak of the first high word's degrees, even where a problem lacks that word."""

    @cached_property
    def words(self) -> list[str]:
        return [word for step in (*self.high, *self.low) for word in step]


@dataclass(frozen=True)
class Lexicon:
    classes: Mapping[str, frozenset[str]]
    senses: Mapping[str, Mapping[str, float]]
    adjective_kinds: Mapping[str, str]
    nouns: Mapping[str, frozenset[str]]
    verbs: Mapping[str, frozenset[str]]
    first_names: Mapping[str, str]
    """Each name's gender."""
    scales: tuple[Scale, ...]
    """The user's come first."""
    plurals: Mapping[str, str]
    thresholds: Mapping[str, Any]
    """Settings for the theory, which checks them."""
    probabilities: Mapping[str, tuple[float, float]]
    alternatives: Mapping[str, tuple[tuple[str, ...], ...]]
    """Scales of words that compete, each step a list of synonyms. The user's come first."""

    def entry(self, word: str) -> dict[str, list[str]]:
        """The classes that the lexicon gives a word, in the dictionary's form."""
        return {name: [word] for table, name in _CLASSES.items() if word in self.classes[table]}

    @cached_property
    def scale_words(self) -> frozenset[str]:
        return frozenset(word for scale in self.scales for word in scale.words)

    @cached_property
    def adjectives(self) -> frozenset[str]:
        return self.scale_words.union(self.adjective_kinds)

    @cached_property
    def hedges_by_first_word(self) -> dict[str, list[str]]:
        phrases: dict[str, list[str]] = {}
        for phrase in sorted(self.probabilities, key=len):
            phrases.setdefault(phrase.split()[0], []).append(phrase)
        return phrases


@cache
def _built_in() -> Lexicon:
    """Its tables of nouns and verbs also say which lists there are."""
    tables = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8"))
    classes, nouns, verbs = (
        dict.fromkeys(kinds, frozenset[str]()) for kinds in (_CLASSES, tables["nouns"], tables["verbs"])
    )
    return _extend(Lexicon(classes, {}, {}, nouns, verbs, {}, (), {}, {}, {}, {}), tables)


def load_lexicon(path: str | os.PathLike[str] | None = None) -> Lexicon:
    """The built-in lexicon, with the entries of the TOML file at `path` on top."""
    if path is None:
        return _built_in()
    try:
        return _extend(_built_in(), tomllib.loads(read_text(path)))
    except ValueError as error:
        raise InputError(f"Cannot use the lexicon {path}: {error}") from None
    except RecursionError:
        raise InputError(
            f"Cannot use the lexicon {path}: it has too many brackets inside one another."
        ) from None


def _extend(base: Lexicon, document: dict[str, Any]) -> Lexicon:
    tables = _table(document, "the file", _TABLES)

    def table(name: str, allowed: tuple[str, ...] = ()) -> dict[str, Any]:
        return _table(tables.get(name, {}), f"[{name}]", allowed)

    def lists(name: str, known: Mapping[str, frozenset[str]]) -> dict[str, frozenset[str]]:
        added = table(name, tuple(known))
        return {kind: words.union(_words(added.get(kind, []), kind)) for kind, words in known.items()}

    def kinds(name: str, allowed: tuple[str, ...]) -> dict[str, str]:
        return {word: kind for kind, words in table(name, allowed).items() for word in _words(words, kind)}

    plurals = {plural: _words(singular, plural) for plural, singular in table("plurals").items()}
    if several := [plural for plural, singular in plurals.items() if len(singular) != 1]:
        raise ValueError(f"the plural {several[0]!r} needs exactly one singular.")
    competing = {name: _steps(steps, name) for name, steps in table("alternatives").items()}
    return Lexicon(
        lists("classes", base.classes),
        {**base.senses, **{word: _senses(word, senses) for word, senses in table("senses").items()}},
        {**base.adjective_kinds, **kinds("adjectives", _ADJECTIVE_KINDS)},
        lists("nouns", base.nouns),
        lists("verbs", base.verbs),
        {**base.first_names, **kinds("names", ("male", "female", "either"))},
        tuple(_scales(table("scales"), table("antonyms"), base.scales)),
        {**base.plurals, **{plural: singular[0] for plural, singular in plurals.items()}},
        {**base.thresholds, **table("thresholds", _QUANTIFIERS)},
        {
            **base.probabilities,
            **{word: _chance(word, value) for word, value in table("probabilities").items()},
        },
        competing | {name: steps for name, steps in base.alternatives.items() if name not in competing},
    )


def _scales(entries: dict[str, Any], antonyms: dict[str, Any], known: tuple[Scale, ...]) -> Iterator[Scale]:
    """An entry with a known scale's name changes only what it mentions."""
    by_name = {scale.name: scale for scale in known}
    for name, value in entries.items():
        where = f"[scales.{name}]"
        entry = _table(value, where, ("high", "low", "verb", "mean", "spread", "classes", "threshold"))
        changes: dict[str, Any] = {
            end: tuple(tuple(step.split("/")) for step in _words(entry[end], f"{name}.{end}"))
            for end in ("high", "low")
            if end in entry
        }
        if "verb" in entry:
            changes["verb"] = "".join(_words(entry["verb"], f"{name}.verb")[:1])
        if entry.keys() & {"mean", "spread"}:
            changes["overall"] = _spread(
                {key: entry[key] for key in entry.keys() & {"mean", "spread"}}, where
            )
        if "threshold" in entry:
            changes["threshold"] = _range(entry["threshold"], where)
        classes = _table(entry.get("classes", {}), f"{where} classes")
        changes["classes"] = {noun: _spread(spread, f"{where} {noun}") for noun, spread in classes.items()}
        scale = replace(by_name.get(name, Scale(name, ())), **changes)
        if not scale.high:
            raise ValueError(f'{where} needs the adjectives of its high end, as in high = ["tall"].')
        yield scale
    for low, highs in antonyms.items():
        yield from (Scale(f"{low} {high}", ((high,),), ((low,),)) for high in _words(highs, low))
    for scale in (scale for scale in known if scale.name not in entries):
        yield replace(scale, low=tuple(step for step in scale.low if antonyms.keys().isdisjoint(step)))


def _spread(value: object, where: str) -> Spread:
    entry = _table(value, where, Spread._fields)
    if len(entry) < 2 or not all(isinstance(measure, str) for measure in entry.values()):
        raise ValueError(f'{where} needs both a mean and a spread with their units, as in mean = "170 cm".')
    for measure in entry.values():
        split_measure(measure)
    return Spread(**entry)


def _range(value: object, where: str) -> tuple[float, float]:
    ends: list[Any] = value if isinstance(value, list) else []
    if len(ends) != 2 or not all(map(_is_number, ends)) or not -10 <= ends[0] < ends[1] <= 10:
        raise ValueError(
            f"{where} threshold must be a range within 10 standard deviations of the mean, such as [-4, 4]."
        )
    return ends[0], ends[1]


def _steps(value: object, key: str) -> tuple[tuple[str, ...], ...]:
    steps = _words(value or [], key, longest=5)
    return tuple(tuple(" ".join(phrase.split()) for phrase in step.split("/")) for step in steps)


def _senses(word: str, value: object) -> dict[str, float]:
    weights = _table(value, word) if isinstance(value, dict) else dict.fromkeys(_words(value, word), 1)
    if not weights or not all(_is_number(weight) and 1e-6 <= weight < 1e9 for weight in weights.values()):
        raise ValueError(
            f"{word!r} needs a list of senses, or a table that gives each a weight above 0, from 1e-6 to 1e9."
        )
    return {_words(sense, word)[0]: weight / sum(weights.values()) for sense, weight in weights.items()}


def _chance(word: str, value: object) -> tuple[float, float]:
    numbers: list[Any] = value if isinstance(value, list) else [value, 0.1]
    if not word or len(numbers) != 2 or not all(_is_number(number) and 0 < number < 1 for number in numbers):
        raise ValueError(
            f"{word!r} needs a probability between 0 and 1, or that and its spread, not {value!r}."
        )
    return numbers[0], numbers[1]


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _table(value: object, where: str, allowed: tuple[str, ...] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{where} must be a table.")
    table = {_folded(key): entry for key, entry in value.items()}
    if unknown := [key for key in table if allowed and key not in allowed]:
        raise ValueError(f"{where} has an entry {unknown[0]!r}, but can only have: {', '.join(allowed)}.")
    return table


def _folded(text: str) -> str:
    """As a sentence's words are."""
    return unicodedata.normalize("NFKC", text).strip().lower()


def _words(value: object, key: str, longest: int = 1) -> list[str]:
    """A word, a list of words, or words that commas separate."""
    items: list[Any] = (
        value.split(",") if isinstance(value, str) else value if isinstance(value, list) else [value]
    )
    synonyms = (word for item in items for word in (item.split("/") if isinstance(item, str) else [""]))
    if not all(len(word.split()) <= longest and _WORD.fullmatch(word.strip()) for word in synonyms):
        raise ValueError(f"{key!r} must be a word in quotes, or a list of them, not {value!r}.")
    return ["/".join(map(str.strip, _folded(item).split("/"))) for item in items]
