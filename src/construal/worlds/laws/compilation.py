"""Compiling laws into the families of a graph."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations, product
from typing import NamedTuple

from construal import limits
from construal.logic import terms as t
from construal.worlds.laws.atoms import (
    GENERIC,
    find_atoms,
    get_cut_bounds,
    get_degree,
    is_parameter,
    replace_variable,
)
from construal.worlds.laws.clauses import (
    Clause,
    ClauseLimitError,
    convert_to_clauses,
    get_atom,
    resolve_clauses,
)
from construal.worlds.laws.graph import Graph
from construal.worlds.laws.law import Law
from construal.worlds.laws.nodes import Family, Given, Instance, Node
from construal.worlds.laws.ordering import Edge, order_atoms

_MAX_PARENT_ATOMS = 6
"""Beyond this many, a family's parents are its laws' whole conditions."""


class UnsupportedLawsError(Exception):
    """These laws cannot generate, and must be conditioned on."""

    def __init__(self, laws: Collection[Law]) -> None:
        self.laws = laws


class Compilation(NamedTuple):
    residual_clauses: list[t.Formula]
    """What the laws entail about atoms that no law can govern."""
    is_complete: bool
    """Whether every world that the graph generates satisfies the exceptionless laws, given those clauses."""


def compile_laws(laws: Sequence[Law], graph: Graph, fixed_words: Collection[str]) -> Compilation:
    """Add to `graph` a family for each group of atoms that `laws` govern.

    Args:
        laws: All lifted, or all ground, as `graph` is.
        graph: A graph with no families of its own yet.
        fixed_words: The words that keep their prior.

    Raises:
        UnsupportedLawsError: Some laws have no governable consequence, or make a table too large.
    """
    return _Compiler(laws, graph, fixed_words).add_families()


class _Compiler:
    def __init__(self, laws: Sequence[Law], graph: Graph, fixed_words: Collection[str]) -> None:
        self._graph, self._fixed_words = graph, fixed_words
        self._laws = sorted(laws, key=lambda law: (law.share.width if law.share else 0, law.key))
        self._targets = {law: self._find_targets(law) for law in self._laws}
        if unsupported := [law for law, targets in self._targets.items() if not targets]:
            raise UnsupportedLawsError(unsupported)
        atoms = find_atoms(*(formula for law in self._laws for formula in (law.condition, law.consequence)))
        self._inherited_constraints: dict[Node, t.Formula] = {
            node: replace_variable(node.family.constraint, GENERIC, degree.of)
            for node in graph.find_ancestors(atoms)
            if isinstance(node, Instance) and (degree := get_degree(node.children[0]))
            if find_atoms(node.family.constraint)
        }
        """What the exceptionless lifted laws say of the individuals in ground `laws`."""
        mentioned = {*atoms, *find_atoms(*self._inherited_constraints.values())}
        self._defaults = {
            child: node
            for node in graph.find_ancestors(atoms)
            for child in node.children
            if child in mentioned or get_degree(child)
        }
        self._scales: dict[t.Degree, list[t.Formula]] = defaultdict(list)
        for atom in self._defaults:
            if (degree := get_degree(atom)) and self._is_governable(atom):
                self._scales[degree].append(atom)

    def _is_governable(self, atom: t.Formula) -> bool:
        degree = get_degree(atom)
        is_own = bool(atom.free) == (self._graph.lifted is None)
        return degree is not None and is_own and degree.word not in self._fixed_words

    def _find_targets(self, law: Law) -> list[t.Formula]:
        """The atoms that `law` governs. There are none if its consequence has an opaque atom."""
        atoms = [atom for atom in find_atoms(law.consequence) if not _is_constant(atom)]
        return atoms if all(map(self._is_governable, atoms)) else []

    def add_families(self) -> Compilation:
        groups = self._order_groups()
        ordered = [atom for group in groups for atom in group]
        ranks = {atom: rank for rank, atom in enumerate(sorted(ordered, key=self._is_governable))}
        own_clauses = [*self._convert_laws(), *self._order_cuts()]
        resolution = resolve_clauses(own_clauses, ranks)
        # A clause overrides the default of its last atom, and so could violate a lifted law.
        if any(self._defaults[atom] in self._inherited_constraints for atom in resolution.buckets):
            resolution = resolve_clauses([*own_clauses, *self._convert_inherited_constraints()], ranks)
        laws_by_atom = defaultdict(list)
        for law in (law for law in self._laws if law.share):
            laws_by_atom[self._targets[law][0]].append(law)
        priorities = {law: index for index, law in enumerate(self._laws)}
        residual_clauses, is_complete = [], resolution.is_complete
        for group in groups:
            clauses = [clause for atom in group for clause in resolution.buckets.get(atom, ())]
            laws = sorted((law for atom in group for law in laws_by_atom[atom]), key=priorities.__getitem__)
            if not self._is_governable(group[0]):
                residual_clauses += [t.any_of(sorted(clause, key=str)) for clause in clauses]
            elif clauses or laws:
                self._graph.add_family(self._build_family(group, clauses, laws, ranks))
                # Cuts whose order is unknown can leave a row with no possible cell.
                is_complete &= not clauses or len(set(map(get_degree, group))) == len(group)
        return Compilation(residual_clauses, is_complete)

    def _order_groups(self) -> list[list[t.Formula]]:
        joint_groups: list[Sequence[t.Formula]] = [*self._scales.values()]
        required_edges: list[Edge] = []
        preferred_edges: list[Edge] = []
        for node in dict.fromkeys(self._defaults.values()):
            joint_groups.append(node.children)
            parents = (atom for atom in find_atoms(*node.parents) if atom in self._defaults)
            required_edges += product(parents, node.children)
        for law, targets in self._targets.items():
            if law.share or len(targets) <= limits.LAW_TABLE_ATOMS - _MAX_PARENT_ATOMS // 2:
                joint_groups.append(targets)
            edges = product(find_atoms(law.condition, law.consequence), targets[:1])
            (required_edges if law.share else preferred_edges).extend(edges)
        return order_atoms(self._defaults, joint_groups, required_edges, preferred_edges)

    def _convert_laws(self) -> Iterator[Clause]:
        for law in (law for law in self._laws if not law.share):
            try:
                yield from convert_to_clauses(~law.condition | law.consequence)
            except ClauseLimitError:
                raise UnsupportedLawsError([law]) from None

    def _convert_inherited_constraints(self) -> list[Clause]:
        try:
            return convert_to_clauses(t.all_of(self._inherited_constraints.values()))
        except ClauseLimitError:
            raise UnsupportedLawsError(self._laws) from None

    def _order_cuts(self) -> Iterator[Clause]:
        """Whatever is above a higher cut is above a lower one."""
        for atoms in self._scales.values():
            for lower, higher in permutations(atoms, 2):
                assert isinstance(lower, t.Greater)
                assert isinstance(higher, t.Greater)
                is_below = get_cut_bounds(lower.right)[1] <= get_cut_bounds(higher.right)[0]
                if lower.left == higher.left and is_below:
                    yield frozenset([~higher, lower])

    def _build_family(
        self,
        group: Sequence[t.Formula],
        clauses: Sequence[Clause],
        laws: Sequence[Law],
        ranks: Mapping[t.Formula, int],
    ) -> Family:
        children = set(group)

        def sort_literals(literals: Collection[t.Formula]) -> list[t.Formula]:
            return sorted(
                literals, key=lambda literal: (ranks[get_atom(literal)], isinstance(literal, t.Not))
            )

        # Clauses that say the same of the children share one trigger.
        triggers = defaultdict(list)
        for clause in clauses:
            own = frozenset(literal for literal in clause if get_atom(literal) in children)
            triggers[own].append(t.all_of(~literal for literal in sort_literals(clause - own)))
        merged = {t.any_of(sort_literals(own)): t.any_of(cases) for own, cases in triggers.items()}
        constraint = t.And(tuple(t.Or((t.Not(trigger), own)) for own, trigger in merged.items()))

        defaults = tuple(dict.fromkeys(self._defaults[atom] for atom in group))
        conditions = [*merged.values(), *(law.condition for law in laws)]
        inherited = [parent for default in defaults for parent in default.parents]
        parents = _select_parents(conditions, inherited, [law.consequence for law in laws], children)
        family = Family(tuple(group), parents, defaults, constraint, tuple(laws))
        is_too_large = len(parents) + len(group) > limits.LAW_TABLE_ATOMS
        if is_too_large or not (family.has_closed_form or self._has_known_parents(family)):
            raise UnsupportedLawsError(laws or self._find_laws_about(children))
        return family

    def _has_known_parents(self, family: Family) -> bool:
        """Whether the graph gives the distribution of the parents, which overlapping shares depend on."""
        nodes, elimination = self._graph.plan_marginal(family.parents)
        given = (node.children[0] for node in nodes if isinstance(node, Given))
        is_known = all(_is_constant(atom) or get_degree(atom) for atom in given)
        return is_known and elimination.max_cells <= limits.ELIMINATION_CELLS

    def _find_laws_about(self, atoms: Collection[t.Formula]) -> list[Law]:
        laws = [law for law in self._laws if any(map(atoms.__contains__, self._targets[law]))]
        return laws or self._laws


def _is_constant(atom: t.Formula) -> bool:
    """Whether `atom` is fixed by the parameters or by who an individual is."""
    return is_parameter(atom) or isinstance(atom, t.OneOf)


def _select_parents(
    conditions: Sequence[t.Formula],
    inherited: Sequence[t.Formula],
    consequences: Sequence[t.Formula],
    children: Collection[t.Formula],
) -> tuple[t.Formula, ...]:
    """The atoms of `conditions` or, where those are too many, the conditions themselves."""

    def expand_formulas(formulas: Sequence[t.Formula], keep_whole: bool) -> Iterator[t.Formula]:
        for formula in formulas:
            atoms = find_atoms(formula)
            is_whole = keep_whole and len(atoms) > 1 and not any(atom in children for atom in atoms)
            yield from [formula] if is_whole else (atom for atom in atoms if atom not in children)

    fixed = [*expand_formulas(inherited, keep_whole=True), *expand_formulas(consequences, keep_whole=False)]
    atomic, whole = (
        tuple(dict.fromkeys([*fixed, *expand_formulas(conditions, keep_whole)]))
        for keep_whole in (False, True)
    )
    return atomic if len(atomic) <= max(_MAX_PARENT_ATOMS, len(whole)) else whole
