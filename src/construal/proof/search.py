"""Deciding consistency. "Inconsistent" is always a proof, and "consistent" always has a model."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from construal.logic import terms as t
from construal.logic.rewrite import find, substitute, subterms
from construal.proof import fragment
from construal.proof.encoding import Encoding
from construal.proof.first_order import FirstOrderTranslation
from construal.proof.grounding import ground_formulas
from construal.proof.nesting import unnest_quantifiers
from construal.proof.propositional import solve_clauses
from construal.proof.relaxation import LinearRelaxation, estimate_size, has_named_counts
from construal.proof.smt import Translation, format_real, to_fraction
lazy from construal.proof.solver import Solver, Status, Values, run_solver

FULL_RESOURCE_LIMIT = 20_000_000
"""Z3's own measure of work, for one check. Unlike a timeout, it gives the same verdict on every machine."""
BRIEF_RESOURCE_LIMIT = 1_000_000
_NONLINEAR_RESOURCE_LIMIT = 3_000_000
"""Z3 counts several times fewer units per operation in nonlinear arithmetic."""
_NONLINEAR_REAL_OPTIONS = {"arith.solver": 2}
"""On products of reals, the default arithmetic solver can run for minutes without counting any work."""
_AUXILIARY_RESOURCE_LIMIT = 2_000_000
"""For the encodings that can only refute."""
_MAX_RELAXATION_SIZE = 50_000
_MAX_VENN_CELLS = 256
_MAX_VENN_MEMBERSHIPS = 8_000
_MAX_KINDS = 256
_MAX_NESTED_COUNT_KINDS = 8
_MAX_TUPLES = 20_000


@dataclass
class Outcome:
    status: Status
    core: list[int] = field(default_factory=list)
    """If inconsistent, the indices of an inconsistent subset of the formulas."""
    model: Values = field(default_factory=dict)
    """If consistent and the prover has `read_models`, the values of the `Encoding`'s symbols."""


@dataclass(frozen=True)
class Prover:
    finite: bool
    """Whether the domain is a set that includes the named individuals, rather than a measure."""
    resource_limit: int = FULL_RESOURCE_LIMIT
    read_models: bool = False

    def check(
        self, formulas: Sequence[t.Formula], anonymous_bounds: tuple[int, int] | None = None
    ) -> Outcome:
        """Decide whether `formulas` are consistent.

        Args:
            formulas: The formulas to check.
            anonymous_bounds: The minimum and maximum number of anonymous individuals, whose degrees must then
                be distinct. None allows any model.
        """
        needs_model = self.read_models or anonymous_bounds
        if self.finite and not needs_model and (groups := ground_formulas(formulas)) is not None:
            result = solve_clauses(groups)
            if result != "unknown":
                return Outcome("inconsistent", result) if isinstance(result, list) else Outcome(result)
        formulas = fragment.add_mean_axioms(formulas)
        formulas = (
            unnest_quantifiers(formulas)
            if self.finite
            else [*map(fragment.add_positive_mass_axioms, formulas)]
        )
        # An uncertain threshold times a count is not linear, so first try each threshold at one value.
        if midpoints := fragment.get_threshold_midpoints(formulas):
            midpoint_outcome = self._search_encodings(
                [substitute(formula, midpoints) for formula in formulas], anonymous_bounds
            )
            if midpoint_outcome.status == "consistent":
                values = {
                    ("threshold", threshold): to_fraction(midpoint.value)
                    for threshold, midpoint in midpoints.items()
                }
                return Outcome("consistent", model=midpoint_outcome.model | values)
            if (
                midpoint_outcome.core
                and (confirmed := self._refute_subset(formulas, midpoint_outcome.core)).core
            ):
                return confirmed
        return self._search_encodings(formulas, anonymous_bounds)

    def _search_encodings(
        self, formulas: Sequence[t.Formula], anonymous_bounds: tuple[int, int] | None
    ) -> Outcome:
        if self.finite and has_named_counts(formulas) and estimate_size(formulas) <= _MAX_RELAXATION_SIZE:
            refutation = _check_translation(
                LinearRelaxation(formulas), min(self.resource_limit, _AUXILIARY_RESOURCE_LIMIT)
            )
            if refutation.status == "inconsistent":
                return refutation
            # Counting names cell by cell is slow, and one kind of anonymous individual often suffices.
            limited_prover = replace(self, resource_limit=min(self.resource_limit, BRIEF_RESOURCE_LIMIT))
            example = limited_prover._solve_encoding(
                formulas, Encoding(formulas, 1, "Int", self.finite), anonymous_bounds
            )
            if example.status == "consistent":
                return example
        size_sort: Literal["Int", "Real"] = "Int" if self.finite else "Real"
        atoms = fragment.find_venn_atoms(formulas) if fragment.find_counts_and_shares(*formulas) else None
        cell_count = 2 ** len(atoms or [])
        if (
            atoms is not None
            and cell_count <= _MAX_VENN_CELLS
            and cell_count * len(find(t.Individual, *formulas)) <= _MAX_VENN_MEMBERSHIPS
        ):
            outcome = self._solve_encoding(
                formulas, Encoding(formulas, atoms, size_sort, self.finite), anonymous_bounds
            )
            if outcome.status == "unknown" and not self.finite and fragment.is_nonlinear(*formulas):
                # Integer masses are a special case, in which Z3 finds nonlinear models more often.
                example = self._solve_encoding(
                    formulas, Encoding(formulas, atoms, "Int", self.finite), anonymous_bounds
                )
                return example if example.status == "consistent" else outcome
            return outcome
        max_free_variables = max(len(node.free) for node in subterms(t.TRUE, *formulas))
        # Nested counts multiply sizes by unknown truth values, which scales badly with the kind count.
        has_nested_counts = any(binder.free for binder in fragment.find_counts_and_shares(*formulas))
        kind_count, max_kind_count = 1, _MAX_NESTED_COUNT_KINDS if has_nested_counts else _MAX_KINDS
        while kind_count <= max_kind_count and (
            kind_count == 1 or kind_count**max_free_variables <= _MAX_TUPLES
        ):
            outcome = self._solve_encoding(
                formulas, Encoding(formulas, kind_count, size_sort, self.finite), anonymous_bounds
            )
            if outcome.status == "consistent":
                return outcome
            if anonymous_bounds:  # only a model within the bounds is required
                if outcome.status == "unknown" or kind_count >= min(
                    anonymous_bounds[1], 4 * (fragment.compute_kind_bound(formulas) or 2)
                ):
                    break
                kind_count *= 2
                continue
            if outcome.status == "unknown":
                # Ground facts make counting slow and are rarely in the core, so retry without them.
                return self._refute_subset(
                    formulas, [index for index, formula in enumerate(formulas) if formula.nesting]
                )
            # The result may be due to `kind_count` alone. Confirm it on the core, which is cheaper.
            core = [formulas[index] for index in outcome.core]
            kind_bound = fragment.compute_kind_bound(core)
            # No number of kinds is known to be enough, or relations make that number costly.
            if (
                kind_count == 2
                and self.finite
                and max_free_variables > 1
                and (kind_bound is None or kind_bound > kind_count)
            ):
                refutation = _check_translation(FirstOrderTranslation(formulas), _AUXILIARY_RESOURCE_LIMIT)
                if refutation.status == "inconsistent":
                    return refutation
            if kind_bound is not None and kind_bound <= kind_count:
                if not fragment.find_counts_and_shares(*core):
                    return outcome
                if (
                    self._solve_encoding(core, Encoding(core, kind_bound, "Real", self.finite)).status
                    == "inconsistent"
                ):
                    return outcome
            elif (
                fragment.find_counts_and_shares(*core)
                and (confirmed := self._refute_subset(formulas, outcome.core)).core
            ):
                return confirmed
            if kind_count >= 4 * (kind_bound or 4):
                break
            kind_count *= 2
        return Outcome("unknown")

    def _refute_subset(self, formulas: Sequence[t.Formula], indices: Sequence[int]) -> Outcome:
        """Inconsistent if the formulas at `indices` are a refutable proper subset; otherwise unknown."""
        if len(indices) < len(formulas):
            outcome = self.check([formulas[index] for index in indices])
            if outcome.status == "inconsistent":
                return Outcome("inconsistent", [indices[index] for index in outcome.core])
        return Outcome("unknown")

    def minimize_core(self, formulas: Sequence[t.Formula], core: Sequence[int]) -> list[int]:
        """Reduce `core`, a list of indices into `formulas`, to a minimal one, unless it has more than 30."""
        for index in list(core) if len(core) <= 30 else []:
            if index in core:
                core = self._refute_subset(formulas, [other for other in core if other != index]).core or core
        return list(core)

    def _solve_encoding(
        self,
        formulas: Sequence[t.Formula],
        encoding: Encoding,
        anonymous_bounds: tuple[int, int] | None = None,
    ) -> Outcome:
        if anonymous_bounds:
            encoding.add_assertion(
                f"(<= {anonymous_bounds[0]} {encoding.anonymous_size} {anonymous_bounds[1]})"
            )
            if fragment.has_weak_comparison(formulas):
                _add_distinctness_constraints(encoding, find(t.Constant, *formulas))
        if not fragment.is_nonlinear(*formulas):
            return _check_translation(encoding, self.resource_limit, self.read_models)
        options = _NONLINEAR_REAL_OPTIONS if encoding.size_sort == "Real" else None
        return _check_translation(
            encoding, min(self.resource_limit, _NONLINEAR_RESOURCE_LIMIT), self.read_models, options
        )


def _check_translation(
    translation: Translation[Any],
    resource_limit: int,
    read_model: bool = False,
    options: Mapping[str, int] | None = None,
) -> Outcome:
    def check_claims(solver: Solver) -> Outcome:
        status = solver.check(translation.claims, resource_limit)
        if status == "inconsistent":
            core = solver.get_core()
            return Outcome(status, [index for index, claim in enumerate(translation.claims) if claim in core])
        return Outcome(status, model=solver.get_values() if read_model and status == "consistent" else {})

    return run_solver(translation, check_claims, options)


def _add_distinctness_constraints(encoding: Encoding, constants: Sequence[t.Constant]) -> None:
    """Require every anonymous degree to differ from the other degrees on its scale and from `constants`."""
    compute_anonymous_degrees: dict[str, list[str]] = defaultdict(list)
    compute_named_degrees: dict[str, list[str]] = defaultdict(list)
    for key, symbol in encoding.symbols.items():
        match key:
            case "degree", str(word), row:
                (compute_anonymous_degrees if isinstance(row, int) else compute_named_degrees)[word].append(
                    symbol
                )
    for word, degrees in compute_anonymous_degrees.items():
        for point in [*compute_named_degrees[word], *(format_real(constant.value) for constant in constants)]:
            encoding.add_assertion(f"(distinct {point} {' '.join(degrees)})")
