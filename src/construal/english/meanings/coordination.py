"""Connectives, for any type of phrase (Partee and Rooth 1983)."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, cast

from construal.english.context import MEANINGS, Context, meaning
from construal.english.discourse import box_at, boxed, mention
from construal.english.phrases import Adjunct, Clause, NounPhrase, Property, VerbPhrase
from construal.logic import Formula, all_of, any_of

type Conjunct = Clause | NounPhrase | VerbPhrase | Adjunct


def in_box(c: Context, position: int, name: str, function: Callable[..., Formula]) -> Callable[..., Formula]:
    return lambda *arguments: boxed(c, box_at(c, position, name), lambda: function(*arguments))


def _flat[P: Conjunct](parts: Sequence[P | tuple[P, ...]]) -> list[P]:
    return [phrase for part in parts for phrase in (part if isinstance(part, tuple) else [part])]


def _joined[P: Conjunct](phrases: Sequence[P], apply: Callable[..., Formula], **facts: Any) -> P:
    """A phrase of the same type, with what its parts agree on."""
    verbs = [phrase for phrase in phrases if isinstance(phrase, VerbPhrase)]
    members = [phrase.members for phrase in phrases if isinstance(phrase, NounPhrase) and phrase.members]
    if verbs:
        alike = len({(phrase.tense, phrase.aspect) for phrase in verbs}) == 1
        facts = {"tense": max(one.tense for one in verbs), "aspect": verbs[0].aspect if alike else "state"}
    elif facts and len(members) == len(phrases):
        facts["members"] = lambda x: any_of(member(x) for member in members)
    build: Callable[..., P] = type(phrases[0])
    return build(apply, **facts)


@meaning
def conjunction[P: Conjunct](c: Context, *parts: P | tuple[P, ...]) -> P:
    phrases = _flat(parts)
    if isinstance(phrases[0], NounPhrase):
        return cast(P, _each_of(c, cast(list[NounPhrase], phrases)))
    return _joined(phrases, lambda *arguments: all_of(phrase(*arguments) for phrase in phrases))


def _each_of(c: Context, phrases: Sequence[NounPhrase]) -> NounPhrase:
    first, last, position = phrases[0], phrases[-1], c.position
    if len(phrases) == 2 and [a.text for a, b in pairwise(c.span) if b.text == "and"] == [","]:
        c.refuse(position, "a verb seems to be missing after “, and”. If none is, leave out the comma.")
    reaches = (
        first.kind in ("universal", "negative", "proportional") and first.nominal and first.nominal.plural
    )
    if reaches and last.kind == "generic" and last.nominal:
        c.refuse(last.nominal.head, "it is unclear how far the determiner reaches. Give each noun its own.")

    def apply(scope: Property) -> Formula:
        # Each conjunct has its own of whatever the scope speaks of.
        return all_of(phrase(in_box(c, position, "conjunct", scope)) for phrase in phrases)

    together = _joined(phrases, apply, conjuncts=tuple(phrases))
    if all(phrase.kind in ("name", "definite") for phrase in phrases):
        mention(c, position + 1, " ".join(word.text for word in c.span), "plural", group=lambda: together)
    return together


@meaning
def disjunction[P: Conjunct](c: Context, *parts: P | tuple[P, ...]) -> P:
    phrases, position = _flat(parts), c.position
    boxes = [in_box(c, position, f"disjunct {index}", phrase) for index, phrase in enumerate(phrases)]
    facts = {"disjuncts": tuple(phrases)} if isinstance(phrases[0], NounPhrase) else {}
    return _joined(phrases, lambda *arguments: any_of(box(*arguments) for box in boxes), **facts)


@meaning
def negation[P: Conjunct](c: Context, phrase: P) -> P:
    inner = in_box(c, c.position, "not", c.under(phrase, downward=True))
    return _joined([phrase], lambda *arguments: ~inner(*arguments))


@meaning
def exclusive(c: Context, first: Any, second: Any) -> Any:
    either, both = disjunction(c, first, second), negation(c, conjunction(c, first, second))
    return _joined([first], lambda *arguments: either(*arguments) & both(*arguments))


@meaning
def neither(c: Context, *parts: Any) -> Any:
    return negation(c, disjunction(c, *parts))


# A pair inside a mixed list has no cost for its width, so that both groupings tie.
MEANINGS.update(mixed_and=conjunction, pair_and=conjunction, mixed_or=disjunction, pair_or=disjunction)


@meaning
def sequence(c: Context, *parts: Any) -> tuple[Any, ...]:
    return tuple(_flat(parts))


@meaning
def later(c: Context, phrase: Any) -> Any:
    """This rule only tells a second modifier of one phrase from a modifier of the phrase inside the first."""
    return phrase
