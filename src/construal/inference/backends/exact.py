"""The back end for probabilities that the stated numbers determine."""

from collections.abc import Sequence

from construal.inference.task import NEAREST_TO_CERTAIN, QueryResult, Task


def compute_exact_probabilities(task: Task, indices: Sequence[int]) -> dict[int, QueryResult]:
    """The queries to which variable elimination gives one probability, whatever the prior's parameters."""
    if (posterior := task.network_posterior) is None:
        return {}
    probabilities = {index: posterior.get_exact_probability(index) for index in indices}
    return {
        index: QueryResult(min(max(value, NEAREST_TO_CERTAIN), 1 - NEAREST_TO_CERTAIN), 0.0, "open", "exact")
        for index, value in probabilities.items()
        if value is not None
    }
