"""Checks on the arguments that several public functions share."""

import operator
from collections.abc import Mapping
from numbers import Integral
from typing import Any

from construal.errors import InputError


def checked_seed(seed: int) -> int:
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number, 0 or more, not {seed!r:.60}.")
    return operator.index(seed)


def dictionary(value: object, option: str) -> dict[Any, Any]:
    if not isinstance(value, Mapping | None):
        raise InputError(f"{option} must be a dictionary, not {value!r:.60}.")
    return dict(value or {})
