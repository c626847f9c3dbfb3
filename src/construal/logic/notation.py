"""Terms as a semanticist would write them."""

from collections.abc import Mapping, Sequence

from construal.logic import terms as t
from construal.logic.rewrite import find

_VARIABLES = "xyzuvw"


def show(term: t.Term) -> str:
    if isinstance(term, t.Ambiguous):
        return "  |  ".join(map(show, term.readings))
    descriptions = dict.fromkeys(_show(one.description, {}) for one in find(t.Described, term))
    return _show(term, {}) + (f", where {' ∧ '.join(descriptions)}" if descriptions else "")


def _factor(weight: float) -> str:
    return ("− " if weight < 0 else "+ ") + ("" if abs(weight) == 1 else f"{abs(weight):g} × ")


def _folded(operands: Sequence[t.Term]) -> list[t.Term]:
    """The operands, with "at least and at most" as one equation."""
    folded: list[t.Term] = []
    for operand in operands:
        match operand:
            case t.Greater(left, right, False) if folded[-1:] == [right >= left]:
                folded[-1] = t.Equal(right, left)
            case _:
                folded.append(operand)
    return folded


def _show(term: t.Term, names: Mapping[t.Term, str]) -> str:
    if isinstance(term, t.Binder):
        level = len(names)
        names = {**names, term.variable: _VARIABLES[level] if level < len(_VARIABLES) else f"x{level}"}

    def plain(part: t.Term) -> str:
        return _show(part, names)

    def operand(part: t.Term) -> str:
        infix = isinstance(part, t.And | t.Or | t.Implies) and len(part.children) > 1
        infix |= isinstance(part, t.Proportion)
        if isinstance(part, t.And):
            infix = len(_folded(part.operands)) > 1
        return f"({plain(part)})" if infix else plain(part)

    def word(degree: t.Degree) -> str:
        return f"vague({degree.word}, {degree.noise:g})" if degree.noise else degree.word

    match term:
        case t.Individual(name):
            return name
        case t.Described(referent):
            return referent.name
        case t.Variable():
            return names.get(term, "_")
        case t.Constant(value):
            return f"{float(value):g}"
        case t.Sum():
            parts = (f"{_factor(float(weight))}{plain(number)}" for weight, number in t.addends(term))
            return " ".join(parts).removeprefix("+ ")
        case t.Amount(degree, _, _, unit):
            return f"measure({', '.join(filter(None, [degree.word, plain(degree.of), unit]))})"
        case t.Mean(x, members, degree):
            return f"mean {plain(x)} [{plain(members)}] ({plain(degree)})"
        case t.ExpectedDegree(members, degree):
            return f"mean [{plain(members)}] ({plain(degree)})"
        case t.Related(name, arguments):
            return f"{name}({', '.join(map(plain, arguments))})"
        case t.Equal(left, right):
            return f"{plain(left)} = {plain(right)}"
        case t.Proportion():
            return plain(term.bounds)
        case t.Chosen(name, _, index):
            return f"choice({name}) = {index + 1}"
        case t.Ambiguous(_, readings):
            return "  |  ".join(map(plain, readings))
        case t.Hedged(name, _, _, condition, claim):
            return f"{name} ({plain(claim)}{'' if condition == t.TRUE else f', given {plain(condition)}'})"
        case t.Threshold(name):
            return f"θ({name})"
        case t.Degree(_, entity):
            return f"degree({word(term)}, {plain(entity)})"
        case t.Cosine(first, second):
            return f"cosine({first}, {second})"
        case t.Count(x, body):
            return f"count {plain(x)} ({plain(body)})"
        case t.Share(x, restrictor, scope):
            return f"share {plain(x)} [{plain(restrictor)}] ({plain(scope)})"
        case t.Greater(t.Degree() as degree, t.ZERO, True):
            return f"{word(degree)}({plain(degree.of)})"
        case t.Greater(t.Constant() as left, right, strict):
            return f"{plain(right)} {'<' if strict else '≤'} {plain(left)}"
        case t.Greater(left, right, strict):
            return f"{plain(left)} {'>' if strict else '≥'} {plain(right)}"
        case t.OneOf(entity, (other,)):
            return f"{plain(entity)} = {plain(other)}"
        case t.OneOf(entity, others):
            return f"{plain(entity)} ∈ {{{', '.join(map(plain, others))}}}"
        case t.Not(t.Greater(t.Degree(), t.ZERO, True) | t.Quantified() | t.Exists() | t.Related() as body):
            return f"¬{plain(body)}"
        case t.Not(body):
            return f"¬({plain(body)})"
        case t.And(operands):
            return " ∧ ".join(map(operand, _folded(operands))) or "true"
        case t.Or(operands):
            return " ∨ ".join(map(operand, operands)) or "false"
        case t.Implies(antecedent, consequent):
            return f"{operand(antecedent)} → {operand(consequent)}"
        case t.Exists(x, body):
            return f"∃{plain(x)} ({plain(body)})"
        case t.Quantified(quantifier, x, t.TRUE, scope):
            return f"{quantifier} {plain(x)} ({plain(scope)})"
        case t.Quantified(quantifier, x, restrictor, scope):
            return f"{quantifier} {plain(x)} [{plain(restrictor)}] ({plain(scope)})"
        case t.Observation(number, value, noise):
            return f"{plain(number)} = {value:g}" + (f" ± {noise:g}" if noise else "")
    raise TypeError(f"no notation for {type(term).__name__}")
