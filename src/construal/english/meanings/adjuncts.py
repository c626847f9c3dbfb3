"""Adverbs and prepositional phrases that go with a verb."""

from collections.abc import Sequence

from construal.english.context import Context, meaning
from construal.english.meanings.embedding import summary
from construal.english.meanings.measures import Measure, parse_unit
from construal.english.meanings.noun_phrases import as_object
from construal.english.meanings.tense import state
from construal.english.phrases import Adjunct, Modifier, NounPhrase, Token


@meaning
def adverb(c: Context, intensifiers: Sequence[Token], word: Token) -> Adjunct:
    modifiers = [Modifier(word.lemma), *(Modifier(f"{one.lemma}_{word.lemma}") for one in intensifiers)]
    return Adjunct(lambda rest: rest(modifiers), adverb=(*intensifiers, word))


@meaning
def preposition(c: Context, word: Token, phrase: NounPhrase) -> Adjunct:
    name, phrase = word.lemma.replace(" ", "_"), as_object(c, phrase)
    noun = phrase.nominal
    if name in ("before", "after") and phrase.kind == "universal" and c.has("EVERYONE") and not c.has("ELSE"):
        c.refuse(word, f"write “{word.text} everyone else”, since no one is {word.text} themselves.")
    # "At home" and "on time" speak of no thing, unless the problem has more to say of homes or time.
    if phrase.mass and noun and noun.simple and noun.head.lemma not in c.known.nominals:
        return Adjunct(lambda rest: rest([Modifier(f"{name}_{noun.head.lemma}")]), name)
    if name == "without" and phrase.kind not in ("name", "definite"):
        return Adjunct(lambda rest: rest([_lacking(c, phrase)]), name)
    return Adjunct(lambda rest: c.scoping(phrase, lambda y: rest([Modifier(name, (y,))])), name, phrase)


def _lacking(c: Context, phrase: NounPhrase) -> Modifier:
    """ "Without a hat" is about no hat in particular, so it is kept whole."""
    label, entities = summary(
        c, lambda x: c.under(phrase, downward=True)(lambda y: state(c, "with", "with {}", x, y)), None, True
    )
    return Modifier(f"without[{label}]", tuple(entities))


@meaning
def duration(c: Context, word: Token, measure: Measure) -> Adjunct:
    amounts = [(value, parse_unit(c, "", name)) for value, name in measure.quantity + measure.upper]
    parts = [f"{float(unit.to_base(value)):.12g}_{unit.base.replace(' ', '_')}" for value, unit in amounts]
    name = "_".join([word.lemma, *measure.bound.split(), *parts])
    return Adjunct(lambda rest: rest([Modifier(name)]))


@meaning
def no_adjunct(c: Context) -> Adjunct:
    return Adjunct(lambda rest: rest([]), preposition="none")


@meaning
def final_frequency(c: Context, word: Token) -> Adjunct:
    return Adjunct(lambda _: c.refuse(word, f"put “{word.text}” before the verb."), adverb=(word,))
