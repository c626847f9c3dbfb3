"""Subjects with their predicates, and whole sentences."""

from dataclasses import replace
from itertools import pairwise

from construal.english.context import Context, meaning
from construal.english.meanings import auxiliaries, nouns, verbs
from construal.english.meanings.coordination import in_box, negation
from construal.english.meanings.events import JOINTLY
from construal.english.meanings.noun_phrases import (
    EVERY,
    GENERIC,
    SOME,
    as_object,
    determined,
    how_many,
    only,
    quantified,
)
from construal.english.meanings.quantity import Comparing, simple, tally
from construal.english.meanings.reference import WEATHER
from construal.english.phrases import (
    Adjunct,
    Clause,
    Determiner,
    Modifier,
    Nominal,
    NounPhrase,
    Property,
    Token,
    VerbPhrase,
)
from construal.logic import Formula, all_of, proportion, share, some, thing
from construal.logic.rewrite import conjuncts
from construal.logic.terms import TRUE, Hedged

_ADVERBS = {
    "always": simple("every", "universal"),
    "almost always": simple("almost_all", "proportional"),
    "usually": simple("usually", "proportional"),
    "often": simple("often", "proportional"),
    "sometimes": simple("some", "other"),
    "rarely": simple("rarely", "negative"),
    "almost never": simple("almost_no", "negative"),
    "never": simple("no", "negative"),
}
_GENERAL = ("universal", "generic", "negative", "proportional")
_POSSIBILITY_WORDS = ("perhaps", "maybe", "possibly")
_AS_WRITTEN = [7, 3]
"""The odds that quantifiers take scope in the order in which they are written."""


@meaning
def stated(c: Context, sentence: Clause) -> Formula:
    whole = sentence if c.asserted else in_box(c, 0, "question", sentence)
    c.other_tenses = set()
    first = whole()
    # A general statement holds in each of the tenses that the problem tells apart.
    others = [c.under(whole, instance=tense)() for tense in sorted(c.other_tenses - {""})]
    return all_of(dict.fromkeys(conjuncts([first, *others]))) if others else first


@meaning
def asked(c: Context, question: Clause) -> Formula:
    return stated(c, Clause(c.under(question, downward=True)))


def chance_of(c: Context, word: Token) -> tuple[float, float]:
    return (float(word.number), 0.0) if word.terminal == "SHARE" else c.lexicon.probabilities[word.lemma]


def adverbial_quantifier(c: Context, word: Token | None) -> Determiner | None:
    """What "usually" or "probably" says of a kind."""
    if word is None or (word.lemma not in c.lexicon.probabilities and word.terminal != "SHARE"):
        return word and _ADVERBS.get(word.lemma)
    chance, spread = chance_of(c, word)
    margin = min(spread, chance / 2, (1 - chance) / 2)

    def quantify(_: Nominal, restrictor: Property, scope: Property) -> Formula:
        if not spread:
            return proportion(restrictor, scope, chance)
        number = share(restrictor, scope)
        if word.lemma in _POSSIBILITY_WORDS:
            return number > 0
        return (number >= round(chance - margin, 6)) & (number <= round(chance + margin, 6))

    return Determiner(word.lemma, "proportional", quantify)


def hedge(c: Context, word: Token, condition: Formula, claim: Formula) -> Formula:
    chance, spread = chance_of(c, word)
    if len(c.boxes) > (not c.asserted):
        auxiliaries.refuse_hedge(c, word)
    if not c.asserted and (word.terminal == "SHARE" or chance == 0.5):
        c.refuse(word, f"ask this without “{word.text}”: the answer is its probability.")
    if word.terminal == "SHARE" and chance in (0, 1):
        return condition.implies(claim if chance else ~claim)
    return Hedged(f"{chance:g}" if word.terminal == "SHARE" else word.lemma, chance, spread, condition, claim)


@meaning
def stated_chance(c: Context, number: Token) -> Token:
    if not 0 <= number.number <= 1:
        c.refuse(number, "a chance must lie between 0 and 100 percent.")
    return number


@meaning
def hedged(c: Context, word: Token, clause: Clause) -> Clause:
    if word.terminal == "SHARE" and word.number in (0, 1):
        return clause if word.number else negation(c, clause)
    claim = in_box(c, word.position, "hedge", clause)
    return Clause(lambda: hedge(c, word, TRUE, claim()), hedge=word, inner=clause)


@meaning
def truth(c: Context, negative: Token | None, word: Token, clause: Clause) -> Clause:
    if negative and word.lemma == "certain":
        c.refuse(word, "“not certain” is not covered.")
    return negation(c, clause) if bool(negative) != (word.lemma == "false") else clause


@meaning
def statement(c: Context, subject: NounPhrase, predicate: VerbPhrase) -> Clause:
    if subject.name and subject.name[0].lemma == "it" and predicate.verb in c.lexicon.verbs["weather"]:
        subject = verbs.given(WEATHER)
    if c.asserted:
        c.seen.asserted_verbs.add(predicate.verb)
    return (
        _existence(c, subject, predicate)
        or _with_operator_outside(c, subject, predicate)
        or _predication(c, _with_force(c, subject, predicate), predicate)
    )


def _existence(c: Context, subject: NounPhrase, predicate: VerbPhrase) -> Clause | None:
    """ "Unicorns exist" says that there are some."""
    word, noun = predicate.operator, subject.nominal
    if predicate.verb != "exist" or not noun or subject.kind == "definite" or predicate.objects:
        return None
    if word and (
        word.lemma != "not" or subject.kind not in ("generic", "indefinite") or _is(subject, "some")
    ):
        c.refuse(word, "say this with “there are”.")
    return existential(c, noun.head, word, subject)


def _with_operator_outside(c: Context, subject: NounPhrase, predicate: VerbPhrase) -> Clause | None:
    """Where a word before the verb, such as "usually", quantifies over the subject or reaches over it."""
    word, inner, noun = predicate.operator, predicate.inner, subject.nominal
    if not (word and inner):
        return None
    a_kind = subject.determiner is GENERIC or _could_be_generic(subject, predicate) or _is(subject, "the")
    adverb = adverbial_quantifier(c, word)
    if adverb and noun and (a_kind or (subject.kind == "universal" and word.lemma not in _ADVERBS)):
        return statement(c, quantified(c, adverb, noun), inner)
    if word.lemma in c.lexicon.probabilities:
        return hedged(c, word, statement(c, subject, inner))
    if word.lemma in ("all", "each", "both"):
        return statement(
            c, quantified(c, EVERY, noun) if noun and a_kind and not subject.size else subject, inner
        )
    return _not_outside(c, subject, predicate, a_kind) if word.lemma == "not" else None


def _predication(c: Context, subject: NounPhrase, predicate: VerbPhrase) -> Clause:
    group = replace(subject, separately=any(word.text.lower() in ("both", "each") for word in c.span))
    wide, scope = _wide_object(c, subject, predicate), c.of_subject(predicate, group)
    if _acts_jointly(c, group, predicate):
        scope = c.under(scope, fronted=(Modifier(JOINTLY),))
    if _is_being_created(c, predicate):
        subject = replace(subject, apply=c.under(subject.apply, creating=True))
        scope = c.under(scope, creating=False)
    general = subject.kind in _GENERAL and not predicate.tense

    def apply() -> Formula:
        with c.using(subject=None, general=c.general or (general and c.asserted and not c.boxes)):
            if wide is None:
                return subject(scope)
            return wide(lambda y: c.under(subject, raised={**c.raised, id(wide): y})(scope))

    return Clause(apply, subject, predicate)


def _acts_jointly(c: Context, subject: NounPhrase, predicate: VerbPhrase) -> bool:
    """Whether a plural subject is read collectively. It is a choice where a group can do the action."""
    is_plural = bool(subject.conjuncts) or bool(
        subject.nominal and subject.nominal.plural and subject.kind in ("definite", "other")
    )
    if not is_plural or subject.separately or predicate.verb not in c.lexicon.verbs["collective"]:
        return False
    has_one_object = any(
        not (one.mass or (one.nominal and one.nominal.plural)) for one in predicate.objects[:1]
    )
    return has_one_object and bool(c.choose(f"{predicate.verb} together", [1, 1], in_question=0))


def _is_being_created(c: Context, predicate: VerbPhrase) -> bool:
    """As in "a house is being built" and "a house will be built"."""
    is_unfinished = predicate.aspect == "ongoing" or predicate.tense == "will"
    verbs = (word.analyses["VERB_EN"].lemmas[0] for word in c.span if "VERB_EN" in word.analyses)
    is_passive = predicate.verb == "be" or predicate.verb.startswith("be ")
    return is_unfinished and is_passive and not c.lexicon.verbs["creating"].isdisjoint(verbs)


def _is(phrase: NounPhrase, *determiners: str) -> bool:
    return phrase.determiner is not None and phrase.determiner.word in determiners


def _could_be_generic(subject: NounPhrase, predicate: VerbPhrase) -> bool:
    return _is(subject, "a", "an") and not predicate.tense and predicate.aspect != "ongoing"


def _with_force(c: Context, subject: NounPhrase, predicate: VerbPhrase) -> NounPhrase:
    """A bare plural can be about some, and "a dog" about dogs in general."""
    if not (noun := subject.nominal):
        return subject
    if subject.determiner is GENERIC:
        episode = predicate.tense != "" and predicate.aspect == "event"
        if predicate.aspect == "ongoing" or (
            episode and c.choose(f"some {noun.text}", [9, 1], in_question=1)
        ):
            return quantified(c, SOME, noun)
    elif _could_be_generic(subject, predicate) and _is_main_clause(c):
        referred_to = c.place(noun.head.position) in c.known.lifted.get(None, ())
        if referred_to or any(_is(one, "every", "each") for one in predicate.objects):
            return subject
        defining, interrogative = predicate.verb == "be a", "AUXILIARY" in c.words[0].analyses
        in_question = None if defining and interrogative else 1
        # "A dog is in the garden" is no rule, even in a logic exercise.
        if not c.choose(f"any {noun.text}", [9, 1], in_question, by_convention=not _is_locative(c)):
            return quantified(c, EVERY if defining else GENERIC, noun)
    return subject


def _is_locative(c: Context) -> bool:
    """Whether the clause being built has "is" directly before a preposition or a word such as "outside"."""
    return any(
        "BE_S" in word.analyses and following.analyses.keys() & {"PREPOSITION", "PLACE"}
        for word, following in pairwise(c.span)
    )


def _is_main_clause(c: Context) -> bool:
    outside = (word for word in c.words if word not in c.span)
    return all(word.analyses.keys() & {"STOP", "OPENER", '","'} for word in outside)


def _not_outside(c: Context, subject: NounPhrase, predicate: VerbPhrase, a_kind: bool) -> Clause | None:
    """Where "not" takes scope over the subject, or over an adverb that quantifies over it."""
    inner = predicate.inner
    assert inner
    assert predicate.operator
    if inner.operator and inner.inner and (a_kind or inner.operator.lemma in c.lexicon.probabilities):
        if inner.operator.lemma == "usually" or inner.operator.lemma in c.lexicon.probabilities:
            # "Do not usually fly" says that they usually do not.
            denial = auxiliaries.operator(c, predicate.operator, inner.inner)
            return statement(c, subject, auxiliaries.operator(c, inner.operator, denial))
        if inner.operator.lemma in _ADVERBS:
            return negation(c, statement(c, subject, inner))
    floating = inner.operator is not None and inner.operator.lemma in ("all", "both")
    # "Every horse didn't jump" may deny only that all did. A rule in the present tense is read as written.
    reported = _is(subject, "every", "all") and predicate.tense != ""
    if floating or (reported and _inverted(c, "not", predicate)):
        return negation(c, statement(c, subject, inner))
    return None


def _inverted(c: Context, outer: str, predicate: VerbPhrase) -> bool:
    """Whether scope goes against word order. A question that rewords a premise is meant as it is written."""
    reworded = predicate.verb.removeprefix("be ") in c.seen.asserted_verbs
    name = f"scope of {outer} {predicate.verb}"
    return bool(c.choose(name, _AS_WRITTEN, 0 if reworded else None, by_convention=True))


def _wide_object(c: Context, subject: NounPhrase, predicate: VerbPhrase) -> NounPhrase | None:
    """An object that takes scope over the subject."""
    dependent = c.has("POSSESSIVE", "PRONOUN_S", "PRONOUN_P", "REFLEXIVE", "OTHER", "ELSE")
    if dependent or predicate.opaque or any(_is(one, "another") for one in predicate.objects):
        return None
    for phrase in predicate.objects:
        single = (
            phrase.kind == "indefinite" and not phrase.mass and not (phrase.nominal and phrase.nominal.plural)
        )
        if predicate.operator:
            # "Does not like someone" is about someone in particular.
            if (
                predicate.operator.lemma == "not"
                and _is(phrase, "some")
                and subject.kind in ("name", "definite")
            ):
                return phrase
        elif predicate.verb != "have" and (
            (_is(subject, "every", "each") and single)
            or (subject.kind == "indefinite" and _is(phrase, "every", "each"))
        ):
            return phrase if _inverted(c, phrase.kind, predicate) else None
    return None


@meaning
def fronted(c: Context, word: Token, subject: NounPhrase, predicate: VerbPhrase) -> Clause:
    return statement(c, subject, auxiliaries.operator(c, word, predicate))


@meaning
def fronted_adjunct(c: Context, adjunct: Adjunct, subject: NounPhrase, predicate: VerbPhrase) -> Clause:
    if adjunct.adverb and adjunct.adverb[-1].terminal == "FREQUENCY":
        return fronted(c, adjunct.adverb[-1], subject, predicate)
    # "In Rome, most people smoke" is about the people in Rome.
    restricting = subject.kind in _GENERAL and not adjunct.adverb
    if adjunct.preposition != "none" and (restricting or not predicate.takes_adjuncts):
        c.refuse(c.position, "it is unclear what this phrase goes with. Put it after that noun or verb.")
    clause = statement(c, subject, predicate)
    return Clause(lambda: adjunct(lambda modifiers: c.under(clause, fronted=tuple(modifiers))()))


@meaning
def inverted(c: Context, auxiliary: Token, subject: NounPhrase, rest: VerbPhrase) -> Clause:
    return statement(c, subject, auxiliaries.auxiliary(c, auxiliary, rest))


@meaning
def likewise(c: Context, auxiliary: Token, subject: NounPhrase) -> Clause:
    return statement(c, subject, auxiliaries.elided(c, auxiliary, None))


@meaning
def likewise_not(c: Context, negative: Token, auxiliary: Token, subject: NounPhrase) -> Clause:
    return statement(c, subject, auxiliaries.elided(c, auxiliary, negative._replace(lemma="not")))


@meaning
def cleft(c: Context, negative: Token | None, focus: NounPhrase, relative: VerbPhrase) -> Clause:
    """ "It was not Bob who left" still says that someone did."""
    clause = statement(c, focus, relative)
    return Clause(lambda: some(thing, relative) & negation(c, clause)()) if negative else clause


@meaning
def gapped(c: Context, subject: NounPhrase, predicate: VerbPhrase) -> VerbPhrase:
    clause = statement(c, subject, predicate)
    return VerbPhrase(lambda x: c.under(clause, gap=x)())


@meaning
def fronted_preposition(c: Context, word: Token, clause: Clause) -> VerbPhrase:
    if not (clause.predicate and clause.predicate.takes_adjuncts):
        c.refuse(word, f"put “{word.text}” after its verb.")
    return VerbPhrase(lambda x: c.under(clause, fronted=(Modifier(word.lemma.replace(" ", "_"), (x,)),))())


@meaning
def gapped_progressive(c: Context, subject: NounPhrase, auxiliary: Token, rest: VerbPhrase) -> VerbPhrase:
    return gapped(c, subject, auxiliaries.auxiliary(c, auxiliary, verbs.progressive(c, rest)))


@meaning
def existential(c: Context, auxiliary: Token, negative: Token | None, phrase: NounPhrase) -> Clause:
    """In "there are few dogs that swim", the share is of dogs."""
    phrase = as_object(c, phrase)
    noun, determiner, scope = phrase.nominal, phrase.determiner, thing.body
    if noun and noun.simple and noun.head.lemma == "person":  # "three people" leaves room for other things
        c.seen.person_is_predicated = True
    if (
        noun
        and determiner
        and determiner.word in ("many", "few", "very few", "very many", "a lot of", "lots of", "hardly any")
    ):
        if noun.modifiers:
            phrase, scope = (
                quantified(c, determiner, replace(noun, modifiers=noun.modifiers[:-1])),
                noun.modifiers[-1],
            )
        else:
            phrase, scope = quantified(c, determiner, replace(noun, core=thing)), noun.core
    elif noun and determiner and determiner.word.isdecimal():
        phrase = determined(c, tally(c, determiner), noun)
    clause = Clause(lambda: c.under(phrase, subject=None, tense=None)(scope))
    return negation(c, clause) if negative else clause


@meaning
def the_only(c: Context, subject: NounPhrase, auxiliary: Token, nominal: Nominal) -> Clause:
    return statement(
        c, only(c, subject), auxiliaries.auxiliary(c, auxiliary, VerbPhrase(nouns.predicated(nominal)))
    )


@meaning
def the_only_are(c: Context, nominal: Nominal, auxiliary: Token, subject: NounPhrase) -> Clause:
    return the_only(c, subject, auxiliary, nominal)


@meaning
def more_do_than(
    c: Context, comparing: Comparing, nominal: Nominal, first: VerbPhrase, second: VerbPhrase
) -> Clause:
    return Clause(
        lambda: comparing.test(*(how_many(c, nominal, c.of_subject(one)) for one in (first, second)))
    )
