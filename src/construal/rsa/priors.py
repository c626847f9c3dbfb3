"""Priors, each over one variable or several, and conditional on whatever else it reads."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from construal.errors import InputError
from construal.rsa.agents import Agent
from construal.rsa.engine import algebra, normalisation, products
from construal.rsa.engine.algebra import Value, Weights
from construal.rsa.engine.axes import Axes, describe, union, without
from construal.rsa.engine.logspace import INFINITY, concrete
from construal.rsa.engine.summation import sum_out
from construal.rsa.engine.tables import Table
from construal.rsa.scope import Scope
from construal.rsa.terms import TableLike, Term

# Weights by a variable's name, or by a tuple of names.
WrittenPriors = Mapping[Any, TableLike]
Priors = dict[Axes, Term]


def read_priors(scope: Scope, written: WrittenPriors | None) -> Priors:
    if written is None:
        return {}
    if not isinstance(written, Mapping):
        raise InputError("priors must be a dictionary from a variable's name to its weights.")
    tables = {scope.axes(names): table for names, table in written.items()}
    if len(union(*tables)) < sum(map(len, tables)):
        raise InputError(f"A variable has two priors among {list(written)}.")
    return {axes: _read_prior(scope, table, axes) for axes, table in tables.items()}


def priors_for(axes: Axes, shared: Priors, own: Priors) -> Priors:
    """Those that an agent over `axes` uses: its own, and the model's for the rest."""
    replaced = set(union(*own))
    for axis in without(replaced, axes):
        raise InputError(f"This agent has a prior for {axis.name}, but does not infer, choose or sum it.")
    kept = {key: prior for key, prior in shared.items() if set(key) & set(axes) - replaced}
    for key in kept:
        if set(key) & replaced:
            raise InputError(f"The model's prior of {listed(key)} is joint, so replace it whole.")
    return kept | own


def listed(axes: Axes) -> str:
    return " and ".join(axis.name for axis in axes)


def _read_prior(scope: Scope, written: TableLike, axes: Axes) -> Term:
    what = f"The prior of {listed(axes)}"
    term = scope.term(written, axes, what)
    if isinstance(term, Agent) and set(term.over) == set(axes):
        return term
    prior = term.derive(partial(_normalised, axes=axes, what=what), axes=union(term.axes, axes))
    if not term.inputs and not callable(written):
        scope.evaluate(prior, scope.query({}))  # a wrong number is reported where it is written
    return prior


def _normalised(value: Value, axes: Axes, what: str) -> Weights:
    weights = algebra.weights(value, what)
    total = products.logs(sum_out(weights, axes))
    if (logs := concrete(total.data)) is not None and (logs == -INFINITY).any():
        condition = describe(Table(total.axes, logs == -INFINITY).first())
        raise InputError(f"{what} is 0 for every value{condition and ' when '}{condition}.")
    return Weights(normalisation.normalise(weights, axes))
