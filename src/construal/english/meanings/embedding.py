"""What is wanted, believed or required. It is kept whole in a predicate's name, and so entails nothing."""

from collections.abc import Iterator, Sequence

from construal.english.context import Context
from construal.english.discourse import bare, box_at, boxed
from construal.english.glossary import Gloss
from construal.english.meanings.events import ONGOING
from construal.english.meanings.tense import event_tense
from construal.english.phrases import NounPhrase, Property
from construal.logic import Entity, Formula, Individual, all_of
from construal.logic.rewrite import substitute
from construal.logic.terms import Described, Term

_SELF = Individual("self")
_NO_BRACES = str.maketrans("{}", "()")
"""In a gloss, braces mark the arguments' places."""


def summary(
    c: Context, content: Property, subject: Entity | None, transparent: bool
) -> tuple[str, list[Entity]]:
    """The content as text, and what is taken out of it: its variables, and if `transparent` its names."""
    seen, c.seen.tenses = c.seen.tenses, {}
    known, c.known.tenses = c.known.tenses, {}
    try:  # the same words must give the same text, whatever tenses the problem has
        unmodified = {"tense": None, "mood": "", "creating": False, "extra": (), "fronted": ()}
        with c.using(**unmodified, general=False, subject=subject or _SELF):
            formula = boxed(c, box_at(c, 0, "content"), lambda: content(subject or _SELF))
    finally:
        c.seen.tenses, c.known.tenses = seen, known
    own = subject and bare(subject)
    taken = {
        bare(entity): entity for entity in _entities(formula, formula, transparent) if bare(entity) != own
    }
    taken.pop(_SELF, None)
    labels: dict[Term, Term] = {entity: Individual(f"#{index}") for index, entity in enumerate(taken, 1)}
    text = str(substitute(bare(formula), labels | ({own: _SELF} if own else {})))
    return text.translate(_NO_BRACES), list(taken.values())


def _entities(term: Term, whole: Formula, transparent: bool) -> Iterator[Entity]:
    if term in whole.free or (transparent and isinstance(term, Individual | Described)):
        assert isinstance(term, Entity)
        yield term
    elif not isinstance(term, Described):
        for child in term.children:
            yield from _entities(child, whole, transparent)


def is_opaque(c: Context, verb: str, phrase: NounPhrase) -> bool:
    """Whether the verb's object need not exist, as in "seeks a horse" and "draws a unicorn"."""
    verbs, noun = c.lexicon.verbs, phrase.nominal
    fabulous = noun is not None and noun.head.lemma in c.lexicon.nouns["fabulous"]
    if verb not in verbs["intensional"] and not (fabulous and verb in verbs["depicting"]):
        return False
    any_ = phrase.determiner is not None and phrase.determiner.word == "any"
    if particular := phrase.kind in ("name", "definite", "universal", "proportional") and not any_:
        c.seen.transparent_verbs.add(verb.partition("_")[0])
    return not particular


def build_embedded_formula(
    c: Context,
    verb: str,
    content: Property,
    x: Entity,
    transparent: bool = True,
    addressee: Entity | None = None,
) -> Formula:
    """That `x` stands in the verb's relation to the content. An adverb before the verb adds a conjunct."""
    label, others = summary(c, content, x, transparent)
    others += [addressee] if addressee else []
    tense = c.mood or event_tense(c, f"{verb}[{label}]")

    def build_atom(name: str, entities: Sequence[Entity]) -> Formula:
        head, _, rest = name.partition("_")
        gloss = Gloss(tense, head, f"{rest} [{label}]{' of {}' * len(entities)}".strip())
        return c.atom(f"{tense}_{name}[{label}]".removeprefix("_"), gloss, x, *entities)

    modifiers = [modifier for modifier in (*c.fronted, *c.extra) if modifier.name != ONGOING]
    modified = (build_atom(f"{verb}_{one.name}", [*others, *one.entities]) for one in modifiers)
    return all_of([build_atom(verb, others), *modified])
