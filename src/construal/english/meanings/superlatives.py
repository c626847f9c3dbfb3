"""Superlatives, and "the only"."""

from collections.abc import Callable
from dataclasses import replace

from construal.english.context import Context, meaning
from construal.english.meanings import nouns, verbs
from construal.english.meanings.comparison import Graded, compare
from construal.english.meanings.coordination import in_box
from construal.english.phrases import Nominal, NounPhrase, Property, Token, VerbPhrase
from construal.logic import Entity, Formula, all_of, no
from construal.logic.terms import TRUE


def _unrivalled(
    c: Context, position: int, rivals: Callable[[Entity, Entity], Formula]
) -> Callable[[Property], Property]:
    def extreme(among: Property) -> Property:
        others = in_box(c, position, "others", c.under(among, tense=None))
        return lambda x: among(x) & no(lambda y: others(y) & ~y.same_as(x), lambda y: rivals(x, y))

    return extreme


@meaning
def extreme(c: Context, graded: Graded, nominal: Nominal) -> Nominal:
    frame = nouns.scale_for(c, graded.adjective, nominal.kind or nominal.head.lemma)

    def rivals(x: Entity, y: Entity) -> Formula:
        return ~compare(c, graded, None, verbs.given(y), x, frame)

    words = " ".join(word.text.lower() for word in c.span if word.position < nominal.head.position)
    return replace(nominal, text=f"{words} {nominal.head.lemma}", extreme=_unrivalled(c, c.position, rivals))


@meaning
def extreme_of(c: Context, graded: Graded, whole: NounPhrase) -> Nominal:
    head = whole.nominal.head if whole.nominal else Token("", c.span[-1].position, "", "thing")
    members = whole.members or c.refuse(c.position, "what follows “of” must be a definite plural.")
    return extreme(c, graded, Nominal(head._replace(terminal="NOUN_S"), head.lemma, members))


@meaning
def extreme_of_all(c: Context, graded: Graded) -> VerbPhrase:
    everyone = Nominal(Token("", c.span[-1].position + 1, "NOUN_S", "thing"), "thing", lambda _: all_of([]))
    return VerbPhrase(nouns.predicated(extreme(c, graded, everyone)))


@meaning
def sole(c: Context, nominal: Nominal) -> Nominal:
    return replace(nominal, text=f"only {nominal.text}", extreme=_unrivalled(c, c.position, lambda *_: TRUE))
