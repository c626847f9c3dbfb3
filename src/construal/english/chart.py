"""A chart parser: the cheapest cost of each phrase over each span, and then the derivations near it.

The chart makes the work polynomial, however many derivations there are.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from construal.english.grammar import NOTHING, REPEAT, Rule, is_silent, rules, terminal

MARGIN = 5
"""How much more than the cheapest a derivation may cost, and still be put to the other sentences."""
MOST_DERIVATIONS = 24
# These cost a little for each word that they span, so the narrowest coordination wins a tie.
_COORDINATIONS = {"conjunction", "disjunction", "neither", "mixed_and", "mixed_or", "nouns_and", "nouns_or"}
_PER_WORD = 1 / 64
_MOST_STEPS = 600_000

Edges = Sequence[Mapping[str, tuple[int, int]]]
"""For each word, the terminals that begin there, with their costs and their lengths in words."""


class Leaf(NamedTuple):
    place: int
    terminal: str


@dataclass(frozen=True, eq=False)
class Derivation:
    """A chart builds each only once, so they compare by identity."""

    function: str
    parts: tuple[Part, ...]
    start: int
    end: int


class Repetition(NamedTuple):
    parts: tuple[Part, ...]


class TooMuchWorkError(Exception):
    pass


type Part = Derivation | Leaf | Repetition | None
_Options = list[tuple[float, tuple[Part, ...]]]
_Ends = dict[int, float]
_terminal = cache(terminal)


class Chart:
    def __init__(self, edges: Edges, costliest: float | None = None) -> None:
        """Given `costliest`, it tries just the rules that cost less, even those that cannot succeed."""
        self._edges: Edges = [*edges, {}]
        self._ahead = [frozenset[str]().union(*edges[start:]) for start in range(len(edges) + 1)]
        self._costliest = costliest
        self._spans: list[dict[str, _Ends]] = [{} for _ in self._edges]
        self._matches: dict[tuple[str, int], list[tuple[Rule, list[_Ends]]]] = defaultdict(list)
        """The rules that matched from a place, with how far each of their symbols reached."""
        self._options: dict[tuple[str, int, int], _Options] = {}
        self._derivation = cache(Derivation)
        self._steps = 0

    def expected(self) -> tuple[int, set[str]]:
        """The furthest place that was reached, and the terminals that were looked for there."""
        place = max(place for place, tried in enumerate(self._spans) if tried)
        return place, {
            name for symbol in self._spans[place] if symbol[0] != "&" and (name := terminal(symbol))
        }

    def spans(self, symbol: str, start: int) -> _Ends:
        """The cheapest cost of the symbol from `start` to each place where it can end."""
        known, here = self._spans, self._edges[start]
        ends = known[start][symbol] = {}
        if name := _terminal(symbol):
            if edge := here.get(name):
                ends[start if symbol[0] == "&" else start + edge[1]] = edge[0]
            return ends
        ahead, costliest = self._ahead[start], self._costliest
        for rule in rules(symbol):
            if costliest is None:
                if (rule.first and rule.first not in here) or not rule.needs <= ahead:
                    continue
            elif rule.cost >= costliest:
                continue
            stages = [reached := {start: rule.cost}]
            for part in rule.symbols:
                further: _Ends = {}
                for middle, before in reached.items():
                    if (steps := known[middle].get(part)) is None:
                        steps = self.spans(part, middle)
                    if steps:
                        self._steps += len(steps)
                        for end, cost in steps.items():
                            if before + cost < further.get(end, 1e9):
                                further[end] = before + cost
                if not further:
                    break
                stages.append(reached := further)
            else:
                self._matches[symbol, start].append((rule, stages))
                for end, cost in reached.items():
                    ends[end] = min(cost + _span_cost(rule, start, end), ends.get(end, 1e9))
        if self._steps > _MOST_STEPS:
            raise TooMuchWorkError
        return ends

    def derivations(self, symbol: str, start: int, end: int) -> _Options:
        """The cheapest ways to read a span as the symbol, each with what it passes on."""
        cheapest = self._spans[start][symbol][end]
        if is_silent(symbol):
            return [(cheapest, ())]
        if name := _terminal(symbol):
            return [(cheapest, (Leaf(start, name),))]
        if (symbol, start, end) not in self._options:
            options: _Options = []
            for rule, stages in self._matches[symbol, start]:
                own = rule.cost + _span_cost(rule, start, end)
                for places in self._splits(rule.symbols, stages, end, cheapest + MARGIN - own + rule.cost):
                    some: _Options = [(own, ())]
                    for part, first, last in zip(rule.symbols, places, places[1:], strict=False):
                        inner = self.derivations(part, first, last)
                        some = _best(
                            [(cost + more, parts + new) for cost, parts in some for more, new in inner]
                        )
                        self._steps += 10 * len(some) * len(inner)
                    options += [(cost, self._built(rule, parts, start, end)) for cost, parts in some]
                    if self._steps > _MOST_STEPS:
                        raise TooMuchWorkError
            self._options[symbol, start, end] = _best(options)
        return self._options[symbol, start, end]

    def _splits(
        self, symbols: Sequence[str], stages: list[_Ends], end: int, budget: float
    ) -> list[list[int]]:
        """Where the symbols can begin and end, for no more than the budget."""
        if stages[len(symbols)].get(end, 1e9) > budget:
            return []
        if not symbols:
            return [[end]]
        return [
            [*places, end]
            for middle in stages[len(symbols) - 1]
            if (cost := self._spans[middle][symbols[-1]].get(end)) is not None
            for places in self._splits(symbols[:-1], stages, middle, budget - cost)
        ]

    def _built(self, rule: Rule, parts: tuple[Part, ...], start: int, end: int) -> tuple[Part, ...]:
        if rule.function == NOTHING:
            return (None,)
        if rule.function == REPEAT:
            later = parts[1].parts if parts and isinstance(parts[1], Repetition) else ()
            return (Repetition((*parts[:1], *later)),)
        return (self._derivation(rule.function, parts, start, end),) if rule.function else parts


def _span_cost(rule: Rule, start: int, end: int) -> float:
    return _PER_WORD * (end - start) if rule.function in _COORDINATIONS else 0


def _best(options: _Options) -> _Options:
    if len(options) < 2:
        return options
    options.sort(key=itemgetter(0))
    kept: dict[tuple[Part, ...], float] = {}
    for cost, parts in options:
        if cost > options[0][0] + MARGIN or len(kept) == MOST_DERIVATIONS:
            break
        kept.setdefault(parts, cost)
    return [(cost, parts) for parts, cost in kept.items()]
