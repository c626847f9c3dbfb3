"""Word lists derived from WordNet. The file is read on first use."""

from functools import cache
from importlib.resources import files


@cache
def _load_word_lists() -> dict[str, frozenset[str]]:
    _, *sections = files(__package__).joinpath("word_lists.txt").read_text("utf-8").split("\n\n")
    return {name: frozenset(words) for name, *words in map(str.split, sections)}


def is_listed(entry: str, list_name: str) -> bool:
    """Whether the list `list_name` has `entry`, whose words are joined by underscores."""
    return entry in _load_word_lists()[list_name]
