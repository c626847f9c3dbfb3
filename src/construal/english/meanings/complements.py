"""Verbs that take a clause, an infinitive or an adjective."""

from collections.abc import Sequence

from construal.english.context import Context, meaning
from construal.english.meanings.auxiliaries import mapped, required
from construal.english.meanings.embedding import build_embedded_formula
from construal.english.meanings.noun_phrases import as_object
from construal.english.meanings.verbs import action
from construal.english.phrases import Adjunct, Clause, NounPhrase, Token, VerbPhrase
from construal.logic import Entity, Formula
from construal.logic.terms import TRUE


@meaning
def attitude(c: Context, verb: Token, clause: Clause) -> VerbPhrase:
    def apply(x: Entity) -> Formula:
        held = build_embedded_formula(c, verb.lemma, lambda _: clause(), x, transparent=False)
        return held & clause() if verb.lemma in c.lexicon.verbs["factive"] else held

    c.seen.reports.add(c.number)
    return VerbPhrase(apply, verb.lemma)


@meaning
def directing(c: Context, verb: Token, agent: NounPhrase, infinitive: VerbPhrase) -> VerbPhrase:
    doer = as_object(c, agent)
    return VerbPhrase(
        lambda x: build_embedded_formula(c, verb.lemma, lambda _: doer(c.of_subject(infinitive)), x),
        verb.lemma,
    )


@meaning
def control(c: Context, verb: Token, infinitive: VerbPhrase) -> VerbPhrase:
    lemma = verb.lemma
    if verb.text.lower() == "used":
        return mapped(infinitive, lambda inner: c.under(inner, tense="used"), verb=lemma)
    if lemma == "have":
        return required(c, "must", infinitive)
    if lemma in c.lexicon.verbs["implicative"]:
        return VerbPhrase(infinitive.apply, lemma)
    if lemma in c.lexicon.verbs["failing"]:
        return VerbPhrase(lambda x: ~infinitive(x), lemma)
    return purpose(c, verb, infinitive)


@meaning
def purpose(c: Context, verb: Token, infinitive: VerbPhrase) -> VerbPhrase:
    return VerbPhrase(lambda x: build_embedded_formula(c, f"{verb.lemma}_to", infinitive, x), verb.lemma)


@meaning
def passive_control(c: Context, verb: Token, infinitive: VerbPhrase) -> VerbPhrase:
    return purpose(c, verb._replace(lemma=f"be_{verb.text.lower()}"), infinitive)


@meaning
def adjective_to(c: Context, adjective: Token, infinitive: VerbPhrase) -> VerbPhrase:
    return passive_control(c, adjective, infinitive)


@meaning
def gerund(c: Context, verb: Token, phrase: VerbPhrase) -> VerbPhrase:
    def apply(x: Entity) -> Formula:
        whole = build_embedded_formula(c, verb.lemma, phrase, x)
        # Whoever stopped smoking smoked.
        return whole & phrase(x) if verb.lemma in c.lexicon.verbs["ceasing"] and c.tense == "did" else whole

    return VerbPhrase(apply, verb.lemma)


@meaning
def linking(c: Context, verb: Token, attribute: VerbPhrase) -> VerbPhrase:
    return gerund(c, verb, attribute)


@meaning
def perception(c: Context, verb: Token, agent: NounPhrase, phrase: VerbPhrase) -> VerbPhrase:
    """What one sees or makes happen, happens."""
    doer, deed = as_object(c, agent), c.of_subject(phrase)

    def apply(x: Entity) -> Formula:
        return doer(
            lambda y: (
                build_embedded_formula(c, verb.lemma, lambda _: deed(y), x)
                & (deed(y) if not c.mood else TRUE)
            )
        )

    return VerbPhrase(apply, verb.lemma, aspect="event")


@meaning
def causative(
    c: Context, verb: Token, phrase: NounPhrase, participle: Token, adjuncts: Sequence[Adjunct]
) -> VerbPhrase:
    return action(c, f"{verb.lemma}_{participle.text.lower()}", [phrase], adjuncts)
