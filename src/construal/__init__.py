"""What English sentences should lead someone to believe, as probabilities. docs/api.md lists the names."""

from construal import limits
from construal.errors import (
    ConflictError,
    ConstrualError,
    ConstrualWarning,
    InputError,
    LabelError,
    LimitError,
    NoWorldError,
    ParseError,
    UndefinedError,
)

# A program waits only for the parts that it runs.
lazy from construal import logic, rsa
lazy from construal.batching import Tally, batch
lazy from construal.display.shown import Results
lazy from construal.fitting import Fit, Posterior, compare, fit
lazy from construal.inference.api import distribution, infer
lazy from construal.inference.proving import Proof, prove
lazy from construal.inference.results import Answer, Distribution, Reading
lazy from construal.inference.sampled_world import World, sample_world
lazy from construal.interpretation import DegreeInterpretation, Interpretation, interpret
lazy from construal.learning import Meanings, learn
lazy from construal.plots import plot
lazy from construal.sampling.estimate import Progress
lazy from construal.worlds.theory import BERNARDY2018, CLASSICAL, FINITE, Theory

__version__ = "0.8.0"
__all__ = [
    "BERNARDY2018",
    "CLASSICAL",
    "FINITE",
    "Answer",
    "ConflictError",
    "ConstrualError",
    "ConstrualWarning",
    "DegreeInterpretation",
    "Distribution",
    "Fit",
    "InputError",
    "Interpretation",
    "LabelError",
    "LimitError",
    "Meanings",
    "NoWorldError",
    "ParseError",
    "Posterior",
    "Progress",
    "Proof",
    "Reading",
    "Results",
    "Tally",
    "Theory",
    "UndefinedError",
    "World",
    "batch",
    "compare",
    "distribution",
    "fit",
    "infer",
    "interpret",
    "learn",
    "limits",
    "logic",
    "plot",
    "prove",
    "rsa",
    "sample_world",
]
