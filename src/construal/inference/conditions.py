"""What a sampled population must satisfy, beyond the laws that generate it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from construal.inference.model import Model
from construal.logic import terms as t
from construal.logic.rewrite import conjuncts, find, is_sign, words
from construal.worlds.laws.extraction import Claim
from construal.worlds.laws.network import get_family_terms

_MAX_RESTATED_CLAIMS = 12
"""Each existence claim and each restated share rejects some worlds, so a long list is left to its laws."""
_MIN_RESTATED_WIDTH = 0.1


@dataclass(frozen=True, eq=False)
class Feasibility(t.Term):
    """That the shares of the network's family at `index`, which depends on `terms`, can all be met."""

    index: int
    terms: tuple[t.Term, ...]


@dataclass(frozen=True, eq=False)
class ConstraintWeight(t.Term):
    """The probability of the value that a constraint gives a governed `atom`."""

    atom: t.Formula


@dataclass(frozen=True, eq=False)
class CountWeight(t.Term):
    """The probability that `count` has the value that a constraint gives it."""

    count: t.Count


@dataclass(frozen=True, eq=False)
class SuperlativeWeight(t.Term):
    """The probability that the constrained `degree` lies beyond those of the `members` of its class."""

    degree: t.Degree
    members: t.Count


@dataclass(frozen=True, eq=False)
class Reweighting(t.Term):
    """A weight of `exp(log_weight)` on the worlds in which `formula` is true."""

    formula: t.Formula
    log_weight: float


class Conditions(NamedTuple):
    formulas: list[t.Formula]
    feasibilities: list[Feasibility]
    is_faithful: bool
    """Whether each world that satisfies them is a first-order model of all the premises."""


def select_conditions(model: Model, other_terms: Sequence[t.Term], restate_all: bool) -> Conditions:
    """The conditions that bear on the observations and quantities of `model`, and on `other_terms`.

    With `restate_all`, the population must have every share that a law gives it.
    """
    network = model.prior.network
    terms = [*model.observations, *model.quantities, *other_terms]
    terms += network.find_governing_terms(words(*terms))
    quantified = set(words(*(term for term in terms if term.nesting)))
    existences = [one.formula for one in model.existences if not quantified.isdisjoint(words(one.body))]
    # Laws carry the other words' existence claims to these, which matters in a small population.
    remote = [one.formula for one in model.existences if quantified and one.formula not in existences]
    shares = [claim for claim in model.generated if any(law.is_lifted and law.share for law in claim.laws)]
    restated = [claim.formula for claim in shares if restate_all or _can_restate(claim, quantified)]
    # A law about particular individuals can reach a dead end, as can a lifted one in an incomplete network.
    exceptionless = [
        claim.formula
        for claim in model.generated
        if not any(law.share or (law.is_lifted and network.is_complete) for law in claim.laws)
    ]
    optional = list(dict.fromkeys([*existences, *restated, *remote]))
    selected = optional if restate_all else optional[:_MAX_RESTATED_CLAIMS]
    formulas = list(conjuncts([*model.observations, *exceptionless, *selected]))

    feasibilities = _select_feasibilities(model, set(words(*terms, *formulas)))
    comparisons = (
        atom for atom in find(t.Greater, *terms, *formulas) if not atom.nesting and not is_sign(atom)
    )
    is_faithful = (
        not model.is_abstract
        and (len(existences) + len(remote), len(restated)) == (len(model.existences), len(shares))
        and selected == optional
        # These are compared with some slack, or rounded after their laws have acted.
        and not find(t.Amount, *formulas, *(one for one in model.quantities if isinstance(one, t.Formula)))
        and network.governed_words.isdisjoint(words(*comparisons))
    )
    return Conditions(list(dict.fromkeys(formulas)), feasibilities, is_faithful)


def _can_restate(claim: Claim, quantified: set[str]) -> bool:
    """Whether a population should satisfy `claim` itself, as most that its law generates do."""
    priors = [law.share for law in claim.laws if law.share]
    is_wide = all(prior.width >= _MIN_RESTATED_WIDTH and not prior.tail_probability for prior in priors)
    return is_wide and quantified.issuperset(words(claim.formula))


def _select_feasibilities(model: Model, vocabulary: set[str]) -> list[Feasibility]:
    network, selected = model.prior.network, []
    remaining = {
        Feasibility(index, (*own, *network.find_governing_terms(words(*own)))): None
        for index, family in enumerate(network.families)
        if not family.has_closed_form
        for own in [get_family_terms(family)]
    }
    while linked := [one for one in remaining if not vocabulary.isdisjoint(words(one))]:
        selected += linked
        vocabulary = vocabulary.union(words(*linked))
        remaining = {one: None for one in remaining if one not in linked}
    return selected
