"""Learning the meanings of words from a table of individuals."""

from construal.learning.api import learn
from construal.learning.meanings import Meanings

__all__ = ["Meanings", "learn"]
