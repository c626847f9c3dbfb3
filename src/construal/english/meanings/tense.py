"""Tense. Singing and having sung are different properties, and a general statement is about either."""

from itertools import combinations

from construal.english.context import Context
from construal.english.glossary import Gloss
from construal.logic import Entity, Formula, Individual

_STATE_PREFIXES = {"": "", "did": "was_", "will": "will_be_"}


def event_tense(c: Context, verb: str) -> str:
    """Nothing for the present, "did" or "will"."""
    anchored = set(c.known.tenses.get(verb, ()))
    if c.tense is None or _is_general(c):
        return _instance(c, anchored) if len(anchored) > 1 else next(iter(anchored), _tense(c))
    c.seen.tenses.setdefault(verb, {}).setdefault(_tense(c), set())
    return _tense(c)


def state_tense(c: Context, word: str, entity: Entity) -> str:
    """The same for a noun or an adjective, whose tense counts only where the problem says that it changes."""
    if c.tense is None:
        return ""
    uses = c.known.tenses.get(f"be {word}", {})
    # Uses that are all about different names tell of no change.
    changes = any(None in a or None in b or not a.isdisjoint(b) for a, b in combinations(uses.values(), 2))
    if _is_general(c):
        return _instance(c, set(uses)) if changes else ""
    seen = c.seen.tenses.setdefault(f"be {word}", {})
    seen.setdefault(_tense(c), set()).add(entity.name if isinstance(entity, Individual) else None)
    if c.tense == "used":
        seen.setdefault("", set()).add(None)
    return _tense(c) if changes else ""


def _tense(c: Context) -> str:
    """In a conditional, "will" marks what follows and not when."""
    return "did" if c.tense == "used" else "" if c.conditional and c.tense == "will" else c.tense or ""


def _is_general(c: Context) -> bool:
    return c.general and not _tense(c)


def _instance(c: Context, tenses: set[str]) -> str:
    c.other_tenses |= tenses if c.general else set()
    return c.instance


def timed(c: Context, word: str, entity: Entity) -> str:
    return _STATE_PREFIXES[state_tense(c, word, entity)] + word


def state(c: Context, word: str, phrase: str, *entities: Entity) -> Formula:
    """That the first entity is `phrase`."""
    tense = state_tense(c, word, entities[0])
    return c.atom(_STATE_PREFIXES[tense] + word, Gloss(tense, "be", phrase), *entities)
