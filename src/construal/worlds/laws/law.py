"""A law, and the prior of the share that it states."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from construal.logic import terms as t
from construal.worlds.laws.atoms import find_atoms, get_cut_bounds, get_degree


class SharePrior(NamedTuple):
    """A share is uniform between `low` and `high`. It is stated exactly where they are equal."""

    low: t.Constant | t.Threshold
    high: float
    bounds: tuple[float, float]
    """The shares that make the sentence true. They are checked where other laws determine the share."""
    tail_probability: float = 0.0
    """The probability that the share is instead uniform between 0 and 1."""
    skew: float = 1.0
    """Above 1, the share is not uniform but Beta(`skew`, 1), stretched between `low` and `high`."""

    @property
    def width(self) -> float:
        """Twice the distance from the mean share to `high`."""
        return 2 * (self.high - sum(get_cut_bounds(self.low)) / 2) / (self.skew + 1)


@dataclass(frozen=True)
class Law:
    """Where `condition` holds, `consequence` does, always or with a share drawn from `share`.

    A *lifted* law is about the variable `GENERIC`. A *ground* law is about particular individuals.
    """

    condition: t.Formula
    consequence: t.Formula
    share: SharePrior | None = None

    @property
    def is_lifted(self) -> bool:
        return bool(self.condition.free or self.consequence.free)

    @cached_property
    def key(self) -> str:
        """A name that does not depend on the order of the premises."""
        return f"{self.consequence} | {self.condition} | {self.share}"

    @cached_property
    def quantile(self) -> t.Threshold:
        """The unknown whose standard normal coordinate selects the share."""
        return t.Threshold(f"\0share {self.key}", 0, 1)

    @property
    def parameters(self) -> list[t.Number]:
        return [self.quantile, self.share.low] if self.share and self.share.width else []


def find_law_words(laws: Iterable[Law]) -> set[str]:
    """The words of the scale atoms in `laws`."""
    atoms = find_atoms(*(formula for law in laws for formula in (law.condition, law.consequence)))
    return {degree.word for degree in map(get_degree, atoms) if degree}
