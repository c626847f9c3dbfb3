"""The pragmatic listener for English: the RSA engine, with sampled worlds as its worlds."""

from construal.interpretation.api import interpret
from construal.interpretation.results import DegreeInterpretation, Interpretation

__all__ = ["DegreeInterpretation", "Interpretation", "interpret"]
