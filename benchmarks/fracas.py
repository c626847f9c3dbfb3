"""Scores `infer` on the FraCaS suite, from its raw sentences. See docs/performance.md.

Usage: python benchmarks/fracas.py FRACAS.xml [--list]
"""

import sys
import warnings
from collections import Counter, defaultdict
from typing import NamedTuple
from xml.etree import ElementTree

from measuring import header, row

import construal

VERDICTS = {"yes": "entailed", "no": "contradicted", "unknown": "open"}


class Problem(NamedTuple):
    number: int
    section: str
    premises: list[str]
    hypothesis: str
    gold: str


def problems(path):
    """Those with a defined answer."""
    section = ""
    for element in ElementTree.parse(path).getroot():
        if element.tag == "comment" and element.get("class") == "section":
            section = " ".join(element.text.replace("(NOMINAL)", "").split()[1:]).capitalize()
        elif element.tag == "problem" and element.get("fracas_answer") in VERDICTS:
            premises = [premise.text.strip() for premise in element.findall("p")]
            gold = VERDICTS[element.get("fracas_answer")]
            yield Problem(int(element.get("id")), section, premises, element.findtext("h").strip(), gold)


def outcome(problem):
    try:
        # Only the verdict is scored, so the probability can be rough.
        with warnings.catch_warnings(action="ignore", category=construal.ConstrualWarning):
            verdict = construal.infer(problem.premises, problem.hypothesis, tolerance=0.05).verdict
    except construal.ConstrualError:
        return "refused"
    return "right" if verdict == problem.gold else "wrongly open" if verdict == "open" else "wrongly certain"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sections = defaultdict(list)
    for problem in problems(sys.argv[1]):
        sections[problem.section].append((problem.number, outcome(problem)))
    sections["All"] = [result for results in sections.values() for result in results]
    outcomes = "right", "wrongly open", "wrongly certain", "refused"
    header("Section", "Problems", *map(str.capitalize, outcomes), "Score")
    for section, results in sections.items():
        counts = Counter(result for _, result in results)
        row(
            section,
            *map(str, [len(results), *map(counts.__getitem__, outcomes)]),
            f"{counts['right'] / len(results):.1%}",
        )
    if "--list" in sys.argv:
        for wanted in outcomes[1:]:
            print(f"{wanted}:", *(number for number, result in sections["All"] if result == wanted))
