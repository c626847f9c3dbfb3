"""Queries about one independent part of a problem, and what the back ends share in answering them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from construal.errors import LimitError
from construal.inference.factor_graph import UnsupportedProblemError
from construal.inference.model import Model, build_model
from construal.inference.network_posterior import NetworkPosterior
from construal.inference.problem import Premise, Query, resolve_referents
from construal.inference.reasoner import Reasoner
from construal.inference.results import Method, Verdict
from construal.inference.settings import Settings
from construal.inference.simulation import Request, Simulation
from construal.logic import terms as t
from construal.logic.rewrite import words
from construal.worlds.quantifiers import expand

NEAREST_TO_CERTAIN = 1e-12
_NETWORK_MARGIN = 1e-9
"""A probability this small can be the residue of an offset that diverges."""
_QUADRATURE_MARGIN = 0.01
_MAX_NESTED_PREMISES = 20


class QueryResult(NamedTuple):
    probability: float
    standard_error: float
    verdict: Verdict
    method: Method
    notes: tuple[str, ...] = ()
    population: int | None = None


class Task:
    """Everything here is derived from the arguments on first use, and never changes."""

    def __init__(self, premises: Sequence[Premise], queries: Sequence[Query], settings: Settings) -> None:
        self.queries, self.settings = queries, settings
        forms = [t.as_formula(query.form) for query in queries]
        self.premises, self._forms, identities = resolve_referents(premises, forms, settings.theory)
        self.questions = [expand(form, settings.theory) for form in self._forms]
        self.emptiness = [
            None if one.emptiness is None else identities.resolve_referents(one.emptiness) for one in queries
        ]
        self._quantities = list(self._forms)
        self.auxiliary_indices: dict[tuple[int, bool], int] = {}
        """For a query and a truth value, the quantity "it has that value, and a restrictor is empty"."""
        for index, (form, emptiness) in enumerate(zip(self._forms, self.emptiness, strict=True)):
            for truth in (True, False) if emptiness is not None else ():
                self.auxiliary_indices[index, truth] = len(self._quantities)
                self._quantities.append((form if truth else ~form) & t.as_formula(emptiness))

    @property
    def request(self) -> Request:
        return Request(self.premises, self._quantities, self.settings)

    @cached_property
    def reasoner(self) -> Reasoner:
        """Where many premises nest quantifiers, and the abstraction leaves every query open, it has only the
        nearest of them. Encoding them all would take far longer than answering."""
        premises, posterior = self.premises, self.network_posterior
        is_long = sum(any(term.nesting > 1 for term in one.terms) for one in premises) > _MAX_NESTED_PREMISES
        if is_long and posterior and posterior.has_world and self.queries:
            values = posterior.probe_values[: len(self.queries)]
            if ((values > _NETWORK_MARGIN) & (values < 1 - _NETWORK_MARGIN)).any(axis=1).all():
                premises = _select_nearest_premises(premises, self.questions)
        return Reasoner(premises, self.settings.theory)

    @cached_property
    def model(self) -> Model:
        has_utterance = any(premise.role == "utterance" for premise in self.premises)
        return build_model(
            self.premises, self._quantities, self.settings.theory, keep_relations=has_utterance
        )

    @cached_property
    def network_posterior(self) -> NetworkPosterior | None:
        """None where the individuals cannot be summed out."""
        has_observation = any(premise.observation for premise in self.premises)
        if not self.settings.theory.uses_laws or has_observation or self.model.hedges:
            return None
        try:
            reasoner = Reasoner.from_formulas(self.model.observations, self.settings.theory)
            reasoner.check_count_limit()
            return NetworkPosterior(self.model, self.settings, reasoner.choose_population_size(1))
        except UnsupportedProblemError, LimitError:
            return None

    @cached_property
    def simulation(self) -> Simulation | LimitError:
        """The error, if the sampler refuses the problem, is raised only if logic leaves a question open."""
        try:
            return Simulation(self.request, model=self.model)
        except LimitError as error:
            return error

    @cached_property
    def is_consistent(self) -> bool:
        """Whether the premises are known to have a world.

        Raises:
            ConflictError: They have none.
        """
        if posterior := self.network_posterior:
            has_world, is_faithful = posterior.has_world, posterior.is_faithful
        elif isinstance(self.simulation, Simulation):
            has_world, is_faithful = (
                bool(self.simulation.sampler.record.valid_count),
                self.simulation.is_faithful,
            )
        else:
            has_world = is_faithful = False
        if has_world and is_faithful:
            return True
        is_proved = self.reasoner.check_consistency(use_low_limit=has_world)
        # Logic does not see probability words.
        return has_world or (is_proved and not any(premise.hedges for premise in self.premises))

    def has_example(self, index: int, truth: bool) -> bool:
        """Whether the pilot sample proves that the quantity at `index` can have the value `truth`."""
        if posterior := self.network_posterior:
            values = (
                posterior.probe_values[index]
                if posterior.is_faithful and posterior.has_world
                else np.empty(0)
            )
            return bool(((values if truth else 1 - values) > _NETWORK_MARGIN).any())
        simulation = self.simulation
        return (
            isinstance(simulation, Simulation)
            and simulation.is_faithful
            and has_sampled(simulation, index, truth)
        )


def _select_nearest_premises(premises: Sequence[Premise], questions: Sequence[t.Formula]) -> list[Premise]:
    """The premises with no nested quantifier, and those that share most words with them or `questions`."""
    nested = [premise for premise in premises if any(term.nesting > 1 for term in premise.terms)]
    flat = [premise for premise in premises if premise not in nested]
    vocabulary = set(words(*questions, *(term for premise in flat for term in premise.terms)))
    nested.sort(key=lambda premise: -len(vocabulary.intersection(words(*premise.terms))))
    return [*flat, *nested[:_MAX_NESTED_PREMISES]]


def has_sampled(simulation: Simulation, index: int, truth: bool) -> bool:
    """Whether some world of `simulation` gives the quantity at `index` the value `truth`."""
    record = simulation.sampler.record
    margin = 0 if simulation.theory.first_order else _QUADRATURE_MARGIN
    return bool(record.maximums[index] > margin if truth else record.minimums[index] < 1 - margin)


class Backend(Protocol):
    def __call__(self, task: Task, indices: Sequence[int]) -> dict[int, QueryResult]:
        """The results of those of the queries at `indices` that this back end can answer."""
