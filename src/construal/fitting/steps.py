"""Where to try next, given the slope and the information at a point."""

import numpy as np
from scipy.optimize import lsq_linear

from construal.arrays import Booleans, Floats
from construal.fitting.parameters import Vector

_HEAVY = 1e5
_ROUNDS = 8


def geometric(numbers: Floats, move: Floats, reach: float = 1.0) -> Floats:
    """The same move made in ratios, which follows a ridge such as alpha × cost = constant."""
    with np.errstate(all="ignore"):
        ratios = move / numbers
        return np.where(abs(ratios) < 3, numbers * np.expm1(np.clip(reach * ratios, -30, 30)), reach * move)


def damped_step(
    vector: Vector, numbers: Floats, score: Floats, information: Floats, moving: Booleans, damping: float
) -> Floats:
    """To the top of the damped quadratic, within the bounds and with the shares' sums kept."""
    # On a plateau the quadratic's top is absurdly far, so no number more than triples.
    reach = 2 * np.maximum(abs(numbers), vector.scale)
    low, high = np.maximum(vector.low - numbers, -reach), np.minimum(vector.high - numbers, reach)
    size = np.hypot(np.sqrt(np.diag(information)), 1e-6 / reach)[moving]
    curvature = information[np.ix_(moving, moving)] / size / size[:, None] + damping * np.eye(len(size))
    slope, sums = score[moving] / size, vector.sums[:, moving] / size
    bounds = low[moving] * size, high[moving] * size
    if len(sums) or (top := _top_in_box(curvature, slope, *bounds)) is None:
        root = np.linalg.cholesky(curvature)
        sums = _HEAVY * sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-300)
        target = np.concatenate([np.linalg.solve(root, slope), np.zeros(len(sums))])
        top = lsq_linear(np.vstack([root.T, sums]), target, bounds, method="bvls").x
    step = np.zeros(vector.size)
    # A number that meets its bound must land exactly on it.
    step[moving] = np.select([top <= bounds[0], top >= bounds[1]], [low[moving], high[moving]], top / size)
    return step


def _top_in_box(curvature: Floats, slope: Floats, low: Floats, high: Floats) -> Floats | None:
    """By primal-dual active sets, or None if they cycle.

    `lsq_linear` always ends, but takes a singular value decomposition each time that a bound is met.
    """
    aim = np.where(((low == 0) & (slope < 0)) | ((high == 0) & (slope > 0)), slope, 0.0)
    for _ in range(_ROUNDS):
        top = aim.clip(low, high)
        free = top == aim
        pull = slope[free] - curvature[np.ix_(free, ~free)] @ top[~free]
        top[free] = np.linalg.solve(curvature[np.ix_(free, free)], pull)
        before, aim = aim, np.where(free, top, top + slope - curvature @ top)
        if ((aim < low) == (before < low)).all() and ((aim > high) == (before > high)).all():
            return top
    return None
