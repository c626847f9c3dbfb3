"""A logic exercise's rules as laws about its named individuals, where they could not be lifted laws.

"If something sees the cat then the cat is big" makes a named individual depend on the whole population.
Universal premises stay true in any subdomain, so the names alone are a model, and no population is needed.
"""

from collections.abc import Sequence

from construal.logic import terms as t
from construal.logic.rewrite import find, transform
from construal.proof.fragment import iterate_signed_atoms
from construal.worlds.laws.atoms import replace_variable
from construal.worlds.quantifiers import expand
from construal.worlds.theory import Theory

_MAX_INSTANCES = 2000


def instantiate_rules(
    statements: Sequence[t.Formula], others: Sequence[t.Term], theory: Theory
) -> list[t.Formula]:
    """The unexpanded `statements`, quantifying over the names alone if some rule needs that and it is sound.

    Args:
        statements: The premises.
        others: The suppositions and queries, which must have no quantifier.
        theory: Only a `textbook` theory restricts its rules in this way.
    """
    if not theory.textbook or any(term.nesting for term in others) or find(t.Hedged, *statements):
        return list(statements)
    names = find(t.Individual, *statements, *others)
    rules = [statement for statement in statements if statement.nesting]
    if (
        all(atom.free for atom in find(t.Related, *rules) + find(t.Degree, *rules))
        or sum(len(names) ** rule.nesting for rule in rules) > _MAX_INSTANCES
        or not all(_is_universal(expand(rule, theory)) for rule in rules)
    ):
        return list(statements)

    def instantiate_node(node: t.Term) -> t.Term:
        if not isinstance(node, t.Quantified):
            return node
        is_universal = node.quantifier in ("every", "generic")
        body = node.restrictor.implies(node.scope) if is_universal else node.restrictor & node.scope
        instances = [replace_variable(body, node.variable, name) for name in names]
        if is_universal:
            return t.all_of(instances)
        return t.any_of(instances) if node.quantifier == "some" else ~t.any_of(instances)

    return [transform(statement, instantiate_node) for statement in statements]


def _is_universal(formula: t.Formula) -> bool:
    """Whether the expanded `formula` has no count, share or mean, and asserts the existence of nothing."""
    return all(isinstance(binder, t.Exists) for binder in find(t.Binder, formula)) and not any(
        is_positive and isinstance(atom, t.Exists) for atom, is_positive in iterate_signed_atoms(formula)
    )
