"""What the speaker can choose from, and how she chooses."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from numbers import Integral, Real
from typing import NamedTuple

from construal import limits
from construal.english import Lexicon
from construal.english.alternatives import alternatives, length
from construal.english.ambiguity import meaning_of
from construal.errors import InputError, LimitError
from construal.inference.preparation import validate_items
from construal.inference.problem import Problem
from construal.interpretation.agents import Speaker
from construal.interpretation.conversation import no_hedges
from construal.interpretation.explanation import SILENCE
from construal.logic import terms as t
from construal.logic.rewrite import find
from construal.worlds.theory import Theory

COST = 0.5
Costs = float | Mapping[str, float]


class Candidates(NamedTuple):
    sentences: list[str]
    generated: bool
    notes: tuple[str, ...] = ()


def candidates(utterance: str, chosen: str | Iterable[str] | None, lexicon: Lexicon) -> Candidates:
    if chosen is not None:
        sentences = validate_items(chosen, "alternative", (str,), limits.ALTERNATIVES)
        return Candidates([one for one in sentences if _key(one) != SILENCE], False)
    found = list(islice(alternatives(utterance, lexicon), limits.ALTERNATIVES + 1))
    cut = f"The alternatives were cut to the limit: the {limits.ALTERNATIVES} that change the fewest words."
    return Candidates(found[: limits.ALTERNATIVES], True, (cut,) * (len(found) > limits.ALTERNATIVES))


def in_problem(
    premises: Sequence[tuple[str, t.Formula | t.Observation]],
    questions: Sequence[t.Formula | t.Number],
    theory: Theory,
    offered: Candidates,
    forms: Sequence[t.Formula | InputError],
) -> tuple[Problem, dict[str, t.Formula]]:
    """The problem whose last premise is the utterance, and the alternatives that it has."""
    rivals = _distinct(premises[-1][1], offered, forms)
    if offered.generated and rivals and find(t.Related, premises[-1][1]):
        # "Read all books" would break up the predicate "read some books", and so change the literal listener,
        # to no purpose if no other sentence looks inside it.
        plain = Problem(premises, questions, theory, has_utterance=True)

        def harmless(some: Sequence[tuple[str, t.Formula]]) -> bool:
            try:
                other = Problem(premises, questions, theory, alternatives=some, has_utterance=True)
            except InputError:  # the theory has no relations
                return False
            return (other.premises, other.queries) == (plain.premises, plain.queries)

        rivals = rivals if harmless(rivals) else [one for one in rivals if harmless([one])]
    return Problem(premises, questions, theory, alternatives=rivals, has_utterance=True), dict(rivals)


def _distinct(
    utterance: t.Term, offered: Candidates, forms: Sequence[t.Formula | InputError]
) -> list[tuple[str, t.Formula]]:
    """The alternatives that have a meaning, and one of their own: a synonym would only halve a choice."""
    meanings: dict[object, tuple[str, t.Formula] | None] = {meaning_of(utterance): None}
    for sentence, form in zip(offered.sentences, forms, strict=True):
        usable = no_hedges(sentence) if isinstance(form, t.Term) and find(t.Hedged, form) else form
        if not isinstance(usable, InputError):
            meanings.setdefault(meaning_of(usable), (sentence, usable))
        elif not offered.generated:
            raise usable
    return [pair for pair in meanings.values() if pair]


def speaker(
    sentences: Sequence[str], alpha: float, cost: Costs, depth: int, informed: float, generated: bool
) -> Speaker:
    if not isinstance(alpha, Real) or not 0 <= alpha <= math.inf:
        raise InputError(f"alpha must be a number, 0 or more, not {alpha!r}.")
    if not isinstance(depth, Integral) or depth < 1:
        raise InputError(f"depth must be a whole number of at least 1, not {depth!r}.")
    if depth > limits.INTERPRETATION_DEPTH:
        raise LimitError(f"The limit on depth is {limits.INTERPRETATION_DEPTH}.")
    if not 0 <= t.real(informed, "informed") <= 1:
        raise InputError(f"informed is a probability, so it must be from 0 to 1, not {informed}.")
    return Speaker(float(alpha), _costs(sentences, cost), int(depth), float(informed), generated)


def _costs(sentences: Sequence[str], cost: Costs) -> list[float]:
    """Those that are not stated are in proportion to length, and silence is free."""
    written = cost if isinstance(cost, Mapping) else {sentences[0]: cost}
    stated = {_key(str(name)): t.real(value, "A cost") for name, value in written.items()}
    keys = [*map(_key, sentences), SILENCE]
    for name in (name for name in written if _key(str(name)) not in keys):
        options = " ".join(f"“{sentence}”" for sentence in sentences)
        raise InputError(f"“{name}” has a cost, but the speaker's options are {options} and {SILENCE}.")
    per_word = stated.get(keys[0], COST) / length(sentences[0])
    usual = [*(per_word * length(sentence) for sentence in sentences), 0.0]
    return [stated.get(key, value) for key, value in zip(keys, usual, strict=True)]


def _key(sentence: str) -> str:
    return " ".join(sentence.lower().split()).rstrip(".!")
