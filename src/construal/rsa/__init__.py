"""Rational Speech Act models, computed exactly. docs/rsa.md teaches the API."""

from construal.rsa.agents import Agent
from construal.rsa.explanation import Explanation
from construal.rsa.game import Game
from construal.rsa.model import Model
from construal.rsa.results import Labelled, Probabilities
from construal.rsa.terms import TableLike, Term
from construal.rsa.utilities import exp, expectation, informativity, log

__all__ = [
    "Agent",
    "Explanation",
    "Game",
    "Labelled",
    "Model",
    "Probabilities",
    "TableLike",
    "Term",
    "exp",
    "expectation",
    "informativity",
    "log",
]
