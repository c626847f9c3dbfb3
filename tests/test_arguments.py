"""Arguments with known answers."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from references import english, finite_worlds

import construal

ROOT = Path(__file__).parent.parent
CASES = [
    json.loads(line)
    for name in ("core", "wide")
    for line in (ROOT / f"tests/data/{name}.jsonl").read_text("utf-8").splitlines()
]
WRITTEN = (ROOT / "tests/data/arguments.txt").read_text("utf-8").splitlines()
CONVERGED = runpy.run_path(str(ROOT / "examples/converged_values.py"))
WITHOUT_LAWS = construal.FINITE.derive(laws=False)
REFUSALS = {"the premises conflict": construal.ConflictError, "cannot be parsed": construal.ParseError}


def close(answer, value, slack=0.0):
    return abs(answer.probability - value) <= 4 * answer.standard_error + slack


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_labelled_ranges(case):
    arguments = case["premises"], case["ask"], case.get("theory", "finite")
    if "refuse" in case:
        with pytest.raises(REFUSALS[case["refuse"]]):
            construal.infer(*arguments)
        return
    answer = construal.infer(*arguments)
    assert case["low"] <= answer.probability <= case["high"]
    assert answer.standard_error <= 0.005
    assert answer.verdict == {(1, 1): "entailed", (0, 0): "contradicted"}.get(
        (case["low"], case["high"]), "open"
    )
    assert (answer.verdict == "open") == (0 < answer.probability < 1)


@pytest.mark.filterwarnings("ignore::construal.ConstrualWarning")
@pytest.mark.parametrize(
    "line", [line for line in WRITTEN if line and line[0] != "#"], ids=lambda line: line[:50]
)
def test_arguments_in_varied_wording(line):
    expected, _, argument = line.partition(" ")
    premises, ask = argument.split(" => ")
    verdict = {"1": "entailed", "0": "contradicted"}.get(expected, "open")
    answer = construal.infer(premises.split(" | "), ask, tolerance=0.005 if "-" in expected else 0.05)
    assert answer.verdict == verdict
    if "-" in expected:
        low, high = map(float, expected.split("-"))
        assert low <= answer.probability <= high


@pytest.mark.parametrize("example", CONVERGED["EXAMPLES"], ids=lambda example: example.title)
def test_converged_values(example):
    value, error = CONVERGED["estimate"](example)
    assert error <= 0.005
    assert abs(value - example.converged) <= 3 * error + 0.001


@pytest.mark.parametrize("theory", ["finite", "bernardy2018"])
@pytest.mark.parametrize(("people", "rank"), [(2, 1), (6, 2), (30, 25), (200, 51)])
def test_the_rth_tallest_of_n_is_tall(theory, people, rank):
    premises = [f"P{i} is taller than P{i + 1}." for i in range(1, people)]
    assert close(construal.infer(premises, f"P{rank} is tall.", theory), (people + 1 - rank) / (people + 1))


@pytest.mark.parametrize("theory", ["finite", "bernardy2018"])
@pytest.mark.parametrize(("singers", "people"), [(1, 1), (2, 7), (150, 200)])
def test_the_rule_of_succession(theory, singers, people):
    premises = [f"P{i} {'sings' if i < singers else 'does not sing'}." for i in range(people)]
    assert close(construal.infer(premises, "Ed sings.", theory), (singers + 1) / (people + 2))


def test_conditioning_on_every_premise_agrees_with_plain_rejection():
    bird, fly, sing = finite_worlds(3, 257, 60_000, np.random.default_rng(0))
    kept = (2 * (bird & fly).sum(axis=1) > bird.sum(axis=1)) & bird[:, 0]
    references = {
        "Tweety flies.": fly[:, 0],
        "All birds fly.": ~(bird & ~fly).any(axis=1),
        "Most birds that sing fly.": 2 * (bird & sing & fly).sum(axis=1) > (bird & sing).sum(axis=1),
        "If Tweety sings then Bob is a bird.": ~sing[:, 0] | bird[:, 1],
    }
    for answer in construal.infer(
        ["Most birds fly.", "Tweety is a bird."], list(references), WITHOUT_LAWS, tolerance=0.002
    ):
        assert close(answer, references[answer.sentence][kept].mean(), slack=0.008)


def test_a_table_of_facts_agrees_with_plain_rejection():
    extensions = np.array(finite_worlds(3, 4, 1_000_000, np.random.default_rng(0)))
    table = {(0, 0): 1, (0, 1): 1, (0, 2): 0, (1, 0): 1, (1, 1): 1, (1, 2): 0, (2, 0): 1, (2, 2): 0}
    kept = np.all([extensions[word, :, who] == truth for (word, who), truth in table.items()], axis=0)
    facts = [english((f"P{who}", f"w{word}k", truth)) for (word, who), truth in table.items()]
    likely, known = construal.infer(facts, ["P1 is a w2k.", facts[2]], WITHOUT_LAWS, tolerance=0.002)
    assert close(likely, extensions[2, kept, 1].mean(), slack=0.008)
    assert known.verdict == "entailed"
    with pytest.raises(construal.ConflictError):
        construal.infer([*facts, "P0 is not a w0k."], "P1 is a w2k.")


@pytest.mark.parametrize(("population", "expected"), [(256, 0.085), (1024, 0.050)])
def test_most_so_all_depends_on_the_population(population, expected):
    theory = WITHOUT_LAWS.derive(population=population)
    answer = construal.infer(["Most birds fly."], "All birds fly.", theory, tolerance=0.002)
    assert answer.population == population
    assert close(answer, expected, slack=0.001)


def test_a_long_chain_of_every_is_entailed():
    premises = [f"Every w{i}k is a w{i + 1}k." for i in range(199)]
    assert construal.infer([*premises, "Rex is a w0k."], "Rex is a w199k.").probability == 1


def test_a_partition_with_a_known_member():
    groups = "farmer", "miner", "sailor"
    premises = ["Everyone is a farmer, a miner or a sailor.", "Ann is not a farmer."]
    premises += [f"No {a} is a {b}." for a, b in zip(groups, groups[1:] + groups[:1], strict=True)]
    premises += [f"Most people are not {group}s." for group in groups]
    assert close(construal.infer(premises, "Ann is a miner."), 1 / 2)


@pytest.mark.parametrize(
    ("premises", "ask", "expected"),
    [
        (["Ann is not taller than Bob.", "Bob is not taller than Ann."], "Ann is tall.", 1 / 2),
        (["Ann is as tall as Bob.", "Bob is as tall as Ann.", "Bob is taller than Cy."], "Cy is tall.", None),
        (
            [
                "It is not the case that most people sing.",
                "It is not the case that most people do not sing.",
                "Ann sings.",
            ],
            "Bob sings.",
            128 / 257,
        ),
    ],
)
def test_premises_that_no_plain_draw_can_meet_still_get_an_answer(premises, ask, expected):
    if expected is None:
        # Two tied degrees have the density φ², so Bob's is N(0, 1/2), and Cy's lies below it.
        bias, bob, cy = np.random.default_rng(0).standard_normal((3, 1_000_000))
        expected = (bias + cy > 0)[bob * 0.5**0.5 > cy].mean()
    assert close(construal.infer(premises, ask), expected)


@pytest.mark.parametrize(
    ("premises", "ask", "verdict"),
    [
        (["Ann is not taller than Bob."], "Bob is taller than Ann.", "open"),
        (["Many birds fly.", "Everything that flies soars."], "Many birds soar.", "entailed"),
        (["Most birds fly."], "Few birds fly.", "contradicted"),
        (["Many birds fly."], "Few birds fly.", "open"),
        (["Many birds fly."], "No birds fly.", "contradicted"),
        (["Few birds swim."], "Most birds do not swim.", "entailed"),
        (["No birds swim."], "Few birds swim.", "entailed"),
        (
            ["Every dog is bigger than every cat.", "Rex is a dog.", "Tom is a cat."],
            "Rex is bigger than Tom.",
            "entailed",
        ),
        (["Most dogs are bigger than most cats."], "Some dog is bigger than some cat.", "entailed"),
        (
            ["Most dogs are bigger than most cats.", "Most cats are bigger than most mice."],
            "Most dogs are bigger than most mice.",
            "entailed",
        ),
        (["Some dog is bigger than every cat."], "Every cat is less big than some dog.", "entailed"),
        (["Every cat is less big than some dog."], "Some dog is bigger than every cat.", "entailed"),
        (["Some dog is bigger than most cats."], "Some dog is bigger than every cat.", "open"),
        (["Ann is taller than everyone.", "Bob is tall."], "Ann is tall.", "entailed"),
        (["Cicero is Tully.", "Tully sings."], "Cicero sings.", "entailed"),
        (["Cicero sings.", "Tully sings."], "Cicero is Tully.", "contradicted"),
        (["All people are mortal."], "Socrates is mortal.", "entailed"),
        (["All people are mortal.", "Rex is not a person."], "Rex is mortal.", "open"),
        (["Ann is a cook."], "Ann cooks.", "open"),
        (["All birds fly."], "All red birds fly.", "entailed"),
        (["Dumbo is a small elephant."], "Dumbo is small.", "open"),
        (["Al is a former senator."], "Al is a senator.", "contradicted"),
        (["Al is an alleged thief."], "Al is a thief.", "open"),
        (["Ann is taller than Bob."], "Bob is shorter than Ann.", "entailed"),
        (["Ann is short."], "Ann is tall.", "contradicted"),
        (["Ann is not tall."], "Ann is short.", "open"),
    ],
)
@pytest.mark.filterwarnings("ignore::construal.ConstrualWarning")
def test_verdicts(premises, ask, verdict):
    answer = construal.infer(premises, ask, tolerance=0.02)
    assert answer.verdict == verdict
    assert (verdict == "open") == (0 < answer.probability < 1)


def test_an_answer_that_rests_on_an_empty_restrictor_says_so():
    (note,) = construal.infer(["No birds sing."], "All birds that sing fly.").notes
    assert "empty" in note
    (note,) = construal.infer(["No birds sing or no birds swim."], "All birds that sing fly.").notes
    assert "empty" in note
    assert not construal.infer(["Most birds fly."], "All birds fly.").notes


def test_a_name_that_the_premises_leave_no_room_for_is_refused():
    with pytest.raises(construal.InputError, match="no room for Cy"):
        construal.infer("Everyone is Ann or Bob.", "Cy sings.")
