"""Syntactic analysis of formulas: their decidable fragment, model size bounds and implied axioms."""

from collections.abc import Iterator, Sequence

from construal.logic import terms as t
from construal.logic.rewrite import find, map_children, open_atoms, substitute

CELL_VARIABLE = t.Variable("cell")


def replace_entity[T: t.Term](term: T, old: t.Entity, new: t.Entity) -> T:
    """Replace `old` with `new` in `term`. Only the free occurrences of a variable are replaced."""
    if isinstance(old, t.Variable) and old not in term.free:
        return term
    return map_children(term, lambda node: new if node == old else replace_entity(node, old, new))


def iterate_signed_atoms(formula: t.Formula, is_positive: bool = True) -> Iterator[tuple[t.Formula, bool]]:
    """The atoms under the connectives and the existential quantifiers, each with its polarity."""
    match formula:
        case t.Not(body):
            yield from iterate_signed_atoms(body, not is_positive)
        case t.And(operands) | t.Or(operands):
            for operand in operands:
                yield from iterate_signed_atoms(operand, is_positive)
        case t.Exists(_, body):
            yield formula, is_positive
            yield from iterate_signed_atoms(body, is_positive)
        case _:
            yield formula, is_positive


def find_counts_and_shares(*terms: t.Term) -> list[t.Binder]:
    """The `Count` and `Share` nodes in `terms`."""
    return [binder for binder in find(t.Binder, *terms) if isinstance(binder, t.Count | t.Share)]


def is_nonlinear(*formulas: t.Formula) -> bool:
    """Whether a share is compared with anything but a constant, which multiplies two unknowns."""
    sides = ({*map(type, atom.children)} for atom in find(t.Formula, *formulas))
    return any(t.Share in types and t.Constant not in types for types in sides)


def get_threshold_midpoints(formulas: Sequence[t.Formula]) -> dict[t.Term, t.Constant]:
    """The midpoint of each uncertain threshold that is compared with a share."""
    shares = (atom for atom in find(t.Greater, *formulas) if t.Share in map(type, atom.children))
    thresholds = (side for atom in shares for side in atom.children if isinstance(side, t.Threshold))
    return {threshold: t.Constant(round((threshold.low + threshold.high) / 2, 6)) for threshold in thresholds}


def find_venn_atoms(formulas: Sequence[t.Formula]) -> list[t.Formula] | None:
    """The atoms under quantifiers, applied to `CELL_VARIABLE`; None if a quantifier depends on another."""
    binders = [binder for binder in find(t.Binder, *formulas) if not isinstance(binder, t.Mean)]
    if any(binder.free for binder in binders):
        return None
    return list(
        dict.fromkeys(
            substitute(atom, {binder.variable: CELL_VARIABLE})
            for binder in binders
            for atom in open_atoms(binder.variable, *binder.bodies)
        )
    )


def has_variable_equality(formulas: Sequence[t.Formula]) -> bool:
    return any(len(atom.free) > 1 for atom in find(t.OneOf, *formulas))


def compute_kind_bound(formulas: Sequence[t.Formula]) -> int | None:
    """A number of anonymous kinds that suffices for a model of `formulas` if any exists; None if unknown.

    Removing individuals preserves a universal formula, and an existential one needs only its witness. By
    Carathéodory's theorem, m sizes keep their values on m kinds, if a kind's own size may be fractional.
    """
    counters = find_counts_and_shares(*formulas)
    # Inside a count, a formula must keep its exact truth value, so it has both polarities.
    existentials = {inner for binder in counters for inner in find(t.Exists, binder)}
    existentials.update(
        atom
        for formula in formulas
        for atom, is_positive in iterate_signed_atoms(formula)
        if is_positive and isinstance(atom, t.Exists)
    )
    if any(binder.free for binder in [*counters, *existentials]) or (
        counters and has_variable_equality(formulas)
    ):
        return None
    return 1 + len(existentials) + sum(2 if isinstance(binder, t.Share) else 1 for binder in counters)


def has_weak_comparison(formulas: Sequence[t.Formula]) -> bool:
    """Whether some comparison of degrees is weak, so that the formulas might force two to be equal."""
    inner = [body for binder in find_counts_and_shares(*formulas) for body in binder.bodies]
    for formula in [*formulas, *inner, *(~body for body in inner)]:
        for atom, is_positive in iterate_signed_atoms(formula):
            if isinstance(atom, t.Greater) and any(isinstance(side, t.Degree) for side in atom.children):
                negated_predicate = atom.strict and atom.right == t.ZERO
                if atom.strict != is_positive and not negated_predicate:
                    return True
    return False


def add_mean_axioms(formulas: Sequence[t.Formula]) -> list[t.Formula]:
    """Conjoin each of `formulas` with the axiom that coextensive comparison classes have equal means."""
    means = find(t.Mean, *formulas)

    def generate_axioms(formula: t.Formula) -> Iterator[t.Formula]:
        for mean in find(t.Mean, formula):
            for other in means[: means.index(mean)]:
                if mean.degree.word == other.degree.word:
                    x = t.Variable("member")
                    first, second = (substitute(term.members, {term.variable: x}) for term in (mean, other))
                    yield t.Exists(x, (first & ~second) | (second & ~first)) | t.Equal(mean, other)

    return (
        [t.all_of([formula, *generate_axioms(formula)]) for formula in formulas] if means else list(formulas)
    )


def add_positive_mass_axioms(formula: t.Formula) -> t.Formula:
    """Conjoin `formula` with the axiom that each single-predicate restrictor has positive measure."""
    axioms = []
    for share in find(t.Share, formula):
        match share.restrictor:
            case t.Greater(t.Degree(_, share.variable), t.ZERO):
                axioms.append(t.Share(share.variable, t.TRUE, share.restrictor) > 0)
    return t.all_of([formula, *axioms])
