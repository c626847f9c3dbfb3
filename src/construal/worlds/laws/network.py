"""A problem's laws, compiled into a lifted graph and a ground one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from construal.graphs import find_strong_components
from construal.logic import terms as t
from construal.logic.rewrite import words
from construal.worlds.laws.atoms import find_atoms, get_degree
from construal.worlds.laws.compilation import UnsupportedLawsError, compile_laws
from construal.worlds.laws.graph import Graph
from construal.worlds.laws.law import Law
from construal.worlds.laws.nodes import Family


class Network:
    """Construct one with `build_network`, which leaves out the laws that cannot generate."""

    def __init__(
        self, laws: Sequence[Law], fixed_words: Collection[str], word_classes: Mapping[str, Sequence[str]]
    ) -> None:
        self.laws, self._word_classes = laws, word_classes
        self.lifted = Graph()
        self.ground = Graph(self.lifted)
        lifted = compile_laws([law for law in laws if law.is_lifted], self.lifted, fixed_words)
        self._check_opaque_cycles()
        ground = compile_laws([law for law in laws if not law.is_lifted], self.ground, fixed_words)
        self._check_opaque_cycles()
        residual_clauses = [*lifted.residual_clauses, *ground.residual_clauses]
        self.residual_clauses = [clause for clause in residual_clauses if not clause.free]
        has_open_residual = any(clause.free for clause in residual_clauses)
        self.is_complete = lifted.is_complete and ground.is_complete and not has_open_residual
        """Whether every individual that is generated satisfies the exceptionless laws."""

    @property
    def families(self) -> list[Family]:
        return [*self.lifted.families, *self.ground.families]

    @cached_property
    def governed_words(self) -> frozenset[str]:
        return frozenset([*self.lifted.families_by_word, *self.ground.families_by_word])

    def get_graph(self, family: Family) -> Graph:
        return self.lifted if family.children[0].free else self.ground

    def _group_terms_by_word(self) -> dict[str, list[t.Term]]:
        terms: dict[str, list[t.Term]] = defaultdict(list)
        for family in self.families:
            for word in words(*family.children):
                terms[word] += get_family_terms(family)
        return terms

    def _find_word_dependencies(self) -> dict[str, list[str]]:
        dependencies = {word: words(*terms) for word, terms in self._group_terms_by_word().items()}
        return dependencies | {word: list(nouns) for word, nouns in self._word_classes.items()}

    _terms_by_word = cached_property(_group_terms_by_word)
    _word_dependencies = cached_property(_find_word_dependencies)

    def find_governing_terms(self, vocabulary: Iterable[str]) -> list[t.Term]:
        """The atoms and parameters of the laws on which the words of `vocabulary` depend, at any remove."""
        if not self.laws:
            return []
        stack, visited, terms = list(vocabulary), set(), dict[t.Term, None]()
        while stack:
            if (word := stack.pop()) not in visited:
                visited.add(word)
                terms.update(dict.fromkeys(self._terms_by_word.get(word, ())))
                stack += self._word_dependencies.get(word, ())
        return list(terms)

    def _check_opaque_cycles(self) -> None:
        """A parent that reads other individuals must not depend on a word that is generated from it."""
        opaque_parents = [
            (family, atom)
            for family in self.families
            for atom in find_atoms(*family.parents)
            if words(atom) and not self._is_transparent(atom, family)
        ]
        dependencies = self._find_word_dependencies() if opaque_parents else {}
        cycles = find_strong_components(list(dependencies), dependencies)
        cycle_of = {word: cycle for cycle in map(frozenset, cycles) for word in cycle}
        for family, atom in opaque_parents:
            if not cycle_of[words(*family.children)[0]].isdisjoint(words(atom)):
                raise UnsupportedLawsError([law for law in self.laws if atom in find_atoms(law.condition)])

    def _is_transparent(self, atom: t.Formula, family: Family) -> bool:
        degree = get_degree(atom)
        is_same_level = bool(atom.free) == bool(family.children[0].free)
        return degree is not None and degree.word not in self._word_classes and is_same_level


def get_family_terms(family: Family) -> list[t.Term]:
    return [*family.children, *family.parents, *(term for law in family.laws for term in law.parameters)]


def build_network(
    laws: Iterable[Law], fixed_words: Collection[str], word_classes: Mapping[str, Sequence[str]]
) -> Network:
    """The network of as many of `laws` as can generate. Its `laws` say which those are.

    Args:
        laws: Lifted and ground laws, with normalized atoms.
        fixed_words: The words that no law may govern.
        word_classes: For a word whose degrees have norms by class, the nouns of those classes.
    """
    remaining = dict.fromkeys(laws)
    while True:
        try:
            return Network(list(remaining), fixed_words, word_classes)
        except UnsupportedLawsError as error:
            for law in error.laws or list(remaining):
                del remaining[law]
