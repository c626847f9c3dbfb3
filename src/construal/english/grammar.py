"""Reading the grammar's files.

A definition is `name: alternatives`, which `|` separates. An alternative is a list of symbols, then
optionally `-> function` and `+cost`. With no function, it means what its one meaningful symbol does.

| Symbol            | Matches                                          | The function gets |
| `phrase`          | a definition                                     | its meaning       |
| `CLASS`           | a word of that class                             | the word          |
| `"word"`, `_any`  | that word; what `any` would                      | nothing           |
| `&CLASS`          | nothing, if the next word is of that class       | nothing           |
| `x?`, `x*`        | at most one; any number                          | it or None; a tuple |
| `name(a,b)`       | a definition, with its parameters replaced       | its meaning       |

A parameter is replaced where it is a whole symbol, or the end of one after `_`.
A second definition of a name, with the same parameters, adds its alternatives to the first.
"""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

NOTHING, REPEAT = "(nothing)", "(repeat)"
_GRAMMAR_FILES = ("grammar.txt", "grammar_measures.txt")


class Rule(NamedTuple):
    symbols: tuple[str, ...]
    function: str | None
    cost: float
    needs: frozenset[str]
    """The terminals without which it cannot apply."""
    first: str | None
    """The terminal that it must begin with, if there is one."""


def terminal(symbol: str) -> str | None:
    """The word class that a symbol tests for, or None if it is a phrase."""
    name = symbol.lstrip("&_")
    return name if (name[0].isupper() or name[0] == '"') and name[-1] not in "?*" else None


def is_silent(symbol: str) -> bool:
    return symbol[0] in '"_&'


@cache
def _definitions() -> dict[str, tuple[list[str], str]]:
    sources = (files(__package__).joinpath(name).read_text("utf-8") for name in _GRAMMAR_FILES)
    text = re.sub(r"#.*", "", "\n".join(sources))
    entries = re.findall(r"^(\w+)(?:\((.*?)\))?:((?:.|\n +)*)", text, re.MULTILINE)
    definitions: dict[str, tuple[list[str], str]] = {}
    for name, parameters, body in entries:
        alternatives = f"{definitions[name][1]} | {body}" if name in definitions else body
        definitions[name] = (parameters.split(",") if parameters else [], alternatives)
    return definitions


@cache
def rules(symbol: str) -> list[Rule]:
    """A phrase's alternatives. Definitions are expanded only when a sentence needs them."""
    if symbol[-1] == "?":
        return [_rule([], NOTHING), _rule([symbol[:-1]], None)]
    if symbol[-1] == "*":
        return [_rule([], REPEAT), _rule([symbol[:-1], symbol], REPEAT)]
    name, _, arguments = symbol.partition("(")
    parameters, body = _definitions()[name]
    if parameters:
        values = dict(zip(parameters, _split(arguments[:-1]), strict=True))
        body = re.sub(
            rf"(?<![a-zA-Z\"])(?<!-> )({'|'.join(parameters)})\b(?!\")", lambda m: values[m[0]], body
        )
    found = []
    for alternative in body.split("|"):
        rest, _, cost = alternative.partition("+")
        symbols, _, function = rest.partition("->")
        found.append(_rule(symbols.split(), function.strip() or None, float(cost or 0)))
    return found


def _rule(symbols: list[str], function: str | None, cost: float = 0) -> Rule:
    terminals = list(map(terminal, symbols))
    return Rule(
        tuple(symbols),
        function,
        cost,
        frozenset(filter(None, terminals)),
        terminals[0] if terminals else None,
    )


def _split(arguments: str) -> list[str]:
    """At the commas that are outside any brackets."""
    parts = [""]
    for character in arguments:
        if character == "," and parts[-1].count("(") == parts[-1].count(")"):
            parts.append("")
        else:
            parts[-1] += character
    return parts
