"""The examples in examples/fits, against independent fits to the same data, where a copy is at hand."""

import os
import runpy
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

EXAMPLES = Path(__file__).parent.parent / "examples" / "fits"


def example(name):
    return SimpleNamespace(**runpy.run_path(str(EXAMPLES / f"{name}.py")))


def data(name):
    if not (path := Path(os.environ.get("CONSTRUAL_DATA", "."), name)).exists():
        pytest.skip(f"CONSTRUAL_DATA names no folder that holds {name}")
    return path


@pytest.mark.parametrize(
    ("depth", "alpha", "r"), [(0, 1, 0.735737), (1, 1, 0.858152), (2, 1, 0.928187), (1, 3.1, 0.945303)]
)
def test_reference_games(depth, alpha, r):
    result = example("reference_games").fit(data("pragmods_counts.csv"), depth, alpha)
    assert (result.correlation, len(result.table)) == (pytest.approx(r, abs=1e-6), 57)


def test_overinformative_reference():
    script = example("overinformative")
    result = script.fit(data("overinformative_degen2020.csv"))
    assert result.log_likelihood == pytest.approx(-865.032, abs=1e-3)
    assert list(result.parameters.values()) == pytest.approx([33.721, 0.7765, 0.8710, 0, 0], abs=2e-3)
    assert script.correlation(result) == pytest.approx(0.98859, abs=1e-5)


def test_monsters_and_robots():
    files = (data(f"refgame_franke_degen2016_{role}.tsv") for role in ("speaker", "listener"))
    result = example("monsters_and_robots").fit(*files)
    assert list(result.parameters.values()) == pytest.approx([2.5207, 1.4557, 0.0150, 0.0035], abs=2e-4)
    assert result.log_likelihood == pytest.approx(-1778.739 - 1265.858, abs=2e-3)


def test_hyperbole():
    assert example("hyperbole").fit(data("hyperbole_kao2014.csv")).correlation == pytest.approx(
        0.974, abs=1e-4
    )


def test_tall():
    found = example("tall").fit(data("adjectives_leffel2019.csv")).parameters
    assert (found["mean"], found["sd"]) == pytest.approx((70.1815, 3.921), abs=1e-3)


def test_syllogisms():
    script = example("syllogisms")
    r, error = script.held_out(script.read(data("syllogisms_ragni2016.csv")))
    assert r > 0.85
    assert error < 0.0069


def test_colour_and_shape():
    """The counts are those of Qing and Franke (2015)."""
    spoken = {"blue circle": (9, 135), "green square": (119, 25), "blue square": (63, 81)}
    rows = [
        ("speaker", w, *pair) for w, counts in spoken.items() for pair in zip(w.split(), counts, strict=True)
    ]
    for word, counts in ("blue", (65, 0, 115)), ("square", (0, 117, 62)):
        rows += [("listener", world, word, count) for world, count in zip(spoken, counts, strict=True)]
    result = example("colour_and_shape").fit(
        pd.DataFrame(rows, columns=["role", "world", "utterance", "count"])
    )
    assert [*result.parameters.values(), result.log_likelihood] == pytest.approx(
        [2.649, 0.1566, -434.834], abs=5e-4
    )
