"""A noun with its owner, as in "Bob's student" and "a student of Bob"."""

from collections.abc import Callable
from dataclasses import replace

from construal.english.context import Context
from construal.english.meanings.events import acts_on, is_relational
from construal.english.meanings.tense import state
from construal.english.phrases import Nominal
from construal.logic import Entity, Formula

_OF_ANOTHER_TIME = ("former", "future")


def article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun.replace('_', ' ')}"


def with_owner(
    c: Context, nominal: Nominal, after_of: bool = False
) -> tuple[Nominal, Callable[[Entity, Entity], Formula]]:
    """The noun, and what relates an owner to one of its members.

    "Former" and "alleged" qualify the relation: Bob's former student is not his student, but may be Cy's.
    """
    relational, shift = is_relational(c, nominal), nominal.shift

    def plainly(owner: Entity, x: Entity) -> Formula:
        if after_of and not relational:
            return _of(c, nominal.head.lemma, owner, x)
        return acts_on(c, "have", owner, x, replace(nominal, shift=None))

    # Ann's fake gun is hers, and is no gun at all.
    if not shift or not (relational or after_of or shift.adjective in _OF_ANOTHER_TIME):
        return nominal, plainly

    def shifted(owner: Entity, x: Entity) -> Formula:
        own = acts_on(c, "have", owner, x, nominal) if relational else _of(c, shift.name, owner, x)
        return own & ~(shift.denied(x) & plainly(owner, x)) if shift.denied else own

    return replace(nominal, core=shift.core), shifted


def _of(c: Context, noun: str, owner: Entity, x: Entity) -> Formula:
    return state(c, f"{noun}_of", f"{article(noun)} of {{}}", x, owner)
