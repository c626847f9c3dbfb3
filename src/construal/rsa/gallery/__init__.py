"""Ready models, each written with the public API alone. docs/gallery.md lists them.

Each function builds a new model. Its arguments are the model's numbers, and `model.source` says whom to cite.
"""

from construal.rsa.gallery.ambiguity import bank, scope_ambiguity
from construal.rsa.gallery.causes import inverse_planning, smoke
from construal.rsa.gallery.goals import hyperbole, politeness, relevance
from construal.rsa.gallery.implicature import (
    five_forms,
    lexical_uncertainty,
    manner,
    scalar_implicature,
    speaker_knowledge,
)
from construal.rsa.gallery.reference import incremental, overinformative_reference, reference_game
from construal.rsa.gallery.vagueness import (
    adjective_threshold,
    comparison_class,
    generics,
    sorites,
    tall,
    tall_averaged_at_l0,
    tall_conditioned_at_l0,
)

__all__ = [
    "adjective_threshold",
    "bank",
    "comparison_class",
    "five_forms",
    "generics",
    "hyperbole",
    "incremental",
    "inverse_planning",
    "lexical_uncertainty",
    "manner",
    "overinformative_reference",
    "politeness",
    "reference_game",
    "relevance",
    "scalar_implicature",
    "scope_ambiguity",
    "smoke",
    "sorites",
    "speaker_knowledge",
    "tall",
    "tall_averaged_at_l0",
    "tall_conditioned_at_l0",
]
