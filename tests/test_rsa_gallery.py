"""The gallery, against WebPPL's exact enumeration and against closed forms."""

import ast
import json
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from construal.rsa import gallery

MODELS = {
    path.stem: json.loads(path.read_text("utf-8")) for path in Path(__file__).parent.glob("data/rsa/*.json")
}
QUERIES = [(name, at) for name in sorted(MODELS) for at in range(len(MODELS[name]["queries"]))]
# Where the gallery's names differ from the files'.
NAMES = {"L1_prior": "prior", "class": "comparison", "height_index": "height"}
AGENTS = {("generics", "prior"): "expected"}


def build(name, overrides):
    parameters = {
        NAMES.get(key, key): value for key, value in (MODELS[name]["parameters"] | overrides).items()
    }
    if name == "comparison_class":
        start, steps, size = map(parameters.pop, ["grid_start", "steps_per_unit", "grid_size"])
        parameters["heights"] = [start + k / steps for k in range(size)]
    return getattr(gallery, name)(**parameters)


def check(model, name, query):
    agent = model[AGENTS.get((name, query["agent"]), query["agent"])]
    result = agent(over=[NAMES.get(variable, variable) for variable in query["over"]], **query["given"])
    unlisted = 1.0
    for entry in query["distribution"]:
        values = entry["value"] if len(query["over"]) > 1 else [entry["value"]]
        labels = [
            model.variables["height"][value] if variable == "height_index" else value
            for variable, value in zip(query["over"], values, strict=True)
        ]
        found = result[tuple(labels) if len(labels) > 1 else labels[0]]
        assert found == pytest.approx(entry["p"], rel=1e-9, abs=1e-12)
        unlisted -= found
    assert abs(unlisted) < 1e-12
    assert np.count_nonzero(result.array) == sum(entry["p"] > 0 for entry in query["distribution"])


def test_all_twelve_files_are_here():
    assert len(MODELS) == 12


@pytest.mark.parametrize(("name", "at"), QUERIES)
def test_webppl_query(name, at):
    query = MODELS[name]["queries"][at]
    check(build(name, query["parameter_overrides"]), name, query)


@pytest.mark.parametrize("name", sorted(MODELS))
def test_the_defaults_are_the_published_numbers(name):
    model = getattr(gallery, name)()
    for query in MODELS[name]["queries"]:
        if not query["parameter_overrides"]:
            check(model, name, query)


def test_five_forms():
    forms = gallery.five_forms()
    assert forms.speaker(done=5)["some"] == pytest.approx(1 / 6, abs=1e-15)
    assert forms.listener("some")[5] == pytest.approx(0.04, abs=1e-15)


def test_tall():
    heard = gallery.tall().L1("tall")
    assert heard.mean("height") == pytest.approx(1.798, abs=1e-3)
    assert heard.mean("threshold") == pytest.approx(1.296, abs=1e-3)


def test_antonyms_mirror_each_other():
    game = gallery.tall(np.linspace(-4, 4, 200), antonym=True)
    heard = game.listener()
    assert heard["tall"].array == pytest.approx(heard["short"].array[::-1], abs=1e-14)
    assert heard["tall"].mean() > 1.5
    assert heard["silence"].mean() == pytest.approx(0, abs=1e-12)


def test_tall_is_relative_to_its_reference_class():
    standard = np.linspace(-4, 4, 100)
    jockeys = gallery.tall(155 + 5 * standard, prior=lambda height: stats.norm.pdf(height, 155, 5))
    assert jockeys.listener("tall").mean() == pytest.approx(
        155 + 5 * gallery.tall(standard).listener("tall").mean()
    )


@pytest.mark.parametrize(
    ("model", "literal", "pragmatic"),
    [(gallery.tall_conditioned_at_l0, "0.250", "0.133"), (gallery.tall_averaged_at_l0, "1.28", "0.32")],
)
def test_a_threshold_resolved_at_l0(model, literal, pragmatic):
    for agent, shown in (model().L0, literal), (model().L1, pragmatic):
        assert f"{agent('tall').mean('height'):.{len(shown) - 2}f}" == shown


def test_the_sorites():
    chain = gallery.sorites().chain("tall", steps=[0, 1, 400])
    assert chain[0][True] == 1
    assert chain[1][True] == pytest.approx(0.982, abs=5e-4)
    height, threshold = np.meshgrid(np.linspace(-3.995, 3.995, 800), np.linspace(-4, 3.99, 800), sparse=True)
    prior = stats.norm.pdf(height) * (height > threshold)
    eagerness = (prior[0].sum() / prior.sum(axis=1, keepdims=True) * math.exp(-2)) ** 4
    posterior = prior * eagerness / (1 + eagerness) * np.where(threshold == -4, 0.5, 1)
    assert chain[400][True] == pytest.approx(
        posterior[height - 4 > threshold].sum() / posterior.sum(), rel=1e-4
    )
    assert chain[400][True] < 0.002


def test_bank():
    senses = gallery.bank().L0("went to the bank", over="sense")
    assert senses["the otter"]["river"] == pytest.approx(60 / 61)
    assert senses["the businessman"]["money"] == pytest.approx(60 / 61)
    assert senses["Mary"]["river"] == pytest.approx(0.5)


def test_inverse_planning():
    apt = 1 / (1 + math.exp(-4 * 0.8))
    inferred = gallery.inverse_planning().observer("cookie")
    assert inferred.to_dict() == pytest.approx(
        {
            ("as labelled", "cookie"): 0.8 * apt,
            ("as labelled", "bagel"): 0.8 * (1 - apt),
            ("swapped", "cookie"): 0.2 * (1 - apt),
            ("swapped", "bagel"): 0.2 * apt,
        }
    )


def test_smoke():
    observer = gallery.smoke().observer
    by_fire, by_incense, by_asteroid = 0.01 * 0.9, 0.05 * 0.6, 1e-8
    smoke = 1 - (1 - by_fire) * (1 - by_incense) * (1 - by_asteroid)
    fire = observer(smoke=True, over="fire")[True]
    assert fire == pytest.approx(0.01 * (1 - 0.1 * (1 - by_incense) * (1 - by_asteroid)) / smoke)
    assert observer(smoke=True, over="asteroid")[True] == pytest.approx(1e-8 / smoke)
    assert observer(smoke=True, incense=True, over="fire")[True] < fire / 10


def test_the_costly_form_gets_the_rare_meaning():
    game = gallery.manner()
    assert game.listener("long")["rare"] > 1 / 3 > game.listener("short")["rare"]
    for depth in 2, 3:
        assert game.listener("long", depth=depth)["rare"] > 0.5 > game.listener("short", depth=depth)["rare"]
    assert game.listener("long", depth=3)["rare"] > 0.95
    assert game.listener("long", long_cost=0)["rare"] == pytest.approx(
        game.listener("short", long_cost=0)["rare"]
    )


def test_the_question_decides_the_implicature():
    game = gallery.relevance()
    assert game.listener("some", qud="any?")[3] == pytest.approx(1 / 3)
    assert game.listener("some", qud="all?")[3] < 0.05


@pytest.mark.parametrize("name", gallery.__all__)
def test_each_model_can_be_cited_and_explained(name):
    model = getattr(gallery, name)()
    assert model.source in repr(model)
    agent = list(model.agents.values())[-1]
    assert list(agent.explain())[-1] == agent.name


def test_the_gallery_uses_only_the_public_api():
    for path in Path(gallery.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("construal"):
                assert node.module == "construal.rsa" or node.module.startswith("construal.rsa.gallery")
            assert not (isinstance(node, ast.Attribute) and node.attr.startswith("_"))
