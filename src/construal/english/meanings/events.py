"""A verb with its arguments and modifiers, as a relation.

"Sang loudly in Rome" is a relation of its own. It is joined with each smaller one that the problem uses, such
as "sang loudly" and "sang". So modifiers can be dropped, but two events' modifiers cannot be put together.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, product

from construal.english.context import Context
from construal.english.glossary import Gloss
from construal.english.meanings.tense import event_tense, state_tense
from construal.english.phrases import Adjunct, Modifier, Nominal
from construal.english.usage import Frame
from construal.logic import Entity, Formula, all_of

ONGOING = "ongoing"
JOINTLY = "jointly"


def with_adjuncts(adjuncts: Sequence[Adjunct], rest: Callable[[list[Modifier]], Formula]) -> Formula:
    if not adjuncts:
        return rest([])
    return adjuncts[0](lambda first: with_adjuncts(adjuncts[1:], lambda later: rest([*first, *later])))


def event(
    c: Context,
    verb: str,
    arguments: Sequence[Entity],
    modifiers: Sequence[Modifier] = (),
    stative: bool = False,
) -> Formula:
    modifiers = sorted(dict.fromkeys(modifiers), key=lambda modifier: modifier.name)
    own = Frame(len(arguments), tuple(modifier.name for modifier in modifiers))
    c.seen.frames.setdefault(verb, set()).add(own)
    stative |= verb == "have"
    tense = c.mood or (state_tense(c, verb, arguments[0]) if stative else event_tense(c, verb))
    parts = dict.fromkeys(_parts(c, verb, own, arguments, modifiers))
    *lesser, whole = (_atom(c, tense, verb, stative and verb != "have", *part) for part in parts)
    for part in lesser:
        c.glossary.note_implication(whole, part)
    return all_of([*lesser, whole])


def _parts(
    c: Context, verb: str, own: Frame, arguments: Sequence[Entity], modifiers: Sequence[Modifier]
) -> Iterator[tuple[tuple[Entity, ...], tuple[Modifier, ...]]]:
    fewest = 1 if verb in c.lexicon.verbs["optional_object"] else own.arguments
    for frame in sorted(
        {own, *c.known.frames.get(verb, ())}, key=lambda f: (f.arguments, len(f.modifiers), f)
    ):
        if fewest <= frame.arguments <= own.arguments:
            choices = (
                combinations([one for one in modifiers if one.name == name], number)
                for name, number in Counter(frame.modifiers).items()
            )
            for some in product(*choices):
                yield tuple(arguments[: frame.arguments]), tuple(chain(*some))


def _atom(
    c: Context,
    tense: str,
    verb: str,
    passive: bool,
    arguments: tuple[Entity, ...],
    modifiers: tuple[Modifier, ...],
) -> Formula:
    name = "_".join([*filter(None, [tense]), verb, *(modifier.name for modifier in modifiers)])
    if name in c.known.nominals and len(arguments) == 1 and not passive:
        name = f"to_{name}"  # being a cook and cooking are different properties
    head, *particles = ("be", verb) if passive else verb.split("_")
    rest = [*particles, *["{}"] * (len(arguments) - 1)]
    rest += [modifier.name.replace("_", " ") + " {}" * len(modifier.entities) for modifier in modifiers]
    others = (entity for modifier in modifiers for entity in modifier.entities)
    return c.atom(name, Gloss(tense, head, " ".join(rest)), *arguments, *others)


def is_relational(c: Context, noun: Nominal) -> bool:
    return noun.head.lemma in c.lexicon.nouns["relational"] or noun.head.lemma in c.known.relational_nouns


def role(c: Context, verb: str, noun: Nominal | None) -> list[Modifier]:
    """To have a mother is to have someone as a mother."""
    if verb != "have" or noun is None or not is_relational(c, noun):
        return []
    return [Modifier(f"as_{noun.shift.name if noun.shift else noun.head.lemma}")]


def acts_on(c: Context, verb: str, subject: Entity, object_: Entity, noun: Nominal) -> Formula:
    return event(c, verb, [subject, object_], role(c, verb, noun))
