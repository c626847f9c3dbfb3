"""The order in which a network's atoms are generated, and the groups that are generated jointly."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from construal.graphs import find_strong_components
from construal.logic import terms as t

type Edge = tuple[t.Formula, t.Formula]


def order_atoms(
    atoms: Iterable[t.Formula],
    joint_groups: Iterable[Sequence[t.Formula]],
    required_edges: Iterable[Edge],
    preferred_edges: Iterable[Edge],
) -> list[list[t.Formula]]:
    """Partition `atoms` into groups, each after those with an edge into it.

    A cycle of `required_edges` becomes one group. A cycle that has `preferred_edges` is broken at those, so
    that the atom on which most of them bear comes last, as a defined word does. The result does not depend on
    the order of the arguments.
    """
    names = sorted(atoms, key=lambda atom: (str(atom), atom.depth, repr(atom)))
    indices = {atom: index for index, atom in enumerate(names)}
    links = [pair for group in joint_groups for pair in pairwise([*group, *group[:1]])]
    required, preferred = (
        {(indices[source], indices[target]) for source, target in edges}
        for edges in ([*required_edges, *links], preferred_edges)
    )
    groups = []
    for cycle in _sort_components(range(len(names)), required | preferred):
        members = set(cycle)
        if len(cycle) == 1:
            groups.append(cycle)
            continue
        in_degrees = Counter(target for source, target in preferred if {source, target} <= members)
        inner_edges = {edge for edge in required if members.issuperset(edge)}
        groups += _sort_components(sorted(cycle, key=lambda index: (in_degrees[index], index)), inner_edges)
    return [[names[index] for index in sorted(group)] for group in groups]


def _sort_components(vertices: Sequence[int], edges: Iterable[tuple[int, int]]) -> list[list[int]]:
    predecessors = defaultdict(list)
    for source, target in sorted(edges):
        predecessors[target].append(source)
    return find_strong_components(vertices, predecessors)
