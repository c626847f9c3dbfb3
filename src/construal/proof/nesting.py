"""Removing the dependence of one quantifier on another, where it runs through a single comparison.

Whether x is bigger than most cats depends only on whether x's size passes one *cut* on the scale. With the
cut as an unknown constant, "most dogs are bigger than most cats" is about one individual at a time again.
"""

from collections.abc import Sequence

from construal.logic import terms as t
from construal.logic.rewrite import open_atoms, substitute, subterms, transform

_CUT_BOUND = 9e14


def unnest_quantifiers(formulas: Sequence[t.Formula]) -> list[t.Formula]:
    """Formulas that are equisatisfiable with `formulas` over a finite domain."""
    cuts: dict[t.Formula, t.Threshold] = {}

    def unnest_formula(formula: t.Formula) -> t.Formula:
        definitions = []

        def rewrite_node(node: t.Term) -> t.Term:
            if not isinstance(node, t.Exists | t.Greater) or (link := _find_linking_comparison(node)) is None:
                return node
            (outer,) = node.free
            is_outer_greater = outer in link.left.free
            outer_degree, inner_degree = (
                (link.left, link.right) if is_outer_greater else (link.right, link.left)
            )
            cut = cuts.setdefault(node, t.Threshold(f"cut {len(cuts)}", -_CUT_BOUND, _CUT_BOUND))

            def substitute_link(condition: t.Formula) -> t.Formula:
                """`node`, if the outer individual exceeds exactly those that satisfy `condition`."""
                return substitute(node, {link: condition if is_outer_greater else ~condition})

            bottom, top = substitute_link(t.FALSE), substitute_link(t.TRUE)
            flips_at_cut = _build_biconditional(
                substitute_link(inner_degree < cut), bottom
            ) & _build_biconditional(substitute_link(inner_degree <= cut), top)
            definitions.append(_build_biconditional(bottom, top) | flips_at_cut)
            above = ~(outer_degree <= cut) if link.strict == is_outer_greater else ~(outer_degree < cut)
            return (above & top) | (~above & bottom)

        return t.all_of([transform(formula, rewrite_node), *definitions])

    return [unnest_formula(formula) if formula.nesting > 1 else formula for formula in formulas]


def _find_linking_comparison(atom: t.Exists | t.Greater) -> t.Greater | None:
    """The only comparison in `atom` that has its free variable, if `atom` is monotone in it."""
    binders = [atom] if isinstance(atom, t.Exists) else [side for side in atom.children if side.free]
    if len(atom.free) != 1 or len(binders) != 1 or not isinstance(binder := binders[0], t.Binder):
        return None
    (outer,) = atom.free
    links = open_atoms(outer, binder.bodies[-1])
    if sum(node == outer for node in subterms(atom)) != 1 or not links:
        return None
    link = links[0]
    compares_degrees = all(isinstance(side, t.Degree) for side in link.children)
    return link if isinstance(link, t.Greater) and compares_degrees and len(link.free) == 2 else None


def _build_biconditional(first: t.Formula, second: t.Formula) -> t.Formula:
    return (first & second) | (~first & ~second)
