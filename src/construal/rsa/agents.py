"""Agents: conditional distributions that can be asked questions, and used as terms."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np

from construal.errors import InputError, UndefinedError
from construal.rsa import results
from construal.rsa.engine import algebra, normalisation, products
from construal.rsa.engine.algebra import Value, Weights
from construal.rsa.engine.axes import Axes, Axis, Label, Selection, afford, describe, union, without
from construal.rsa.engine.logspace import Array, arithmetic, concrete
from construal.rsa.engine.summation import sum_out
from construal.rsa.explanation import Explanation
from construal.rsa.results import Labelled, Probabilities
from construal.rsa.scope import Query
from construal.rsa.terms import Names, Term

# The key that stands for a question's one positional argument, which may be any label, None included.
NOTHING: Any = type("Nothing", (), {"__repr__": lambda self: "..."})()
TRUTH = "truth"


class Agent(Term):
    """A listener or speaker, made by `Model.add_listener` or `Model.add_speaker`.

    As a term, it is the probability of what it infers or chooses, given everything else that it reads.
    """

    def __init__(
        self, name: str, speaks: bool, joint: Term, over: Axes, summed: Axes, reasons: dict[str, Term]
    ) -> None:
        def compute(weights: Value) -> Weights:
            return Weights(normalisation.normalise(sum_out(algebra.weights(weights, name), summed), over))

        super().__init__(joint.scope, compute, [joint], union(without(joint.axes, summed), over))
        self.name, self.speaks, self.over, self.summed = name, speaks, over, summed
        self._marginals: dict[Axes, Term] = {}
        self.given = without(self.axes, over)
        self.reasons, self._joint = reasons, joint

    def __repr__(self) -> str:
        over, given = (", ".join(axis.name for axis in axes) for axes in (self.over, self.given))
        return f"{self.name}({over}{given and ' | '}{given})"

    def summed_to(self, kept: Collection[Axis]) -> Term:
        """The term with only these of the inferred variables. Utilities that need the same one share it."""
        dropped = without(self.over, kept)
        if dropped not in self._marginals:
            self._marginals[dropped] = self.sum(*[axis.name for axis in dropped])
        return self._marginals[dropped]

    def __call__(
        self, observed: Label = NOTHING, /, *, over: Names | None = None, **values: Any
    ) -> Probabilities:
        """What the agent infers or chooses.

        `observed` is the utterance that a listener hears, or the value of the agent's only given variable.
        `values` fix variables and change parameters. A variable left open, or a parameter given as a list,
        becomes a dimension of the result. `over` names the variables to keep, and the rest are summed out.
        """
        return self._answer(self._query(observed, values), over)

    def _query(self, observed: Label, values: dict[str, Any]) -> Query:
        if observed is not NOTHING:
            names = [axis.name for axis in self.given]
            candidates = (
                ["utterance"] if "utterance" in names else [name for name in names if name not in values]
            )
            if len(candidates) != 1 or candidates[0] in values:
                raise InputError(
                    f"Say which variable {observed!r} is the value of, as in name=value. This is {self!r}."
                )
            values = {candidates[0]: observed, **values}
        return self.scope.query(values)

    def _answer(self, query: Query, names: Names | None) -> Probabilities:
        random = self.over + self.summed
        selection = {axis: at for axis, at in query.selection.items() if axis in self.given + random}
        over = without(self.over, selection) if names is None else self.scope.axes(names)
        for axis in over:
            if axis in selection or axis not in random:
                fixed = " once it is fixed" if axis in random else ""
                raise InputError(f"{self!r} gives no distribution over {axis.name}{fixed}.")
        rows = query.sweeps(self) + without(self.given, selection)
        afford(rows + over)
        with arithmetic():
            weights = algebra.weights(self.scope.evaluate(self._joint, query), self.name)
        undefined = partial(self._undefined, query)
        return results.from_weights(self.name, weights, rows, random, over, selection, undefined, {})

    def log_table(self, rows: Axes, over: Axes, query: Query) -> Array:
        """ln P(over | rows) as a bare array, with NaN where it is undefined, for fitting to call often.

        `rows` has each given variable that the query leaves open, and any that are inferred but known.
        """
        unseen = without(self.over + self.summed, {*rows, *over, *query.selection})
        with arithmetic():
            weights = algebra.weights(self.scope.evaluate(self._joint, query), self.name)
            marginal = sum_out(products.select(weights, query.selection), unseen)
            return normalisation.log_probabilities(marginal, over).filled(rows + over)

    def _undefined(self, query: Query, situation: Selection) -> UndefinedError:
        truth = next((agent.reasons[TRUTH] for agent in self._below() if TRUTH in agent.reasons), None)
        given = {axis: at for axis, at in situation.items() if axis not in self.over + self.summed}
        if len(given) < len(situation) and self._possible(self._joint, query, given):
            cause = "that has probability 0."
        elif truth is not None and not self._possible(truth, query, given):
            cause = (
                "no utterance is true there. Add one that always is, such as silence."
                if self.speaks
                else "it is true in no world."
            )
        elif self.speaks:
            cause = "every option has weight 0 or utility -inf, as when the listener's prior rules this out."
        else:
            cause = "that has probability 0, since the prior rules out its worlds or no speaker would say it."
        return UndefinedError(
            f"{self.name} is undefined{' given ' * bool(situation)}{describe(situation)}: {cause}"
        )

    def _possible(self, term: Term, query: Query, selection: Selection) -> bool:
        with arithmetic():
            weights = products.select(algebra.weights(self.scope.evaluate(term, query), self.name), selection)
            total = concrete(products.logs(sum_out(weights, products.axes_of(weights))).data)
        return total is None or bool(total > -np.inf)

    def _below(self) -> list[Agent]:
        """This agent and all that it reasons about, from the bottom up."""
        return [term for term in self.upstream() if isinstance(term, Agent)]

    def explain(
        self, observed: Label = NOTHING, /, *, over: Names | None = None, **values: Any
    ) -> Explanation:
        """The tables behind the same question's answer: truth, priors, utilities and each agent below."""
        query = self._query(observed, values)
        answer = self._answer(query, over)
        builders: dict[str, Callable[[], Labelled]] = {}
        for agent in reversed(self._below()):
            if agent is not self:
                # An agent's options compete, so from here down they are all shown.
                options = agent.over + agent.summed
                query = query._replace(
                    selection={a: at for a, at in query.selection.items() if a not in options}
                )
            builders[agent.name] = (lambda: answer) if agent is self else partial(agent._answer, query, None)
            for title, term in reversed(agent.reasons.items()):
                builders.pop(title, None)  # a shared table stands before the first agent to use it
                builders[title] = partial(self.scope.show, term, query, title)
        return Explanation(dict(reversed(builders.items())))
