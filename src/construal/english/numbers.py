"""Numbers, percentages and fractions, in digits or in words."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = "half third quarter fifth sixth seventh eighth ninth tenth"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_MULTIPLES["trillion"] = 10**12
_DENOMINATORS = {word: value for value, word in enumerate(_PARTS.split(), 2)}
_DENOMINATORS |= {"fourth": 4, "sixteenth": 16, "hundredth": 100, "thousandth": 1000}
_TIMES = {"twice": Fraction(2), "thrice": Fraction(3), "half": Fraction(1, 2)}
DIGITS = r"-?(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+|\d|(?<=\d))"
WORDS = {*_VALUES, *_MULTIPLES, *_TIMES}
TERMINALS = ("NUMBER_S", "NUMBER_P", "SHARE", "TIMES")
MOST_DIGITS = 15


class Numeral(NamedTuple):
    terminal: str
    length: int
    value: Fraction
    precision: Fraction = Fraction(0)
    """For a percentage, half a unit of its last digit."""


def numerals(words: Sequence[str]) -> Iterator[Numeral]:
    """The numerals with which some lower-case words begin."""
    if words[0] in _TIMES:
        yield Numeral("TIMES", 1, _TIMES[words[0]])
    if words[0] == "half":
        yield Numeral("HALF", 1, Fraction(1, 2))
    if fraction := _parse_fraction(words):
        yield fraction
    value, length = _parse_number(words)
    if not length:
        return
    yield from (Numeral(name, length, value) for name in ["NUMBER_P", *["NUMBER_S"] * (value == 1)])
    match list(words[length:][:2]):
        case ["%" | "percent", *_] | ["per", "cent"]:
            decimal_places = len(words[0].partition(".")[2])
            precision = Fraction(1, 200 * 10**decimal_places)
            yield Numeral("SHARE", length + 1 + (words[length] == "per"), value / 100, precision)
        case ["times", *_]:
            yield Numeral("TIMES", length + 1, value)


def _parse_fraction(words: Sequence[str]) -> Numeral | None:
    """Parse a leading "half", "a quarter", "two-thirds" or "3/4"."""
    if not words:
        return None
    if words[0] == "half":
        return Numeral("SHARE", 1, Fraction(1, 2))
    top, _, bottom = words[0].partition("-")
    if top in _VALUES and bottom.removesuffix("s") in _DENOMINATORS:
        return Numeral("SHARE", 1, Fraction(_VALUES[top], _DENOMINATORS[bottom.removesuffix("s")]))
    value, length = _cardinal(words)
    if words[0] in ("a", "an") and not length:
        value, length = Fraction(1), 1
    match list(words[length:][:2]) if length else []:
        case ["/", denominator] if denominator.isdecimal() and int(denominator):
            return Numeral("SHARE", length + 2, value / int(denominator))
        case [part, *_] if part.removesuffix("s") in _DENOMINATORS:
            return Numeral("SHARE", length + 1, value / _DENOMINATORS[part.removesuffix("s")])
    return None


def _parse_number(words: Sequence[str]) -> tuple[Fraction, int]:
    """Return the value and word count of a leading signed, mixed or decimal number. The count may be 0."""
    if words[0] in ("minus", "negative") and words[1:] and words[1] not in ("minus", "negative"):
        value, length = _parse_number(words[1:])
        return -value, length and length + 1
    if fraction := _parse_fraction(words):  # "half a million", "a quarter of a million"
        for linker in (["of", "a"], ["a"], []):
            end = fraction.length + len(linker)
            if list(words[fraction.length : end]) == linker and words[end:] and words[end] in _MULTIPLES:
                return fraction.value * _MULTIPLES[words[end]], end + 1
    value, length = _cardinal(words)
    rest = list(words[length:])
    if not length or not rest or value.denominator > 1:
        return value, length
    has_and = rest[0] == "and"
    fraction = _parse_fraction(rest[has_and:])
    if rest[0] == "point" and (digits := list(takewhile(lambda word: _VALUES.get(word, 10) < 10, rest[1:]))):
        part, end = Fraction("0." + "".join(str(_VALUES[word]) for word in digits)), length + 1 + len(digits)
    elif fraction and 0 < fraction.value < 1 and (has_and or rest[1:2] == ["/"]):
        part, end = fraction.value, length + has_and + fraction.length
        part *= _MULTIPLES.get(words[length - 1], 1)  # "a million and a half"
    else:
        return value, length
    value += -part if words[0].startswith("-") else part
    if words[end:] and words[end] in _MULTIPLES:
        return value * _MULTIPLES[words[end]], end + 1
    return value, end


def is_moderate(value: Fraction) -> bool:
    """Whether arithmetic on it stays well within floating point."""
    largest: int = 10**MOST_DIGITS
    return abs(value) < largest and value.denominator <= 100 * largest  # a percentage is divided by 100


def spelt(number: int) -> str:
    """In one word if there is one, and otherwise in digits."""
    return next((word for word, value in _VALUES.items() if value == number), str(number))


def _cardinal(words: Sequence[str]) -> tuple[Fraction, int]:
    """The longest number that the words begin with, and how many words it takes."""
    done = group = Fraction(0)
    length, room = 0, 100  # the next word must be below `room`: "twenty five", but not "five twenty"
    for place, word in enumerate(words):
        parts = [_VALUES.get(part, 100) for part in word.split("-")]
        if not place and re.fullmatch(DIGITS, word):
            group, room = Fraction(word.replace(",", "")), 0
        elif not place and word == "a":
            group, room = Fraction(1), 0
            continue
        elif word == "and" and place == length and room == 100 and place:
            if _parse_fraction(words[place + 1 :]):
                break
            continue
        elif sum(parts) < room and (
            len(parts) == 1 or (len(parts) == 2 and parts[1] < 10 and parts[0] >= 20)
        ):
            group += sum(parts)
            room = 10 if sum(parts) >= 20 and not sum(parts) % 10 else 0
        elif word in _MULTIPLES and group:
            group, room = group * _MULTIPLES[word], 100 * (word != "dozen")
            if _MULTIPLES[word] > 100:
                done, group = done + group, Fraction(0)
        else:
            break
        length = place + 1
    return done + group, length
