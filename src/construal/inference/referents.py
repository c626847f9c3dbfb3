"""Definite descriptions, such as "the doctor". A referent may denote any individual, named or not."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

from construal import limits
from construal.errors import LimitError
from construal.logic import terms as t
from construal.logic.rewrite import find, map_children, substitute, transform
from construal.worlds.quantifiers import expand_choice

_NEW_INDIVIDUAL_ODDS = 256
"""The prior odds that a referent is a new individual, against one that no equation relates it to."""


def extract_descriptions[T: t.Term](term: T) -> tuple[T, list[t.Formula]]:
    """`term` with each description replaced by its referent, and the descriptions' presuppositions."""
    descriptions: dict[t.Formula, None] = {}

    def rewrite_node(node: t.Term) -> t.Term:
        if isinstance(node, t.Described):
            descriptions[node.description] = None
            return node.referent
        return node

    return transform(term, rewrite_node) if find(t.Described, term) else term, list(descriptions)


class Identities:
    """The individuals that each referent may denote. After `resolve_referents`, it denotes a new one."""

    def __init__(self, terms: Sequence[t.Term], textbook_premises: Sequence[t.Term] | None = None) -> None:
        """Given `textbook_premises`, two referents are distinct unless an equation there has them both."""
        referents, equations = find(t.Referent, *terms), find(t.OneOf, *terms)
        self.options: dict[t.Referent, list[tuple[t.Formula, t.Individual]]] = {}
        self._distinct_pairs: list[tuple[t.Referent, t.Referent]] = []
        self._referent_names: dict[t.Term, t.Term] = {}
        if not equations and not find(t.Count, *terms):
            # Without counts or equations, duplicating individuals preserves truth, so identity is irrelevant.
            self._referent_names = {referent: t.Individual(referent.name) for referent in referents}
            return
        others = [
            individual for individual in find(t.Individual, *terms) if not isinstance(individual, t.Referent)
        ]
        if (pair_count := len(referents) * (len(others) + len(referents) // 2)) > limits.IDENTITIES:
            raise LimitError(
                f"A count or an identity makes it matter who each description stands for, and there are "
                f"{pair_count:,} pairs to consider; the limit is {limits.IDENTITIES:,}. Use names instead."
            )
        equated = _find_equated_pairs(equations)
        if textbook_premises is not None:
            premise_pairs = _find_equated_pairs(textbook_premises)
            self._distinct_pairs = [
                pair for pair in combinations(referents, 2) if set(pair) not in premise_pairs
            ]
        distinct = set(self._distinct_pairs)
        for referent in referents:
            candidates = [other for other in others if (other, referent) not in distinct]
            odds = [
                1,
                *(1 if {referent, other} in equated else 1 / _NEW_INDIVIDUAL_ODDS for other in candidates),
            ]
            priors = tuple(weight / sum(odds) for weight in odds)
            self.options[referent] = [
                (expand_choice(t.Chosen(referent.name, priors, index)), individual)
                for index, individual in enumerate([referent, *candidates])
            ]
            others.append(referent)

    def resolve_referents[T: t.Term](self, term: T) -> T:
        return transform(term, self._expand_cases) if self.options else substitute(term, self._referent_names)

    def generate_axioms(self) -> Iterator[t.Formula]:
        """Axioms that a new individual that a referent denotes exists, and that distinct referents differ."""
        variable = t.Variable(0)
        for options in self.options.values():
            for condition, individual in options:
                if isinstance(individual, t.Referent):
                    yield ~condition | t.Exists(variable, t.OneOf(variable, (individual,)))
        for first, second in self._distinct_pairs:
            if (is_same := self.resolve_referents(first.same_as(second))) != t.FALSE:
                yield ~is_same

    def _expand_cases(self, node: t.Term) -> t.Term:
        if not isinstance(node, t.Greater | t.Equal | t.Related | t.OneOf):
            return node
        # Referents inside a binder are already resolved.
        referents = find(t.Referent, *_iterate_entities_outside_binders(node))
        cases = []
        for case in product(*(self.options[referent] for referent in referents)):
            replacements: dict[t.Term, t.Term] = {
                referent: individual for referent, (_, individual) in zip(referents, case, strict=True)
            }
            atom = _replace_outside_binders(node, replacements)
            resolved = t.as_formula(atom)
            if isinstance(atom, t.OneOf) and not atom.free:
                resolved = t.TRUE if atom.entity in atom.individuals else t.FALSE
            if resolved != t.FALSE:
                cases.append(t.all_of([*(condition for condition, _ in case), resolved]))
        return t.any_of(cases)


def _find_equated_pairs(terms: Sequence[t.Term]) -> set[frozenset[t.Entity]]:
    return {frozenset([atom.entity, other]) for atom in find(t.OneOf, *terms) for other in atom.individuals}


def _iterate_entities_outside_binders(term: t.Term) -> Iterator[t.Entity]:
    if isinstance(term, t.Entity):
        yield term
    elif not isinstance(term, t.Binder):
        for child in term.children:
            yield from _iterate_entities_outside_binders(child)


def _replace_outside_binders(term: t.Term, replacements: Mapping[t.Term, t.Term]) -> t.Term:
    if term in replacements or isinstance(term, t.Binder):
        return replacements.get(term, term)
    return map_children(term, lambda child: _replace_outside_binders(child, replacements))
