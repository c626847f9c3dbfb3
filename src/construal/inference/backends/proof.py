"""The back end for what logic settles."""

from collections.abc import Sequence

from construal.errors import InputError
from construal.inference.results import Verdict
from construal.inference.task import QueryResult, Task
from construal.logic import terms as t
from construal.logic.rewrite import find
from construal.worlds.quantifiers import expand

_VACUOUS_NOTE = "The premises leave a restrictor in the question empty."


def prove_queries(task: Task, indices: Sequence[int]) -> dict[int, QueryResult]:
    """The queries that the premises entail or contradict. An example from the pilot sample spares a proof."""
    verdicts = {index: _find_verdict(task, index) for index in indices}
    return {
        index: QueryResult(
            float(verdict == "entailed"), 0.0, verdict, "proof", _find_notes(task, index, verdict)
        )
        for index, verdict in verdicts.items()
        if verdict != "open"
    }


def _find_verdict(task: Task, index: int) -> Verdict:
    question = task.questions[index]
    if not task.has_example(index, False) and task.reasoner.entails(question):
        premise_individuals = find(t.Individual, *task.reasoner.formulas)
        query_individuals = [who for who in find(t.Individual, question) if who not in premise_individuals]
        if query_individuals and not task.has_example(index, True) and task.reasoner.entails(~question):
            raise InputError(f"The premises say who there is, and leave no room for {query_individuals[0]}.")
        return "entailed"
    return (
        "contradicted" if not task.has_example(index, True) and task.reasoner.entails(~question) else "open"
    )


def _find_notes(task: Task, index: int, verdict: Verdict) -> tuple[str, ...]:
    emptiness = task.emptiness[index]
    if emptiness is None or task.has_example(task.auxiliary_indices[index, verdict == "entailed"], False):
        return ()
    return (_VACUOUS_NOTE,) if task.reasoner.entails(expand(emptiness, task.settings.theory)) else ()
