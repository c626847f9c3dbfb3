"""The standard terms of a speaker's utility."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np

from construal.errors import InputError
from construal.rsa import constants
from construal.rsa.agents import Agent
from construal.rsa.engine import algebra
from construal.rsa.engine.algebra import Value
from construal.rsa.engine.axes import Axis, Label, frozen, shape, union, without
from construal.rsa.engine.tables import Table, stack
from construal.rsa.terms import Names, TableLike, Term

Question = Callable[..., Label]


def log(term: Term) -> Term:
    """The natural logarithm. That of 0 is -inf."""
    return _term(term, "log").derive(algebra.log)


def exp(term: Term) -> Term:
    """The exponential. That of -inf is 0."""
    return _term(term, "exp").derive(algebra.exp)


def informativity(listener: Agent, about: Names | Question | Mapping[Label, Question] | None = None) -> Term:
    """ln L(w | u): the log probability that the listener gives to the truth.

    `about` says which truth. By default it is everything that the listener infers. It can be some of those
    variables, or a question under discussion: a function whose value is the answer. A dictionary has a
    question for each value of the variable `qud`.
    """
    listener = _agent(listener, "informativity")
    if about is None:
        return log(listener)
    if callable(about) or isinstance(about, Mapping):
        return log(_projection(listener, about))
    kept = listener.own_axes(about)
    for axis in without(kept, listener.over):
        raise InputError(f"{listener!r} does not infer {axis.name}.")
    return log(listener.summed_to(kept))


def expectation(agent: Agent, value: TableLike) -> Term:
    """The mean of `value`, over what the agent infers or chooses.

    Under a listener it is a social value. Under a speaker's belief, the expectation of `informativity` is her
    expected log score. Where the agent is undefined it is -inf, so a speaker never picks that option.
    """
    agent = _agent(agent, "expectation")
    term = agent.scope.term(value, agent.over, "The value")
    read = tuple(axis for axis in agent.over if axis in term.axes)

    def compute(distribution: Value, table: Value) -> Value:
        return algebra.expectation(algebra.weights(distribution, agent.name), read, table)

    return agent.summed_to(read).derive(compute, term, axes=without(union(agent.axes, term.axes), agent.over))


def _projection(listener: Agent, about: Question | Mapping[Label, Question]) -> Term:
    """The probability of all the worlds that answer the question as this one does."""
    scope = listener.scope

    def answers(question: Question, what: str) -> Table:
        seen: dict[Label, int] = {}

        def position(answer: Label) -> int:
            if not isinstance(answer := frozen(answer), Hashable):
                raise InputError(f"its answer is {answer!r}. Use a number, a string or a tuple.")
            return seen.setdefault(answer, len(seen))

        if not callable(question):
            raise InputError(f"{what} must be a function that gives the answer, not {question!r}.")
        return scope.positions(question, position, what)

    if isinstance(about, Mapping):
        (qud,) = scope.axes("qud")
        questions = zip(qud.labels, constants.in_order(about, (qud,), "The questions", None), strict=True)
        cell = stack(qud, [answers(question, f"The question {name!r}") for name, question in questions])
    else:
        cell = answers(about, "The question")
    if not cell.axes:
        raise InputError("The question reads no variable. Name its parameters after those that answer it.")
    answer = Axis("answers to the question", range(int(cell.data.max()) + 1), -1)
    positions = dict(zip(cell.axes, np.indices(shape(cell.axes)).reshape(len(cell.axes), -1), strict=True))
    partition = constants.from_cells(
        {**positions, answer: np.ravel(cell.data)}, np.ones(cell.data.size, bool)
    )

    # The question is the speaker's own, whatever the listener guesses it to be.
    worlds = tuple(axis for axis in listener.over if axis in cell.axes and axis.name != "qud")
    marginal = listener.summed_to(worlds)

    def compute(distribution: Value) -> Value:
        return algebra.take(algebra.total(algebra.multiply(distribution, partition), worlds), {answer: cell})

    return marginal.derive(compute, axes=union(marginal.axes, cell.axes))


def _term(value: Any, function: str) -> Term:
    if not isinstance(value, Term):
        raise InputError(
            f"{function} takes an agent or another term, not {value!r:.60}. Model.table makes a term."
        )
    return value


def _agent(value: Any, function: str) -> Agent:
    if not isinstance(value, Agent):
        raise InputError(f"{function} takes an agent, as add_listener returns, not {value!r:.60}.")
    return value
