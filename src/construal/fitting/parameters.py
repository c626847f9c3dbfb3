"""The free numbers, and the vector that holds them all."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from construal import limits
from construal.arrays import Floats
from construal.errors import InputError, LimitError

_FARTHEST_START = 1e50
"""Squares of the steps from beyond this could overflow."""


@dataclass(frozen=True)
class Parameter:
    name: str
    start: float
    low: float = -math.inf
    high: float = math.inf
    stated: float = 0.0
    """The model's own value, on which the default prior centres."""
    prior: Any = None
    """A NumPyro distribution, in place of the default."""
    share_of: str = ""
    """The parameters that have the same name here sum to 1."""
    by: str | None = None
    """The column that has a value of this parameter for each of its labels."""
    by_participant: bool = False

    @property
    def scale(self) -> float:
        """A size that is not unusual for it."""
        return min(max(abs(self.start), 1.0), self.high - self.low)

    def within(self, written: Any) -> Parameter:
        """With the user's range, or a NumPyro distribution as its prior and that one's range."""
        prior = written if hasattr(written, "log_prob") else None
        if prior is not None:
            if self.share_of or prior.shape() or prior.support.is_discrete:
                raise InputError(f"{self.name} cannot have that prior. It needs one over one real number.")
            written = [getattr(prior.support, end, None) for end in ("lower_bound", "upper_bound")]
            written = [None if end is None else float(end) for end in written]
        pair = isinstance(written, tuple | list) and len(written) == 2
        if not pair or not all(isinstance(end, Real | None) for end in written):
            raise InputError(
                f"{self.name} needs a range such as (0, 1) or (0, None), or a NumPyro prior, "
                f"not {written!r}. A first guess goes in `start`."
            )
        low = self.low if written[0] is None else max(float(written[0]), self.low)
        high = self.high if written[1] is None else min(float(written[1]), self.high)
        if not low < high:
            raise InputError(f"The range of {self.name} is empty: it runs from {low:g} to {high:g}.")
        start = self.start
        if not low <= start <= high:
            start = (low + high) / 2 if high - low < math.inf else low + 1 if low > -math.inf else high - 1
        return replace(self, start=start, low=low, high=high, prior=prior)


class Vector:
    """A place for each parameter, or for each label of the column by which it varies."""

    def __init__(self, parameters: Sequence[Parameter], levels: Mapping[str, Sequence[Any]]) -> None:
        self.parameters = parameters
        self.places: dict[str, slice] = {}
        self.names: list[str] = []
        self.owners: list[Parameter] = []
        shares: dict[tuple[str, str], list[int]] = {}
        for parameter in parameters:
            suffixes = [f"[{label}]" for label in levels[parameter.by]] if parameter.by else [""]
            self.places[parameter.name] = slice(len(self.names), len(self.names) + len(suffixes))
            for suffix in suffixes:
                if parameter.share_of:
                    shares.setdefault((parameter.share_of, suffix), []).append(len(self.names))
                self.names.append(parameter.name + suffix)
                self.owners.append(parameter)
        self.size = len(self.names)
        if self.size > limits.FREE_NUMBERS:
            raise LimitError(f"There are {self.size:,} free numbers; the limit is {limits.FREE_NUMBERS:,}.")
        self.low, self.high, self.scale, start = (
            np.array([getattr(owner, field) for owner in self.owners], float)
            for field in ("low", "high", "scale", "start")
        )
        for name, value in zip(self.names, start, strict=True):
            if abs(value) > _FARTHEST_START:
                raise InputError(f"{name} cannot be fitted from a start as large as {value:g}.")
        self.sums = np.zeros((len(shares), self.size))
        """A row for each set of numbers that sum to 1."""
        for row, members in zip(self.sums, shares.values(), strict=True):
            row[members] = 1
        # A start on a bound can make a zero that no other value has.
        margin = np.where(start == 0, self.scale, np.minimum(self.scale, abs(start))) / 50
        self.start = self.repaired(start + margin * ((start == self.low) * 1 - (start == self.high)))

    def repaired(self, point: Floats, held: int | None = None) -> Floats:
        """A point nearby that is in range and whose shares sum to 1, with the number at `held` unchanged."""
        point = np.clip(point, self.low, self.high)
        for members in self.sums > 0:
            whole = 1.0
            if held is not None and members[held]:
                members[held], whole = False, 1 - point[held]
            shares = point[members] if point[members].any() else np.ones(members.sum())
            point[members] = shares * whole / shares.sum()
        return point
