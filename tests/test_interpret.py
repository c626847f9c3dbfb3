"""The pragmatic listener for English, against the exact engine and closed forms."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from scipy.special import ndtr, ndtri
from typer.testing import CliRunner

import construal
from construal import ConflictError, InputError, LimitError, UndefinedError, interpret
from construal.cli import app
from construal.rsa import Game, gallery

CASES = [
    json.loads(line) for line in (Path(__file__).parent / "data/pragmatic.jsonl").read_text().splitlines()
]
SOME, MOST, ALL = (f"{word} students passed." for word in ("Some", "Most", "All"))
EITHER, BOTH = "Ann sings or Bob dances.", "Ann sings and Bob dances."
FACTS = [f"P{n} w{n}ks" for n in range(14)]


def agrees(answer, exact, slack=0.0):
    value = answer.probability if isinstance(answer, construal.Interpretation) else answer.mean
    return abs(value - exact) <= 3 * answer.standard_error + slack


def conjunction(facts):
    return " and ".join(facts) + "."


@pytest.fixture
def lexicon(tmp_path):
    def write(text):
        (path := tmp_path / "words.toml").write_text(text)
        return path

    return write


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_effects(case):
    answer = interpret(case["utterance"], case["ask"], case["given"], question=case.get("question"))
    assert max(answer.standard_error, answer.literal_standard_error) <= 0.005
    if case["effect"] == "lower":
        assert answer.probability <= 0.9 * answer.literal
    elif case["effect"] == "higher":
        assert 1 - answer.probability <= 0.9 * (1 - answer.literal)
    else:
        assert answer.probability == pytest.approx(answer.literal, abs=0.025)


@pytest.mark.parametrize(
    ("utterance", "ask"),
    [
        (SOME, MOST),
        ("Rome is hot.", "Oslo is hot."),
        ("Al is short.", "Al is shorter than most people."),
        ("Some students read some books.", "Most students read some books."),
        ("Rex has four legs.", "Fido has four legs."),
    ],
)
def test_the_literal_listener_is_infer(utterance, ask):
    assert interpret(utterance, ask).literal == construal.infer(utterance, ask).probability


@pytest.mark.parametrize(
    ("given", "utterance", "ask"),
    [
        ("Bob is 200 cm tall. Bob is not tall. Cy is 170 cm tall.", "Al is tall.", "Al is over 230 cm tall."),
        ("Most poets are rich.", "Every poet is tall.", "Ann is tall."),
        ("", "The doctor is rich.", "The nurse is rich."),
        ("", "Three guests left.", "At least four guests left."),
    ],
)
def test_an_indifferent_speaker_tells_nothing_more(given, utterance, ask):
    answer = interpret(utterance, ask, given or [], alternatives=[], alpha=0)
    assert agrees(answer, answer.literal, 3 * answer.literal_standard_error)


class TestAgainstTheEngine:
    def game(self, **options):
        meanings = {EITHER: lambda a, b: a or b, BOTH: lambda a, b: a and b, "silence": True}
        return Game({"a": [0, 1], "b": [0, 1]}, meanings, **options)

    @pytest.mark.parametrize(
        ("alpha", "cost", "depth"), [(4, 0.5, 1), (1, 0.5, 1), (1, 2, 3), (0.5, 0, 2), (0, 1, 1)]
    )
    def test_or(self, alpha, cost, depth):
        exact = self.game(alpha=alpha, cost={EITHER: cost, BOTH: cost}).listener(EITHER, depth=depth)[1, 1]
        assert agrees(interpret(EITHER, BOTH, alpha=alpha, cost=cost, depth=depth), exact)

    def test_costs_by_sentence_and_by_length(self):
        longer = "Ann really sings and Bob really dances."
        exact = self.game(cost={EITHER: 1, BOTH: 7 / 5, "silence": 0.3}).listener(EITHER)[1, 1]
        answer = interpret(
            EITHER, BOTH, alternatives=[longer], alpha=1, cost={EITHER.lower(): 1, "Silence": 0.3}
        )
        assert agrees(answer, exact)

    def test_a_question_under_discussion_with_a_truthful_speaker(self):
        # L0(answer | utterance) is 2/3 or 1/3 for "or", 1 for "and", and 1/2 for silence.
        says = np.array([(1 / 3) / (1 / 3 + 1 / 2), (2 / 3) / (2 / 3 + 1 / 2), (2 / 3) / (2 / 3 + 1 + 1 / 2)])
        both, ann = interpret(EITHER, [BOTH, "Ann sings."], question="Does Ann sing?", alpha=1, cost=0)
        assert agrees(both, says[2] / says.sum())
        assert agrees(ann, says[1:].sum() / says.sum())

    def test_a_speaker_who_may_have_seen_only_one_fact(self):
        # If she sees just that Ann sings, she knows "or". She never knows "and".
        unsure = (4 / 3) / (4 / 3 + 1)
        informed = np.array([unsure, unsure, (4 / 3) / (4 / 3 + 4 + 1)])
        says = 0.25 * informed + 0.75 * np.array([0, unsure, unsure])
        answer = interpret(EITHER, BOTH, seen="Does Ann sing?", informed=0.25, alpha=1, cost=0)
        assert agrees(answer, says[2] / says.sum())

    @pytest.mark.parametrize("resolved", [[], ["senses"], ["blick"]])
    @pytest.mark.parametrize("alpha", [1, 3])
    def test_senses(self, lexicon, resolved, alpha):
        given = "There is a 25% chance that Al is a wug. There is a 50% chance that Al is a dax."
        game = Game(
            {"wug": [0, 1], "dax": [0, 1]},
            {"said": lambda wug, dax, sense: [wug, dax][sense], "silence": True},
            latents={"sense": [0, 1]},
            prior={"sense": [1, 3], "wug": [3, 1]},
            resolved_at_l0=["sense"] * bool(resolved),
            cost={"said": 0.5},
            alpha=alpha,
        )
        words = lexicon("[senses]\nblick = { wug = 1, dax = 3 }")
        answer = interpret(
            "Al is a blick.", "Al is a wug.", given, alpha=alpha, lexicon=words, resolved_at_l0=resolved
        )
        assert agrees(answer, game.listener("said", over="wug")[1])

    def test_tall_and_the_sorites(self, lexicon):
        flat = lexicon("[scales.height]\nthreshold = [-4, 4]")
        asks = ["How tall is Al?", "Would someone 0.01 standard deviations shorter than Al be tall?"]
        height, step = interpret("Al is tall.", asks, alternatives=[], cost=2, lexicon=flat)
        exact = gallery.tall()
        assert (round(height.mean, 1), round(step.probability, 2)) == (1.8, 0.98)
        # The engine's grid ends at 4, and the heights beyond that add 0.003.
        assert agrees(height, exact.listener("tall").mean(), 0.003)
        assert agrees(height.threshold, exact.listener("tall", over="threshold").mean(), 0.003)
        assert agrees(height.literal, 0.25)
        assert agrees(step, gallery.sorites().chain("tall")[True])

    def test_tall_resolved_at_the_literal_listener(self, lexicon):
        flat = lexicon("[scales.height]\nthreshold = [-4, 4]")
        options = {"alternatives": [], "alpha": 1, "cost": 0, "resolved_at_l0": "tall", "lexicon": flat}
        answer = interpret("Al is tall.", "How tall is Al?", **options)
        assert agrees(answer, gallery.tall_conditioned_at_l0().listener("tall").mean())


def test_error_bars_with_three_thresholds():
    """The reference integrates over the thresholds of warm, hot and scorching."""
    normal = ndtri((np.arange(80) + 0.5) / 80)
    bias, first, second = np.meshgrid(normal, 2 / (1 + np.exp(-normal)), 2 / (1 + np.exp(-normal)))
    truths = [ndtr(-boundary) for boundary in (bias, bias + first, bias + first + second)]
    weights = np.array([(truth * math.exp(0.5)) ** -4 for truth in truths])
    bands = -np.diff([*truths, 0 * bias], axis=0) * weights[0] / (1 + weights.cumsum(axis=0))
    exact = bands[1:].sum() / bands.sum()
    answers = [interpret("Rome is warm.", "Rome is hot.", seed=seed) for seed in range(60)]
    assert np.mean([abs(one.probability - exact) < 2 * one.standard_error for one in answers]) >= 0.9
    assert np.mean([one.probability for one in answers]) == pytest.approx(exact, abs=0.002)


def test_a_rare_utterance_competes_with_a_rarer_alternative():
    said, stronger = conjunction(FACTS[:-1]), conjunction(FACTS)
    answer = interpret(said, FACTS[-1], alternatives=[stronger], alpha=1, cost=0, explain=True)
    assert agrees(answer, (1 / 3) / (1 + 1 / 3))
    informativity = [option.informativity for option in answer.explanation.options]
    assert informativity == pytest.approx([13 * math.log(2), 14 * math.log(2), 0], abs=0.15)


def test_a_rare_alternative_is_not_lost():
    stronger, chance = conjunction(FACTS), 2.0**-13
    answer = interpret(conjunction(FACTS[:1]), stronger, alternatives=[stronger], alpha=0.5, cost=0)
    usually, there = 2**0.5 / (2**0.5 + 1), 2**0.5 / (2**0.5 + 1 + 2**7)
    assert answer.probability == pytest.approx(chance * there / usually, rel=0.2)


def test_a_bare_numeral_answers_how_many():
    answer = interpret("Ann has two dogs.", "How many dogs does Ann have?", tolerance=0.02)
    assert answer.distribution.interval(0.8) == (2, 2)


def test_a_domain_with_no_one_anonymous():
    answer = interpret(
        "Bob sings or dances.", "Everything sings.", "There are exactly two things. Ann sings."
    )
    assert answer.population in (0, None)
    assert 0.4 < answer.probability < answer.literal


def test_less_knowledge_weakens_the_implicature():
    answers = [interpret(SOME, MOST, informed=chance) for chance in (1, 0.5, 0)]
    assert answers[0].probability + 0.05 < answers[1].probability < answers[2].probability - 0.05
    assert agrees(answers[2], answers[2].literal, 0.01)


def test_what_the_speaker_knows_is_proved_and_not_sampled():
    """No sample of this size has a world where all fourteen do all four things, and yet they might."""
    denied = " and ".join(fact.split()[0] for fact in FACTS) + " sing, dance, swim and run."
    with pytest.raises(UndefinedError, match="has seen"):
        interpret(f"It is not the case that {denied}", "Ann sings.", alternatives=[], seen="Does Ann sing?")


def test_a_question_can_keep_the_implicature():
    for question in "Did all students pass?", "How many students passed?":
        answer = interpret(SOME, ALL, question=question)
        assert answer.probability < answer.literal / 20


def test_each_class_has_its_own_units_and_standard(lexicon):
    sizes = lexicon(
        '[scales.size.classes]\nbaby = { mean = "60 cm", spread = "8 cm" }\n'
        'skyscraper = { mean = "220 m", spread = "50 m" }'
    )
    baby, tower = (
        interpret(f"Tom is a big {noun}.", "How big is Tom?", lexicon=sizes, tolerance=0.01)
        for noun in ("baby", "skyscraper")
    )
    assert (baby.unit, tower.unit) == ("centimeter", "meter")
    assert 60 < baby.threshold.mean < baby.mean
    assert (baby.mean - 60) / 8 == pytest.approx((tower.mean - 220) / 50, abs=0.02)
    assert (baby.mean - 60) / 8 > 0.5


def test_the_explanation_adds_up():
    answer = interpret(SOME, MOST, explain=True)
    worst, *others = answer.explanation.situations
    assert [option.sentence for option in answer.explanation.options] == [SOME, MOST, ALL, "silence"]
    assert MOST in worst.true
    assert next(iter(worst.speaker)) == worst.true[-1]
    assert sum(worst.speaker.values()) == pytest.approx(1)
    assert sum(one.pragmatic for one in [worst, *others] if MOST in one.true) == pytest.approx(
        answer.probability, abs=0.002
    )


def test_logic_answers_where_the_sampler_cannot():
    answer = interpret("10,000 guests left.", "Some guests left.")
    assert (answer.probability, answer.literal, answer.readings) == (1, 1, ())


def test_two_of_three_seen():
    """Goodman and Stuhlmüller's setting. Seeing two pass, she can say "most" but never "all"."""
    given = "There are three students. Ann is a student. Bob is a student."
    informed, unsure = (
        interpret(SOME, ALL, given, seen=seen) for seen in ([], ["Did Ann pass?", "Did Bob pass?"])
    )
    assert informed.probability + 0.1 < unsure.probability < unsure.literal - 0.05


def test_a_seed_repeats():
    assert interpret(SOME, MOST, seed=3) == interpret(SOME, MOST, seed=3) != interpret(SOME, MOST, seed=4)


@pytest.mark.parametrize(
    ("given", "utterance", "message"),
    [
        ("No student passed.", SOME, "contradicts the common ground"),
        ("Ann sings. Ann does not sing.", SOME, "common ground contradicts itself"),
        ([], "Ann is taller than Ann.", "utterance contradicts itself"),
    ],
)
@pytest.mark.parametrize("ask", [ALL, "How tall is Bob?"])
def test_contradictions(given, utterance, ask, message):
    with pytest.raises(ConflictError, match=message):
        interpret(utterance, ask, given)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"alpha": -1}, InputError, "alpha"),
        ({"alpha": math.inf}, UndefinedError, "something better"),
        ({"depth": 0}, InputError, "depth"),
        ({"depth": 51}, LimitError, "depth"),
        ({"cost": {"No students passed.": 1}}, InputError, "options are"),
        ({"informed": 1.5}, InputError, "probability"),
        ({"resolved_at_l0": "tall"}, InputError, "choices are"),
        ({"alternatives": [ALL] * 33}, LimitError, "alternatives"),
        ({"alternatives": ["She left."]}, InputError, "stand for"),
        ({"seen": "How tall is Al?"}, InputError, "yes or no"),
        ({"given": "Most students probably passed."}, InputError, "probability word"),
        ({"utterance": "Ann sings. Bob dances."}, InputError, "one English sentence"),
    ],
)
def test_bad_input(options, error, message):
    with pytest.raises(error, match=message):
        interpret(**{"utterance": SOME, "ask": MOST, **options})


class TestCommand:
    def run(self, *arguments):
        return CliRunner().invoke(app, ["interpret", *arguments])

    def test_json_has_what_python_gives(self):
        options = ["--alternative", ALL, "--alpha", "2", "--cost", "1", "--cost", f"{ALL}=2", "--explain"]
        result = json.loads(
            self.run(SOME, "--ask", ALL, "--ask", "How many students passed?", "--json", *options).stdout
        )
        chance, count = interpret(
            SOME, [ALL, "How many students passed?"], alternatives=[ALL], alpha=2, cost={SOME: 1, ALL: 2}
        )
        for field in "sentence", "probability", "standard_error", "verdict", "literal":
            assert result["answers"][0][field] == getattr(chance, field)
        assert result["answers"][1]["literal"]["mean"] == count.literal.mean
        assert [option["cost"] for option in result["options"]] == [1, 2, 0]

    def test_an_impossible_alternative_leaves_valid_json(self):
        result = self.run(SOME, "--given", "Not all students passed.", "--ask", MOST, "--explain", "--json")
        assert json.loads(result.stdout, parse_constant=pytest.fail)["options"][2]["informativity"] is None

    @pytest.mark.parametrize(
        ("options", "status"), [(["--given", "No student passed."], 3), (["--cost", "x"], 2)]
    )
    def test_exit_status(self, options, status):
        result = self.run(SOME, "--ask", ALL, *options)
        assert (result.exit_code, result.stdout) == (status, "")
        assert result.stderr.startswith("Error: ")
