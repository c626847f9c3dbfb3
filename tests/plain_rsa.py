"""The plain log-space formulas, over whole joint tables and in extended precision."""

import numpy as np


def log(weights):
    return np.log(np.asarray(weights, np.longdouble))


def total(logs, axis):
    peak = np.nan_to_num(logs.max(axis, keepdims=True), neginf=0)
    return peak + np.log(np.exp(logs - peak).sum(axis, keepdims=True))


def centre(logs, axis):
    return logs - np.nan_to_num(logs.max(axis, keepdims=True), neginf=0)


def normalise(logs, axis):
    logs = centre(logs, axis)
    return logs - np.nan_to_num(total(logs, axis), neginf=0)


def speak(utility, alpha):
    """Utterances are on axis 0."""
    regret = centre(utility, 0)
    return normalise(np.where(regret == 0, 0, np.where(regret == -np.inf, -np.inf, alpha * regret)), 0)


def assert_agrees(result, logs, rtol=1e-9):
    """Undefined rows, exact zeros and every probability that a float can hold."""
    axis = tuple(range(-len(result.over), 0))
    logs = logs.reshape(result.array.shape)
    expected = np.where((logs == -np.inf).all(axis, keepdims=True), np.nan, logs)
    np.testing.assert_allclose(result.array, np.exp(expected).astype(float), rtol=rtol, atol=1e-13)
    np.testing.assert_allclose(result.log.array, expected.astype(float), rtol=1e-6, atol=1e-6)
    assert not result.array[expected == -np.inf].any()
