"""The grammar and the functions that give it meaning."""

import re
from importlib.resources import files

from construal.english.context import MEANINGS


def test_each_rule_has_a_meaning_and_each_meaning_a_rule():
    paths = [path for path in files("construal.english").iterdir() if path.name.startswith("grammar")]
    grammar = "".join(path.read_text("utf-8") for path in paths if path.name.endswith(".txt"))
    assert set(re.findall(r"-> (\w+)", grammar)) == set(MEANINGS)
