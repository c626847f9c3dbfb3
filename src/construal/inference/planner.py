"""Splitting a problem into independent tasks, and giving each query to the first back end that answers it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache

from construal.errors import ConflictError
from construal.inference.backends.exact import compute_exact_probabilities
from construal.inference.backends.proof import prove_queries
from construal.inference.backends.sampling import sample_parameters, sample_worlds
from construal.inference.hedges import apply_question_hedge
from construal.inference.problem import Problem, Query
from construal.inference.settings import Settings
from construal.inference.task import Backend, QueryResult, Task
from construal.logic import terms as t
from construal.logic.rewrite import width
from construal.sampling.estimate import Progress

BACKENDS: Sequence[Backend] = prove_queries, compute_exact_probabilities, sample_parameters, sample_worlds

FAILED_PRESUPPOSITION = QueryResult(
    0.0, 0.0, "contradicted", "proof", ("It takes for granted something that the premises rule out.",)
)
IMPOSSIBLE_CONDITION = QueryResult(1.0, 0.0, "entailed", "proof", ("The premises rule out its condition.",))


def evaluate_queries(
    problem: Problem, queries: Sequence[Query], settings: Settings, check_all_parts: bool = True
) -> list[QueryResult]:
    """The result of each of `queries`.

    Args:
        problem: The premises.
        queries: Yes/no queries of `problem`.
        settings: The theory, the tolerance and the seed.
        check_all_parts: Whether premises that bear on no query are also checked for a conflict.

    Raises:
        NoWorldError: No world was found for the premises; a `ConflictError` if none exists.
    """

    @cache
    def compute_width(parts: frozenset[int]) -> int:
        return width(*(term for premise in problem.get_premises(parts) for term in premise.terms))

    groups = defaultdict(list)
    for index, query in enumerate(queries):
        parts = problem.find_parts(query)
        # A question that needs a smaller population must not impose it on the others.
        variable_count = max(width(query.term, *query.suppositions), compute_width(parts))
        groups[parts, query.supposed, query.condition, variable_count].append(index)

    # Every conflict is found before any long run begins.
    tasks = [
        create_task(problem, parts, [queries[index] for index in indices], settings)
        for (parts, *_), indices in groups.items()
    ]
    if check_all_parts:
        check_other_parts(problem, frozenset().union(*(parts for parts, *_ in groups)), settings)
    results: dict[int, QueryResult] = {}
    for task, indices in zip(tasks, groups.values(), strict=True):
        if not isinstance(task, Task):
            results |= dict.fromkeys(indices, task)
            continue
        for index, result in zip(indices, solve_task(task), strict=True):
            results[index] = (
                apply_question_hedge(result, queries[index], problem)
                if queries[index].hedge is not None
                else result
            )
    return [results[index] for index in range(len(queries))]


def solve_task(task: Task) -> list[QueryResult]:
    """The result of each query of `task`, once the premises are known to have a world."""
    results: dict[int, QueryResult] = {}
    pending = list(range(len(task.queries)))
    has_world = task.is_consistent
    for backend in BACKENDS:
        if pending:
            results |= backend(task, pending)
            pending = [index for index in pending if index not in results]
    if not has_world and all(result.method == "proof" for result in results.values()):
        _search_for_world(task)
    return [results[index] for index in range(len(task.queries))]


def _search_for_world(task: Task) -> None:
    """Sampling finds a world or raises, where the prover could neither find one nor a conflict."""
    search = Task(task.premises, [Query.from_form(t.TRUE, task.settings.theory)], task.settings)
    if not sample_parameters(search, [0]):
        sample_worlds(search, [0])


def create_task(
    problem: Problem,
    parts: frozenset[int],
    queries: Sequence[Query],
    settings: Settings,
    task_type: type[Task] = Task,
) -> Task | QueryResult:
    """The task of `queries`, or their common result if the premises rule out what they suppose."""
    query = queries[0]
    task = task_type(problem.get_premises(parts, query.suppositions), queries, settings)
    try:
        _ = task.is_consistent
    except ConflictError:
        if not query.suppositions:
            raise
        weaker = query.without_condition() if query.condition else Query.from_form(t.TRUE, settings.theory)
        outcome = create_task(problem, parts, [weaker], settings, task_type)
        return (
            IMPOSSIBLE_CONDITION if query.condition and isinstance(outcome, Task) else FAILED_PRESUPPOSITION
        )
    return task


def check_other_parts(problem: Problem, asked: Collection[int], settings: Settings) -> None:
    """Premises in the parts of `problem` that are not `asked` about must still have a world."""
    others = [part for part in problem.parts if part not in asked]
    for index, part in enumerate(others):
        settings.report(Progress("Checking the premises", index / len(others)))
        solve_task(Task(problem.parts[part], [], settings))
