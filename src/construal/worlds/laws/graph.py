"""A directed graph of nodes, whose roots and gates are created when a formula first needs them."""

from collections import defaultdict
from collections.abc import Iterable

from construal.logic import terms as t
from construal.worlds.laws.atoms import GENERIC, find_atoms, get_degree, replace_variable
from construal.worlds.laws.elimination import Elimination
from construal.worlds.laws.nodes import Cut, Family, Gate, Given, Instance, Node

_MAX_GATE_ATOMS = 4


class Graph:
    """The nodes about the generic individual or, given the `lifted` graph, those about named individuals."""

    def __init__(self, lifted: Graph | None = None) -> None:
        self.lifted = lifted
        self.families: list[Family] = []
        self.families_by_word: dict[str, Family] = {}
        self.sources: dict[t.Formula, tuple[t.Formula, t.Individual]] = {}
        """For each opaque parent of an instance, the lifted atom and the individual that is its argument."""
        self._nodes: dict[t.Formula, Node] = {}
        self._scale_atoms: dict[t.Degree, list[t.Formula]] = defaultdict(list)
        self._marginals: dict[tuple[t.Formula, ...], tuple[list[Node], Elimination]] = {}

    def add_family(self, family: Family) -> None:
        self.families.append(family)
        self._nodes.update(dict.fromkeys(family.children, family))
        degrees = filter(None, map(get_degree, family.children))
        self.families_by_word.update((degree.word, family) for degree in degrees)

    def get_node(self, formula: t.Formula) -> Node:
        """The node that has `formula` among its children."""
        if formula not in self._nodes and (degree := get_degree(formula)):
            self._instantiate_family(degree)
        if formula not in self._nodes:
            self._nodes[formula] = self._create_node(formula)
        return self._nodes[formula]

    def get_governing_node(self, degree: t.Degree) -> Family | Instance | None:
        """The node by which laws govern `degree`, if any does."""
        self._instantiate_family(degree)
        node = next((self._nodes[atom] for atom in self._scale_atoms.get(degree, ())), None)
        return node if isinstance(node, Family | Instance) else None

    def find_ancestors(self, formulas: Iterable[t.Formula]) -> list[Node]:
        """The nodes of `formulas` and their ancestors, each after its parents."""
        visited: dict[Node, bool] = {}
        ordered, stack = [], [(self.get_node(formula), False) for formula in formulas][::-1]
        while stack:
            node, is_expanded = stack.pop()
            if is_expanded:
                ordered.append(node)
            elif node not in visited:
                visited[node] = True
                stack += [(node, True), *((self.get_node(parent), False) for parent in node.parents)]
        return ordered

    def plan_marginal(self, formulas: tuple[t.Formula, ...]) -> tuple[list[Node], Elimination]:
        """The nodes that the joint distribution of `formulas` depends on, and the plan for computing it."""
        if formulas not in self._marginals:
            nodes = self.find_ancestors(formulas)
            scopes = [(*node.parents, *node.children) for node in nodes]
            self._marginals[formulas] = nodes, Elimination(scopes, formulas, {})
        return self._marginals[formulas]

    def _instantiate_family(self, degree: t.Degree) -> None:
        family = self.lifted and self.lifted.families_by_word.get(degree.word)
        if family and degree not in self._scale_atoms:
            children, parents = (
                tuple(replace_variable(formula, GENERIC, degree.of) for formula in formulas)
                for formulas in (family.children, family.parents)
            )
            self._nodes.update(dict.fromkeys(children, Instance(children, parents, family=family)))
            assert isinstance(degree.of, t.Individual)
            for atom in (atom for atom in find_atoms(*family.parents) if atom.free and not get_degree(atom)):
                self.sources[replace_variable(atom, GENERIC, degree.of)] = atom, degree.of
            for child in children:
                self._scale_atoms[get_degree(child) or degree].append(child)

    def _create_node(self, formula: t.Formula) -> Node:
        if isinstance(formula, t.And | t.Or | t.Not):
            atoms = tuple(find_atoms(formula))
            is_small = len(atoms) <= _MAX_GATE_ATOMS
            return Gate((formula,), atoms, definition=formula) if is_small else self._create_chain(formula)
        degree = get_degree(formula)
        if degree is None or not (self.lifted or degree.of == GENERIC):
            return Given((formula,))
        earlier = tuple(self._scale_atoms[degree])
        self._scale_atoms[degree].append(formula)
        return Cut((formula,), earlier)

    def _create_chain(self, formula: t.And | t.Or | t.Not) -> Node:
        """A large formula as a chain of binary gates, which keeps variable elimination narrow."""
        if isinstance(formula, t.Not):
            return Gate((formula,), (formula.body,), definition=formula)
        link, *operands = formula.operands
        for operand in operands:
            # A short name for each partial result keeps the terms shallow.
            name = t.Chosen(f"\0gate {len(self._nodes)}", (), 0)
            parents = tuple(dict.fromkeys([link, operand]))
            self._nodes[name] = Gate((name,), parents, definition=type(formula)((link, operand)))
            link = name
        return Gate((formula,), (link,), definition=link)
