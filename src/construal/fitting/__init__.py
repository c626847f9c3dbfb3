"""Fitting RSA models to trials: from data to a likelihood to parameters."""

from construal.fitting.api import fit
from construal.fitting.comparison import compare
from construal.fitting.posterior import Posterior
from construal.fitting.results import Fit, Score

__all__ = ["Fit", "Posterior", "Score", "compare", "fit"]
