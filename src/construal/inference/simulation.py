"""Sampling whole worlds: a population, everyone's degrees, and who is related to whom."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from construal import limits
from construal.arrays import Floats
from construal.errors import InputError, LimitError, NoWorldError
from construal.inference.cases import estimate_mixture, split_cases
from construal.inference.conditions import Reweighting, select_conditions
from construal.inference.exchangeability import average_over_individuals, rename_query_individuals
from construal.inference.model import Model, build_model
from construal.inference.problem import Premise
from construal.inference.reasoner import Reasoner
from construal.inference.settings import Settings
from construal.inference.target import QueryTerm, WorldsTarget
from construal.inference.witness import build_witness_draw
from construal.logic import terms as t
from construal.logic.rewrite import find, is_sign, substitute, width, words
from construal.sampling.chains import compute_bytes_per_chain
from construal.sampling.estimate import Estimate
from construal.sampling.sampler import Sampler
from construal.sampling.target import Draws
from construal.worlds.constraints import (
    Constraints,
    build_exact_constraints,
    find_marginalizable_fact,
    plan_constraints,
)
from construal.worlds.equations import Tie
from construal.worlds.laws.network import get_family_terms
from construal.worlds.prior import Prior
from construal.worlds.theory import Theory

_MIN_UNSPLIT_SAMPLE = 40
"""With fewer effective draws than this in the pilot, a case could go unseen."""
_MAX_MEAN = 10.0
_CONSTRUCTED_NOTE = (
    "The search found no world by itself, so sampling began at worlds built by logic. "
    "The standard error includes any disagreement between them."
)


class Space(NamedTuple):
    """What simulations must have in common, for each to sample a part of one joint distribution."""

    population: int
    premise_individuals: Sequence[t.Individual]
    """The named individuals who are there besides the anonymous ones."""
    target: Callable[[Theory, Prior, Sequence[t.Term], Sequence[QueryTerm], Constraints, int], WorldsTarget]
    exact_constraints_only: bool = False
    is_shown: bool = False
    """Whether a world is for a user to look at, and so needs real degrees and every premise true."""


class Plan(NamedTuple):
    """How a simulation departs from the default."""

    population: int | None = None
    ties: Sequence[Tie] = ()
    use_laws: bool = True
    exact_constraints_only: bool = False
    case: Sequence[t.Formula] = ()
    """Further observations."""


class Outcome(NamedTuple):
    estimate: Estimate
    simulation: Simulation
    """The one that produced the estimate, which has another plan where the first could find no world."""
    notes: tuple[str, ...] = ()


class Request(NamedTuple):
    premises: Sequence[Premise]
    quantities: Sequence[t.Formula | t.Number]
    settings: Settings
    keep_samples: bool = False
    space: Space | None = None
    """In a space, each quantity is evaluated just as it is written, so that they can be crossed."""
    is_joint: bool = False
    """Whether each draw must give the quantities' own values, and not others with the same means."""
    reweightings: Sequence[Reweighting] = ()


class Simulation:
    """Constructing a simulation draws a small pilot sample.

    Raises:
        LimitError: A world would need too many individuals or too much memory.
    """

    def __init__(self, request: Request, plan: Plan | None = None, model: Model | None = None) -> None:
        self._request, self._plan = request, plan or Plan()
        self.theory, space = request.settings.theory, request.space
        observations = [premise.observation for premise in request.premises if premise.observation]
        self._noisy = [observation for observation in observations if observation.noise]
        self._ties: list[Tie] = [
            (one.number, t.Constant(one.value))
            for one in observations
            if not one.noise and isinstance(one.number, t.Degree)
        ]
        self._ties += self._plan.ties
        self.model = model or build_model(
            request.premises, request.quantities, self.theory, self._ties, self._plan.use_laws, bool(space)
        )
        conditions = select_conditions(
            self.model, [*self._noisy, *request.reweightings], bool(space and space.is_shown)
        )
        self._formulas, self._feasibilities = (
            [*conditions.formulas, *self._plan.case],
            conditions.feasibilities,
        )
        self.is_faithful = conditions.is_faithful
        """Whether each sampled world is a model of the premises, and so proves what it shows possible."""
        self._reasoner = self._create_reasoner()
        self._reasoner.check_count_limit()

        network, quantities = self.model.prior.network, self.model.quantities
        terms = [*self._formulas, *self._noisy, *request.reweightings]
        self._law_terms = network.find_governing_terms(words(*terms, *quantities))
        all_terms = [*terms, *self._law_terms, *quantities]
        self._is_quantified = any(term.nesting for term in all_terms)
        self.population = self._reasoner.choose_population_size(width(*all_terms))
        self._premise_individuals = find(
            t.Individual, *terms, *(term for one in network.families for term in get_family_terms(one))
        )
        if space:
            self.population, self._premise_individuals = space.population, list(space.premise_individuals)
        if self._plan.population is not None:
            self.population = self._plan.population
        self._quantities = [
            one if space else rename_query_individuals(one, self._premise_individuals) for one in quantities
        ]
        self.sampler = self._build_sampler()
        self.sampler.run_pilot(is_full_size=bool(quantities))

    @property
    def reported_population(self) -> int | None:
        """The number of anonymous individuals, if any quantifier ranges over them."""
        return self.population if self.theory.first_order and self._is_quantified else None

    def _create_reasoner(self, *extra: t.Formula) -> Reasoner:
        return Reasoner.from_formulas(list(map(_hide_expectations, [*self._formulas, *extra])), self.theory)

    def _build_sampler(self) -> Sampler:
        theory, prior, request = self.theory, self.model.prior, self._request
        if self._plan.exact_constraints_only or (request.space and request.space.exact_constraints_only):
            constraints = build_exact_constraints(self._formulas, self._ties, self._noisy, theory)
        else:
            constraints = plan_constraints(self._formulas, self._ties, self._noisy, theory, prior)
        # A constrained count gives its word no real degrees.
        graded = (
            atom
            for atom in find(t.Greater, *self._formulas, *self._quantities)
            if not atom.nesting and not is_sign(atom)
        )
        numbers = (one for one in self._quantities if isinstance(one, t.Number) and not one.nesting)
        for word in (
            list(constraints.counts) if request.space and request.space.is_shown else words(*graded, *numbers)
        ):
            constraints.counts.pop(word, None)
        query_individual_count = len(
            set(find(t.Individual, *self._quantities)) - set(self._premise_individuals)
        )
        if theory.first_order and query_individual_count > self.population:
            raise InputError("A question names more new individuals than the population has room for.")
        quantities = (
            self._quantities if request.space or request.is_joint else self._smooth_quantities(constraints)
        )
        conditions = [*self._formulas, *self._feasibilities, *request.reweightings]
        build_target = request.space.target if request.space else WorldsTarget
        self._target = build_target(
            theory,
            prior,
            conditions,
            quantities,
            constraints,
            max(self.population - query_individual_count, 0),
        )
        if (size := compute_bytes_per_chain(self._target)) > limits.BYTES_PER_WORLD:
            layout = self._target.layout
            raise LimitError(
                f"These premises link {len(layout.words)} words and "
                f"{len(layout.individuals) + layout.anonymous_count} individuals, "
                f"which needs {size / 1e6:.1f} MB "
                f"for each world; the limit is {limits.BYTES_PER_WORLD / 1e6:g} MB."
            )
        settings = request.settings
        return Sampler(
            self._target, self._target.quantities, settings.seed, settings.report, request.keep_samples
        )

    def _find_fixed_individuals(self) -> list[t.Individual]:
        """Those who cannot be exchanged with anyone anonymous."""
        tied = (side for tie in self._ties for side in tie)
        equations = find(t.Equal, *self._formulas)
        fixed = find(
            t.Individual, *self._noisy, *tied, *equations, *self._law_terms, *self._request.reweightings
        )
        # A stated class sets an individual apart from others who happen to be in two.
        classes = self.theory.norms[1:]
        return fixed + [
            who for who in self._premise_individuals if any(who.name in norm.members for norm in classes)
        ]

    def _smooth_quantities(self, constraints: Constraints) -> list[t.Formula | t.Number]:
        """Quantities with equal means and less variance. Marginalized ones are added to `constraints`."""
        readers = [*self._formulas, *self._noisy, *self._law_terms, *self._request.reweightings]
        for quantity in self._quantities:
            if fact := find_marginalizable_fact(quantity, readers, constraints, self.theory):
                constraints.marginalized_queries[quantity] = fact
        if not self._is_quantified and (
            constraints.private_facts or constraints.generated_atoms
        ):  # few would match those facts
            return self._quantities
        fixed = self._find_fixed_individuals()
        return [
            average_over_individuals(one, self._formulas, fixed, self.theory)
            if isinstance(one, t.Formula) and one not in constraints.marginalized_queries
            else one
            for one in self._quantities
        ]

    def _rebuild_simulation(self, **changes: object) -> Simulation:
        plan = self._plan._replace(**{"population": self.population, **changes})  # type: ignore[arg-type]
        return Simulation(self._request, plan, None if "ties" in changes and plan.ties else self.model)

    def estimate(self, tolerance_multipliers: Sequence[float] | float, effort: float = 1.0) -> Outcome:
        """Every quantity's mean, each within so many times the tolerance.

        Args:
            tolerance_multipliers: One for each quantity, or one for all.
            effort: The share of the usual budget to spend. Below 1, no fallback is tried.

        Raises:
            NoWorldError: No world was found.
        """
        tolerances = (
            np.full(self._target.quantities, self._request.settings.tolerance) * tolerance_multipliers
        )
        simulation = self._accommodate_premises()
        if outcome := simulation._estimate_by_cases(tolerances, effort):
            return outcome
        if estimate := simulation.sampler.run(tolerances, effort):
            return Outcome(estimate, simulation)
        is_hedged = any(isinstance(claim.formula, t.Hedged) for claim in self.model.generated)
        if effort == 1 and (self.model.generated or self.model.is_abstract) and not is_hedged:
            return Simulation(self._request, Plan(use_laws=False)).estimate(tolerance_multipliers)
        if (
            effort == 1
            and not self.model.generated
            and (outcome := simulation._estimate_from_models(tolerances))
        ):
            return outcome
        advice = (
            "" if self.theory.complete else " The theory 'finite' has a world for any consistent premises."
        )
        raise NoWorldError(
            "The search gave up without finding a world that makes the premises true. It has not shown that "
            f"they are inconsistent.{advice}"
        )

    def _count_unmentioned_premise_individuals(self) -> int:
        """To the prover, a premise individual that no condition mentions is anonymous."""
        return (
            len(set(self._premise_individuals) - set(find(t.Individual, *self._formulas)))
            if self._request.space
            else 0
        )

    def _accommodate_premises(self) -> Simulation:
        """Another simulation if the premises need ties or another size, so that no draw could succeed."""
        if self.sampler.record.valid_count:
            return self
        extra = self._count_unmentioned_premise_individuals()
        size = self.population and max(
            self._reasoner.find_feasible_population_size(self.population + extra) - extra, 0
        )
        ties = self._reasoner.find_forced_ties(self._ties)
        if not ties and size == self.population:
            return self
        return self._rebuild_simulation(population=size, ties=[*self._plan.ties, *ties])

    def _estimate_by_cases(self, tolerances: Floats, effort: float) -> Outcome | None:
        request = self._request
        if (
            request.keep_samples
            or self._plan.case
            or self.sampler.effective_pilot_size >= _MIN_UNSPLIT_SAMPLE
        ):
            return None
        cases = [
            case
            for case in split_cases(self._formulas)
            if self._reasoner.may_hold(_hide_expectations(t.all_of(case)))
        ]
        if len(cases) < 2 or self._reasoner.find_forced_ties(self._ties):
            return None
        samplers = []
        for index, case in enumerate(cases, 1):
            settings = replace(request.settings, seed=request.settings.seed + (index << 32))
            plan = self._plan._replace(population=self.population, case=case)
            samplers.append(Simulation(request._replace(settings=settings), plan, self.model).sampler)
        estimate = estimate_mixture(samplers, tolerances, effort)
        for sampler in samplers:
            self.sampler.record.merge_ranges(sampler.record)
        return Outcome(estimate, self) if estimate else None

    def _estimate_from_models(self, tolerances: Floats) -> Outcome | None:
        """Run chains from the prover's models, on each side of the first question if it has two."""
        if not self.theory.complete:
            return None
        simulation, size = (
            self._rebuild_simulation(exact_constraints_only=True),
            self.population + self._count_unmentioned_premise_individuals(),
        )
        questions = [one for one in self.model.quantities[:1] if isinstance(one, t.Formula)]
        sides = [[side] for question in questions for side in (question, ~question)]
        starts: list[Draws] = []
        for side in [*sides, []]:
            reasoner = self._create_reasoner(*side)
            model = None if starts and not side else reasoner.find_model((size, size))
            if model and (
                start := build_witness_draw(simulation._target, model, self._request.settings.seed)
            ):
                starts.append(start)
        if not starts:
            return None
        return Outcome(
            simulation.sampler.run_from_states(starts, tolerances), simulation, (_CONSTRUCTED_NOTE,)
        )


def _hide_expectations(formula: t.Formula) -> t.Formula:
    """To the prover, an expected degree in `formula` is just an unknown number."""
    expectations = find(t.ExpectedDegree, formula)
    return substitute(formula, {one: t.Threshold(str(one), -_MAX_MEAN, _MAX_MEAN) for one in expectations})


def start_simulation(request: Request) -> Simulation:
    """A simulation of `request`, whose premises have been checked.

    Raises:
        ConflictError: The premises have no world.
        LimitError: A world would need too many individuals or too much memory.
    """
    reasoner = Reasoner(request.premises, request.settings.theory)
    try:
        simulation = Simulation(request)
    except LimitError:
        reasoner.check_consistency()
        raise
    has_world = bool(simulation.sampler.record.valid_count)
    if not (has_world and simulation.is_faithful):
        reasoner.check_consistency(use_low_limit=has_world)
    return simulation
