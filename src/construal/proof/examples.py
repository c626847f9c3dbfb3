"""Finding a small, verified model of some formulas that satisfies as many preferences as it can."""

from collections.abc import Iterator, Sequence
from functools import partial

from construal.logic import terms as t
from construal.logic.rewrite import find, substitute, subterms, transform
from construal.proof.encoding import Assignment, Encoding, Member
from construal.proof.fragment import get_threshold_midpoints
from construal.proof.model import Model
from construal.proof.search import BRIEF_RESOURCE_LIMIT, Prover
from construal.proof.smt import format_sum, to_fraction
from construal.proof.solver import Solver, Values, run_solver

_KIND_COUNTS = 6, 2, 16
_MAX_TUPLES = 20_000
_MAX_CHECKS = 300
_CHECKS_PER_UNKNOWN = 50
"""What a check that reaches the resource limit is charged against `_MAX_CHECKS`."""
_MAX_AVERAGED_SIZE = 4
"""The largest kind in a comparison class, unless the class has its mean degree. It keeps means linear."""
_TYPICAL_DEGREE = 2
"""In standard deviations."""


def find_example(
    formulas: Sequence[t.Formula],
    preferences: Sequence[t.Formula] = (),
    resource_limit: int = BRIEF_RESOURCE_LIMIT,
) -> Model | None:
    """A finite model in which `Model.is_true` confirms every formula, without noise; None if none is found.

    Args:
        formulas: The hard constraints.
        preferences: Soft constraints, satisfied greedily in order. Then the domain and the relations are
            minimized.
        resource_limit: Z3's resource limit for each check.
    """
    formulas, preferences = ([*map(remove_noise, group)] for group in (formulas, preferences))
    models = (
        Model(values, formulas) for values in _generate_candidates(formulas, preferences, resource_limit)
    )
    return next((model for model in models if all(model.is_true(formula, {}) for formula in formulas)), None)


def remove_noise[T: t.Term](term: T) -> T:
    return transform(term, lambda node: t.Degree(node.word, node.of) if isinstance(node, t.Degree) else node)


def _generate_candidates(
    formulas: Sequence[t.Formula], preferences: Sequence[t.Formula], resource_limit: int
) -> Iterator[Values]:
    midpoints = get_threshold_midpoints(formulas)
    linear_formulas, preferences = (
        [substitute(term, midpoints) for term in group] for group in (formulas, preferences)
    )
    thresholds = {("threshold", term): to_fraction(midpoint.value) for term, midpoint in midpoints.items()}
    max_free_variables = max(len(node.free) for node in subterms(t.TRUE, *formulas))
    name_count = len(find(t.Individual, *formulas))
    for kind_count in _KIND_COUNTS:
        if (kind_count + name_count) ** max_free_variables <= _MAX_TUPLES:
            encoding = _ExampleEncoding(linear_formulas, preferences, kind_count)
            if values := run_solver(encoding, partial(_optimize_example, encoding, resource_limit)):
                yield values | thresholds
    outcome = Prover(finite=True, read_models=True).check(formulas)
    if outcome.status == "consistent":
        yield outcome.model


class _ExampleEncoding(Encoding):
    """An encoding with exact means, and with a Boolean that switches on each soft constraint."""

    def __init__(
        self, formulas: Sequence[t.Formula], preferences: Sequence[t.Formula], kind_count: int
    ) -> None:
        super().__init__([*formulas, *preferences], kind_count, "Int", finite=True)
        self.required, self.preferred = self.claims[: len(formulas)], self.claims[len(formulas) :]
        self.anonymous_count = self._declare_symbol("anonymous count", "Int")
        self.add_assertion(f"(= {self.anonymous_count} {self.anonymous_size})")
        constraints = [f"(= {self.encode_size(kind)} 0)" for kind in reversed(self.kinds)]
        for prefix, template in [
            ("related", "(not {})"),
            ("bias", "(= {} 0)"),
            ("degree", f"(<= (- {_TYPICAL_DEGREE}) {{}} {_TYPICAL_DEGREE})"),
        ]:
            symbols = (
                name for key, name in self.symbols.items() if isinstance(key, tuple) and key[0] == prefix
            )
            constraints += map(template.format, symbols)
        self.simplifications = [
            self._declare_symbol(("simple", index), "Bool") for index in range(len(constraints))
        ]
        for switch, constraint in zip(self.simplifications, constraints, strict=True):
            self.add_assertion(f"(=> {switch} {constraint})")

    def _encode_number(self, number: t.Number, assignment: Assignment) -> str:
        if not isinstance(number, t.Mean):
            return super()._encode_number(number, assignment)
        outer: dict[t.Term, Member] = {variable: assignment[variable] for variable in number.free}
        key = "mean", number, frozenset(outer.items())
        if key not in self.symbols:
            mean = self._declare_symbol(key, "Real")
            deviations: list[str] = []
            for member, size in self._iterate_members(outer):
                inner = {**outer, number.variable: member}
                is_included = self.encode_formula(number.members, inner)
                deviation = f"(- {self._encode_number(number.degree, inner)} {mean})"
                self.add_assertion(
                    f"(=> (and {is_included} (> {size} {_MAX_AVERAGED_SIZE})) (= {deviation} 0))"
                )
                deviations += (
                    f"(ite (and {is_included} (> {size} {index})) {deviation} 0)"
                    for index in range(_MAX_AVERAGED_SIZE)
                )
            is_nonempty = self._encode_quantifier(number.variable, number.members, outer, is_count=False)
            self.add_assertion(f"(ite {is_nonempty} (= {format_sum(deviations)} 0) (= {mean} 0))")
        return self.symbols[key]


def _optimize_example(encoding: _ExampleEncoding, resource_limit: int, solver: Solver) -> Values | None:
    """Greedy lexicographic optimization, which stops improving the model after `_MAX_CHECKS` checks."""
    accepted, remaining_checks = list(encoding.required), _MAX_CHECKS
    if solver.check(accepted, resource_limit) != "consistent":
        return None

    def try_assuming(assumptions: Sequence[str]) -> bool:
        nonlocal remaining_checks
        if remaining_checks <= 0:
            return False
        status = solver.check([*accepted, *assumptions], resource_limit)
        remaining_checks -= _CHECKS_PER_UNKNOWN if status == "unknown" else 1
        if status == "consistent":
            accepted.extend(assumptions)
        return status == "consistent"

    def assume_greedily(assumptions: Sequence[str]) -> None:
        if assumptions and not try_assuming(assumptions) and len(assumptions) > 1:
            assume_greedily(assumptions[: len(assumptions) // 2])
            assume_greedily(assumptions[len(assumptions) // 2 :])

    assume_greedily(encoding.preferred)
    low, high = 0, int(solver.get_value(encoding.anonymous_count))
    accepted.append(solver.define_upper_bound(encoding.anonymous_count, high))
    while low < high:
        middle = (low + high) // 2
        if try_assuming([solver.define_upper_bound(encoding.anonymous_count, middle)]):
            high = middle
        else:
            low = middle + 1
    assume_greedily(encoding.simplifications)
    return solver.get_values()
