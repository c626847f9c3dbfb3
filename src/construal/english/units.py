"""Units, with exact conversions. Pint is loaded on first use."""

import re
from collections import Counter
from collections.abc import Collection
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

lazy import pint

from construal.english.numbers import DIGITS, MOST_DIGITS
from construal.english.unit_names import (
    find_currency,
    find_pint_name,
    load_tables,
    normalize_spelling,
    split_power,
)
from construal.errors import InputError

_NAMES = r"(?:[^\W\d]\w*|° ?\w*|[$¢£¥\u20a0-\u20bf])(?:[ /-]+[^\W\d]\w*|\^[23])*"
"""The syntax of a unit's name."""
_AMBIGUOUS_SYMBOLS = ("ML", "Ml")
"""Megalitres in SI, but millilitres on labels. Each converts only to itself."""
_TEMPERATURE_UNITS = ("degree_Celsius", "degree_Fahrenheit")
CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound sterling"}


@cache
def _registry() -> Any:
    return pint.UnitRegistry(non_int_type=Fraction)


class Unit(NamedTuple):
    """A value times the slope, plus the offset, is in the base unit."""

    base: str
    name: str
    slope: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)

    def to_base(self, value: Fraction, difference: bool = False) -> Fraction:
        return self.slope * value + (0 if difference else self.offset)

    def from_base(self, value: Fraction, difference: bool = False) -> Fraction:
        return (value - (0 if difference else self.offset)) / self.slope


STANDARD_DEVIATION = Unit("standard deviation", "standard deviation")


@lru_cache(maxsize=256)
def unit_named(text: str, money: bool = False) -> Unit:
    """Parse a unit, a power of one or a quotient. With `money`, a pound is a currency and not a mass."""
    numerator, *denominators = re.split(r"\s*/\s*| per ", text)
    factors = [(*split_power(numerator), money)]
    factors += [(name, -power, False) for name, power in map(split_power, denominators)]
    if len(factors) == 1 and factors[0][1] == 1:
        return _parse_simple_unit(text, money)
    powers, slope = Counter[str](), Fraction(1)
    for name, power, is_money in factors:
        unit = _parse_simple_unit(name, is_money)
        slope *= unit.slope**power
        for base, exponent in re.findall(r"([^ ^]+)(?:\^(-?\d+))?", unit.base):
            powers[base] += power * int(exponent or 1)
    return Unit(_format_base(powers) or text, text, slope)


def _format_base(powers: dict[str, int]) -> str:
    ordered = sorted(powers.items(), key=lambda item: (-item[1], item[0]))
    return " ".join(base + ("" if power == 1 else f"^{power}") for base, power in ordered if power)


def _parse_simple_unit(text: str, money: bool) -> Unit:
    """A unit that Pint lacks is its own base."""
    tables, spelling, pint_name = load_tables(), normalize_spelling(text), find_pint_name(text)
    if (currency := find_currency(text)) and (money or not pint_name):
        if currency in tables.subunits:
            return Unit(tables.subunits[currency][0], currency, Fraction(1, 100))
        return Unit(currency, currency)
    if text in _AMBIGUOUS_SYMBOLS:
        return Unit(text, text)
    if pint_name in tables.lists["unconverted"]:
        return Unit(pint_name, pint_name)
    if pint_name == "decade":  # Pint's is a frequency ratio
        year = unit_named("year")
        return year._replace(name=pint_name, slope=10 * year.slope)
    # Pint would evaluate other characters as arithmetic.
    is_name = (
        not money and spelling not in tables.lists["unconverted_nouns"] and re.fullmatch(r"[^\W\d]\w*", text)
    )
    for name in [pint_name] if pint_name else [text, text.lower()] if is_name else []:
        try:
            zero, one = (_registry().Quantity(Fraction(n), name) for n in (0, 1))
            names, zero, one = list(dict(one.unit_items())), zero.to_base_units(), one.to_base_units()
        except pint.PintError, ValueError, TypeError:
            continue
        # Pint counts bits as dimensionless, but keeps them as a base unit.
        if base := _format_base(dict(one.unit_items())):
            slope = Fraction(one.magnitude - zero.magnitude)
            return Unit(base, text if names[1:] else names[0], slope, Fraction(zero.magnitude))
    return Unit(spelling or text, spelling or text)


def is_currency(unit: Unit) -> bool:
    return find_currency(unit.base.title()) is not None


def resolve_unit(unit: Unit, context_units: Collection[Unit]) -> Unit:
    """Resolve "degrees" or "cents" to the one temperature scale or currency among `context_units`."""
    subunits = load_tables().subunits
    if unit.base == "degree":
        candidates = {other for other in context_units if other.name in _TEMPERATURE_UNITS}
    else:
        candidates = {
            unit._replace(base=other.base)
            for other in context_units
            if other.name not in subunits and other.base.rpartition(" ")[2] in subunits.get(unit.name, ())
        }
    return candidates.pop() if len(candidates) == 1 else unit


def split_measure(text: str) -> tuple[Fraction, str]:
    """The number and the unit's name, without loading Pint."""
    match = re.fullmatch(rf"({DIGITS})\s*({_NAMES})", " ".join(text.split()))
    if not match or len(match[1]) > 2 * MOST_DIGITS:
        raise InputError(
            f'The lexicon has the measure {text!r:.60}; write a number and a unit, as in "170 cm".'
        )
    return Fraction(match[1].replace(",", "")), match[2]


def parse_measure(text: str, money: bool = False) -> tuple[Fraction, Unit]:
    value, name = split_measure(text)
    return value, unit_named(name, money)
