"""Walking over terms, and rebuilding them with changes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import cast

from construal import limits
from construal.errors import LimitError
from construal.logic.terms import (
    ZERO,
    And,
    Cosine,
    Degree,
    Entity,
    Formula,
    Greater,
    Individual,
    Not,
    Or,
    Quantified,
    Related,
    Share,
    Term,
    Threshold,
    Variable,
    as_formula,
)

Symbol = str | Individual | Threshold


def subterms(*terms: Term) -> Iterator[Term]:
    """Every node of the terms, parents first and left to right."""
    stack = list(reversed(terms))
    while stack:
        term = stack.pop()
        yield term
        stack.extend(reversed(term.children))


def collect_matches[T](
    term: Term, parse: Callable[[Term], T | None], matches: dict[Term, T]
) -> Iterator[Term]:
    """Add to `matches` the outermost nodes that `parse` accepts, and yield the nodes outside them."""
    if match := parse(term):
        matches[term] = match
        return
    yield term
    for child in term.children:
        yield from collect_matches(child, parse, matches)


def find[T: Term](kind: type[T], *terms: Term) -> list[T]:
    """The distinct nodes of one kind, in order of appearance."""
    return list(dict.fromkeys(term for term in subterms(*terms) if isinstance(term, kind)))


def contains_kind(term: Term, *kinds: type[Term]) -> bool:
    """Whether `term` has a node of any of `kinds`."""
    return any(isinstance(node, kinds) for node in subterms(term))


def find_quantifiers(*terms: Term) -> list[Quantified | Share]:
    """The distinct nodes that have a restrictor and a scope."""
    return [*find(Quantified, *terms), *find(Share, *terms)]


def words(*terms: Term) -> list[str]:
    """The distinct words, in order of appearance."""
    found: list[str] = []
    for term in subterms(*terms):
        if isinstance(term, Degree):
            found.append(term.word)
        elif isinstance(term, Cosine):
            found += [term.first, term.second]
        elif isinstance(term, Related):
            found += term.roles
    return list(dict.fromkeys(found))


def symbols(*terms: Term) -> list[Symbol]:
    """Everything unknown that the terms mention: words, names and thresholds."""
    return [*words(*terms), *find(Individual, *terms), *find(Threshold, *terms)]


def map_children[T: Term](term: T, change: Callable[[Term], Term]) -> T:
    def visit(field: object) -> object:
        if isinstance(field, tuple):
            return tuple(map(visit, field))
        return change(field) if isinstance(field, Term) else field

    fields = tuple(map(visit, term.fields)) if term.children else term.fields
    return term if fields == term.fields else type(term)(*fields)


def transform[T: Term](term: T, rule: Callable[[Term], Term]) -> T:
    """Apply `rule` to every node, children first. It must keep formulas formulas, and so on."""
    return cast(T, rule(map_children(term, lambda child: transform(child, rule))))


def substitute[T: Term](term: T, replacements: Mapping[Term, Term]) -> T:
    return transform(term, lambda node: replacements.get(node, node)) if replacements else term


def bind(*properties: Callable[[Entity], Formula]) -> tuple[Variable, list[Formula]]:
    """Apply the properties to one variable, numbered above every variable bound inside them."""
    placeholder = Variable(object())
    bodies = [as_formula(prop(placeholder)) for prop in properties]
    for body in bodies:
        check_size(body)
    variable = Variable(max(body.nesting for body in bodies))

    def renamed(term: Term) -> Term:
        if placeholder not in term.free:
            return term
        return variable if term is placeholder else map_children(term, renamed)

    return variable, [as_formula(renamed(body)) for body in bodies]


def conjuncts(formulas: Iterable[Formula]) -> Iterator[Formula]:
    """The smallest formulas that the given ones assert separately."""
    for formula in formulas:
        match formula:
            case And(operands):
                yield from conjuncts(operands)
            case Not(Or(operands)):
                yield from conjuncts(~operand for operand in operands)
            case Not(Not(body)):
                yield from conjuncts([body])
            case _:
                yield formula


def factored(formulas: Iterable[Formula]) -> tuple[list[Formula], list[list[Formula]]]:
    """The conjuncts that the formulas all share, and each one's others."""
    parts = [list(conjuncts([formula])) for formula in formulas]
    shared = [part for part in parts[0] if all(part in others for others in parts)]
    return shared, [[part for part in some if part not in shared] for some in parts]


def open_atoms(variable: Variable, *formulas: Formula) -> list[Formula]:
    """The distinct atoms, in the sense of having no outer connective, that mention `variable`."""
    found: list[Formula] = []
    for formula in formulas:
        if variable in formula.free:
            inner = cast(tuple[Formula, ...], formula.children)
            found += open_atoms(variable, *inner) if isinstance(formula, And | Or | Not) else [formula]
    return list(dict.fromkeys(found))


def is_sign(atom: Term) -> bool:
    """Whether the atom just says that a word holds of something."""
    return isinstance(atom, Greater) and atom.strict and atom.right == ZERO and isinstance(atom.left, Degree)


def width(*terms: Term) -> int:
    """The most variables that meet in anything but a plain comparison, and at least 1."""
    nodes = (node for node in subterms(*terms) if len(node.free) > 2 or isinstance(node, Related))
    return max([1, *(len(node.free) for node in nodes)])


def check_size(term: Term) -> None:
    for amount, limit, what in [
        (term.nesting, limits.QUANTIFIER_NESTING, "quantifiers one inside another"),
        (term.depth, limits.TERM_DEPTH, "levels of nesting"),
        (term.size, limits.TERM_SIZE, "nodes"),
    ]:
        if amount > limit:
            raise LimitError(f"A sentence has {amount} {what}; the limit is {limit}. Split it into several.")
