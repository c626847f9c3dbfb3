"""The options of one call, which every back end shares."""

from collections.abc import Callable
from dataclasses import dataclass

from construal.sampling.estimate import Progress, ignore_progress
from construal.worlds.theory import Theory


@dataclass(frozen=True)
class Settings:
    theory: Theory
    tolerance: float
    seed: int
    report: Callable[[Progress], None] = ignore_progress
