"""Quantified noun phrases."""

from dataclasses import replace
from functools import partial

from construal.english.context import Context, meaning
from construal.english.discourse import (
    Mention,
    X,
    binding,
    binds,
    box_at,
    boxed,
    gender_of,
    keep_description,
    lifted,
    mention,
    new_referent,
)
from construal.english.meanings import nouns
from construal.english.meanings.coordination import conjunction, disjunction, in_box
from construal.english.meanings.events import role
from construal.english.meanings.nouns import Of, restrictor
from construal.english.meanings.possession import with_owner
from construal.english.meanings.possibilia import include_possible_members
from construal.english.meanings.quantity import Comparing, named_determiner, simple, tally
from construal.english.meanings.scales import positive
from construal.english.phrases import Determiner, Nominal, NounPhrase, Property, Token, VerbPhrase
from construal.logic import Entity, Formula, Number, all_of, count, every, no, some
from construal.logic.rewrite import substitute
from construal.logic.terms import Described

SOME, EVERY, GENERIC = (
    simple("some", "indefinite"),
    simple("every", "universal"),
    simple("generic", "generic"),
)
_PEOPLE = ("one", "body")


@meaning
def determined(c: Context, determiner: Determiner, nominal: Nominal) -> NounPhrase:
    if determiner.word == "another":
        word = nominal.head._replace(text="another", position=c.position)
        nominal = replace(nominal, modifiers=(*nominal.modifiers, nouns.differing(c, word)))
    if nominal.conjuncts:
        # "Every friend and colleague" can also be everyone who is both.
        if nominal.plural or not c.choose(f"both {nominal.text}", [19, 1]):
            return conjunction(c, *(quantified(c, determiner, one) for one in nominal.conjuncts))
        parts = [nouns.predicated(one) for one in nominal.conjuncts]
        nominal = replace(nominal, core=lambda x: all_of(part(x) for part in parts), conjuncts=())
    return quantified(c, determiner, nominal)


def quantified(c: Context, determiner: Determiner, nominal: Nominal) -> NounPhrase:
    def apply(scope: Property) -> Formula:
        is_indefinite = determiner.kind == "indefinite" or (determiner.word == "any" and c.downward)
        is_weak = is_indefinite or determiner.kind == "other" or determiner.word in ("no", "many")
        is_unrealized = (c.mood or c.creating) and is_weak and not nominal.partitive
        noun = include_possible_members(c, nominal) if is_unrealized else nominal
        if is_indefinite:
            return _indefinite(c, SOME if determiner.word == "any" else determiner, noun, scope)
        return _quantify(c, determiner, noun, scope)

    return NounPhrase(apply, determiner.kind, nominal, determiner, restrictor(c, nominal))


def _mention(c: Context, nominal: Nominal, **facts: object) -> tuple[Mention, Property]:
    """A record of the noun phrase, and its restrictor, which adds to the record what it says."""
    head = nominal.head
    one = mention(c, head.position, head.headword, gender_of(c, head.lemma, nominal.plural), **facts)

    def describes(x: Entity) -> Formula:
        one.descriptions.append((x, formula := restrictor(c, nominal)(x)))
        return formula

    return one, describes


def _indefinite(c: Context, determiner: Determiner, nominal: Nominal, scope: Property) -> Formula:
    gathered = nominal.plural and c.asserted and not c.boxes
    one, describes = _mention(c, nominal, indefinite=not gathered)
    if gathered:
        _gather(c, one, nominal, lambda x: describes(x) & scope(x), EVERY)
    if one.place in c.known.lifted.get(c.boxes[-1] if c.boxes else None, ()):
        if one.place in c.bound:
            return describes(c.bound[one.place]) & scope(c.bound[one.place])
        referent = new_referent(c, one, f"the {nominal.text}")
        entity = Described(referent, describes(referent))
        return keep_description(entity, binds(c, one.place, scope)(entity))
    return determiner.quantify(nominal, binds(c, one.place, describes), binds(c, one.place, scope))


def _gather(c: Context, one: Mention, nominal: Nominal, members: Property, determiner: Determiner) -> None:
    """Lets a later "they" stand for the members (Evans 1980). They are worked out only if one does."""
    found = binds(c, one.place, members)(X) if one.place in c.known.groups else None

    def group() -> NounPhrase:
        c.seen.groups.add(one.place)
        formula = all_of([]) if found is None else found
        settled = Nominal(nominal.head, nominal.text, lambda x: substitute(formula, {X: x}))
        return quantified(c, determiner, settled)

    one.group = group


def _quantify(c: Context, determiner: Determiner, nominal: Nominal, scope: Property) -> Formula:
    one, describes = _mention(c, nominal)
    position, kind = nominal.head.position, determiner.kind
    if nominal.plural and c.asserted and not c.boxes and kind != "negative":
        whole = kind in ("universal", "generic", "definite")
        members = describes if whole else lambda x: describes(x) & scope(x)
        _gather(c, one, nominal, in_box(c, position, "group", members), determiner if whole else EVERY)
    first = box_at(c, position, "restrictor")
    donkeys = lifted(c, first)
    limiting = c.under(describes, downward=c.downward or kind != "other")
    licenses_any = kind == "negative" or determiner.word == "exactly"

    def restricted(x: Entity) -> Formula:
        return boxed(c, first, lambda: limiting(x))

    def scoped(x: Entity) -> Formula:
        with c.using(boxes=(*c.boxes, first), downward=c.downward or licenses_any):
            claim = partial(in_box(c, position, "scope", scope), x)
            if not donkeys:
                return claim()
            # Every farmer who owns a donkey beats each that he owns; no such farmer beats any.
            if kind in ("universal", "generic"):
                return binding(c, donkeys, lambda: limiting(x).implies(claim()), every)
            return binding(c, donkeys, lambda: limiting(x) & claim(), some)

    return determiner.quantify(nominal, binds(c, one.place, restricted), binds(c, one.place, scoped))


@meaning
def bare_plural(c: Context, nominal: Nominal) -> NounPhrase:
    """A generic. As an object it is usually existential instead; see `as_object`."""
    head = nominal.head
    if head.position and head.text[0].isupper() and head.text.lower() in c.known.names:
        c.refuse(head, f"“{head.text}” is a name elsewhere, but would have to be a plural here.")
    return quantified(c, GENERIC, nominal)


@meaning
def determined_mass(c: Context, word: Token, nominal: Nominal) -> NounPhrase:
    """A lot of time is a portion of time that is large."""
    if word.lemma in ("all", "most"):
        return quantified(c, named_determiner(c, word.lemma), nominal)
    if word.lemma == "a little":
        return quantified(c, SOME, nominal)
    large = replace(nominal, modifiers=(*nominal.modifiers, lambda x: positive(c, "much", x, phrase="a lot")))
    return quantified(c, simple("no", "negative") if word.lemma == "little" else SOME, large)


def as_object(c: Context, phrase: NounPhrase, verb: str = "") -> NounPhrase:
    if phrase.determiner and phrase.nominal and phrase.nominal.shift and role(c, verb, phrase.nominal):
        phrase = quantified(c, phrase.determiner, with_owner(c, phrase.nominal)[0])
    if phrase.determiner is GENERIC and phrase.nominal and verb not in c.lexicon.verbs["attitudinal"]:
        return quantified(c, SOME._replace(word="bare"), phrase.nominal)
    parts = phrase.conjuncts or phrase.disjuncts
    if any(part.determiner is GENERIC for part in parts):
        return (conjunction if phrase.conjuncts else disjunction)(
            c, *(as_object(c, part, verb) for part in parts)
        )
    return phrase


@meaning
def of(c: Context, phrase: NounPhrase) -> Of:
    return Of(as_object(c, phrase))


@meaning
def everyone(
    c: Context,
    word: Token,
    other: Token | None,
    adjective: Token | None = None,
    modifiers: tuple[Property | Of, ...] | None = None,
) -> NounPhrase:
    ending = next(ending for ending in (*_PEOPLE, "thing") if word.lemma.endswith(ending))
    head = word._replace(lemma="person" if ending in _PEOPLE else "thing", terminal="NOUN_S")
    qualities = [*([nouns.differing(c, other)] if other else [])]
    qualities += [lambda x: positive(c, adjective.lemma, x)] if adjective else []
    noun = Nominal(head, head.lemma, lambda x: all_of(quality(x) for quality in qualities))
    determiner = named_determiner(c, word.lemma.removesuffix(ending).rstrip("- "))
    return quantified(c, determiner, nouns.nominal(c, noun, modifiers))


@meaning
def those(c: Context, word: Token, modifiers: tuple[Property | Of, ...]) -> NounPhrase:
    noun = Nominal(word._replace(lemma="thing", terminal="NOUN_P"), "thing", lambda _: all_of([]))
    return quantified(c, EVERY, nouns.nominal(c, noun, modifiers))


@meaning
def whoever(c: Context, word: Token, predicate: VerbPhrase) -> NounPhrase:
    head = word._replace(lemma="everyone" if word.lemma == "whoever" else "everything")
    return everyone(c, head, None, None, (nouns.relative(c, predicate),))


def counted(c: Context, phrase: NounPhrase, nominal: Nominal, number: Token | None) -> NounPhrase:
    """With the claim that there are so many, as in "the three guests"."""
    if not number:
        return phrase
    size = restrictor(c, nominal)
    return replace(phrase, apply=lambda scope: count(size).equals(number.number) & phrase(scope), size=number)


@meaning
def all_of_number(c: Context, number: Token, nominal: Nominal) -> NounPhrase:
    return counted(c, quantified(c, EVERY, nominal), nominal, number)


@meaning
def partitive(c: Context, determiner: Determiner, whole: NounPhrase) -> NounPhrase:
    position, end = c.position, c.span[-1].position + 1

    def part(nominal: Nominal) -> NounPhrase:
        nominal = replace(nominal, partitive=True)
        if determiner.word == "1":
            nominal = replace(nominal, head=nominal.head._replace(terminal="NOUN_S"))
        return determined(
            c, SOME._replace(word="one") if determiner.word == "1" else tally(c, determiner), nominal
        )

    if whole.nominal:
        return counted(c, part(whole.nominal), whole.nominal, whole.size)
    if not whole.members:
        c.refuse(position, "what follows “of” must be a definite plural, such as “the guests”.")
    head = Token("them", end, "NOUN_P", "thing")
    return part(Nominal(head, "thing", whole.members))


@meaning
def more_nouns_than(c: Context, comparing: Comparing, first: Nominal, second: Nominal) -> NounPhrase:
    def apply(scope: Property) -> Formula:
        return comparing.test(*(how_many(c, nominal, scope) for nominal in (first, second)))

    return NounPhrase(apply)


def how_many(c: Context, nominal: Nominal, scope: Property) -> Number:
    return count(in_box(c, nominal.head.position, "count", lambda x: restrictor(c, nominal)(x) & scope(x)))


@meaning
def only(c: Context, phrase: NounPhrase) -> NounPhrase:
    """Nothing else. Of names it also says that they do."""
    members, position = phrase.members, c.position
    if phrase.nominal and phrase.determiner and phrase.determiner.word == "some":
        return quantified(c, named_determiner(c, "some but not all"), phrase.nominal)
    if (
        not members
        or phrase.kind in ("universal", "negative", "proportional")
        or (phrase.determiner and phrase.kind == "other")
    ):
        c.refuse(position, "“only” is covered before a name, a description, a bare plural or a number.")
    kinds = phrase.conjuncts or phrase.disjuncts or (phrase,)
    general = all(one.kind in ("generic", "indefinite") for one in kinds)

    def apply(scope: Property) -> Formula:
        scope = c.under(scope, downward=True)  # as in "only Ann ate anything"
        none_else = no(lambda x: ~members(x), in_box(c, position, "only", scope))
        return none_else if general else phrase(scope) & none_else

    return NounPhrase(apply, "negative" if general else "other")


@meaning
def excepting(c: Context, phrase: NounPhrase, exception: NounPhrase) -> NounPhrase:
    """The rule holds of the rest, and fails of the exceptions."""
    members, nominal, determiner = exception.members, phrase.nominal, phrase.determiner
    if not (members and nominal and determiner and phrase.kind in ("universal", "negative")):
        c.refuse(
            c.position, "an exception is covered after “every”, “all” or “no”, and must be a name or a noun."
        )
    rest = quantified(c, determiner, replace(nominal, modifiers=(*nominal.modifiers, lambda x: ~members(x))))
    among = restrictor(c, nominal)

    def apply(scope: Property) -> Formula:
        contrary = in_box(
            c, nominal.head.position, "except", scope if phrase.kind == "negative" else lambda x: ~scope(x)
        )
        if exception.nominal and exception.kind == "generic":
            return rest(scope) & every(lambda x: among(x) & members(x), contrary)
        return rest(scope) & exception(lambda x: among(x) & contrary(x))

    return NounPhrase(apply, phrase.kind)
