"""What a problem adds to its theory's prior: its laws, and which of its words are sparse."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from construal.worlds.laws.network import Network


class BiasPrior(NamedTuple):
    """A normal distribution of a word's bias."""

    mean: float
    standard_deviation: float


NOUN_BIAS = BiasPrior(-1.5, 0.7)
"""A noun covers 11% of things on average."""
PAIR_BIAS = BiasPrior(-2.75, 0.8)
"""For a relation with one name, such as "is owned by Ann": about one of 256 things, with a long tail."""
QUANTIFIED_ROLE_BIAS = BiasPrior(-1.75, 0.5)
"""With this on both roles, a subject has about one object among the members of a noun."""
NAMED_ROLE_BIAS = BiasPrior(-1.1, 1.0)
"""With this on both roles, a subject has about one object among six named individuals."""


@dataclass(frozen=True)
class Prior:
    network: Network = field(default_factory=lambda: Network([], (), {}))
    biases: Mapping[str, BiasPrior] = field(default_factory=dict)
    """For each word whose bias is not standard normal."""
    independent_words: frozenset[str] = frozenset()
    """The words that lie on their private axes alone, so that only laws connect them with others."""
