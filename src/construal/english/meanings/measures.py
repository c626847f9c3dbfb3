"""Measures in real units, and the prior of the scale that they are on."""

from collections.abc import Iterator
from fractions import Fraction
from statistics import mean
from typing import NamedTuple

from construal.english.context import Context, meaning
from construal.english.discourse import bare
from construal.english.lexicon import Scale, Spread
from construal.english.meanings.quantity import Bound, bound_of, within
from construal.english.meanings.scales import Place, place_of, scale_of
from construal.english.phrases import Token
from construal.english.units import STANDARD_DEVIATION, Unit, parse_measure, resolve_unit, unit_named
from construal.english.usage import Reported
from construal.errors import InputError, ParseError
from construal.logic import Formula, Number
from construal.logic.rewrite import conjuncts, find
from construal.logic.terms import Amount, Constant, Degree, Described, Equal, Greater, Individual, Term

Quantity = tuple[tuple[Fraction, str], ...]
"""Numbers with their units, to be added up."""


ClassNorm = tuple[str, str, float, float, tuple[str, ...]]
"""A scale's word, a noun, the mean and spread of `d·x` in that class, and who is stated to be in it."""


class Measure(NamedTuple):
    position: int
    bound: Bound
    quantity: Quantity
    upper: Quantity = ()


class Prior(NamedTuple):
    """A scale's mean and spread in base units, so that they do not depend on the unit that is shown."""

    mean: Fraction
    spread: Fraction
    unit: Unit


_STANDARD = Prior(Fraction(0), Fraction(1), STANDARD_DEVIATION)
_POSITIVE_SCALES = (
    *("height", "length", "size", "weight", "price", "age"),
    *("newness", "duration", "speed", "width", "depth", "thickness"),
)
_FARTHEST = 10**15
"""In standard deviations. Single precision can hold its square."""


@meaning
def unit(c: Context, word: Token, denominator: Token | None) -> str:
    return f"{word.lemma} / {denominator.lemma}" if denominator else word.lemma


@meaning
def quantity(c: Context, number: Token, unit: str) -> Quantity:
    return ((number.number, unit),)


@meaning
def one_unit(c: Context, unit: str) -> Quantity:
    return ((Fraction(1), unit),)


@meaning
def price(c: Context, currency: Token, number: Token, denominator: Token | None) -> Quantity:
    return ((number.number, unit(c, currency, denominator)),)


@meaning
def add_fraction(c: Context, whole: Quantity, fraction: Token) -> Quantity:
    """Read "an hour and a half"."""
    ((number, name),) = whole
    return ((number + (fraction.number if number >= 0 else -fraction.number), name),)


@meaning
def build_subdivision(c: Context, number: Token, name: str | None) -> tuple[Token, str | None]:
    return number, name


@meaning
def add_subdivisions(c: Context, whole: Quantity, *subdivisions: tuple[Token, str | None] | None) -> Quantity:
    """Read "5 feet 3" or "2 hours and 10 minutes", in which each unit is smaller than the previous one."""
    parts = list(whole)
    for number, name in filter(None, subdivisions):
        larger = unit_named(parts[-1][1])
        if not name and larger.name != "foot":
            c.refuse(number, "this number needs a unit.")
        smaller = unit_named(name or "inch")
        if smaller.base == larger.base and (smaller.slope >= larger.slope or smaller.offset or larger.offset):
            c.refuse(number, f"{smaller.name} is not a subdivision of {larger.name}.")
        parts.append((number.number if whole[0][0] >= 0 else -number.number, name or "inch"))
    return tuple(parts)


@meaning
def apply_zero_offset(c: Context, magnitude: Quantity, offset: Token) -> Quantity:
    """Read "5 degrees below zero"."""
    return tuple((-number if offset.lemma == "below" else number, name) for number, name in magnitude)


@meaning
def build_temperature(c: Context, number: Token | None, offset: Token) -> Measure:
    """Read "ten below zero", or "below zero" alone."""
    if number:
        return Measure(c.position, "", apply_zero_offset(c, ((number.number, "degree"),), offset))
    return build_limit(c, offset, ((Fraction(0), "degree"),))


@meaning
def build_limit(c: Context, direction: Token, limit: Quantity) -> Measure:
    return Measure(c.position, "less than" if direction.lemma == "below" else "more than", limit)


@meaning
def measure(c: Context, before: Token | None, quantity: Quantity, after: Token | None) -> Measure:
    return Measure(c.position, bound_of(before or after), quantity)


@meaning
def age(c: Context, before: Token | None, number: Token, after: Token | None) -> Measure:
    if number.number < 0:
        c.refuse(number, "this number needs a unit.")
    return measure(c, before, ((number.number, "year"),), after)


@meaning
def measure_between(c: Context, low: Token | Quantity, high: Quantity) -> Measure:
    return Measure(
        c.position, "at least", ((low.number, high[0][1]),) if isinstance(low, Token) else low, high
    )


def measured_place(c: Context, adjective: str) -> Place:
    """All adjectives of a scale share the measure of its weakest high adjective, as "hot" does "warm"'s."""
    if (scale := scale_of(c, adjective)) and adjective not in scale.high[0]:
        c.seen.nominals.add(scale.high[0][0])
    return place_of(c, adjective)


def _is_money(scale: Scale | None) -> bool:
    return scale is not None and scale.verb == "cost"


def parse_unit(c: Context, word: str, name: str) -> Unit:
    """Parse the unit `name` on the scale of `word`, disambiguated by the problem's other units."""
    scale = scale_of(c, word)
    all_units = {report.unit for reports in c.known.measures.values() for report in reports}
    has_sterling = any(other.base == "pound" for other in all_units)
    is_weight = scale is not None and scale.verb == "weigh"
    money = _is_money(scale) or (has_sterling and not is_weight and unit_named(name).name == "pound")
    if scale and (scale.overall or scale.classes):
        return resolve_unit(unit_named(name, money), [prior_of(c, word).unit])
    unit, reports = unit_named(name, money), c.known.measures.get(word, ())
    # The premises take precedence, so that a question in °F does not reinterpret their "degrees".
    for context_units in ({r.unit for r in reports if r.asserted}, {r.unit for r in reports} or all_units):
        if (resolved := resolve_unit(unit, context_units)) is not unit:
            return resolved
    return unit


def value_of(c: Context, word: str, measure: Measure, quantity: Quantity, difference: bool) -> Fraction:
    """The quantity in the scale's unit."""
    parts = [(number, parse_unit(c, word, name)) for number, name in quantity]
    value = sum((unit.to_base(number, difference) for number, unit in parts), Fraction(0))
    centre, spread, shown = prior_of(c, word)
    for _, unit in parts:
        c.seen.measures.setdefault(word, set()).add(Reported(value, unit, difference, c.asserted))
        if shown.base and unit.base != shown.base:
            first, second = sorted([unit.name, shown.name])
            # Deferred, because the next pass may resolve "cents" or "degrees" to another base.
            reason = f"“{word}” is measured in {first} and in {second}, which do not convert."
            c.doubts.append(ParseError(c.sentence, measure.position, reason))
            return value
    if shown.base and abs(value - (0 if difference else centre)) > _FARTHEST * spread:
        c.refuse(measure.position, f"this is too far from the mean of “{word}” to compute with.")
    return shown.from_base(value, difference)


def spread_of(c: Context, word: str) -> Fraction:
    _, spread, unit = prior_of(c, word)
    return unit.from_base(spread, difference=True)


def meets(c: Context, word: str, number: Number, measure: Measure, difference: bool = False) -> Formula:
    value = value_of(c, word, measure, measure.quantity, difference)
    if measure.upper:
        return (number >= value) & (number <= value_of(c, word, measure, measure.upper, difference))
    if measure.bound in ("", "exactly"):
        return Equal(number, Constant(value))
    return within(number, measure.bound, value, spread_of(c, word) / 10)


def amount(c: Context, word: str, degree: Degree) -> Amount:
    centre, _, unit = prior_of(c, word)
    return Amount(degree, unit.from_base(centre), spread_of(c, word), unit.name)


def shown_amount(c: Context, word: str, degree: Degree) -> Amount:
    """For an answer: in the unit of the individual's class, or failing all else in standard deviations."""
    centre, spread, unit = prior_of(c, word)
    if not unit.base:
        centre, spread, unit = _STANDARD
    elif (scale := scale_of(c, word)) and isinstance(who := bare(degree.of), Individual):
        own = (norm for noun, norm in scale.classes.items() if (who.name, noun) in c.known.memberships)
        unit = next((_stated(scale, norm).unit for norm in own), unit)
    return Amount(degree, unit.from_base(centre), unit.from_base(spread, difference=True), unit.name)


def is_calibrated(c: Context, word: str) -> bool:
    """Whether anything but a difference says how wide the scale is."""
    scale, reports = scale_of(c, word), c.known.measures.get(word, ())
    listed = scale is not None and bool(scale.overall or scale.classes)
    return listed or any(not one.difference or one.unit == STANDARD_DEVIATION for one in reports)


def prior_of(c: Context, word: str) -> Prior:
    """The lexicon's mean and spread; or else wide ones, around the measures in the premises."""
    scale = scale_of(c, word)
    if scale and (scale.overall or scale.classes):
        given = [
            _stated(scale, spread)
            for spread in ([scale.overall] if scale.overall else scale.classes.values())
        ]
        if len({prior.unit.base for prior in given}) > 1:
            raise InputError(f"The lexicon's scale {scale.name!r} mixes units that cannot be converted.")
        spread = max(prior.spread + abs(prior.mean - mean(other.mean for other in given)) for prior in given)
        return Prior(mean(prior.mean for prior in given), spread, given[0].unit)
    reports = sorted(c.known.measures.get(word, ()))
    if not reports:
        return Prior(Fraction(4), Fraction(1), Unit("", ""))
    if reports[0].unit == STANDARD_DEVIATION:
        return _STANDARD
    used = [report for report in reports if report.asserted] or reports
    values = {r.value for r in used if not r.difference} or {r.value for r in reports if not r.difference}
    gaps = [abs(report.value) for report in used if report.difference]
    centre = mean(values) if values else 10 * max(gaps)
    spread = max([abs(centre) / 4, *(abs(value - centre) for value in values), *gaps])
    return Prior(centre, spread or Fraction(1), used[0].unit)


def _stated(scale: Scale, spread: Spread) -> Prior:
    (centre, unit), (width, other) = (parse_measure(text, _is_money(scale)) for text in spread)
    if unit.base != other.base or not _FARTHEST**-1 <= width < _FARTHEST or abs(centre) >= _FARTHEST:
        raise InputError(
            f"In the lexicon's scale {scale.name!r}, {spread.spread} cannot be the spread of {spread.mean}."
        )
    return Prior(unit.to_base(centre), other.to_base(width, difference=True), unit)


def class_norm(c: Context, word: str, noun: str) -> tuple[float, float] | None:
    """A class's mean and spread of `d·x`, if the lexicon gives them."""
    scale = scale_of(c, word)
    if not scale or noun not in scale.classes:
        return None
    own, overall = _stated(scale, scale.classes[noun]), prior_of(c, word)
    if own.unit.base != overall.unit.base:
        raise InputError(f"The lexicon's scale {scale.name!r} mixes units that cannot be converted.")
    return float((own.mean - overall.mean) / overall.spread), float(own.spread / overall.spread)


def note_memberships(c: Context, form: Term) -> None:
    if nouns := {noun for scale in c.lexicon.scales for noun in scale.classes}:
        stated = [form] if c.asserted and isinstance(form, Formula) else []
        for fact in conjuncts([*stated, *(one.description for one in find(Described, form))]):
            match bare(fact):
                case Greater(Degree(noun, Individual(name)), Constant(0)) if noun in nouns:
                    c.seen.memberships.add((name, noun))


def find_positive_words(c: Context) -> frozenset[str]:
    """The words that are measured on a scale with a true zero, such as height."""
    scales = {word: scale_of(c, word) for word in c.known.measures}
    return frozenset(
        word
        for word, scale in scales.items()
        if scale and scale.name in _POSITIVE_SCALES and prior_of(c, word).unit != STANDARD_DEVIATION
    )


def norms(c: Context) -> list[ClassNorm]:
    return list(dict.fromkeys(_norms(c)))


def _norms(c: Context) -> Iterator[ClassNorm]:
    for scale in (scale for scale in c.lexicon.scales if scale.classes):
        for word in (place_of(c, word).word for word in scale.words if word in c.known.nominals):
            for noun in (noun for noun in scale.classes if noun in c.known.nominals):
                if norm := class_norm(c, word, noun):
                    members = sorted(name for name, own in c.known.memberships if own == noun)
                    yield word, noun, *norm, tuple(members)
