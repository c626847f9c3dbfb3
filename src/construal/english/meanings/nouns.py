"""Nouns, and what modifies them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from construal.english.context import Context, meaning
from construal.english.dictionary import look_up
from construal.english.meanings.embedding import summary
from construal.english.meanings.measures import amount, class_norm, measured_place
from construal.english.meanings.possession import article, with_owner
from construal.english.meanings.scales import intensified, place_of, positive
from construal.english.meanings.tense import state
from construal.english.morphology import NON
from construal.english.phrases import Nominal, NounPhrase, Property, Shift, Token, VerbPhrase
from construal.english.word_lists import is_listed
from construal.logic import Entity, Formula, Threshold, all_of, any_of, some
from construal.logic.rewrite import bind, words
from construal.logic.terms import TRUE, Degree, Mean
from construal.logic.vocabulary import Lambda
from construal.logic.vocabulary import Property as Combinable

_ANYTHING = ("person", "thing")
_CLASSIFYING = ("al", "ic", "ary", "ar")
"""Adjectives with these endings make a new kind, as in "a polar bear"."""


class Premodifier(NamedTuple):
    intensifiers: Sequence[Token]
    word: Token
    alternative: Token | None = None


@dataclass(frozen=True)
class Of:
    """Its meaning depends on the noun before it."""

    phrase: NounPhrase


def restrictor(c: Context, nominal: Nominal) -> Property:
    """The nominal as a description, which has no tense of its own."""
    return c.under(predicated(nominal), tense=None, mood="", creating=False, extra=(), fronted=())


def predicated(nominal: Nominal) -> Property:
    def whole(x: Entity) -> Formula:
        return all_of(part(x) for part in (nominal.core, *nominal.modifiers))

    return nominal.extreme(whole) if nominal.extreme else whole


def _is(c: Context, name: str) -> Lambda:
    def holds(x: Entity) -> Formula:
        atom = state(c, name, article(name), x)
        if name != "person":  # people are most of what is spoken of
            c.nouns.update(words(atom))
        return atom

    return Lambda(holds)


def head_noun(c: Context, lemma: str) -> Property:
    def holds(x: Entity) -> Formula:
        if lemma.startswith(NON):
            c.seen.person_is_predicated |= lemma == f"{NON}person"
            return ~head_noun(c, lemma.removeprefix(NON))(x)
        c.seen.nominals.add(lemma)
        # People are the whole domain, unless the problem says of something that it is or is not a person.
        if lemma == "thing" or (lemma == "person" and not c.known.person_is_predicated):
            return TRUE
        return _is(c, lemma)(x)

    return holds


@meaning
def premodifier(c: Context, intensifiers: Sequence[Token], word: Token) -> list[Premodifier]:
    return [Premodifier(intensifiers, word)]


@meaning
def premodifiers(c: Context, first: Token, coordinator: Token, second: Token) -> list[Premodifier]:
    """Red and green apples can be each of both colours, or some of either."""
    plural = "BARE_P" in c.words[c.words.index(c.span[-1]) + 1].analyses
    if coordinator.lemma == "and" and not (plural and c.choose(f"{first.lemma} and {second.lemma}", [1, 1])):
        return [Premodifier((), first), Premodifier((), second)]
    return [Premodifier((), first, second)]


@meaning
def noun(c: Context, other: Token | None, before: Sequence[list[Premodifier]], head: Token) -> Nominal:
    modifiers = [modifier for some in before for modifier in some]
    if modifiers and head.terminal != "NOUN_S" and _is_distinctness_marker(c, modifiers[0]):
        del modifiers[0]
    for token in (token for modifier in modifiers for token in (modifier.word, modifier.alternative)):
        if token and token.lemma == "different":
            c.refuse(token, f"“{token.text}” is not covered before a noun. Say what differs from what.")
    previous = modifiers[-1].word if modifiers else None
    # In "a rumor Ann won", the name is the subject of a content clause and not the head of a compound.
    is_after_content_noun = previous and previous.text in c.lexicon.nouns["content"]
    if is_after_content_noun and head.text.istitle():
        c.refuse(head, f"“{head.text}” is ambiguous here. If it begins a clause, write “that” before it.")
    whole, kind, shift = _modified(c, head, modifiers)
    text = " ".join([*(modifier.word.headword for modifier in modifiers), head.headword])
    if shift and shift.denied:
        shift = shift._replace(core=_modified(c, head, modifiers, denying=False)[0])

    def named(text: str, *further: Property) -> Nominal:
        def narrowed(core: Property) -> Property:
            return lambda x: all_of(part(x) for part in (core, *further))

        own = shift and shift._replace(core=narrowed(shift.core))
        return Nominal(head, text, narrowed(whole), kind=kind, shift=own)

    if not other:
        return named(text)
    the_other = replace(named(f"other {text}", _is(c, f"other_{kind}")), kind="")
    return replace(named(f"other {text}", differing(c, other)), the_other=the_other)


def _is_distinctness_marker(c: Context, modifier: Premodifier) -> bool:
    """Whether `modifier` is "different" after a numeral, which already counts distinct individuals."""
    if modifier.word.lemma != "different" or modifier.alternative:
        return False
    preceding_words = [word for word in c.words if word.position < modifier.word.position]
    return bool(preceding_words) and "NUMBER_P" in preceding_words[-1].analyses


def _modified(
    c: Context, head: Token, modifiers: Sequence[Premodifier], denying: bool = True
) -> tuple[Property, str, Shift | None]:
    """The noun under its premodifiers, the name of its kind, and the outermost shift."""
    shift = None
    whole: Combinable = Lambda(head_noun(c, head.lemma))
    kind = whole
    # The kind leaves out most intersective adjectives, so that a small red car is a small car.
    name = kind_name = head.lemma.replace("-", "_")
    for intensifiers, word, alternative in reversed(modifiers):
        lemma = word.lemma.replace("-", "_")
        name, sort = f"{lemma}_{name}", c.lexicon.adjective_kinds.get(word.lemma)
        if not alternative and not intensifiers and name == f"{lemma}_{head.lemma}" and _is_idiom(c, name):
            whole = kind = _is(c, name)
            kind_name = name
        elif not alternative and (sort in ("nonsubsective", "privative") or _is_likeness(c, lemma, head)):
            shift = Shift(word.lemma, name, whole if sort == "privative" else None, whole)
            whole = kind = _is(c, name) & ~whole if shift.denied and denying else _is(c, name)
            kind_name = name
        elif sort is None and not alternative and not intensifiers and _is_noun(c, word):
            kind_name = f"{lemma}_{kind_name}"
            kind, whole = kind & _is(c, kind_name), whole & _is(c, kind_name)
            if kind_name == f"{lemma}_{head.lemma}":
                c.glossary.implications.add((kind_name, 1, head.lemma, (0,)))
        else:
            options = [
                attributive(c, one, intensifiers, kind, kind_name) for one in (word, alternative) if one
            ]
            either = _any(*options)
            if sort is None and lemma.endswith(_CLASSIFYING):
                kind, kind_name = either & kind, f"{lemma}_{kind_name}"
            whole = whole & either if sort in ("subsective", "evaluative") else either & whole
    return whole, kind_name, shift and shift._replace(core=whole)


def _is_idiom(c: Context, compound: str) -> bool:
    """Whether the compound is no kind of its head, as "guinea_pig" is no kind of pig."""
    return compound in c.lexicon.nouns["idioms"] or is_listed(compound, "exocentric_compounds")


def _is_likeness(c: Context, modifier: str, head: Token) -> bool:
    return modifier in c.lexicon.nouns["materials"] and is_listed(head.lemma, "natural_kinds")


def _any(*properties: Property) -> Lambda:
    return Lambda(lambda x: any_of(one(x) for one in properties))


def differing(c: Context, word: Token) -> Property:
    """Not being the subject, for "other", "another" and "else"."""

    def differs(x: Entity) -> Formula:
        if c.subject is None or c.subject == x:
            c.refuse(word, f"“{word.text}” is covered only where it means “other than the subject”.")
        return ~x.same_as(c.subject)

    return differs


def _is_noun(c: Context, word: Token) -> bool:
    entry = c.lexicon.entry(word.lemma) or look_up(word.lemma) or look_up(word.lemma.capitalize())
    if word.lemma in c.lexicon.adjectives or word.lemma.startswith(NON):
        return False
    return "adj" not in entry if entry else word.text[0].isupper() and word.position > 0


def scale_for(c: Context, adjective: str, noun: str) -> str:
    """How to name an adjective's scale when it is said of a noun: a good cook is good at cooking."""
    evaluative = c.lexicon.adjective_kinds.get(adjective) == "evaluative" and noun not in _ANYTHING
    return f"{{}}_{noun}" if evaluative else "{}"


def attributive(
    c: Context, word: Token, intensifiers: Sequence[Token], kind: Property, noun: str
) -> Property:
    adjective = word.lemma
    if c.lexicon.adjective_kinds.get(adjective) == "subsective" and noun not in _ANYTHING and not c.textbook:
        return for_class(c, adjective, intensifiers, kind, noun)
    frame = scale_for(c, adjective, noun)
    phrase = "{}" if frame == "{}" else f"{{}} as {article(noun)}"
    return lambda x: positive(c, adjective, x, intensifiers, frame, phrase=phrase)


def _margin(word: str) -> Threshold:
    return Threshold(f"{word} for a class", -0.5, 1.5)


def for_class(
    c: Context, adjective: str, intensifiers: Sequence[Token], kind: Property, noun: str
) -> Property:
    """Being small for an elephant: an uncertain way below the elephants' mean."""

    def holds(x: Entity) -> Formula:
        word = place_of(c, adjective).word
        if class_norm(c, word, noun):
            return _for_listed_class(c, adjective, intensifiers, noun, x)
        variable, (members,) = bind(c.under(kind, tense=None))
        standard = Mean(variable, members, Degree(word, variable)) + _margin(word)
        return positive(c, adjective, x, intensifiers, standard=standard, phrase=f"{{}} for {article(noun)}")

    return holds


def _for_listed_class(
    c: Context, adjective: str, intensifiers: Sequence[Token], noun: str, x: Entity
) -> Formula:
    """The same in the class's own units, where the lexicon gives its mean and spread."""
    word, sign, boundary = measured_place(c, adjective)
    (centre, spread), size = class_norm(c, word, noun) or (0, 1), amount(c, word, Degree(word, x))
    steps = intensified(boundary + _margin(word), sign, intensifiers)
    standard = float(size.spread) * spread * steps + float(size.mean + size.spread * centre)
    return size > standard if sign > 0 else size < standard


@meaning
def nouns_or(c: Context, first: Nominal, middle: tuple[Nominal, ...], last: Nominal) -> Nominal:
    nouns = first, *middle, last
    return Nominal(last.head, " or ".join(one.text for one in nouns), _any(*(one.core for one in nouns)))


@meaning
def nouns_and(
    c: Context,
    first: Nominal,
    middle: tuple[Nominal, ...],
    last: Nominal,
    modifiers: tuple[Property | Of, ...] | None,
) -> Nominal:
    nouns = tuple(nominal(c, one, modifiers) for one in (first, *middle, last))
    text = " and ".join(one.text for one in nouns)
    return Nominal(last.head, text, _any(*map(predicated, nouns)), conjuncts=nouns)


@meaning
def noun_with_infinitive(c: Context, noun: Nominal, infinitive: VerbPhrase) -> Nominal:
    def holds(x: Entity) -> Formula:
        label, others = summary(c, infinitive, None, transparent=False)
        return noun.core(x) & state(
            c, f"{noun.head.lemma}_to[{label}]", f"a {noun.head.lemma} to [{label}]", x, *others
        )

    return replace(noun, core=holds)


@meaning
def nominal(c: Context, noun: Nominal, modifiers: tuple[Property | Of, ...] | None) -> Nominal:
    owned = any(isinstance(one, Of) for one in modifiers or ())
    if owned and is_listed(noun.head.lemma, "person_nouns"):
        c.seen.relational_nouns.add(noun.head.lemma)
    belongs, owns = with_owner(c, noun, after_of=True)

    def belonging(phrase: NounPhrase) -> Property:
        return lambda x: phrase(lambda owner: owns(owner, x))

    properties = tuple(belonging(one.phrase) if isinstance(one, Of) else one for one in modifiers or ())
    the_other = noun.the_other and nominal(c, noun.the_other, modifiers)
    return replace(belongs if owned else noun, modifiers=properties, the_other=the_other, owned=owned)


@meaning
def relative(c: Context, predicate: VerbPhrase) -> VerbPhrase:
    return VerbPhrase(c.of_subject(predicate))


@meaning
def whose(c: Context, noun: Nominal, predicate: VerbPhrase) -> VerbPhrase:
    noun, owns = with_owner(c, noun)

    def holds(owner: Entity) -> Formula:
        owned = Lambda(restrictor(c, noun)) & (lambda x: c.under(owns, tense=None)(owner, x))
        return some(owned, c.of_subject(predicate))

    return VerbPhrase(holds)
