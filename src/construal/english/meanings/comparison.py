"""Comparatives, equatives and measure phrases."""

from collections.abc import Callable
from typing import NamedTuple

from construal.english.context import Context, meaning
from construal.english.meanings import measures, nouns, verbs
from construal.english.meanings.auxiliaries import auxiliary
from construal.english.meanings.clauses import statement
from construal.english.meanings.coordination import conjunction
from construal.english.meanings.dimensions import infer_adjective, select_adjective
from construal.english.meanings.measures import Measure, amount, measured_place, meets
from construal.english.meanings.quantity import as_much, bound_of
from construal.english.meanings.scales import place_of
from construal.english.meanings.tense import timed
from construal.english.phrases import Clause, Nominal, NounPhrase, Property, Token, VerbPhrase
from construal.logic import Entity, Formula, Number, Threshold
from construal.logic.terms import TRUE, Constant, Degree, Equal

Difference = Measure | Token | None
Standard = NounPhrase | Measure
_MARGIN = Threshold("much", 0.5, 2)


class Graded(NamedTuple):
    """An adjective with "more" or "most" (1), or with "less" or "least" (-1)."""

    adjective: str
    sign: int = 1


@meaning
def synthetic(c: Context, word: Token) -> Graded:
    return Graded(word.lemma)


@meaning
def analytic(c: Context, degree: Token, word: Token) -> Graded:
    return Graded(word.lemma, 1 if degree.lemma in ("more", "most") else -1)


@meaning
def in_amount(c: Context, degree: Token) -> Graded:
    return analytic(c, degree, degree._replace(lemma="much"))


@meaning
def much(c: Context, word: Token) -> Token:
    return word


@meaning
def standard(c: Context, phrase: NounPhrase, verb: Token | None = None) -> NounPhrase:
    """To be taller than Bob or Cy is to be taller than each."""
    return conjunction(c, *phrase.disjuncts) if phrase.disjuncts else phrase


def against(c: Context, x: Entity, phrase: NounPhrase, test: Property) -> Formula:
    # "Ann is taller than everyone" means everyone else.
    noun, word = phrase.nominal, phrase.determiner.word if phrase.determiner else ""
    everyone = phrase.kind == "universal" and noun and noun.simple and noun.head.lemma in ("person", "thing")
    if everyone and not (word == "any" and c.downward):
        return phrase(lambda y: y.same_as(x) | test(y))
    return c.scoping(phrase, test)


def compare(
    c: Context, graded: Graded, difference: Difference, other: Standard, x: Entity, frame: str = "{}"
) -> Formula:
    measured = isinstance(difference, Measure) or isinstance(other, Measure)
    adjective = select_adjective(c, graded.adjective, difference, other)
    word, sign, _ = (measured_place if measured else place_of)(c, adjective)
    name, upward = timed(c, frame.format(word), x), sign * graded.sign > 0
    way = difference.lemma if isinstance(difference, Token) else ""

    def exceeds(own: Number, rival: Number) -> Formula:
        high, low = (own, rival) if upward else (rival, own)
        if isinstance(difference, Measure):
            return meets(c, word, high - low, difference, difference=True) & (high > low)
        margin = measures.spread_of(c, word) * _MARGIN if measured else _MARGIN
        if way in ("much", "far", "a lot", "way", "considerably"):
            return high > low + margin
        return (
            (high > low) & ~(high > low + margin) if way in ("slightly", "a little", "a bit") else high > low
        )

    def position(entity: Entity) -> Number:
        return amount(c, word, Degree(name, entity)) if measured else Degree(name, entity)

    if isinstance(other, Measure):
        if other.bound or other.upper:
            c.refuse(other.position, "a comparison needs one definite measure.")
        formula = exceeds(position(x), Constant(measures.value_of(c, word, other, other.quantity, False)))
    else:
        with c.using(downward=c.downward or way == "no"):
            formula = against(c, x, other, lambda y: exceeds(position(x), position(y)))
    return ~formula if way == "no" else formula


@meaning
def compared(c: Context, difference: Difference, graded: Graded, other: Standard) -> VerbPhrase:
    return VerbPhrase(lambda x: compare(c, graded, difference, other, x))


def _equal(
    c: Context,
    bound: Token | None,
    times: Token | None,
    adjective: str,
    other: Standard,
    x: Entity,
    frame: str = "{}",
) -> Formula:
    measured = times is not None or isinstance(other, Measure)
    word, sign, _ = (measured_place if measured else place_of)(c, select_adjective(c, adjective, other))
    name, test = timed(c, frame.format(word), x), as_much(c, bound, times)
    if times and sign < 0:
        c.refuse(times, f"a multiple of how “{adjective}” something is has no clear meaning. Use “{word}”.")
    own = amount(c, word, Degree(name, x)) if measured else Degree(name, x)
    if isinstance(other, Measure):
        return test(*[own, Constant(measures.value_of(c, word, other, other.quantity, False))][::sign])

    def matches(y: Entity) -> Formula:
        if not times:
            return test(*[own, Degree(name, y)][::sign])
        rival = amount(c, word, Degree(name, y))
        return (
            Equal(own, times.number * rival) if bound_of(bound) in ("", "exactly") else test(own, rival)
        ) & (rival > 0)

    return against(c, x, other, matches)


@meaning
def equative(
    c: Context, bound: Token | None, times: Token | None, word: Token, other: Standard
) -> VerbPhrase:
    if word.lemma == "well":  # "likes Bob as well as Cy" is not about anyone's health
        c.refuse(word, "“as well as” is not covered after a noun phrase. If it means “and”, say that.")
    return VerbPhrase(lambda x: _equal(c, bound, times, word.lemma, other, x))


@meaning
def measured(c: Context, measure: Measure, adjective: Token) -> VerbPhrase:
    def apply(x: Entity) -> Formula:
        word = measured_place(c, select_adjective(c, adjective.lemma, measure)).word
        return meets(c, word, amount(c, word, Degree(timed(c, word, x), x)), measure)

    return VerbPhrase(apply)


@meaning
def sized(c: Context, measure: Measure, attributive: bool = False) -> VerbPhrase:
    """With no adjective, the unit says which scale is meant."""
    if not (adjective := infer_adjective(c, measure, attributive)):
        return VerbPhrase(lambda _: TRUE)  # replaced in the next pass
    return measured(c, measure, Token("", measure.position, "ADJECTIVE", adjective))


def high_end(c: Context, name: Token) -> Token:
    return name._replace(
        lemma=next(scale.high[0][0] for scale in c.lexicon.scales if scale.name == name.lemma)
    )


@meaning
def scale_value(c: Context, owner: NounPhrase, name: Token, verb: Token, measure: Measure) -> Clause:
    if name.lemma != "age" and measure.quantity[0][1] == "year" and c.span[-1].text.lower()[:4] != "year":
        c.refuse(measure.position, "this number needs a unit.")
    return statement(c, owner, auxiliary(c, verb, measured(c, measure, high_end(c, name))))


@meaning
def value_of_scale(c: Context, name: Token, owner: NounPhrase, verb: Token, measure: Measure) -> Clause:
    return scale_value(c, owner, name, verb, measure)


@meaning
def same_as(c: Context, name: Token, other: Standard) -> VerbPhrase:
    return equative(c, name._replace(lemma="exactly"), None, high_end(c, name), other)


def adjective_of(c: Context, verb: Token) -> Token:
    """To weigh is to be so heavy."""
    return verb._replace(
        lemma=next(scale.high[0][0] for scale in c.lexicon.scales if scale.verb == verb.headword)
    )


@meaning
def measuring(c: Context, verb: Token, measure: Measure) -> VerbPhrase:
    return measured(c, measure, adjective_of(c, verb))


@meaning
def measuring_more(
    c: Context, verb: Token, difference: Difference, degree: Token, other: Standard
) -> VerbPhrase:
    return compared(c, difference, analytic(c, degree, adjective_of(c, verb)), other)


@meaning
def measuring_as_much(
    c: Context, verb: Token, bound: Token | None, times: Token | None, other: Standard
) -> VerbPhrase:
    return equative(c, bound, times, adjective_of(c, verb), other)


@meaning
def compared_adverb(
    c: Context, difference: Difference, graded: Graded, other: Standard
) -> Callable[..., Formula]:
    adverb = graded._replace(adjective=verbs.as_adjective(c, graded.adjective))
    return lambda x, frame: compare(c, adverb, difference, other, x, frame)


@meaning
def equal_adverb(
    c: Context, bound: Token | None, times: Token | None, word: Token, other: Standard
) -> Callable[..., Formula]:
    return lambda x, frame: _equal(c, bound, times, verbs.as_adjective(c, word.lemma), other, x, frame)


@meaning
def compared_manner(c: Context, verb: Token, comparison: Callable[..., Formula]) -> VerbPhrase:
    c.seen.compared_verbs.add(verb.lemma)
    return VerbPhrase(
        lambda x: c.under(comparison, tense=None)(x, verbs.manner_frame(c, verb.lemma)), verb.lemma
    )


@meaning
def compared_noun(c: Context, graded: Graded, nominal: Nominal, other: Standard) -> VerbPhrase:
    frame, holds = (
        nouns.scale_for(c, graded.adjective, nominal.kind or nominal.head.lemma),
        nouns.predicated(nominal),
    )
    return VerbPhrase(lambda x: holds(x) & compare(c, graded, None, other, x, frame))
