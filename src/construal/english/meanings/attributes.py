"""What follows "be": adjectives, nouns, names and places."""

from collections.abc import Sequence
from dataclasses import replace

from construal.english.context import Context, meaning
from construal.english.dictionary import look_up
from construal.english.discourse import X, described_before, entity_of, gender_of, mention
from construal.english.meanings import mutual, nouns, reference
from construal.english.meanings.adjuncts import preposition
from construal.english.meanings.coordination import negation
from construal.english.meanings.embedding import build_embedded_formula, is_opaque
from construal.english.meanings.events import with_adjuncts
from construal.english.meanings.noun_phrases import as_object
from construal.english.meanings.scales import positive
from construal.english.meanings.tense import state, timed
from construal.english.meanings.verbs import action
from construal.english.phrases import Adjunct, Determiner, Modifier, Nominal, NounPhrase, Token, VerbPhrase
from construal.logic import Entity, Formula, Predicate, more
from construal.logic.terms import Described, Referent

_OPPOSITES = {
    "below": "above",
    "left": "right",
    "behind": "in front",
    "before": "after",
    "south": "north",
    "west": "east",
}


@meaning
def adjective(c: Context, intensifiers: Sequence[Token], word: Token) -> VerbPhrase:
    plain = VerbPhrase(lambda x: positive(c, word.lemma, x, intensifiers), word.lemma)
    if (link := mutual.link(c, word.lemma)) is None:
        return plain
    return mutual.among_subjects(
        c, plain, lambda other: adjective_with(c, word, preposition(c, word._replace(lemma=link), other))
    )


@meaning
def adjective_for(c: Context, intensifiers: Sequence[Token], word: Token, noun: Nominal) -> VerbPhrase:
    relative = nouns.for_class(c, word.lemma, intensifiers, noun.core, noun.text.replace(" ", "_"))
    return VerbPhrase(lambda x: noun.core(x) & relative(x))


def _placed(c: Context, first: str, adjunct: Adjunct) -> VerbPhrase:
    def holds(x: Entity, modifiers: list[Modifier]) -> Formula:
        ((name, entities),) = modifiers
        name = f"{first}_{name}".removeprefix("_")
        return state(c, name, name.replace("_", " ") + " {}" * len(entities), x, *entities)

    objects = (adjunct.object,) if adjunct.object else ()
    return VerbPhrase(
        lambda x: with_adjuncts([adjunct], lambda some: holds(x, some)), adjunct.preposition, objects=objects
    )


@meaning
def adjective_with(c: Context, word: Token, complement: Adjunct) -> VerbPhrase:
    """Being good at chess is not being good, so nothing can be dropped."""
    phrase = _placed(c, word.lemma, complement)
    if complement.object and is_opaque(c, f"{word.lemma}_{complement.preposition}", complement.object):
        return VerbPhrase(lambda x: build_embedded_formula(c, f"be_{word.lemma}", phrase, x), opaque=True)
    if mutual.link(c, word.lemma) == complement.preposition:  # but whoever is married to Bob is married
        return replace(phrase, apply=lambda x: positive(c, word.lemma, x) & phrase(x))
    return phrase


@meaning
def located(c: Context, word: Token, phrase: NounPhrase) -> VerbPhrase:
    if word.lemma == "without":
        return negation(c, located(c, word._replace(lemma="with"), phrase))
    is_attribute = word.terminal == "NOUN_PREPOSITION" or word.text.lower() == "without"
    if word.lemma == "with" and is_attribute and phrase.kind not in ("name", "definite"):
        return action(c, "have", [phrase], [])  # a man with a beard has a beard
    where = _placed(c, "", preposition(c, word, phrase))
    return replace(where, apply=c.under(where.apply, oblique=True))


@meaning
def ordered(c: Context, word: Token, phrase: NounPhrase) -> VerbPhrase:
    """Being above or to the left of something is a comparison, and so transitive."""
    direction = word.lemma.removeprefix("to the ").removesuffix(" of")
    scale = _OPPOSITES.get(direction, direction).replace(" ", "_")
    other = as_object(c, phrase)

    def apply(x: Entity) -> Formula:
        name = timed(c, f"far_{scale}", x)
        return other(lambda y: more(Predicate(name), *[x, y][:: -1 if direction in _OPPOSITES else 1]))

    return VerbPhrase(c.under(apply, oblique=True))


@meaning
def place(c: Context, word: Token) -> VerbPhrase:
    return VerbPhrase(lambda x: state(c, word.lemma, word.lemma, x))


@meaning
def predicate_noun(c: Context, nominal: Nominal) -> VerbPhrase:
    c.seen.person_is_predicated |= nominal.head.lemma == "person" and nominal.simple
    plain = VerbPhrase(nouns.predicated(nominal), "be a")
    if nominal.owned:
        return plain
    if not nominal.plural and nominal.head.lemma in c.lexicon.nouns["collective"]:
        return mutual.forming(c, plain)
    if nominal.plural and nominal.head.lemma in c.lexicon.nouns["reciprocal"]:
        return mutual.among_subjects(c, plain, lambda other: predicate_possession(c, other, [nominal]))
    return plain


@meaning
def no_such(c: Context, nominal: Nominal) -> VerbPhrase:
    return negation(c, predicate_noun(c, nominal))


@meaning
def identity(c: Context, phrase: NounPhrase) -> VerbPhrase:
    """A capital alone does not make a name: "Al is Wuggish" says what Al is like."""
    first, *rest = phrase.name
    key = first.text.lower()
    named = bool(rest) or key in c.known.names or key in c.lexicon.first_names

    def apply(x: Entity) -> Formula:
        if named or (
            isinstance(x, Described) and first.text[0].isupper() and "adj" not in look_up(first.text)
        ):
            return phrase(x.same_as)
        return positive(c, key, x)

    if not named:
        del c.mentions[-1][c.place(first.position)[1]]
    return VerbPhrase(apply)


@meaning
def one_of(c: Context, determiner: Determiner, whole: NounPhrase) -> VerbPhrase:
    if determiner.word != "1" or not whole.members:
        c.refuse(c.position, "after “is”, only “one of” and a definite plural is covered.")
    return VerbPhrase(whole.members)


def _fits(c: Context, nominal: Nominal, x: Entity) -> Formula:
    """That `x` fits a description, which later uses of it can then stand for."""
    head = nominal.head
    if c.asserted and not c.boxes and not x.free and not nominal.plural:
        description = reference.describe(c, nominal)
        earlier = described_before(c, head.position, head.headword, description)
        if earlier and isinstance(referent := entity_of(c, earlier()), Referent):
            return x.same_as(referent)
        entity = x.referent if isinstance(x, Described) else x
        one = mention(c, head.position, head.headword, gender_of(c, head.lemma, False), entity=entity)
        one.descriptions.append((X, description))
    return nouns.predicated(nominal)(x)


@meaning
def predicate_definite(c: Context, nominal: Nominal) -> VerbPhrase:
    if nominal.extreme:
        return VerbPhrase(lambda x: _fits(c, nominal, x))
    phrase = reference.definite(c, nominal)
    return VerbPhrase(lambda x: phrase(x.same_as))


@meaning
def predicate_possession(c: Context, owner: NounPhrase, chain: Sequence[Nominal]) -> VerbPhrase:
    """Bob's friend need not be his only one."""
    last = reference.possessed(c, owner, chain[:-1]) if chain[:-1] else owner

    def apply(x: Entity) -> Formula:
        return c.under(last, subject=None)(lambda who: _fits(c, reference.owned_by(c, who, chain[-1]), x))

    return VerbPhrase(apply)
