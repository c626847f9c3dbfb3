"""Connected components."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice


def components(mentions: Sequence[Sequence[object]]) -> list[int]:
    """For each item, the first item that shared mentions connect it with."""
    mentioning = defaultdict(list)
    for item, mentioned in enumerate(mentions):
        for symbol in mentioned:
            mentioning[symbol].append(item)
    first: dict[int, int] = {}
    for start in range(len(mentions)):
        stack = [start]
        while stack:
            if (item := stack.pop()) not in first:
                first[item] = start
                stack += [other for symbol in mentions[item] for other in mentioning.pop(symbol, [])]
    return [first[item] for item in range(len(mentions))]


def find_strong_components[V](vertices: Iterable[V], dependencies: Mapping[V, Iterable[V]]) -> list[list[V]]:
    """The strongly connected components, each after those that it depends on (Tarjan 1972)."""
    indices: dict[V, int] = {}
    lowlinks: dict[V, float] = {}
    pending: list[V] = []
    found: list[list[V]] = []
    for root in (vertex for vertex in vertices if vertex not in indices):
        stack: list[tuple[V, Iterator[V] | None]] = [(root, None)]
        while stack:
            vertex, neighbours = stack.pop()
            if neighbours is None:
                lowlinks[vertex] = indices[vertex] = len(indices)
                pending.append(vertex)
                neighbours = iter(dependencies.get(vertex, ()))
            if unvisited := list(islice((other for other in neighbours if other not in indices), 1)):
                stack += [(vertex, neighbours), (unvisited[0], None)]
                continue
            lowlinks[vertex] = min(lowlinks[other] for other in (vertex, *dependencies.get(vertex, ())))
            if lowlinks[vertex] == indices[vertex]:
                found.append([pending.pop()])
                while found[-1][-1] != vertex:
                    found[-1].append(pending.pop())
                lowlinks.update(dict.fromkeys(found[-1], math.inf))
    return found
