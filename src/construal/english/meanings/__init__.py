"""Compositional semantics: a function for each rule of the grammar, from its parts' meanings to its own.

Importing these modules, and through them the rest, registers the functions.
"""

from construal.english.meanings import (
    attributes,
    compared_objects,
    complements,
    conditionals,
    degrees,
    measured_nouns,
    superlatives,
    that_clauses,
)

__all__ = [
    "attributes",
    "compared_objects",
    "complements",
    "conditionals",
    "degrees",
    "measured_nouns",
    "superlatives",
    "that_clauses",
]
