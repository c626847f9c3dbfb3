"""Finding the degrees that premises force to be equal, as "no taller and no shorter" does."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from construal.logic import terms as t
from construal.logic.rewrite import find
from construal.proof.fragment import has_weak_comparison
from construal.proof.search import Prover
from construal.proof.solver import Values

Point = t.Degree | t.Constant
_MAX_ROUNDS = 300


def find_forced_ties(
    prover: Prover, formulas: Sequence[t.Formula], observed_degrees: Sequence[t.Degree]
) -> list[tuple[t.Degree, Point]]:
    """Each named degree that `formulas` force to equal an earlier point on its scale, with that point.

    Args:
        prover: The prover for the consistency checks.
        formulas: The premises.
        observed_degrees: The degrees to exclude, because an equation already determines them.
    """
    if not has_weak_comparison(formulas):
        return []
    scales = _collect_scale_points(formulas, observed_degrees)
    disequalities: dict[t.Formula, tuple[t.Degree, Point]] = {}
    ties: dict[t.Degree, Point] = {}
    for _ in range(_MAX_ROUNDS):
        claims = [*formulas, *disequalities]
        outcome = replace(prover, read_models=True).check(claims)
        if outcome.status == "consistent":
            # Add a disequality for each pair of points that are equal in this model, then check again.
            previous_count = len(disequalities)
            for points in scales.values():
                for equal_points in _group_equal_points(
                    [point for point in points if point not in ties], outcome.model
                ):
                    for first, second in pairwise(equal_points):
                        if isinstance(second, t.Degree):
                            disequalities[(first > second) | (first < second)] = second, first
            if len(disequalities) == previous_count:
                break
            continue
        core = prover.minimize_core(claims, outcome.core)
        refuted = [claims[index] for index in core if index >= len(formulas)]
        if len(refuted) != 1:
            break  # one of several ties is needed, and choosing would bias the answer
        degree, point = disequalities.pop(refuted[0])
        ties = {other: point if target == degree else target for other, target in ties.items()} | {
            degree: point
        }
        disequalities = {claim: pair for claim, pair in disequalities.items() if degree not in pair}
    return list(ties.items())


def _collect_scale_points(
    formulas: Sequence[t.Formula], observed_degrees: Sequence[t.Degree]
) -> dict[str, list[Point]]:
    """For each word, the constants and then the named degrees that its comparisons use."""
    scales: dict[str, dict[Point, None]] = defaultdict(dict)
    for atom in find(t.Greater, *formulas):
        for degree in (side for side in atom.children if isinstance(side, t.Degree) and not side.noise):
            for side in atom.children:
                is_named = side == degree and not degree.free and degree not in observed_degrees
                if is_named or isinstance(side, t.Constant):
                    scales[degree.word][side if isinstance(side, t.Constant) else degree] = None
    return {
        word: sorted(points, key=lambda point: isinstance(point, t.Degree)) for word, points in scales.items()
    }


def _group_equal_points(points: Sequence[Point], model: Values) -> list[list[Point]]:
    points_by_value = defaultdict(list)
    for point in points:
        points_by_value[
            float(point.value if isinstance(point, t.Constant) else model["degree", point.word, point.of])
        ].append(point)
    return list(points_by_value.values())
