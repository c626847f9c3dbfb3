"""Measures inside noun phrases: "a 3 kg bag", and portions such as "2 litres of milk"."""

from collections.abc import Sequence
from dataclasses import replace

from construal.english.context import Context, meaning
from construal.english.meanings import nouns
from construal.english.meanings.comparison import measured, sized
from construal.english.meanings.dimensions import PORTION_PREFIX
from construal.english.meanings.measures import Measure, Quantity, amount, parse_unit, spread_of, value_of
from construal.english.meanings.noun_phrases import quantified
from construal.english.phrases import Determiner, Kind, Nominal, NounPhrase, Property, Token
from construal.logic import Formula, no, some
from construal.logic.terms import TRUE, Degree
from construal.logic.vocabulary import Lambda

_DIMENSION_NAMES = {
    "meter": "length",
    "meter^2": "area",
    "meter^3": "volume",
    "kilogram": "mass",
    "second": "time",
    "bit": "data",
}


@meaning
def build_attributive_measure(c: Context, quantity: Quantity, adjective: Token | None) -> Nominal:
    measure = Measure(c.position, "", quantity)
    predicate = measured(c, measure, adjective) if adjective else sized(c, measure, attributive=True)
    text = " ".join(word.text.lower() for word in c.span)
    return Nominal(Token(text, c.position, "MODIFIER", text), text, predicate)


@meaning
def build_measured_noun(
    c: Context,
    other: Token | None,
    before: Sequence[list[nouns.Premodifier]],
    measure: Nominal,
    after: Sequence[list[nouns.Premodifier]],
    head: Token,
) -> Nominal:
    def add_measure(nominal: Nominal) -> Nominal:
        return replace(
            nominal,
            text=f"{measure.text} {nominal.text}",
            core=Lambda(nominal.core) & measure.core,
            the_other=nominal.the_other and add_measure(nominal.the_other),
        )

    nominal = nouns.noun(c, other, [*before, *after], head)
    if nominal.shift:
        c.refuse(measure.head, f"a measure is not covered together with “{nominal.shift.adjective}”.")
    return add_measure(nominal)


@meaning
def build_aged_noun(
    c: Context, other: Token | None, before: Sequence[list[nouns.Premodifier]], age: Quantity, old: Token
) -> Nominal:
    """Read "five-year-old" as a person of that age."""
    head = old._replace(lemma="person")
    return build_measured_noun(c, other, before, build_attributive_measure(c, age, old), (), head)


@meaning
def build_portion(c: Context, measure: Measure, substance: Nominal | None = None) -> NounPhrase:
    """Quantify over portions. As with a bare numeral, a bare measure is a lower bound."""
    unit = parse_unit(c, "", measure.quantity[0][1])
    start, end = c.words.index(c.span[0]), c.words.index(c.span[-1]) + 1
    neighbours = [*c.words[:start][-1:], *c.words[end:][:1]]
    # A price, a temperature or a speed is a point on a scale, so it does not include the smaller ones.
    is_point = unit.base in ("kelvin", "degree", "meter second^-1") or measure.quantity[0][0] < 0
    if is_point or any("MEASURING" in word.analyses and word.text != "last" for word in neighbours):
        c.refuse(
            measure.position, "this measure is covered only as a whole predicate, as in “costs 5 dollars”."
        )
    word = PORTION_PREFIX + _DIMENSION_NAMES.get(unit.base, unit.base.replace(" ", "_"))

    def quantify(_: Nominal, restrictor: Property, scope: Property) -> Formula:
        low = value_of(c, word, measure, measure.quantity, difference=False)
        high = value_of(c, word, measure, measure.upper, difference=False) if measure.upper else low
        if measure.bound in ("about", "almost"):
            margin = spread_of(c, word) / 10
            low, high = low - margin, high + margin * (measure.bound == "about")
        reaches = Lambda(restrictor) & (lambda x: amount(c, word, Degree(word, x)) >= low)
        exceeds = Lambda(restrictor) & (lambda x: amount(c, word, Degree(word, x)) > high)
        match "exactly" if measure.upper else measure.bound:
            case "" | "at least" if low > 0:
                return some(reaches, scope)
            case "at least":
                return TRUE
            case "more than":
                return some(exceeds, scope)
            case "less than":
                return no(reaches, scope)
            case bound if bound == "at most" or low <= 0:
                return no(exceeds, scope)
        return some(reaches, scope) & no(exceeds, scope)

    text = " ".join(token.text.lower() for token in c.span)
    nominal = substance or Nominal(Token(text, c.position, "NOUN_P", word), text, lambda _: TRUE)
    kind: Kind = "negative" if measure.bound in ("at most", "less than") else "other"
    return quantified(c, Determiner(measure.bound or text, kind, quantify), nominal)
