"""Names, pronouns, descriptions and possessives."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import dropwhile

from construal.english.context import Context, meaning
from construal.english.discourse import (
    X,
    antecedent,
    bare,
    binds,
    described_before,
    entity_of,
    gender_of,
    keep_description,
    mention,
    new_referent,
)
from construal.english.meanings import nouns
from construal.english.meanings.adjuncts import preposition
from construal.english.meanings.noun_phrases import EVERY, SOME, counted, determined, quantified
from construal.english.meanings.nouns import restrictor
from construal.english.meanings.possession import with_owner
from construal.english.meanings.tense import state
from construal.english.morphology import ATTESTED
from construal.english.phrases import Adjunct, Determiner, Nominal, NounPhrase, Property, Token, VerbPhrase
from construal.logic import Entity, Formula, Individual, Quantifier, every, no, some, thing
from construal.logic.rewrite import substitute
from construal.logic.terms import Described, OneOf, Referent, Variable

WEATHER = Individual("it")
_VARIABLE_LETTERS = ("W", "X", "Y", "Z")
_SPEAKERS = {"i": "I", "me": "I", "my": "I", "you": "you", "your": "you", "this": "this"}
_SPEAKERS |= dict.fromkeys(["we", "us", "our"], "we")


def individual(c: Context, text: str) -> Individual:
    key = text.lower()
    c.seen.names.setdefault(key, text.title() if text.islower() else text)
    if c.asserted:
        c.seen.asserted_names[key] = None
    return Individual(c.known.names.get(key, c.seen.names[key]))


def referring(find: Callable[[], Entity]) -> NounPhrase:
    return NounPhrase(lambda scope: scope(find()), "name", members=lambda x: x.same_as(find()))


def locate_variables(c: Context) -> dict[str, int]:
    """The first position of each letter that a conditional uses as a variable, as in "if X teaches Y"."""
    if not any("CONDITION" in word.analyses or "IF" in word.analyses for word in c.words):
        return {}
    letters = [word for word in c.words if word.text.upper() in _VARIABLE_LETTERS]
    counts = Counter(word.text.upper() for word in letters)
    if max(counts.values(), default=0) < 2:
        return {}
    variables = (word for word in reversed(letters) if word.text.lower() not in c.known.asserted_names)
    return {word.text.upper(): word.position for word in variables}


@meaning
def name(c: Context, first: Token, rest: Sequence[Token]) -> NounPhrase:
    text = " ".join(token.text for token in (first, *rest))
    plural = c.span[0].analyses.get("BARE_P")
    if plural and not rest and plural.cost == ATTESTED and plural.lemmas[0] in c.known.nominals:
        c.refuse(first, f"“{text}” is a plural, and the verb does not agree with it.")
    inanimate = text.isdecimal() or text.lower().replace(" ", "_") in c.lexicon.nouns["places"]
    gender = c.lexicon.first_names.get(first.text.lower(), "neuter" if inanimate else "name")
    # It is recorded at once, since "Ann smiles if she sings" comes to its pronoun first.
    position = first.position if rest else locate_variables(c).get(text.upper(), first.position)
    mention(c, position, text, gender, entity=Individual(c.known.names.get(text.lower(), text)))
    phrase = referring(lambda: c.bound.get(c.place(position)) or individual(c, text))
    return replace(phrase, name=(first, *rest))


@meaning
def mass(c: Context, nominal: Nominal) -> NounPhrase:
    if nominal.simple and nominal.head.lemma in c.known.names:
        return name(c, nominal.head, ())
    if (
        nominal.head.text[0].isupper() and not nominal.modifiers and nominal.head.position
    ):  # "southern Europe"
        first, *rest = (Token(word.text, word.position, "NAME", word.text.lower()) for word in c.span)
        return name(c, first, rest)
    if nominal.head.text[0].isupper() and nominal.head.lemma in c.lexicon.first_names:
        c.refuse(nominal.head, f"“{nominal.head.text}” is a name, but would have to be a noun here.")
    if not nominal.modifiers and _get_previous_word(c) == "than":
        _check_not_anaphoric(c, nominal)
    return replace(quantified(c, SOME, nominal), mass=True)


@meaning
def refer_to_kind(c: Context, nominal: Nominal) -> NounPhrase:
    """A bare singular noun is a description of its kind, unless the problem also has it as a name."""
    if nominal.simple and nominal.head.lemma in c.known.names:
        return name(c, nominal.head, ())
    return definite(c, nominal)


def _get_previous_word(c: Context) -> str:
    """The word before the phrase that is being built, in lower case."""
    return next((word.text.lower() for word in reversed(c.words) if word.position < c.position), "")


@meaning
def bare_preposition(c: Context, word: Token, noun: Token) -> Adjunct:
    return preposition(c, word, mass(c, nouns.noun(c, None, (), noun)))


@meaning
def appositive(c: Context, phrase: NounPhrase, aside: VerbPhrase) -> NounPhrase:
    said = c.under(c.of_subject(aside), tense="")
    return replace(phrase, apply=lambda scope: phrase(lambda x: said(x) & scope(x)))


@meaning
def pronoun(c: Context, word: Token) -> NounPhrase:
    def resolved() -> NounPhrase:
        if c.elided:
            c.refuse(
                0, f"the words left out include “{word.text}”, which could then mean either of two things."
            )
        if word.lemma in _SPEAKERS:
            generic = c.you if _SPEAKERS[word.lemma] == "you" else None
            return referring(lambda: generic or Individual(_SPEAKERS[word.lemma]))
        lookup = antecedent(c, word)
        if lookup is None:
            if word.lemma == "it" and c.subject is None:
                return referring(lambda: WEATHER)
            c.refuse(word, f"nothing before “{word.text}” is something that it can stand for.")
        found = lookup()
        mention(c, word.position, found.head, found.gender, same_as=lookup)
        if found.group and found.place not in c.bound:
            return found.group()
        entity = entity_of(c, found)
        return referring(lambda: entity)

    def members(x: Entity) -> Formula:
        test = resolved().members
        return test(x) if test else c.refuse(word, f"“{word.text}” has no members here.")

    return NounPhrase(
        lambda scope: resolved()(scope), "name", members=members, name=(word,), resolve=resolved
    )


@meaning
def reflexive(c: Context, word: Token) -> NounPhrase:
    return referring(lambda: c.subject or c.refuse(word, f"“{word.text}” needs a subject to stand for."))


def _check_not_anaphoric(c: Context, nominal: Nominal) -> None:
    if nominal.text in c.lexicon.nouns["anaphoric"] and (nominal.owned or not nominal.modifiers):
        c.refuse(nominal.head, f"“{nominal.head.text}” is not covered here. Say which things are meant.")


def describe(c: Context, nominal: Nominal) -> Formula:
    """What the nominal says of `X`."""
    placeholder = Variable(object())  # its own, since one description can be inside another
    return substitute(restrictor(c, nominal)(placeholder), {placeholder: X})


@meaning
def definite(c: Context, nominal: Nominal, label: str = "") -> NounPhrase:
    """Someone already mentioned who fits, or else someone new. It does not say that no one else fits."""
    head, nominal = nominal.head, nominal.the_other or nominal
    _check_not_anaphoric(c, nominal)

    def apply(scope: Property) -> Formula:
        description = describe(c, nominal)
        lookup = described_before(c, head.position, head.headword, description)
        one = mention(c, head.position, head.headword, gender_of(c, head.lemma, False), same_as=lookup)
        if lookup:
            entity = entity_of(c, lookup())
            if lookup().indefinite:
                return scope(entity)
        else:
            one.descriptions.append((X, description))
            # "His mother" varies with who he is, and a question does not take Al's mother for granted.
            # Nor does "if Al has a dog, his dog barks" say that he has one.
            earlier = (other for other in c.mentions[-1].values() if other.place < one.place)
            supposed = bool(c.boxes) and any(other.head == one.head and not other.entity for other in earlier)
            if (
                description.free - {X}
                or supposed
                or (nominal.owned and not c.asserted and not nominal.extreme)
            ):
                return some(lambda x: substitute(description, {X: x}), binds(c, one.place, scope))
            entity = new_referent(c, one, label or f"the {nominal.text}")
        if isinstance(entity, Referent):
            entity = Described(entity, substitute(description, {X: entity}))
        return keep_description(entity, scope(entity))

    return NounPhrase(apply, "definite", members=lambda x: apply(x.same_as))


@meaning
def plural_definite(c: Context, number: Token | None, nominal: Nominal) -> NounPhrase:
    """All of them. A subject can also allow a few exceptions, so long as no premise names one."""

    def quantify(noun: Nominal, members: Property, scope: Property) -> Formula:
        if (
            number
            or c.subject is not None
            or not c.choose(f"all the {noun.text}", [19, 1], by_convention=True)
        ):
            return every(members, scope)
        names = tuple(Individual(c.known.names[key]) for key in c.known.asserted_names)
        nearly_all = Quantifier("almost_all")(members, scope)
        return (
            nearly_all & no(lambda x: OneOf(x, names) & members(x), lambda x: ~scope(x))
            if names
            else nearly_all
        )

    return counted(c, determined(c, Determiner("the", "definite", quantify), nominal), nominal, number)


@meaning
def collective(c: Context, nominal: Nominal) -> NounPhrase:
    """What "half of the class" or "most of the water" is a share of."""
    head = nominal.head._replace(terminal="NOUN_P", position=nominal.head.position + 1)
    if nominal.simple and head.lemma == "population":
        return quantified(c, EVERY, nouns.noun(c, None, (), head._replace(lemma="person")))
    if head.lemma not in c.lexicon.nouns["collective"]:
        return quantified(c, EVERY, nominal)
    whole = definite(c, nominal)
    return quantified(
        c, EVERY, Nominal(head, "member", lambda x: whole(lambda y: state(c, "in", "in {}", x, y)))
    )


@meaning
def possessions(c: Context, middle: Sequence[Nominal], last: Nominal) -> Sequence[Nominal]:
    return [*middle, last]


def _is_relinquished(c: Context) -> bool:
    """Whether the phrase being built is the object or subject of a verb such as "sold" or "died"."""
    start, end = c.words.index(c.span[0]), c.words.index(c.span[-1]) + 1
    following = list(dropwhile(lambda word: "AUXILIARY" in word.analyses, c.words[end:]))
    is_passive = any(word.analyses.keys() & {"BE_S", "BE_P"} for word in c.words[end : end + 1])
    is_intransitive = not any("INDIVIDUAL" in word.analyses for word in following[1:2])
    preceding = [word for word in c.words[:start][-2:] if "PARTICLE" not in word.analyses]
    is_recipient = any("INDIVIDUAL" in word.analyses for word in c.words[end : end + 1])
    verbs = [
        *([] if is_recipient else preceding[-1:]),
        *(following[:1] if is_passive or is_intransitive else []),
    ]
    lemmas = (word.analyses["VERB_ED"].lemmas[0] for word in verbs if "VERB_ED" in word.analyses)
    return not c.lexicon.verbs["relinquishing"].isdisjoint(lemmas)


def owned_by(c: Context, owner: Entity, nominal: Nominal, formerly: bool = False) -> Nominal:
    noun, owns = with_owner(c, nominal)
    owns = c.under(owns, tense="used", general=False) if formerly else owns
    return replace(noun, modifiers=(*noun.modifiers, lambda x: owns(owner, x)), owned=True)


@meaning
def possessed(c: Context, owner: NounPhrase, chain: Sequence[Nominal]) -> NounPhrase:
    first = chain[0]
    is_relinquished = not chain[1:] and _is_relinquished(c)

    def owners(scope: Property) -> Formula:
        return c.under(owner, subject=None)(c.under(scope, subject=c.subject))

    def of(who: Entity) -> NounPhrase:
        nominal, head = owned_by(c, who, first), first.head
        if is_relinquished and not described_before(c, head.position, head.headword, describe(c, nominal)):
            nominal = owned_by(c, who, first, formerly=True)
        if not nominal.plural:
            return definite(c, nominal, f"{bare(who)}'s {nominal.text}")
        everything = quantified(c, EVERY._replace(kind="definite"), nominal)
        exists = restrictor(c, nominal)
        # The premise's import would not reach a restrictor with a variable in it.
        return NounPhrase(lambda scope: everything(scope) & some(exists, thing)) if who.free else everything

    phrase = NounPhrase(
        lambda scope: owners(lambda who: of(who)(scope)), "definite" if owner.kind == "name" else "other"
    )
    if first.plural and owner.kind in ("name", "definite"):
        noun, owns = with_owner(c, first)
        whole = replace(noun, modifiers=(*noun.modifiers, lambda x: owners(lambda who: owns(who, x))))
        phrase = replace(phrase, nominal=whole, members=restrictor(c, whole))
    elif not first.plural:
        apply = phrase.apply
        phrase = replace(phrase, members=lambda x: apply(x.same_as))
    return possessed(c, phrase, chain[1:]) if chain[1:] else phrase
