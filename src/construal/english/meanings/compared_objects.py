"""Comparisons made through a verb's object."""

from construal.english.context import Context, meaning
from construal.english.meanings import nouns, verbs
from construal.english.meanings.comparison import Graded, against, compare, standard
from construal.english.meanings.events import acts_on
from construal.english.meanings.noun_phrases import how_many
from construal.english.meanings.quantity import Comparing
from construal.english.phrases import Nominal, NounPhrase, Token, VerbPhrase
from construal.logic import Entity, Formula, Number, every, some


@meaning
def better_object(
    c: Context, verb: Token, graded: Graded, nominal: Nominal, rival: NounPhrase, auxiliary: Token | None
) -> VerbPhrase:
    """As in "has a faster car than Bob": than any that Bob has, or, after "than Bob is", than Bob."""
    frame = nouns.scale_for(c, graded.adjective, nominal.kind or nominal.head.lemma)

    kind = nouns.restrictor(c, nominal)

    def has(x: Entity, y: Entity) -> Formula:
        return acts_on(c, verb.lemma, x, y, nominal)

    def better(y: Entity, other: NounPhrase) -> Formula:
        return c.under(compare, tense=None)(c, graded, None, other, y, frame)

    def surpasses(y: Entity) -> Formula:
        if auxiliary and auxiliary.lemma in ("is", "are", "was", "were"):
            return better(y, rival)
        return rival(lambda who: every(lambda z: kind(z) & has(who, z), lambda z: better(y, verbs.given(z))))

    return VerbPhrase(lambda x: some(kind, lambda y: has(x, y) & surpasses(y)), verb.lemma)


@meaning
def rival(c: Context, phrase: NounPhrase, verb: Token | None) -> tuple[NounPhrase, Token | None]:
    return phrase, verb


@meaning
def more_objects(
    c: Context,
    verb: Token,
    particle: Token | None,
    comparing: Comparing,
    nominal: Nominal,
    other: tuple[NounPhrase, Token | None],
) -> VerbPhrase:
    """As in "won more games than Bob did", "than Bob lost" or "than prizes"."""
    phrase, second = other

    def number(word: Token, noun: Nominal, x: Entity) -> Number:
        relation = verbs.lemma_of(word, particle if word is verb else None)
        return how_many(c, noun, lambda y: acts_on(c, relation, x, y, noun))

    def apply(x: Entity) -> Formula:
        own = number(verb, nominal, x)
        # Whether dogs eat or are eaten is in doubt only where the subject is a kind too.
        kind = phrase.nominal if phrase.kind == "generic" and not second else None
        if kind and not (x.free and c.choose(f"more {nominal.text} than {kind.text}", [1, 1])):
            return comparing.test(own, number(verb, kind, x))
        theirs = second if second and second.terminal == "VERB_ANY" else verb
        return against(c, x, standard(c, phrase), lambda y: comparing.test(own, number(theirs, nominal, y)))

    return VerbPhrase(apply, verb.lemma)
