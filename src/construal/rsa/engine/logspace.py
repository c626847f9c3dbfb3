"""The plain formulas, for NumPy and JAX alike. A logarithm of -inf is an exact zero.

Each formula masks its input as well as its output, since a NaN in a branch not taken reaches a gradient.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

type Array = Any  # of NumPy or of JAX, which share no type
INFINITY = float("inf")


@contextmanager
def arithmetic() -> Iterator[None]:
    """NumPy's settings for the engine. Infinities are meant, and a NaN is reported where it is used."""
    with np.errstate(all="ignore"):
        np.setbufsize(512)  # a larger buffer makes NumPy copy each row that it broadcasts against
        yield


def is_numpy(array: Array) -> bool:
    return isinstance(array, np.ndarray | np.generic | float | int)


def namespace(*arrays: Array) -> Any:
    """The array API module that can hold all of `arrays`."""
    for array in arrays:
        if not is_numpy(array):
            return array.__array_namespace__()
    return np


def concrete(array: Array) -> Array | None:
    """The array in NumPy, or None while JAX is tracing it."""
    try:
        return np.asarray(array)
    except TypeError:
        return None


def log(weights: Array) -> Array:
    if is_numpy(weights):
        return np.log(weights, dtype=float)
    xp = namespace(weights)
    return xp.where(weights == 0, -INFINITY, xp.log(xp.where(weights == 0, 1.0, weights)))


def exp(logs: Array) -> Array:
    return namespace(logs).exp(logs)


def finite(logs: Array) -> Array:
    """`logs`, with 0 in place of -inf."""
    return namespace(logs).where(logs == -INFINITY, 0.0, logs)


def power(logs: Array, exponent: Array) -> Array:
    """The logarithm of weight ** exponent, where a zero weight stays zero whatever the exponent."""
    return namespace(logs, exponent).where(logs == -INFINITY, -INFINITY, exponent * finite(logs))


def times(a: Array, b: Array) -> Array:
    """a * b, where 0 times anything is 0: a term with no weight has no effect."""
    xp = namespace(a, b)
    regular = xp.isfinite(a) & xp.isfinite(b)
    signs = xp.sign(a) * xp.sign(b)
    limit = xp.where(signs > 0, INFINITY, xp.where(signs < 0, -INFINITY, np.nan))
    product = xp.where(regular, a, 0.0) * xp.where(regular, b, 0.0)
    return xp.where(regular | (a == 0) | (b == 0), product, limit)


def logsumexp(logs: Array, axis: tuple[int, ...]) -> Array:
    xp = namespace(logs)
    peak = finite(xp.max(logs, axis=axis, keepdims=True))
    return log(xp.sum(xp.exp(logs - peak), axis=axis)) + xp.squeeze(peak, axis=axis)


def logaddexp(a: Array, b: Array) -> Array:
    peak = finite(namespace(a, b).maximum(a, b))
    return log(exp(a - peak) + exp(b - peak)) + peak
