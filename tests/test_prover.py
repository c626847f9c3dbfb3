"""The prover's counting arguments, and its independence of signals and the clock."""

import os
import random
import signal
import subprocess
import threading
from itertools import combinations

import pytest
import z3
from processes import started

from construal import infer
from construal.logic import terms as t
from construal.proof import search
from construal.proof.encoding import Encoding
from construal.proof.relaxation import LinearRelaxation
from construal.proof.search import Prover

X = t.Variable(0)
posix_only = pytest.mark.skipif(os.name != "posix", reason="Sends POSIX signals.")


def build_pigeonhole(pigeon_count, hole_count, capacity=1):
    holes = [f"hole{index}" for index in range(hole_count)]
    pigeons = [t.Individual(f"Pigeon{index}") for index in range(pigeon_count)]
    return [
        *(t.any_of(t.Degree(hole, pigeon) > 0 for hole in holes) for pigeon in pigeons),
        *(t.Count(X, t.Degree(hole, X) > 0) <= capacity for hole in holes),
    ]


def test_pigeonhole_in_english_is_entailed():
    adjectives = ["red", "blue", "green", "round", "square", "wooden"]
    premises = [
        " or ".join(f"{name} is {adjective}" for adjective in adjectives) + "."
        for name in ["Ann", "Bob", "Cy", "Dan", "Eve", "Fay", "Gus"]
    ]
    premises += [f"At most one thing is {adjective}." for adjective in adjectives[:-1]]
    answers = infer(premises, ["At least two things are wooden.", "At least three things are wooden."])
    assert [answer.verdict for answer in answers] == ["entailed", "open"]


@pytest.mark.parametrize(("hole_count", "capacity"), [(6, 1), (15, 1), (7, 3)])
def test_pigeonhole_is_refuted_at_any_size(hole_count, capacity):
    formulas = build_pigeonhole(hole_count * capacity + 1, hole_count, capacity)
    assert Prover(finite=True).check(formulas).status == "inconsistent"


@pytest.mark.parametrize("seed", range(40))
def test_relaxation_refutes_nothing_that_has_a_model(seed):
    rng, names = random.Random(seed), [t.Individual(name) for name in "ABC"]

    def generate_formula(entities, depth):
        entity, variable = rng.choice(entities), t.Variable(depth)
        if not depth:
            other = rng.choice(entities)
            return rng.choice(
                [
                    t.Degree(rng.choice("pq"), entity) > 0,
                    t.Related("r", (entity, other)),
                    entity.same_as(other),
                ]
            )
        first, second = (generate_formula(entities, depth - 1) for _ in range(2))
        body = generate_formula([*entities, variable, variable, variable], depth - 1)
        options = [first & second, first | second, t.Exists(variable, body), t.Count(variable, body) >= 3]
        return rng.choice([*options, *(~option for option in options)])

    formulas = [generate_formula(names, 2) for _ in range(4)]
    statuses = [
        search._check_translation(translation, search.BRIEF_RESOURCE_LIMIT).status
        for translation in (Encoding(formulas, 3, "Int", finite=True), LinearRelaxation(formulas))
    ]
    assert statuses != ["consistent", "inconsistent"]


@pytest.mark.parametrize("finite", [True, False])
def test_uncertain_threshold_is_monotonic(finite):
    dog, bark, loud = (t.Degree(word, X) > 0 for word in ["dog", "bark", "loud"])
    threshold = t.Threshold("many", 0.4, 0.9)
    formulas = [t.Share(X, dog, bark & loud) > threshold, ~(t.Share(X, dog, bark) > threshold)]
    assert Prover(finite).check(formulas).status == "inconsistent"


def build_hard_encoding():
    """A propositional pigeonhole problem, which Z3 does not finish within the test's lifetime."""
    placements = [[t.Degree(f"hole{j}", t.Individual(f"P{i}")) > 0 for j in range(15)] for i in range(16)]
    collisions = (a & b for column in zip(*placements, strict=True) for a, b in combinations(column, 2))
    return Encoding([*map(t.any_of, placements), ~t.any_of(collisions)], 1, "Int", finite=True)


def send_signal_during_check(monkeypatch):
    """Send SIGINT to this process just after each check has started."""
    check, timers = z3.Solver.check, []

    def check_with_signal(*arguments):
        timers.append(threading.Timer(0.02, os.kill, [os.getpid(), signal.SIGINT]))
        timers[-1].start()
        return check(*arguments)

    monkeypatch.setattr(z3.Solver, "check", check_with_signal)
    return timers


@pytest.fixture
def restore_sigint_handler():
    previous = signal.getsignal(signal.SIGINT)
    yield
    signal.signal(signal.SIGINT, previous)


@posix_only
@pytest.mark.usefixtures("restore_sigint_handler")
def test_sigint_during_a_check_raises_keyboard_interrupt(monkeypatch):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    encoding = build_hard_encoding()
    send_signal_during_check(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        search._check_translation(encoding, 2**32 - 1)
    assert "z3" not in [thread.name for thread in threading.enumerate()]


@posix_only
@pytest.mark.usefixtures("restore_sigint_handler")
def test_sigint_that_a_worker_handles_does_not_cancel_the_check(monkeypatch):
    """Local workers ignore SIGINT, and Dask's have a handler that does not raise."""
    received = []
    signal.signal(signal.SIGINT, lambda *_: received.append(True))
    timers = send_signal_during_check(monkeypatch)
    check, resource_counts = z3.Solver.check, []

    def record_resource_count(solver, *assumptions):
        result = check(solver, *assumptions)
        resource_counts.append(solver.statistics().get_key_value("rlimit count"))
        return result

    monkeypatch.setattr(z3.Solver, "check", record_resource_count)
    search._check_translation(build_hard_encoding(), 500_000)
    timers[0].join()
    assert received
    assert resource_counts[0] >= 500_000


INTERRUPTING_SCRIPT = """
import os, signal, z3
from construal import cli
check = z3.Solver.check
def check_with_signal(*arguments):
    os.kill(os.getpid(), signal.SIGINT)
    return check(*arguments)
z3.Solver.check = check_with_signal
signal.signal(signal.SIGINT, signal.default_int_handler)
cli.app()
"""


@posix_only
@pytest.mark.parametrize("command", ["infer", "interpret"])
def test_interrupted_command_exits_with_130_and_prints_no_answer(command):
    arguments = [command, "Most men are mortal.", "--ask", "Some men are mortal."]  # shares need Z3
    with started("-c", INTERRUPTING_SCRIPT, *arguments, stdout=subprocess.PIPE) as process:
        assert process.communicate()[0] == ""
    assert process.returncode == 130


def test_solver_has_a_resource_limit_and_no_timeout(monkeypatch):
    set_options, options = z3.Solver.set, {}

    def record_options(solver, *pair, **keywords):
        options.update([pair] if pair else keywords)
        set_options(solver, *pair, **keywords)

    monkeypatch.setattr(z3.Solver, "set", record_options)
    assert search._check_translation(build_hard_encoding(), 10_000).status == "unknown"
    assert options["rlimit"] == 10_000
    assert "timeout" not in options
