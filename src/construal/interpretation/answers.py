"""Sharing out the questions between the two listeners' samples, and putting their answers side by side."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from construal.errors import ConflictError, LimitError, NoWorldError, UndefinedError
from construal.inference.backends.sampling import (
    AUXILIARY_TOLERANCE_MULTIPLIER,
    clip_probability,
    generate_precision_notes,
)
from construal.inference.distributions import estimate_distribution
from construal.inference.planner import evaluate_queries
from construal.inference.problem import Query
from construal.inference.results import Distribution
from construal.inference.settings import Settings
from construal.inference.task import QueryResult
from construal.interpretation.agents import Speaker
from construal.interpretation.conversation import Conversation
from construal.interpretation.explanation import explain
from construal.interpretation.latents import Latents
from construal.interpretation.listening import Beliefs, Hearing, listen
from construal.interpretation.results import DegreeInterpretation, Interpretation, Resolution, Result
from construal.logic import terms as t
from construal.logic.rewrite import width
from construal.sampling.estimate import ignore_progress
from construal.worlds.quantifiers import expand


class Answers:
    def __init__(
        self,
        conversation: Conversation,
        said: t.Formula,
        queries: Sequence[Query],
        latents: tuple[Latents, Latents],
        speaker: Speaker,
        settings: Settings,
        explained: bool,
    ) -> None:
        self._queries, self._costs, self._explained = queries, speaker.costs, explained
        self._conversation, self._settings = conversation, settings
        self._literal = _literal(conversation, queries, settings)
        self._thresholds = [conversation.threshold(query.term) for query in queries]
        self._readings: dict[t.Formula, t.Formula] = {}
        if isinstance(said, t.Ambiguous):
            conditions = (expand(condition, settings.theory) for condition in said.conditions)
            self._readings = dict(zip(said.readings, conditions, strict=True))

        def hear(places: Sequence[int]) -> Hearing:
            thresholds = (self._thresholds[place] for place in places)
            riders = [Query(one, one) for one in [*thresholds, *self._readings.values()] if one is not None]
            exchange = conversation.exchange([*(queries[place] for place in places), *riders], *latents)
            return listen(
                exchange,
                speaker,
                [1] * len(places) + [AUXILIARY_TOLERANCE_MULTIPLIER] * len(riders),
                settings,
                explained,
            )

        # What logic settles, or the utterance does not touch, is the same for both listeners.
        # So is everything, if she is as likely to speak in one world where it is true as in another.
        groups, telling = defaultdict(list), not conversation.is_plain or any(map(any, latents))
        for place, query in enumerate(queries):
            literal = self._literal.get(place)
            if not literal or (telling and literal.verdict == "open" and conversation.bears_on(query)):
                groups[query.supposed, width(query.term)].append(place)
        self._rows: dict[int, tuple[Hearing, int]] = {}
        for places in groups.values():
            hearing = hear(places)
            self._rows.update({place: (hearing, row) for row, place in enumerate(places)})
        self._first = next((hearing for hearing, _ in self._rows.values()), None)
        if not self._first and (explained or self._readings):
            try:
                self._first = hear([])
            except LimitError, NoWorldError, UndefinedError:
                if explained:  # the readings are only a by-product of answers that logic has given
                    raise

    def results(
        self, asked: Sequence[str], notes: Sequence[Sequence[str]], sentences: Sequence[str]
    ) -> list[Result]:
        """`sentences` are the utterance and its alternatives."""
        first = self._first
        shared = {
            "utterance": sentences[0],
            "alternatives": tuple(sentences[1:]),
            "readings": tuple(self._resolutions(first)) if first and self._readings else (),
            "explanation": explain(first, sentences, self._costs) if first and self._explained else None,
        }
        return [
            (self._chance if place in self._literal else self._degree)(
                place, sentence, notes=tuple(dict.fromkeys([*notes[place], *self._notes(place)])), **shared
            )
            for place, sentence in enumerate(asked)
        ]

    def _notes(self, place: int) -> Iterator[str]:
        if place in self._literal:
            yield from self._literal[place].notes
        if place in self._rows:
            hearing, row = self._rows[place]
            yield from generate_precision_notes(
                hearing.strata.notes, hearing.pragmatic.estimate, row, self._settings.tolerance
            )

    def _chance(self, place: int, sentence: str, **shared: Any) -> Result:
        literal, literal_error, verdict, _, _, population = self._literal[place]
        chance, error = literal, literal_error
        if place in self._rows:
            hearing, row = self._rows[place]
            estimate, population = hearing.pragmatic.estimate, hearing.strata.population
            chance = clip_probability(
                estimate.mean[row], hearing.pragmatic.varies[row], estimate.effective_size
            )
            error = float(estimate.standard_error[row])
        return Interpretation(sentence, chance, error, literal, literal_error, verdict, population, **shared)

    def _degree(self, place: int, sentence: str, **shared: Any) -> Result:
        (hearing, row), threshold = self._rows[place], self._thresholds[place]
        listeners, number = (hearing.pragmatic, hearing.literal), self._queries[place].term

        def summary(beliefs: Beliefs, row: int) -> Distribution:
            (values, weights), estimate = beliefs.samples, beliefs.estimate
            mean, error, spread = (
                float(some[row])
                for some in (estimate.mean, estimate.standard_error, estimate.standard_deviation)
            )
            number = t.as_number(hearing.exchange.asked[row])
            return Distribution(
                number, mean, error, spread, (), hearing.strata.population, values[row], weights
            )

        pragmatic, literal = (summary(beliefs, row) for beliefs in listeners)
        # Thresholds follow the questions that share a hearing, in the same order.
        sharing = [one for one, (other, _) in self._rows.items() if other is hearing]
        later = len(sharing) + sum(self._thresholds[one] is not None for one in sharing[:row])
        inferred, literally = (
            None if threshold is None else summary(beliefs, later) for beliefs in listeners
        )
        unit = number.unit if isinstance(number, t.Amount) else ""
        before = self._conversation.before(self._queries[place])
        prior = partial(
            estimate_distribution,
            before,
            t.as_number(number),
            replace(self._settings, report=ignore_progress),
        )
        return DegreeInterpretation(sentence, unit, pragmatic, literal, inferred, literally, prior, **shared)

    def _resolutions(self, hearing: Hearing) -> Iterator[Resolution]:
        pragmatic, literal = (
            one.estimate.mean[-len(self._readings) :] for one in (hearing.pragmatic, hearing.literal)
        )
        return map(
            Resolution,
            self._readings,
            (pragmatic / pragmatic.sum()).tolist(),
            (literal / literal.sum()).tolist(),
            strict=True,
        )


def _literal(
    conversation: Conversation, queries: Sequence[Query], settings: Settings
) -> dict[int, QueryResult]:
    """What `infer` makes of the yes/no questions, by their places."""
    places = [place for place, query in enumerate(queries) if isinstance(query.term, t.Formula)]
    try:
        judgements = evaluate_queries(conversation.problem, [queries[place] for place in places], settings)
    except ConflictError as error:
        if conversation.said.number not in error.premises:
            heading = "The common ground contradicts itself:"
        elif len(error.premises) == 1:
            heading = "The utterance contradicts itself:"
        else:
            heading = "The utterance, which is last here, contradicts the common ground:"
        raise ConflictError(error.premises, error.hint, heading) from None
    return dict(zip(places, judgements, strict=True))
