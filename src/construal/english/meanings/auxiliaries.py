"""Tense, auxiliaries, and the words that come before a verb."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

from construal.english.context import Context, meaning
from construal.english.meanings.coordination import in_box, negation
from construal.english.meanings.embedding import build_embedded_formula
from construal.english.meanings.noun_phrases import only
from construal.english.phrases import Property, Token, VerbPhrase
from construal.logic import Entity, Formula, all_of

FREQUENCIES = {
    word: name
    for name, words in {
        "always": "invariably",
        "almost always": "nearly always",
        "usually": "generally, typically, normally, mostly",
        "often": "frequently, commonly",
        "sometimes": "occasionally",
        "rarely": "seldom",
        "almost never": "hardly ever",
        "never": "never",
    }.items()
    for word in [name, *words.split(", ")]
}

_ASCENDING = ["often", "usually", "almost always", "always"]
_CONFIDENT = ("certainly", "definitely", "surely", "clearly")
_TENSES = {"was": "did", "were": "did", "did": "did", "will": "will", "shall": "will"}


def mapped(phrase: VerbPhrase, change: Callable[[Property], Property], **facts: Any) -> VerbPhrase:
    """The phrase with its meaning changed, and likewise what its first word operates on."""
    inner = phrase.inner and mapped(phrase.inner, change, **facts)
    return replace(phrase, apply=change(phrase.apply), inner=inner, **facts)


def tensed(c: Context, phrase: VerbPhrase, tense: str) -> VerbPhrase:
    return mapped(phrase, lambda inner: c.under(inner, tense=tense, mood="", extra=()), tense=tense)


@meaning
def present(c: Context, phrase: VerbPhrase) -> VerbPhrase:
    c.antecedent = phrase
    if phrase.verb in c.lexicon.verbs["unchanging"] and c.span[0].text.lower() == phrase.verb:
        # "They read" is in whichever tense the other sentences have.
        return mapped(tensed(c, phrase, ""), lambda inner: c.under(inner, general=True))
    return tensed(c, phrase, "")


@meaning
def past(c: Context, phrase: VerbPhrase) -> VerbPhrase:
    c.antecedent = phrase
    return tensed(c, phrase, "did")


@meaning
def perfect(c: Context, phrase: VerbPhrase) -> VerbPhrase:
    """After a modal. "Must have left" is "left", but "could have left" and "will have left" are not."""

    def earlier(inner: Property) -> Property:
        return lambda x: (
            build_embedded_formula(c, "have", inner, x)
            if c.mood or c.tense == "will"
            else c.under(inner, tense="did")(x)
        )

    return mapped(phrase, earlier, verb="have", aspect="perfect")


@meaning
def future(c: Context, phrase: VerbPhrase) -> VerbPhrase:
    def later(inner: Property) -> Property:  # what was going to happen may not have
        return lambda x: (
            build_embedded_formula(c, "go_to", inner, x)
            if c.tense == "did"
            else c.under(inner, tense="will")(x)
        )

    return mapped(phrase, later)


@meaning
def likely_to(c: Context, word: Token, phrase: VerbPhrase) -> VerbPhrase:
    """The infinitive is in whichever tense the other sentences have."""
    return operator(c, word, mapped(phrase, lambda inner: c.under(inner, general=True)))


@meaning
def able(c: Context, phrase: VerbPhrase) -> VerbPhrase:
    return mapped(
        phrase, lambda inner: lambda x: c.under(inner, mood="could" if c.tense == "did" else "can")(x)
    )


@meaning
def be(c: Context, phrase: VerbPhrase) -> VerbPhrase:
    def under_mood(inner: Property) -> Property:
        return lambda x: build_embedded_formula(c, "be", inner, x) if c.mood else inner(x)

    return mapped(phrase, under_mood, verb="be")


@meaning
def auxiliary(c: Context, word: Token, phrase: VerbPhrase) -> VerbPhrase:
    lemma = word.lemma
    c.antecedent = _denied(phrase) or phrase
    if word.terminal.startswith("HAVE"):
        return tensed(c, phrase, "did")
    if lemma == "might":
        return operator(c, word._replace(lemma="perhaps"), tensed(c, phrase, ""))
    if lemma in ("can", "could", "may"):
        return _possible(c, lemma, phrase)
    if lemma in ("must", "should"):
        return required(c, lemma, phrase)
    return tensed(c, phrase, _TENSES.get(lemma, ""))


def _possible(c: Context, modal: str, phrase: VerbPhrase) -> VerbPhrase:
    denied = _denied(phrase)
    # "May not leave" forbids, but "may not be rich" can also say that the opposite is possible.
    if (
        modal == "may"
        and denied
        and denied.verb in ("be", "have")
        and c.choose("may not", [1, 1], in_question=0)
    ):
        return VerbPhrase(c.under(lambda x: build_embedded_formula(c, modal, phrase, x), tense="", mood=""))
    return mapped(phrase, lambda inner: c.under(inner, tense="", mood=modal, extra=()))


def _denied(phrase: VerbPhrase) -> VerbPhrase | None:
    """What follows "not", if the phrase begins with that."""
    return phrase.inner if phrase.operator and phrase.operator.lemma == "not" else None


def required(c: Context, modal: str, phrase: VerbPhrase) -> VerbPhrase:
    denied = _denied(phrase)
    if modal == "must" and not _sets_a_rule(c, denied or phrase):
        return tensed(c, phrase, "")

    def apply(x: Entity) -> Formula:
        rule = build_embedded_formula(c, modal, phrase, x)
        return rule & ~build_embedded_formula(c, modal, denied, x) if denied else rule

    return VerbPhrase(c.under(apply, tense="", mood=""))


def _sets_a_rule(c: Context, phrase: VerbPhrase) -> bool:
    """As "must leave" does. "Must have left" draws a conclusion, and "must be quiet" can do either."""
    if phrase.verb in ("be", "have"):
        return phrase.aspect != "perfect" and bool(c.choose("must", [9, 1], in_question=0))
    c.seen.obligation_is_stated |= c.asserted
    return c.seen.obligation_is_stated


@meaning
def elided(c: Context, word: Token, negative: Token | None) -> VerbPhrase:
    """The latest verb phrase again, as in "Bob does too"."""
    complex_ = c.antecedent and c.antecedent.verb in c.lexicon.verbs["saying"] | c.lexicon.verbs["control"]
    if c.antecedent is None or complex_ or c.number in c.known.reports:
        c.refuse(word, f"a verb is missing after “{word.text}”, and no simple one came before.")
    phrase = mapped(c.antecedent, lambda inner: c.under(inner, elided=True), objects=())
    terminal = "HAVE" if word.lemma in ("has", "have", "had") else word.terminal
    return auxiliary(
        c, word._replace(terminal=terminal), operator(c, negative, phrase) if negative else phrase
    )


@meaning
def operator(c: Context, word: Token, phrase: VerbPhrase) -> VerbPhrase:
    """A word before a verb. Those that can reach over the subject are marked, for `statement` to take up."""
    lemma = FREQUENCIES.get(word.lemma, word.lemma)
    apply: Property
    if lemma in ("not", "no longer"):
        _refuse_doubt(c, word)
        apply = negation(c, phrase).apply
    elif lemma in FREQUENCIES:
        apply = _how_often(c, lemma, word.position, phrase)
    elif lemma in c.lexicon.probabilities:
        apply = partial(refuse_hedge, c, word)
    elif lemma == "only":
        return _only_object(c, word, phrase)
    elif lemma in ("all", "each", "both"):
        apply = phrase.apply
    else:
        return phrase
    return replace(phrase, apply=apply, operator=word._replace(lemma=lemma), inner=phrase)


def _refuse_doubt(c: Context, negative: Token) -> None:
    """ "Certainly" can be ignored, but "not certainly guilty" does not say "not guilty"."""
    following = next((word for word in c.words if word.position > negative.position), None)
    if following and following.text.lower() in _CONFIDENT:
        c.refuse(following.position, f"“not {following.text}” is not covered.")


def refuse_hedge(c: Context, word: Token, *_: Entity) -> NoReturn:
    c.refuse(word, f"“{word.text}” must qualify a whole statement, or what follows an “if”.")


def _how_often(c: Context, frequency: str, position: int, phrase: VerbPhrase) -> Property:
    """Of one individual, each step from "sometimes" to "always" is a property that entails the one before."""
    plain = in_box(c, position, "frequency", c.under(phrase, downward=frequency == "never"))
    habitual = phrase.aspect == "event" and not phrase.operator

    def at_least(step: str, x: Entity) -> Formula:
        steps = _ASCENDING[: _ASCENDING.index(step) + 1] if step in _ASCENDING else []
        ever = plain(x) if habitual else plain(x) | build_embedded_formula(c, "sometimes", phrase, x)
        formulas = (build_embedded_formula(c, one.replace(" ", "_"), phrase, x) for one in steps)
        return all_of([plain(x) if step == "always" else ever, *formulas])

    opposite = {"never": "sometimes", "rarely": "often", "almost never": "often"}.get(frequency)
    return (lambda x: ~at_least(opposite, x)) if opposite else lambda x: at_least(frequency, x)


def _only_object(c: Context, word: Token, phrase: VerbPhrase) -> VerbPhrase:
    if len(phrase.objects) != 1:
        c.refuse(word, "put “only” just before the noun that it is about.")
    (focus,) = phrase.objects
    with c.using(span=[]):
        narrowed = only(c, focus)
    return replace(
        phrase,
        apply=lambda x: narrowed(lambda y: c.under(phrase, raised={**c.raised, id(focus): y})(x)),
        objects=(),
    )
