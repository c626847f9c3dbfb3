"""The FraCaS suite, where a copy is at hand."""

import os
import runpy
from collections import Counter, defaultdict
from pathlib import Path

import pytest

SUITE = Path(os.environ.get("CONSTRUAL_DATA", "."), "fracas.xml")
BENCHMARKS = Path(__file__).parent.parent / "benchmarks"


@pytest.mark.skipif(not SUITE.exists(), reason="CONSTRUAL_DATA names no folder that holds fracas.xml")
def test_scores(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    script, sections = runpy.run_path(str(BENCHMARKS / "fracas.py")), defaultdict(Counter)
    for problem in script["problems"](SUITE):
        sections[problem.section][script["outcome"](problem)] += 1
    for section, target in {"Generalized quantifiers": 0.95, "Adjectives": 0.9, "Comparatives": 0.85}.items():
        assert sections[section]["right"] >= target * sections[section].total()
    assert all(counts["wrongly certain"] <= 0.03 * counts.total() for counts in sections.values())
