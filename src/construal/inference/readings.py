"""The posterior probabilities of ambiguous sentences' readings."""

import math
from collections.abc import Iterable, Mapping

from construal.inference.problem import Problem, Query
from construal.inference.results import Reading
from construal.logic import terms as t


def create_reading_queries(forms: Iterable[t.Term], problem: Problem) -> dict[t.Formula, Query]:
    """An auxiliary query for each reading condition in `forms` that depends on premises of `problem`."""
    conditions = (
        condition for form in forms if isinstance(form, t.Ambiguous) for condition in form.conditions
    )
    queries = {
        condition: Query.from_form(condition, problem.theory, is_auxiliary=True) for condition in conditions
    }
    return {condition: query for condition, query in queries.items() if problem.find_parts(query)}


def list_readings(
    sentences: Iterable[tuple[str, t.Term]], probabilities: Mapping[t.Formula, float]
) -> list[Reading]:
    """The readings of the ambiguous sentences.

    Args:
        sentences: The text and logical form of each sentence.
        probabilities: The posterior of each reading condition. A missing condition keeps its prior.
    """
    return [
        Reading(
            sentence,
            reading,
            probabilities[condition] if condition in probabilities else _compute_prior(condition),
        )
        for sentence, form in sentences
        if isinstance(form, t.Ambiguous)
        for condition, reading in zip(form.conditions, form.readings, strict=True)
    ]


def _compute_prior(condition: t.Term) -> float:
    """The prior probability of `condition`, a union of disjoint sequences of choices."""
    if isinstance(condition, t.Chosen):
        return condition.priors[condition.index]
    child_priors = map(_compute_prior, condition.children)
    return sum(child_priors) if isinstance(condition, t.Or) else math.prod(child_priors)
