"""Verbs with their objects and adjuncts, in the active and the passive."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from construal.english.context import Context, meaning
from construal.english.meanings import mutual
from construal.english.meanings.adjuncts import adverb, preposition
from construal.english.meanings.auxiliaries import elided, mapped, operator, tensed
from construal.english.meanings.coordination import negation
from construal.english.meanings.embedding import build_embedded_formula, is_opaque
from construal.english.meanings.events import JOINTLY, ONGOING, event, role, with_adjuncts
from construal.english.meanings.noun_phrases import SOME, as_object, quantified
from construal.english.meanings.scales import positive
from construal.english.meanings.tense import event_tense
from construal.english.phrases import Adjunct, Modifier, NounPhrase, Token, VerbPhrase
from construal.english.word_lists import is_listed
from construal.logic import Entity, Formula, Predicate, all_of, any_of, more, some, thing


def lemma_of(verb: Token, particle: Token | None) -> str:
    return f"{verb.lemma}_{particle.lemma}" if particle else verb.lemma


def action(
    c: Context,
    verb: str,
    objects: Sequence[NounPhrase],
    adjuncts: Sequence[Adjunct],
    relate: Callable[[list[Entity], list[Modifier]], Formula] | None = None,
) -> VerbPhrase:
    """The objects, and then the adjuncts, take scope in the order in which they are written."""
    adjuncts = [adjunct for adjunct in adjuncts if adjunct.preposition != "none"]
    if adjuncts and adjuncts[-1].adverb[-1:] and adjuncts[-1].adverb[-1].terminal == "FREQUENCY":
        return operator(c, adjuncts[-1].adverb[-1], action(c, verb, objects, adjuncts[:-1], relate))
    if c.asserted:
        c.seen.asserted_verbs.add(verb)
    objects = [as_object(c, one, verb) for one in objects]
    noun = objects[0].nominal if objects else None
    if (
        noun
        and objects[0].determiner
        and objects[0].determiner.word == "no"
        and is_opaque(c, verb, objects[0])
    ):
        # To need no help is not to need any.
        return negation(c, action(c, verb, [quantified(c, SOME, noun)], adjuncts, relate))

    def atoms(arguments: list[Entity], modifiers: list[Modifier]) -> Formula:
        modifiers = [*c.fronted, *c.extra, *modifiers, *role(c, verb, noun)]
        if relate:
            return relate(arguments, modifiers)
        if Modifier(JOINTLY) in modifiers:
            others = [modifier for modifier in modifiers if modifier.name != JOINTLY]
            return event(c, f"help_{verb}", arguments, others)
        if not objects and c.tense and (order := _order_events(c, verb, arguments[0], modifiers)) is not None:
            return order
        if (
            Modifier(ONGOING) in modifiers
            and c.tense == "did"
            and (objects or verb in c.lexicon.verbs["culminating"])
        ):
            return event(c, f"be_{verb}", arguments, modifiers)  # what was under way may never have been done
        whole = event(c, verb, arguments, modifiers)
        # Running fast is a place on the scale that "runs faster than" compares.
        *intensifiers, word = next((adjunct.adverb for adjunct in adjuncts if adjunct.adverb), (None,))
        if word and not objects and verb in c.known.compared_verbs:
            frame, adjective = manner_frame(c, verb), as_adjective(c, word.lemma)
            return whole & c.under(positive, tense=None)(c, adjective, arguments[0], intensifiers, frame)
        return whole

    def gather(arguments: list[Entity]) -> Formula:
        if len(arguments) > len(objects):
            return with_adjuncts(adjuncts, lambda modifiers: atoms(arguments, modifiers))
        is_unfinished = Modifier(ONGOING) in c.extra or (c.tense == "will" and not c.conditional)
        scope = c.under(lambda y: gather([*arguments, y]), creating=False)
        with c.using(creating=is_unfinished and verb in c.lexicon.verbs["creating"]):
            return c.scoping(objects[len(arguments) - 1], scope)

    sought = [one for one in objects if is_opaque(c, verb, one)]
    sought += [
        one.object for one in adjuncts if one.object and is_opaque(c, f"{verb}_{one.preposition}", one.object)
    ]

    def apply(x: Entity) -> Formula:
        if all(id(one) in c.raised for one in sought):
            return gather([x])
        # To want a cat is to want one, no matter which, or to want a particular one.
        notional = build_embedded_formula(c, verb, lambda y: gather([y]), x)
        indefinite = all(
            one.kind == "indefinite" or (one.kind == "universal" and c.downward) for one in sought
        )
        return notional | gather([x]) if indefinite and verb in c.known.transparent_verbs else notional

    scoping = (*objects, *(adjunct.object for adjunct in adjuncts if adjunct.object))
    return VerbPhrase(
        apply,
        verb,
        aspect="state" if verb in c.lexicon.verbs["stative"] else "event",
        objects=scoping,
        opaque=bool(sought),
        takes_adjuncts=True,
    )


def _order_events(c: Context, verb: str, subject: Entity, modifiers: Sequence[Modifier]) -> Formula | None:
    """ "Arrived before Bob" compares two times. It is None unless `verb` is one that happens once."""
    orders = [one for one in modifiers if one.name in ("before", "after") and one.entities]
    others = [modifier for modifier in modifiers if modifier not in orders]
    if not orders or verb not in c.lexicon.verbs["culminating"] or any(one.entities for one in others):
        return None
    time = Predicate(manner_frame(c, verb).format("_".join([*(one.name for one in others), "late"])))
    pairs = ((subject, one.entities[0])[:: 1 if one.name == "after" else -1] for one in orders)
    return all_of([event(c, verb, [subject], others), *(more(time, *pair) for pair in pairs)])


def manner_frame(c: Context, verb: str) -> str:
    """How to name the scale of doing something in some way."""
    return f"{c.mood or event_tense(c, verb)}_{verb}_{{}}".removeprefix("_")


def as_adjective(c: Context, adverb: str) -> str:
    stems = (
        adverb.removesuffix("ly"),
        adverb.removesuffix("ily") + "y",
        "good" if adverb == "well" else adverb,
    )
    return next((stem for stem in stems if stem in c.lexicon.adjectives), adverb)


@meaning
def intransitive(c: Context, verb: Token, particle: Token | None, adjuncts: Sequence[Adjunct]) -> VerbPhrase:
    if verb.lemma in ("have", "do") and not particle:
        return (
            c.refuse(verb, "this verb needs an object.")
            if adjuncts
            else elided(c, verb._replace(lemma=verb.text), None)
        )
    lemma = lemma_of(verb, particle)
    plain, link = action(c, lemma, [], adjuncts), mutual.link(c, lemma)
    if link is None or any(one.preposition == (link or "with") for one in adjuncts):
        return plain

    def toward(other: NounPhrase) -> VerbPhrase:
        if link:
            return action(c, lemma, [], [preposition(c, verb._replace(lemma=link), other), *adjuncts])
        return action(c, lemma, [other], adjuncts)

    return mutual.among_subjects(c, plain, toward)


@meaning
def transitive(
    c: Context, verb: Token, particle: Token | None, phrase: NounPhrase, adjuncts: Sequence[Adjunct] = ()
) -> VerbPhrase:
    if verb.lemma == "do" and phrase.name and phrase.name[0].lemma == "it":
        return action(c, "do_it", [], adjuncts)
    words = [word.text.lower() for word in c.span if word.position > verb.position]
    idiom = "_".join([verb.lemma, *words[:2]])
    is_whole_object = phrase.kind == "definite" and words[:1] == ["the"] and (adjuncts or len(words) == 2)
    if is_whole_object and is_listed(idiom, "verb_idioms") and c.choose(f"idiom {idiom}", [1, 1]):
        return action(c, idiom, [], adjuncts)
    return action(c, lemma_of(verb, particle), [phrase], adjuncts)


@meaning
def shared_object(
    c: Context, first: Token, word: Token, second: Token, phrase: NounPhrase, adjuncts: Sequence[Adjunct]
) -> VerbPhrase:
    """To buy and sell a car is to do both to one car."""
    join, phrase = all_of if word.lemma == "and" else any_of, as_object(c, phrase, second.lemma)

    def apply(x: Entity) -> Formula:
        return phrase(
            lambda y: join(transitive(c, verb, None, given(y), adjuncts)(x) for verb in (first, second))
        )

    return VerbPhrase(apply, second.lemma, aspect="event")


@meaning
def have_got(c: Context, verb: Token, negative: Token | None, phrase: NounPhrase) -> VerbPhrase:
    having = action(c, "have", [phrase], [])
    return tensed(
        c, operator(c, negative, having) if negative else having, "did" if verb.lemma == "had" else ""
    )


@meaning
def split_particle(
    c: Context, verb: Token, phrase: NounPhrase, particle: Token, adjuncts: Sequence[Adjunct]
) -> VerbPhrase:
    return transitive(c, verb, particle, phrase, adjuncts)


def _recipient(c: Context, verb: Token, phrase: NounPhrase) -> Adjunct:
    return preposition(c, verb._replace(lemma="for" if verb.lemma == "buy" else "to"), phrase)


@meaning
def ditransitive(
    c: Context, verb: Token, recipient: NounPhrase, phrase: NounPhrase, adjuncts: Sequence[Adjunct]
) -> VerbPhrase:
    """To give Bob a book is to give a book to Bob, with Bob's quantifier outside."""
    recipient = as_object(c, recipient)

    def apply(x: Entity) -> Formula:
        return recipient(
            lambda y: action(c, verb.lemma, [phrase], [_recipient(c, verb, given(y)), *adjuncts])(x)
        )

    return VerbPhrase(apply, verb.lemma, aspect="event")


def given(entity: Entity) -> NounPhrase:
    return NounPhrase(lambda scope: scope(entity), "name")


@meaning
def adverb_first(c: Context, word: Token, phrase: VerbPhrase) -> VerbPhrase:
    return mapped(phrase, lambda inner: lambda x: c.under(inner, extra=(*c.extra, Modifier(word.lemma)))(x))


def _gap(c: Context) -> NounPhrase:
    return NounPhrase(lambda scope: scope(c.gap or c.refuse(0, "an object is missing.")), "name")


@meaning
def object_gap(c: Context, verb: Token, particle: Token | None, adjuncts: Sequence[Adjunct]) -> VerbPhrase:
    if verb.lemma == "do":
        c.refuse(verb, "repeat the verb here.")
    return transitive(c, verb, particle, _gap(c), adjuncts)


@meaning
def stranded(
    c: Context, verb: Token, phrase: NounPhrase | None, adjuncts: Sequence[Adjunct], word: Token
) -> VerbPhrase:
    return action(c, verb.lemma, [phrase] if phrase else [], [*adjuncts, preposition(c, word, _gap(c))])


@meaning
def progressive(c: Context, phrase: VerbPhrase) -> VerbPhrase:
    ongoing = mapped(phrase, lambda inner: lambda x: c.under(inner, extra=(*c.extra, Modifier(ONGOING)))(x))
    return replace(ongoing, aspect="ongoing")


@meaning
def passive(
    c: Context, manner: Token | None, verb: Token, particle: Token | None, adjuncts: Sequence[Adjunct]
) -> VerbPhrase:
    return _passive(c, verb, particle, [*([adverb(c, (), manner)] if manner else []), *adjuncts], [])


@meaning
def passive_recipient(c: Context, verb: Token, phrase: NounPhrase, adjuncts: Sequence[Adjunct]) -> VerbPhrase:
    return _passive(c, verb, None, adjuncts, [phrase])


def _passive(
    c: Context,
    verb: Token,
    particle: Token | None,
    adjuncts: Sequence[Adjunct],
    objects: Sequence[NounPhrase],
) -> VerbPhrase:
    lemma = lemma_of(verb, particle)

    def relate(arguments: list[Entity], modifiers: list[Modifier]) -> Formula:
        if objects:  # the subject is the recipient
            modifiers = [*modifiers, Modifier("to", (arguments[0],))]
        agent = next((modifier for modifier in modifiers if modifier.name == "by"), None)
        others = [modifier for modifier in modifiers if modifier is not agent]
        if agent:
            return event(c, lemma, [agent.entities[0], arguments[-1]], others)
        if any(frame.arguments > 1 for frame in c.known.frames.get(lemma, ())):
            return some(thing, lambda y: event(c, lemma, [y, arguments[-1]], others))
        # With no agent anywhere, being married or broken is a state like any other.
        participle = lemma_of(verb._replace(lemma=verb.text.lower()), particle)
        return event(c, participle, arguments[-1:], others, stative=True)

    return replace(action(c, lemma, objects, adjuncts, relate), verb=f"be {lemma}", aspect="state")
