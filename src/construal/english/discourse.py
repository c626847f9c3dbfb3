"""What pronouns and descriptions can stand for, after Discourse Representation Theory (Kamp 1981)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from construal.english.context import Context
from construal.english.phrases import NounPhrase, Property, Token
from construal.english.usage import Box, Place
from construal.logic import Entity, Formula, Individual, Quantifier, some, thing
from construal.logic.rewrite import conjuncts, substitute, subterms, transform
from construal.logic.terms import Described, Referent, Term, Variable

X = Variable("described")
_GENDERS = {
    **dict.fromkeys(["he", "him", "his"], "male"),
    **dict.fromkeys(["she", "her"], "female"),
    **dict.fromkeys(["it", "its"], "neuter"),
}
_SUBJECT_ODDS = 2


@dataclass
class Mention:
    place: Place
    head: str
    gender: str
    """One of male, female, either (for a person), name (of no known gender), neuter or plural."""
    boxes: tuple[Box, ...] = ()
    entity: Entity | None = None
    indefinite: bool = False
    descriptions: list[tuple[Entity, Formula]] = field(default_factory=list)
    """What it says of the entity, in each reading."""
    group: Callable[[], NounPhrase] | None = None
    """For a plural, what "they" means."""
    same_as: Lookup | None = None
    """For a pronoun or a description that refers back."""
    oblique: bool = False
    is_subject: bool = False


Lookup = Callable[[], Mention]
"""Gives the mention that is meant in the present reading."""


def mention(c: Context, position: int, head: str, gender: str, **facts: object) -> Mention:
    """The record of a noun phrase, which all of a sentence's readings share."""
    place = c.place(position)
    found = c.mentions[-1].setdefault(place[1], Mention(place, head, gender))
    vars(found).update(facts, boxes=c.boxes, oblique=c.oblique, is_subject=c.subject is None)
    return found


def gender_of(c: Context, noun: str, plural: bool) -> str:
    kinds = (kind for kind in ("male", "female") if noun in c.lexicon.nouns[kind])
    return "plural" if plural else next(kinds, "either" if noun in c.lexicon.nouns["people"] else "neuter")


def _earlier(c: Context, position: int, head: str | None = None) -> Iterator[list[Mention]]:
    """For this sentence and then each premise back from it, the mentions that are within reach."""
    for number in [c.number, *reversed(range(min(c.number, c.premises)))]:
        yield [
            one
            for place, one in sorted(c.mentions[number].items())
            if head is None or (one.head == head and one.descriptions)
            if (number < c.number or place < c.place(position)[1]) and _within_reach(c, one)
        ]


def _within_reach(c: Context, one: Mention) -> bool:
    if one.same_as:
        return _within_reach(c, one.same_as())
    if one.entity is not None or one.place in c.bound:
        return True
    return (one.indefinite or one.group is not None) and one.boxes == c.boxes[: len(one.boxes)]


def entity_of(c: Context, one: Mention) -> Entity:
    """An indefinite whose scope has ended is lifted, so that on the next pass its box binds it."""
    box = one.boxes[-1] if one.boxes else None
    if one.indefinite and (one.place not in c.bound or one.place in c.known.lifted.get(box, ())):
        c.seen.lifted.setdefault(box, set()).add(one.place)
    return c.bound.get(one.place) or one.entity or Referent(one.head)


def boxed(c: Context, box: Box, body: Callable[[], Formula], quantifier: Quantifier = some) -> Formula:
    """The body as a box, which binds the indefinites that are lifted to it."""
    with c.using(boxes=(*c.boxes, box)):
        return binding(c, lifted(c, box), body, quantifier)


def lifted(c: Context, box: Box) -> list[Place]:
    return sorted(c.known.lifted.get(box, ()))


def binding(
    c: Context, places: Sequence[Place], body: Callable[[], Formula], quantifier: Quantifier
) -> Formula:
    if not places:
        return body()
    return quantifier(thing, binds(c, places[0], lambda _: binding(c, places[1:], body, quantifier)))


def binds(c: Context, place: Place, scope: Property) -> Property:
    return lambda x: c.under(scope, bound={**c.bound, place: x})(x)


def box_at(c: Context, position: int, name: str) -> Box:
    return c.place(position), name


def antecedent(c: Context, pronoun: Token) -> Lookup | None:
    """The nearest sentence's best fits for a pronoun. Where there are several, it is a random choice."""
    wanted = _GENDERS.get(pronoun.lemma, "plural")
    # "Ann likes her" is not about Ann.
    excluded = None if pronoun.terminal == "POSSESSIVE" else c.subject
    fallback: list[Mention] = []
    for distance, mentions in enumerate(_earlier(c, pronoun.position)):
        by_entity: dict[object, tuple[int, Mention]] = {}
        for one in mentions:
            fit, one = _fit(c, one, wanted), one.same_as() if one.same_as else one
            entity = c.bound.get(one.place) or one.entity
            if excluded is None or entity is None or bare(entity) != bare(excluded):
                by_entity.setdefault(bare(entity) if entity else one.place, (fit, one))
        if best := [one for fit, one in by_entity.values() if fit == 2]:
            break
        fallback = fallback or [one for fit, one in by_entity.values() if fit == 1]
        if fallback and (wanted == "neuter" or distance):
            break
    best = best or fallback
    if c.textbook and any(_is_rule_subject(c, one) for one in best):
        best = [one for one in best if one.indefinite and one.place[0] == c.number]
    name = f"“{pronoun.lemma}” for {' or '.join(one.head for one in best)}"
    return _doubt(c, name, best, [_SUBJECT_ODDS, *[1] * (len(best) - 1)])


def _is_rule_subject(c: Context, one: Mention) -> bool:
    """Whether `one` is an indefinite subject in the present conditional, as in "if someone is red"."""
    return c.conditional and one.indefinite and one.is_subject and one.place[0] == c.number


def _doubt(c: Context, name: str, candidates: Sequence[Mention], odds: Sequence[float]) -> Lookup | None:
    def chosen() -> Mention:
        return candidates[c.choose(name, odds)]

    return chosen if candidates else None


def _fit(c: Context, one: Mention, wanted: str) -> int:
    """2 if the pronoun suits the mention, 1 if it could at a pinch, and otherwise 0."""
    if wanted == "plural":
        if one.gender == "either" and _is_rule_subject(c, one):
            return 2
        bound = one.place in c.bound and not one.indefinite
        return 2 if one.gender == "plural" or bound else int(one.gender == "either" and one.entity is None)
    if one.gender == wanted:  # a place that only says where something is, is seldom what "it" goes on about
        return 1 if one.oblique and wanted == "neuter" else 2
    if wanted == "neuter":
        return int(one.gender == "name" or (one.gender == "plural" and one.place in c.bound))
    return 2 if one.gender in ("either", "name") else int(one.gender == "neuter")


def keep_description(entity: Entity, formula: Formula) -> Formula:
    """`formula`, with the description of `entity` added if it has no mention of it, as after "there is"."""
    if isinstance(entity, Described) and entity not in subterms(formula):
        return formula & substitute(entity.description, {entity.referent: entity})
    return formula


def bare(term: Term) -> Term:
    return transform(term, lambda node: node.referent if isinstance(node, Described) else node)


def described_before(c: Context, position: int, head: str, description: Formula) -> Lookup | None:
    """An earlier mention that says all that a description of `X` does."""
    wanted = set(map(bare, conjuncts([description])))
    exact: dict[object, Mention] = {}
    fuller: dict[object, Mention] = {}
    for one in (one for mentions in _earlier(c, position, head) for one in mentions):
        if one.gender != "plural" or one.place in c.bound:
            for entity, formula in one.descriptions:
                said = set(map(bare, conjuncts([substitute(formula, {entity: X})])))
                if wanted <= said:
                    (exact if wanted == said else fuller).setdefault(
                        bare(one.entity) if one.entity else one.place, one
                    )
    found = [*exact.values()] or [*fuller.values()]
    return _doubt(c, f"which {head} of {len(found)}", found, [1] * len(found))


def new_referent(c: Context, one: Mention, label: str) -> Referent:
    if isinstance(one.entity, Referent):
        return one.entity
    sentences = [*c.mentions[: c.premises], c.mentions[-1]]
    taken = {
        other.entity.name
        for some in sentences
        for other in some.values()
        if isinstance(other.entity, Individual)
    }
    labels = (label if index == 1 else f"{label} {index}" for index in count(1))
    one.entity = referent = Referent(next(name for name in labels if name not in taken))
    return referent
