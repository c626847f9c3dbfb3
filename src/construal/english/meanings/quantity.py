"""Determiners: quantifier words, numerals and proportions."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Literal, NamedTuple, cast

from construal.english.context import Context, meaning
from construal.english.phrases import Determiner, Kind, Nominal, Property, Token
from construal.logic import Formula, Number, Quantifier, count, every, no, share, some
from construal.logic.terms import Proportion, Share
from construal.logic.vocabulary import Lambda

Bound = Literal["", "exactly", "at least", "at most", "more than", "less than", "about", "almost"]
_BOUNDS = {
    word: cast(Bound, bound)
    for bound, words in {
        "exactly": "precisely, just, only",
        "at least": "or more, no fewer than, no less than, not fewer than, not less than",
        "at most": "or fewer, or less, up to, no more than, not more than",
        "more than": "over",
        "less than": "fewer than, under",
        "about": "around, roughly, approximately",
        "almost": "nearly",
    }.items()
    for word in [bound, *words.split(", ")]
}
_QUANTIFIERS: dict[str, tuple[str, Kind]] = {
    word: (name, cast(Kind, kind))
    for name, kind, words in [
        ("every", "universal", "every, each, all, every single, every one"),
        ("some", "indefinite", "some, a, an, a single, another"),
        ("no", "negative", "no, none, not a, not a single, not one"),
        ("most", "proportional", "most, the majority of, a majority of, the majority, a majority"),
        ("many", "proportional", "many, very many, a lot of, lots of, plenty of, numerous, quite a few"),
        ("few", "negative", "few"),
        ("almost_all", "proportional", "almost all, nearly all, virtually all, almost every, nearly every"),
        ("almost_no", "negative", "almost no, almost none, hardly any, very few"),
    ]
    for word in words.split(", ")
}
_AT_LEAST = {"several": 3, "a number of": 3, "a few": 2, "multiple": 2, "a couple of": 2}
_ONE = Fraction(1)
_EXACT_ODDS = 200
"""A given count is rare beside all those above it, so the exact sense needs long odds to come out ahead."""


def bound_of(word: Token | None) -> Bound:
    return _BOUNDS[word.lemma] if word else ""


def simple(name: str, kind: Kind, word: str = "") -> Determiner:
    return Determiner(word or name, kind, lambda _, restrictor, scope: Quantifier(name)(restrictor, scope))


@meaning
def determiner(c: Context, token: Token) -> Determiner:
    return named_determiner(c, token.lemma)


def named_determiner(c: Context, word: str) -> Determiner:
    if word == "any":  # noun_phrases.quantified settles it, since that depends on where it is
        return simple("every", "universal", word)
    if word in _AT_LEAST:
        return Determiner(word, "other", lambda _, r, s: count(Lambda(r) & s) >= _AT_LEAST[word])
    if word in ("both", "neither"):
        quantifier = every if word == "both" else no
        return Determiner(word, "other", lambda _, r, s: count(r).equals(2) & quantifier(r, s))
    if word == "some but not all":
        return Determiner(word, "other", lambda _, r, s: some(r, s) & some(r, lambda x: ~s(x)))
    if word.startswith("a minority"):
        return Determiner(word, "other", lambda _, r, s: some(r, s) & (share(r, s) < 0.5))
    name, kind = _QUANTIFIERS[word]

    def quantify(noun: Nominal, restrictor: Property, scope: Property) -> Formula:
        # Beside "exactly one guest", the plural of "some guests" may be meant.
        counts = c.known.counts.get(noun.head.lemma, ())
        contrasted = word == "some" and noun.plural and any(use[:2] == ("exactly", _ONE) for use in counts)
        if contrasted and c.choose(f"number of {noun.head.lemma}", [2, 1]):
            return count(Lambda(restrictor) & scope) >= 2
        return Quantifier(name)(restrictor, scope)

    return Determiner(word, kind, quantify)


def within(number: Number, bound: Bound, value: Number | Fraction, margin: Fraction = Fraction(0)) -> Formula:
    match bound:
        case "at least":
            return number >= value
        case "at most":
            return number <= value
        case "more than":
            return number > value
        case "less than":
            return number < value
        case "about":
            return (number >= value - margin) & (number <= value + margin)
        case "almost":
            return (number >= value - margin) & (number < value)
    return number.equals(value)


def _whole(c: Context, number: Token) -> Fraction:
    if number.number.denominator != 1 or number.number < 0:
        c.refuse(number, f"{number.text} is not a count of whole things.")
    return number.number


@meaning
def numeral(c: Context, before: Token | None, number: Token, after: Token | None) -> Determiner:
    bound, value = bound_of(before or after), _whole(c, number)
    if (bound, value) == ("at least", _ONE):
        return simple("some", "indefinite", "at least one")

    def quantify(noun: Nominal, restrictor: Property, scope: Property) -> Formula:
        if c.spoken is None:  # what was not said has no bearing on what was
            c.seen.counts.setdefault(noun.head.lemma, set()).add((bound, value, c.asserted))
        sense = bound or ("exactly" if not value or _means_exactly(c, noun.head.lemma, value) else "at least")
        if (sense, value) == ("at least", _ONE):
            return some(restrictor, scope)
        return within(count(Lambda(restrictor) & scope), sense, value, Fraction(math.ceil(value / 10)))

    return Determiner(
        bound or str(value), "negative" if bound in ("at most", "less than") else "other", quantify
    )


def tally(c: Context, determiner: Determiner) -> Determiner:
    """A bare numeral reports a whole count in "there are ten balls" and "six of them are red"."""
    if not (c.asserted and determiner.word.isdecimal()):
        return determiner
    exactly = Token(determiner.word, c.position, "BOUND", "exactly")
    exact = numeral(c, exactly, exactly._replace(lemma=determiner.word), None)
    return determiner._replace(quantify=lambda *parts: (determiner if c.boxes else exact).quantify(*parts))


def _means_exactly(c: Context, noun: str, value: Fraction) -> bool:
    """A bare numeral has two senses, where the difference could matter."""
    uses, name = c.known.counts.get(noun, ()), f"number of {noun} exactly"
    others = [use for use in uses if use[:2] != ("", value)]
    if c.spoken is not None and any(asserted and not bound for bound, _, asserted in uses):
        matters = name in c.seen.choices  # an alternative has the senses of the numeral that was said
    elif c.asserted:
        matters = bool(others) or (c.subject is None and not c.boxes)
    else:
        matters = any(asserted and not bound for bound, _, asserted in others)
    return matters and not c.choose(name, [_EXACT_ODDS, 1], in_question=1)


@meaning
def numeral_between(c: Context, low: Token, high: Token) -> Determiner:
    def quantify(_: Nominal, restrictor: Property, scope: Property) -> Formula:
        number = count(Lambda(restrictor) & scope)
        return (number >= _whole(c, low)) & (number <= _whole(c, high))

    return Determiner("between", "other", quantify)


def _proportional(test: Callable[[Number], Formula]) -> Determiner:
    return Determiner("share", "proportional", lambda _, restrictor, scope: test(share(restrictor, scope)))


def _share_within(c: Context, where: Token, bound: Bound, value: Fraction, precision: Fraction) -> Determiner:
    if not 0 <= value <= 1:
        c.refuse(where, "a share must lie between nothing and the whole.")
    if bound in ("", "exactly") and 0 < value < 1 and precision:
        c.seen.percentages[value] = precision
        return _proportional(lambda n: Proportion(cast(Share, n), value, precision))
    # Beside a plain "60%", which is rounded, a bound of 60% is rounded too.
    rounding = c.known.percentages.get(value, 0) if precision else 0
    shift = {"at least": -1, "less than": -1, "at most": 1, "more than": 1}.get(bound, 0) * rounding
    return _proportional(lambda n: within(n, bound, value + shift, min(Fraction(1, 20), value / 4)))


@meaning
def proportion(c: Context, before: Token | None, number: Token, after: Token | None = None) -> Determiner:
    return _share_within(c, number, bound_of(before or after), number.number, number.precision)


@meaning
def ratio(c: Context, before: Token | None, part: Token, whole: Token) -> Determiner:
    """A share such as "nine out of ten", rounded as a percentage is."""
    value = part.number / whole.number if whole.number else Fraction(-1)
    return _share_within(c, part, bound_of(before), value, min(Fraction(1, 200), value / 2))


@meaning
def proportion_between(c: Context, low: Token, high: Token) -> Determiner:
    least = low.number if low.terminal == "SHARE" else low.number / 100
    return _proportional(lambda number: (number >= least) & (number <= high.number))


class Comparing(NamedTuple):
    """As in "three more" or "twice as many"."""

    test: Callable[[Number, Number], Formula]


@meaning
def counted_difference(c: Context, bound: Token | None, number: Token) -> Callable[[Number], Formula]:
    return lambda gap: within(
        gap, bound_of(bound), _whole(c, number), Fraction(math.ceil(number.number / 10))
    )


@meaning
def many_more(c: Context) -> Callable[[Number], Formula]:
    return lambda gap: gap >= _AT_LEAST["several"]


@meaning
def more_in_number(c: Context, difference: Callable[[Number], Formula] | None, word: Token) -> Comparing:
    def test(own: Number, other: Number) -> Formula:
        larger, smaller = (own, other) if word.lemma == "more" else (other, own)
        return difference(larger - smaller) & (larger > smaller) if difference else larger > smaller

    return Comparing(test)


def as_much(c: Context, bound: Token | None, times: Token | None) -> Callable[[Number, Number], Formula]:
    """A plain equative means "at least", and one with a factor "exactly"."""
    sense = bound_of(bound) or ("exactly" if times else "at least")
    if bound and sense in ("about", "almost"):
        c.refuse(bound, f"“{bound.text}” is not covered in a comparison.")

    def test(own: Number, other: Number) -> Formula:
        return within(own, sense, times.number * other if times else other)

    return test


@meaning
def as_many(c: Context, bound: Token | None, times: Token | None) -> Comparing:
    return Comparing(as_much(c, bound, times))
