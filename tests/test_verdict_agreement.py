"""A sampled world spares a proof, so `infer` must reach the verdict that the prover alone does."""

import os
import random

import pytest

import construal
from construal.inference import planner
from construal.inference.task import QueryResult

pytestmark = pytest.mark.filterwarnings("ignore::construal.ConstrualWarning")
CASE_COUNT = 100 * int(os.environ.get("CONSTRUAL_FUZZ", "1"))
NOUNS = ["cook", "poet", "spy"]
PREDICATES = [
    ("sings", "sing"),
    ("does not sing", "do not sing"),
    ("is a cook", "are cooks"),
    ("is not a poet", "are not poets"),
    ("is a poet or a spy", "are poets or spies"),
    ("is a spy", "are spies"),
    ("is tall", "are tall"),
    ("is short", "are short"),
    ("is very tall", "are very tall"),
    ("is a tall cook", "are tall cooks"),
    ("is taller than Bo", "are taller than Bo"),
    ("likes Bo", "like Bo"),
    ("likes a spy", "like spies"),
    ("likes every poet", "like every poet"),
]
SINGULAR_SUBJECTS = [
    "Al",
    "Al",
    "Al",
    "Bo",
    "Bo",
    "every {}",
    "every {}",
    "no {}",
    "some {}",
    "the {}",
    "everyone",
    "only Al",
    "exactly one {}",
]
PLURAL_SUBJECTS = ["most {}", "{}", "few {}", "30% of the {}", "at least two {}"]


def generate_clause(rng, predicates):
    singular, plural = rng.choice(predicates)
    noun = rng.choice(NOUNS)
    if rng.random() < 0.8:
        return f"{rng.choice(SINGULAR_SUBJECTS).format(noun)} {singular}"
    return f"{rng.choice(PLURAL_SUBJECTS).format(noun.replace('y', 'ie') + 's')} {plural}"


def generate_sentence(rng, predicates):
    frame = rng.choice(["{}"] * 7 + ["if {}, then {}", "if {}, then {}", "{} or {}"])
    sentence = frame.format(generate_clause(rng, predicates), generate_clause(rng, predicates))
    return f"{sentence[0].upper()}{sentence[1:]}."


def leave_open(task, indices):
    return dict.fromkeys(indices, QueryResult(0.5, 0.1, "open", "sampling"))


def get_verdict(function, *arguments, **options):
    try:
        return function(*arguments, **options).verdict
    except construal.ConflictError:
        return "conflict"


@pytest.mark.parametrize("seed", range(CASE_COUNT))
def test_infer_agrees_with_prove(seed, monkeypatch):
    # The pilot sample decides which proofs are tried. The sampling that follows it changes no verdict.
    monkeypatch.setattr(planner, "BACKENDS", (*planner.BACKENDS[:2], leave_open))
    rng = random.Random(seed)
    predicates = rng.sample(PREDICATES, 3)
    *premises, question = (generate_sentence(rng, predicates) for _ in range(rng.randint(3, 5)))
    expected = get_verdict(construal.prove, premises, question)
    assert get_verdict(construal.infer, premises, question, tolerance=0.1) == expected, (premises, question)
