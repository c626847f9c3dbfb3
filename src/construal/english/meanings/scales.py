"""Adjectives as places on scales. Related words share one scale where the problem uses more than one."""

from collections.abc import Sequence
from typing import NamedTuple

from construal.english.context import Context
from construal.english.glossary import Gloss
from construal.english.lexicon import Scale
from construal.english.meanings.tense import state, timed
from construal.english.morphology import NON
from construal.english.phrases import Token
from construal.logic import Entity, Formula, Number, Threshold
from construal.logic.terms import ZERO, Degree

_STEP = 2.0
"""How far apart two neighbouring words' boundaries can lie, in standard deviations."""
_INTENSIFIERS = {
    **dict.fromkeys(["quite", "rather", "fairly", "pretty"], (Threshold("quite", 0, 0.5),)),
    **dict.fromkeys(["very", "really", "highly"], (Threshold("very", 0.5, 2),)),
    **dict.fromkeys(
        ["extremely", "incredibly", "exceptionally"],
        (Threshold("very", 0.5, 2), Threshold("extremely", 0, 1)),
    ),
}


class Place(NamedTuple):
    word: str
    """The word whose degrees it speaks of."""
    sign: int = 1
    """-1 if it reads them downwards."""
    boundary: Number = ZERO


def place_of(c: Context, adjective: str, passed: tuple[str, ...] = ()) -> Place:
    if not passed:
        if c.spoken is not None and adjective not in c.spoken and (place := _beside_spoken(c, adjective)):
            return place
        c.seen.nominals.add(adjective)
        if c.textbook:
            c.seen.graded_adjectives.add(adjective)
        c.seen.nominals.update(s.high[0][0] for s in c.lexicon.scales if s.anchored and adjective in s.words)
    for scale in (scale for scale in c.lexicon.scales if adjective in scale.words):
        low = not any(adjective in step for step in scale.high)
        steps = scale.low if low else scale.high
        rank = next(rank for rank, step in enumerate(steps) if adjective in step)
        # The nearest word in use: a synonym listed earlier, then a weaker word, then the opposite.
        nearby = [(word, 0) for word in steps[rank][: steps[rank].index(adjective)]]
        nearby += [(word, 1) for step in reversed(steps[:rank]) for word in step]
        nearby += [(word, -1) for step in scale.high for word in step if low]
        for word, relation in nearby:
            if word in c.known.nominals and word not in passed:
                other = place_of(c, word, (*passed, adjective))
                if relation == 0:
                    return other
                sign = other.sign * relation
                return Place(other.word, sign, other.boundary + _gap(adjective, sign))
    return Place(adjective)


def _beside_spoken(c: Context, adjective: str) -> Place | None:
    """An alternative's word is placed step by step from the nearest that was said, which so stays put."""
    for scale in (scale for scale in c.lexicon.scales if adjective in scale.words):
        ladder, middle = [*reversed(scale.low), *scale.high], len(scale.low)
        own = next(rung for rung, step in enumerate(ladder) if adjective in step)
        said = {rung: word for rung, step in enumerate(ladder) for word in step if word in (c.spoken or ())}
        if said:
            start = min(said, key=lambda rung: ((rung < middle) != (own < middle), abs(rung - own)))
            word, sign, boundary = place_of(c, said[start])
            upward, way = sign * (-1 if start < middle else 1), 1 if own > start else -1
            for rung in range(start + way, own + way, way):
                boundary += _gap(ladder[rung][0], upward * way)
            return Place(word, upward * (-1 if own < middle else 1), boundary)
    return None


def _gap(adjective: str, direction: int) -> Threshold:
    return Threshold(adjective, 0, _STEP) if direction > 0 else Threshold(adjective, -_STEP, 0)


def threshold_ranges(c: Context) -> list[tuple[str, float, float]]:
    """The words whose bias the lexicon makes uniform, with its range."""
    found = {}
    for scale, (low, high) in ((scale, scale.threshold) for scale in c.lexicon.scales if scale.threshold):
        for word in scale.words:
            if word in c.known.nominals and place_of(c, word) == Place(word) and scale_of(c, word) is scale:
                found[word] = (-high, -low) if any(word in step for step in scale.high) else (low, high)
    return [(word, *ends) for word, ends in found.items()]


def scale_of(c: Context, adjective: str) -> Scale | None:
    scales = [scale for scale in c.lexicon.scales if adjective in scale.words]
    shared = (scale for scale in scales if not c.known.nominals.isdisjoint(set(scale.words) - {adjective}))
    return next(shared, scales[0] if scales else None)


def intensified(boundary: Number, sign: int, intensifiers: Sequence[Token]) -> Number:
    return sum((sign * step for token in intensifiers for step in _INTENSIFIERS[token.lemma]), boundary)


def _is_scale_in_use(c: Context, adjective: str) -> bool:
    """Whether the text itself relates `adjective` to other words: by grading, or by a prefix such as "un"."""
    related = {word for scale in c.lexicon.scales if adjective in scale.words for word in scale.words}
    others = (related & c.known.nominals) - {adjective}
    has_prefixed_form = any(word.endswith(adjective) or adjective.endswith(word) for word in others)
    return has_prefixed_form or not related.isdisjoint(c.known.graded_adjectives)


def positive(
    c: Context,
    adjective: str,
    x: Entity,
    intensifiers: Sequence[Token] = (),
    frame: str = "{}",
    standard: Number = ZERO,
    phrase: str = "{}",
) -> Formula:
    """That `x` is past the adjective's boundary. `frame` makes the scale's name, and `standard` shifts it."""
    if adjective.startswith(NON):
        return ~positive(c, adjective.removeprefix(NON), x, intensifiers, frame, standard, phrase)
    if c.textbook and not _is_scale_in_use(c, adjective):
        c.seen.nominals.add(adjective)
        word, sign, boundary = Place(adjective)
    else:
        word, sign, boundary = place_of(c, adjective)
    boundary = intensified(standard + boundary, sign, intensifiers)
    phrase = phrase.format(" ".join([*(token.lemma for token in intensifiers), adjective]))
    name = timed(c, frame.format(word), x)
    c.glossary.adjectives.setdefault(name, set()).add(adjective)
    if boundary == ZERO:
        return state(c, frame.format(word), phrase, x)

    def passes(entity: Entity) -> Formula:
        return Degree(name, entity) > boundary if sign > 0 else Degree(name, entity) < boundary

    c.glossary.words.setdefault((name, 1), Gloss("", "be", frame.format(word).replace("_", " ")))
    c.glossary.formulas[passes(c.glossary.placeholder)] = Gloss("", "be", phrase)
    return passes(x)
