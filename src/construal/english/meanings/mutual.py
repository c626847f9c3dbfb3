"""What the members of a plural subject do or are to each other."""

from collections.abc import Callable
from dataclasses import replace

from construal.english.context import Context, meaning
from construal.english.meanings.tense import state
from construal.english.phrases import NounPhrase, Property, Token, VerbPhrase
from construal.logic import Entity, Formula, every, some
from construal.logic.terms import TRUE


@meaning
def reciprocal(c: Context, word: Token) -> NounPhrase:
    def apply(scope: Property) -> Formula:
        group, x = _group(c), c.subject
        if not (group and group.members and x) or group.kind in (
            "name",
            "negative",
            "proportional",
            "indefinite",
        ):
            c.refuse(word, f"“{word.lemma}” needs a subject such as “Ann and Bob” or “the guests”.")
        if group.conjuncts:
            return _others(group, x)(scope)
        return every(group.members, lambda y: y.same_as(x) | scope(y))

    return NounPhrase(apply)


def _group(c: Context) -> NounPhrase | None:
    return c.under(c.group.resolve, subject=None)() if c.group and c.group.resolve else c.group


def _others(group: NounPhrase, x: Entity) -> NounPhrase:
    return NounPhrase(lambda scope: group(lambda y: TRUE if y == x else scope(y)), "name")


def _individuals(c: Context) -> NounPhrase | None:
    """The subject, if it lists individuals as "Ann and the doctor" does."""
    if not c.group or c.group.separately or not (group := _group(c)) or not group.conjuncts:
        return None
    return (
        group
        if all(one.kind in ("name", "definite") and not one.nominal for one in group.conjuncts)
        else None
    )


def link(c: Context, word: str) -> str | None:
    """The preposition, or nothing, that joins a reciprocal word to the other party. None for other words."""
    entries = (entry.partition("_") for entry in sorted(c.lexicon.verbs["reciprocal"]))
    return next((preposition for head, _, preposition in entries if head == word), None)


def among_subjects(c: Context, plain: VerbPhrase, toward: Callable[[NounPhrase], VerbPhrase]) -> VerbPhrase:
    """ "Ann and Bob met" says that each met the other."""

    def apply(x: Entity) -> Formula:
        group = _individuals(c)
        return toward(_others(group, x))(x) if group else plain(x)

    return replace(plain, apply=apply)


def forming(c: Context, plain: VerbPhrase) -> VerbPhrase:
    """ "Ann and Bob are a team" says that there is one that both are in."""

    def apply(x: Entity) -> Formula:
        if not (group := _individuals(c)):
            return plain(x)
        return some(
            c.under(plain, group=None), lambda whole: group(lambda y: state(c, "in", "in {}", y, whole))
        )

    return replace(plain, apply=apply)
