"""Recognition and normalization of unit spellings. This module does not load Pint."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_DATA_SIZE = re.compile(r"([kmgtp]i?)(b|bit)(ps)?", re.IGNORECASE)
_POWER = re.compile(r"(square|sq|cubic|cu) (.+)|(.*[^\W\d])(?: (squared|cubed)|\^?([23]))", re.IGNORECASE)
_SUBUNIT_ALIASES = {"¢": "cent", "p": "penny", "euro cent": "eurocent"}


class UnitTables(NamedTuple):
    """The contents of units.toml, indexed by spelling."""

    pint_names: dict[str, str]
    currencies: dict[str, str]
    subunits: dict[str, list[str]]
    plurals: dict[str, str]
    lists: dict[str, list[str]]


def _split_entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",") if entry]


@cache
def load_tables() -> UnitTables:
    data = tomllib.loads(files(__package__).joinpath("units.toml").read_text("utf-8"))
    lists = {key: _split_entries(value) for key, value in data.items() if isinstance(value, str)}
    pint_names = {name: name.replace(" ", "_") for name in lists["names"]}
    pint_names |= {
        prefix + name: prefix + name for prefix in ["", *lists["prefixes"]] for name in lists["prefixable"]
    }
    pint_names |= {name: name for name in [*lists["unconverted"], "decade"]}
    pint_names |= {alias: name for name, text in data["aliases"].items() for alias in _split_entries(text)}
    currencies = {
        alias: name for name, text in data["currencies"].items() for alias in [name, *_split_entries(text)]
    }
    subunits = {name: _split_entries(text) for name, text in data["subunits"].items()}
    return UnitTables(pint_names, currencies, subunits | {"eurocent": ["euro"]}, data["plurals"], lists)


def normalize_spelling(text: str) -> str:
    """Return `text` in lower case and in the singular, with a space for each hyphen."""
    tables = load_tables()
    lower = re.sub(r"°|\bdegrees\b|\bdeg\b", "degree ", text.lower().replace("-", " "))
    *modifiers, head = lower.split() or [""]
    if head in tables.plurals:
        head = tables.plurals[head]
    elif head not in tables.pint_names and head not in tables.currencies:
        head = head.removesuffix("s") if len(head) > 2 else head
    spelling = " ".join([*modifiers, head])
    return _SUBUNIT_ALIASES.get(spelling, spelling)


def split_power(text: str) -> tuple[str, int]:
    """Split "square feet" or "m3" into the unit's name and its exponent."""
    if not (match := _POWER.fullmatch(text)):
        return text, 1
    marker = (match[1] or match[4] or match[5]).lower()
    return match[2] or match[3], 2 if marker.startswith(("sq", "2")) else 3


def find_pint_name(text: str) -> str | None:
    """Return Pint's name for a listed unit, or None."""
    tables = load_tables()
    if text in tables.lists["symbols"]:
        return text
    if match := _DATA_SIZE.fullmatch(text) or _DATA_SIZE.fullmatch(text.removesuffix("s")):
        prefix, symbol, per_second = match.groups()
        # "Mb" and "mbps" are bits. "mb" has no capital to contrast with, and is how "MB" is commonly typed.
        is_byte = symbol == "B" or (symbol == "b" and text.islower() and not per_second)
        prefix = "k" if prefix.lower() == "k" else prefix.capitalize()
        return prefix + ("B" if is_byte else "bit") + (" / second" if per_second else "")
    return tables.pint_names.get(normalize_spelling(text))


def find_currency(text: str) -> str | None:
    """Return the canonical name of a currency or subunit, or None. Any capitalized words may qualify it."""
    tables, spelling = load_tables(), normalize_spelling(text)
    if spelling in tables.currencies or spelling in tables.subunits:
        return tables.currencies.get(spelling, spelling)
    *qualifiers, _ = text.split() or [""]
    if not qualifiers or not all(word.istitle() for word in qualifiers):
        return None
    head = spelling.rpartition(" ")[2]  # "two Germans won" names no currency
    return spelling if head in tables.currencies and head not in tables.lists["count_nouns"] else None


def is_listed_unit(text: str) -> bool:
    return bool(find_pint_name(split_power(text)[0]) or find_currency(text))
