"""Each method of sampling, forced onto problems that another method can check."""

import numpy as np
import pytest

import construal
from construal.inference.target import WorldsTarget
from construal.logic import Individual, Predicate, all_of, every, most, predicates, share, some, thing
from construal.sampling.adaptation import fit_proposal
from construal.sampling.annealing import anneal_chains
from construal.sampling.averaging import average_chains
from construal.sampling.estimate import SampleRecord, StoppingCriteria
from construal.sampling.importance import ImportanceSampler, PriorProposal
from construal.sampling.sampler import Sampler
from construal.worlds.constraints import Constraints
from construal.worlds.prior import Prior as WorldPrior
from construal.worlds.quantifiers import expand

a, b, c = predicates("a b c")
ann = Individual("Ann")
PREMISES = [every(a, b), most(b, c), most(thing, ~c) | a(ann), some(a, ~c), b(ann)]
QUERIES = [a(ann), share(thing, b), most(a, c)]


def estimate(method, seed):
    premises, queries = ([expand(term, construal.FINITE) for term in terms] for terms in (PREMISES, QUERIES))
    target = WorldsTarget(
        construal.FINITE, WorldPrior(), premises, queries, Constraints(), anonymous_count=256
    )
    rng, criteria = (
        np.random.default_rng(seed),
        StoppingCriteria(np.full(3, 0.01), budget=100, report=lambda _: None),
    )
    record = SampleRecord(np.full(3, np.inf), np.full(3, -np.inf), keep_samples=False)
    if method == "annealing":
        return average_chains(*anneal_chains(target, rng, criteria, effort=1), record)
    proposal = PriorProposal(target, rng) if method == "rejection" else fit_proposal(target, rng, criteria)
    sampler = ImportanceSampler(target, proposal, criteria, record)
    sampler.draw(64)
    return sampler.run_to_completion()


@pytest.fixture(scope="module")
def rejection():
    return estimate("rejection", seed=0)


@pytest.mark.parametrize("method", ["tensor", "annealing"])
def test_methods_agree_with_rejection(method, rejection):
    other = estimate(method, seed=1)
    assert (other.standard_error <= 0.01).all()
    assert (
        abs(other.mean - rejection.mean) < 4 * np.hypot(other.standard_error, rejection.standard_error)
    ).all()


def test_a_seed_repeats_and_seeds_differ():
    premises = ["Most animals do not fly.", "Most birds fly.", "Every bird is an animal."]
    first, again, other = (
        construal.infer(premises, "Most animals are not birds.", seed=s) for s in (1, 1, 2)
    )
    assert first == again
    assert first.probability != other.probability


@pytest.mark.parametrize("tolerance", [0.02, 0.001])
def test_the_tolerance_is_met(tolerance):
    assert (
        construal.infer(["Most birds fly."], "Most birds swim.", tolerance=tolerance).standard_error
        <= tolerance
    )


def test_a_question_and_its_denial_sum_to_one():
    questions = ["Tweety flies.", "Tweety does not fly.", "Tweety is a bird."]
    flies, does_not, bird = construal.infer(["Most birds fly.", "Tweety is a bird."], questions)
    assert flies.probability + does_not.probability == pytest.approx(1, abs=1e-9)
    assert bird.verdict == "entailed"


def test_a_question_never_changes_the_population_for_another():
    crowd = all_of(a(Individual(f"P{i}")) for i in range(100))
    alone, (beside, _) = (
        construal.infer([most(thing, a)], ask) for ask in (every(thing, a), [every(thing, a), crowd])
    )
    assert alone.population == beside.population == 256
    assert alone == beside
    # The share is uniform on (0.5, 1), so all 256 have the word with probability 2 / 257, and most do in 97%.
    assert abs(alone.probability - 2 / 257 / 0.975) < 4 * alone.standard_error


def test_when_the_search_fails_a_world_is_built_by_logic(monkeypatch):
    monkeypatch.setattr(Sampler, "run", lambda *_: None)
    tall = Predicate("tall")
    premises = [most(thing, a), a(ann), some(a, lambda x: tall.degree(x) >= tall.degree(ann))]
    theory = construal.FINITE.derive(laws=False)
    built = construal.infer(premises, a(Individual("Bob")), theory, tolerance=0.02)
    assert "built by logic" in built.notes[0]
    monkeypatch.undo()
    sampled = construal.infer(premises, a(Individual("Bob")), theory)
    assert abs(built.probability - sampled.probability) < 4 * np.hypot(
        built.standard_error, sampled.standard_error
    )


def test_progress_is_reported():
    reports = []
    construal.infer(["Most birds fly."], "Most birds swim.", tolerance=0.002, progress=reports.append)
    assert reports[0].stage == "Sampling"
    assert 0 < reports[0].fraction < reports[-1].fraction < 1
