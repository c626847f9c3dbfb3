"""Selection of the scale that a measure is on, from its unit's dimension and the problem's adjectives."""

from construal.english.context import Context
from construal.english.meanings.measures import Measure, parse_unit
from construal.english.meanings.scales import scale_of
from construal.english.units import is_currency
from construal.errors import ParseError

_ADJECTIVES_BY_BASE = {
    "meter": ("tall", "long", "high", "wide", "deep", "thick"),
    "kilogram": ("heavy",),
    "second": ("old", "lengthy"),
    **dict.fromkeys(["meter second^-1", "bit second^-1"], ("fast",)),
    **dict.fromkeys(["kelvin", "degree"], ("warm",)),
    **dict.fromkeys(["meter^2", "meter^3", "bit"], ("large",)),
    "decibel": ("loud",),
}
"""The adjectives that can measure each dimension. The first is the default."""
_DURATION_ADJECTIVES = {"long": "lengthy", "short": "brief"}
PORTION_PREFIX = "amount_of_"
"""Begins the name of the scale of a portion such as "2 kg of flour"."""


def select_adjective(c: Context, adjective: str, *operands: object) -> str:
    """Map "long" and "short" to the duration scale if the measure in `operands` or the problem is a time."""
    if adjective not in _DURATION_ADJECTIVES:
        return adjective
    if measure := next((operand for operand in operands if isinstance(operand, Measure)), None):
        is_duration = parse_unit(c, adjective, measure.quantity[0][1]).base == "second"
    else:
        is_duration = "lengthy" in c.known.measures and c.known.measures.keys().isdisjoint(["long", "tall"])
    return _DURATION_ADJECTIVES[adjective] if is_duration else adjective


def infer_adjective(c: Context, measure: Measure, attributive: bool) -> str | None:
    """Return the adjective of a `measure` that has none, or None in the first pass."""
    if not c.known.measures:
        # Using the default now would make it look like one of the problem's own adjectives in the next pass.
        c.seen.measures.setdefault("", set())
        return None
    unit = parse_unit(c, "", measure.quantity[0][1])
    candidates = ("expensive",) if is_currency(unit) else _ADJECTIVES_BY_BASE.get(unit.base, ())
    if unit.base == "second" and (attributive or unit.name in ("second", "minute", "hour")):
        return "lengthy"
    if unit.name == "pound" and "expensive" in c.known.nominals and "heavy" not in c.known.nominals:
        return "expensive"
    measured = {
        _get_scale_adjective(c, word)
        for word, reports in c.known.measures.items()
        if not word.startswith(PORTION_PREFIX) and any(report.unit.base == unit.base for report in reports)
    }
    mentioned = {_get_scale_adjective(c, word) for word in c.known.nominals}.intersection(candidates)
    options = sorted(measured or (mentioned if len(mentioned) == 1 else candidates[:1]))
    if candidates and candidates[0] in options:
        return candidates[0]
    reason = "this measure needs an adjective after it, as in “180 cm tall”."
    if not options:
        c.refuse(measure.position, reason)
    if options[1:]:
        c.doubts.append(ParseError(c.sentence, measure.position, reason))
    return options[0]


def _get_scale_adjective(c: Context, word: str) -> str:
    scale = scale_of(c, word)
    return scale.high[0][0] if scale else word
