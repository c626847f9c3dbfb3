"""Models: named finite variables, and a stack of agents over them."""

import operator
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any

from construal.errors import InputError
from construal.rsa.agents import TRUTH, Agent
from construal.rsa.engine import algebra, normalisation, products
from construal.rsa.engine.algebra import Value, Weights
from construal.rsa.engine.axes import Axes, Label, frozen, sizes, union, without
from construal.rsa.engine.logspace import INFINITY
from construal.rsa.priors import Priors, WrittenPriors, listed, priors_for, read_priors
from construal.rsa.scope import Scope
from construal.rsa.terms import Names, TableLike, Term
from construal.spelling import suggestion


class Model:
    """Named finite variables, and the agents that reason about them.

    `variables` gives each one's values. `priors` gives weights for a variable, or for a tuple of variables;
    the rest are uniform. A prior that reads other variables is conditional on them. `parameters` are named
    numbers that a question can change or sweep. `source` says whom to cite.

    An agent is reached as `model.L1` or `model["L1"]`. A variable or parameter, as a term, is `model["phi"]`.
    """

    def __init__(
        self,
        variables: Mapping[str, Iterable[Label]],
        *,
        priors: WrittenPriors | None = None,
        parameters: Mapping[str, Any] | None = None,
        source: str = "",
    ) -> None:
        for argument, value in (
            ("variables", variables),
            ("parameters", {} if parameters is None else parameters),
        ):
            if not isinstance(value, Mapping):
                raise InputError(f"{argument} must be a dictionary with names as its keys.")
        if not isinstance(source, str):
            raise InputError(f"source must be text that says whom to cite, not {source!r:.60}.")
        self.source = source
        self.agents: dict[str, Agent] = {}
        self._scope = Scope(variables, parameters or {})
        self._priors = read_priors(self._scope, priors)

    @property
    def variables(self) -> dict[str, tuple[Label, ...]]:
        return {name: tuple(axis.labels) for name, axis in self._scope.variables.items()}

    @property
    def parameters(self) -> dict[str, Any]:
        return {name: frozen(table.data[()]) for name, table in self._scope.defaults.items()}

    def __getitem__(self, name: str) -> Term:
        known = [*self.agents, *self._scope.names]
        if not isinstance(name, str) or name not in known:
            raise InputError(f"The model has nothing named {name!r}. {suggestion(name, known)}")
        return self.agents[name] if name in self.agents else self._scope.term(name)

    def __getattr__(self, name: str) -> Agent:
        agents: dict[str, Agent] = vars(self).get("agents", {})
        if name not in agents:
            raise AttributeError(f"The model has no agent {name!r}. {suggestion(name, agents)}")
        return agents[name]

    def __repr__(self) -> str:
        values = ", ".join(
            f"{name} = {'a sweep' if self._scope.defaults[name].axes else value}"
            for name, value in self.parameters.items()
        )
        lines = {
            "Variables": sizes(self._scope.variables.values(), ", "),
            "Parameters": values,
            "Agents": "; ".join(map(repr, self.agents.values())),
            "Source": self.source,
        }
        return "\n".join(f"{title}: {line}" for title, line in lines.items() if line)

    def table(self, table: TableLike, *variables: str) -> Term:
        """A term from a function, or from lists or dictionaries nested in the order of `variables`."""
        return self._scope.term(table, self._scope.axes(variables))

    def prior(self, *variables: str) -> Term:
        """The product of these variables' priors, as a term."""
        if not (axes := self._scope.axes(variables)):
            raise InputError(f"Say whose prior you want. {suggestion('', self._scope.variables)}")
        stated = self._priors_for(axes, None)
        uniform = read_priors(self._scope, {axis.name: 1 for axis in without(axes, union(*stated))})
        return reduce(operator.mul, (stated | uniform).values())

    def add_listener(
        self,
        name: str,
        evidence: TableLike = 1,
        *,
        infers: Names,
        sums: Names = (),
        priors: WrittenPriors | None = None,
    ) -> Agent:
        """Bayes' rule: `L(infers | the rest) ∝ Σ_sums evidence × priors`.

        `evidence` is a meaning for a literal listener, a speaker for a pragmatic one, or any likelihood. As a
        list or dictionary, it has a row for each `utterance`, over the variables inferred. `priors` replace
        the model's, for this agent.
        """
        over, summed = self._roles(name, infers, sums)
        scope, random = self._scope, over + summed
        heard = without(scope.axes("utterance"), random) if "utterance" in scope.variables else ()
        likelihood, reasons = scope.term(evidence, heard + over, "The meaning"), {}
        if not isinstance(likelihood, Agent):
            literal = not any(isinstance(term, Agent) for term in likelihood.upstream())
            is_meaning = literal and not set(heard).isdisjoint(likelihood.axes)
            likelihood = _checked(likelihood, "The meaning" if is_meaning else f"The evidence of {name}")
            first = not any(TRUTH in agent.reasons for agent in self.agents.values())
            reasons[TRUTH if is_meaning and first else f"{name} evidence"] = likelihood
        beliefs = self._priors_for(random, priors)
        for axes, prior in beliefs.items():
            owner = "" if prior is self._priors.get(axes) else f"{name} "
            reasons[f"{owner}{listed(axes)} prior"] = prior
        joint = reduce(operator.mul, beliefs.values(), likelihood)
        return self._add(Agent(name, False, joint, over, summed, reasons))

    def add_speaker(
        self,
        name: str,
        utility: TableLike,
        *,
        cost: TableLike = None,
        alpha: TableLike = None,
        chooses: Names = "utterance",
        weight: TableLike = None,
        sums: Names = (),
        priors: WrittenPriors | None = None,
    ) -> Agent:
        """A choice: `S(chooses | the rest) ∝ Σ_sums weight × priors × exp(alpha × (utility − cost))`.

        `alpha` is by default the model's parameter `alpha`, which is 1 unless stated. A number or a list
        becomes a parameter of its own: `alpha_S1`, for a speaker named S1.
        """
        over, summed = self._roles(name, chooses, sums)
        scope, options = self._scope, over + summed
        net = scope.term(utility, over, f"The utility of {name}")
        if cost is not None:
            net = net - scope.term(cost, over, "The cost", missing=0).derive(_checked_cost)
        weights = list(self._priors_for(options, priors).values())
        if weight is not None:
            what = f"The weight of {name}"
            weights.append(_checked(scope.term(weight, over, what, missing=1), what))
        rationality = self._alpha(name, alpha)
        for axis in set(rationality.axes) & set(options):
            raise InputError(
                f"The alpha of {name} cannot depend on {axis.name}, which is one of its options."
            )

        def compute(utilities: Value, alphas: Value, *factors: Weights) -> Weights:
            table = algebra.numbers(alphas)
            algebra.require(table, 0, INFINITY, f"The alpha of {name}", "it must be at least 0")
            score = algebra.score(utilities, f"The utility of {name}")
            prior = products.multiply(*[factor.product for factor in factors])
            return Weights(normalisation.softmax_weights(score, table, prior, options))

        reasons = {f"{name} utility": net}
        return self._add(Agent(name, True, net.derive(compute, rationality, *weights), over, summed, reasons))

    def _alpha(self, name: str, alpha: TableLike) -> Term:
        scope = self._scope
        if alpha is None:
            return scope.term("alpha") if "alpha" in scope.names else scope.declare("alpha", 1)
        if isinstance(alpha, str) or callable(alpha):
            return scope.term(alpha)
        return scope.declare(f"alpha_{name}", alpha)

    def _roles(self, name: str, over: Names, summed: Names) -> tuple[Axes, Axes]:
        if not isinstance(name, str):
            raise InputError(f"An agent's first argument is its name, such as 'L1', not {name!r:.60}.")
        if name in self.agents or name in self._scope.names:
            raise InputError(f"The name {name!r} is used twice.")
        roles = self._scope.axes(over), self._scope.axes(summed)
        if not roles[0]:
            raise InputError(f"{name} must infer or choose at least one variable.")
        for axis in set(roles[0]) & set(roles[1]):
            raise InputError(f"{name} cannot both keep {axis.name} and sum it out.")
        return roles

    def _add(self, agent: Agent) -> Agent:
        self.agents[agent.name] = agent
        return agent

    def _priors_for(self, axes: Axes, own: WrittenPriors | None) -> Priors:
        return priors_for(axes, self._priors, read_priors(self._scope, own))


def _checked(term: Term, what: str) -> Term:
    return term.derive(lambda value: Weights(algebra.weights(value, what)))


def _checked_cost(value: Value) -> Value:
    table = algebra.numbers(value)
    algebra.require(table, -algebra.LARGEST, INFINITY, "The cost", "it must be a finite number or inf")
    return table
