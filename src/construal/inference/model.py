"""The probability model of some premises: the laws that generate worlds, and what is conditioned on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from construal.inference.abbreviation import is_pair_word
from construal.inference.abstraction import Abstraction, abstract_phrases
from construal.inference.instantiation import instantiate_rules
from construal.inference.problem import Premise
from construal.logic import terms as t
from construal.logic.rewrite import conjuncts, find, find_quantifiers, words
from construal.worlds.equations import Tie
from construal.worlds.laws.atoms import GENERIC, is_parameter, replace_variable
from construal.worlds.laws.extraction import Claim, extract_claims
from construal.worlds.laws.law import Law, find_law_words
from construal.worlds.laws.network import Network, build_network
from construal.worlds.prior import (
    NAMED_ROLE_BIAS,
    NOUN_BIAS,
    PAIR_BIAS,
    QUANTIFIED_ROLE_BIAS,
    BiasPrior,
    Prior,
)
from construal.worlds.quantifiers import expand
from construal.worlds.superlatives import parse_superlative
from construal.worlds.theory import Theory

_NEGLIGIBLE_TAIL = 3.9
"""A scale whose mean is this many standard deviations above zero needs no truncation."""


class Existence(NamedTuple):
    """That some individual satisfies `body`, a formula about `GENERIC`, wherever `guard` holds."""

    guard: t.Formula
    body: t.Formula
    formula: t.Formula
    is_asserted: bool


class Model(NamedTuple):
    prior: Prior
    observations: list[t.Formula]
    existences: list[Existence]
    generated: list[Claim]
    """The claims that the laws stand for."""
    hedges: list[t.Hedged]
    """The probability words whose claims no law can govern."""
    quantities: list[t.Formula | t.Number]
    is_abstract: bool
    """Whether some phrase is approximated, so that a world need not be a model of the premises."""


def build_model(
    premises: Sequence[Premise],
    quantities: Sequence[t.Formula | t.Number],
    theory: Theory,
    ties: Sequence[Tie] = (),
    use_laws: bool = True,
    keep_relations: bool = False,
) -> Model:
    """Sort the claims of `premises` into laws and observations, and expand `quantities` to match.

    Args:
        premises: Premises whose referents are resolved.
        quantities: The formulas and numbers that are asked about, expanded or not.
        theory: The theory. Unless it uses laws, every claim is an observation.
        ties: Degrees that must be equal, whose words therefore keep their prior.
        use_laws: If false, every claim is an observation under any theory.
        keep_relations: Whether relations keep their even prior, and phrases their parts. A speaker's
            alternatives need that, since "some" and "all" must both be true in some sampled worlds.
    """
    # A threshold is learnt from the shares that exceed it, which a law would leave open.
    use_laws &= theory.uses_laws and not any(isinstance(one, t.Threshold) for one in quantities)
    statements = [formula for one in premises if one.role == "premise" for formula in one.statements]
    supposed = [formula for one in premises if one.role != "premise" for formula in one.statements]
    presupposed = [formula for one in premises for formula in one.presupposed]
    readings = [one.observation for one in premises if one.observation]
    terms = original = Abstraction(statements, [*supposed, *presupposed, *quantities], [], [])
    if use_laws and not readings and not keep_relations:
        instantiated = instantiate_rules(statements, terms.others, theory)
        terms = abstract_phrases(instantiated, terms.others, _find_fixed_words([], [], theory))
    is_abstract = terms.others != original.others or [*conjuncts(terms.statements)] != [
        *conjuncts(statements)
    ]
    others = (expand(term, theory) for term in terms.others)
    supposed, presupposed = ([t.as_formula(next(others)) for _ in some] for some in (supposed, presupposed))
    asked = list(others)

    claims = [claim for one in [*terms.statements, *terms.links] for claim in extract_claims(one, theory)]
    constrained = [*readings, *(degree for degree, _ in ties)]
    network = _compile_claims(
        claims if use_laws else [], [*supposed, *presupposed, *asked], constrained, theory
    )
    accepted = set(network.laws)
    generated = [claim for claim in claims if claim.laws and accepted.issuperset(claim.laws)]
    remainder = [claim.formula for claim in claims if not (claim.laws and accepted.issuperset(claim.laws))]
    hedges = [formula for formula in remainder if isinstance(formula, t.Hedged)]
    asserted = list(conjuncts(formula for formula in remainder if not isinstance(formula, t.Hedged)))

    observations = [*network.residual_clauses, *conjuncts(supposed)]
    existences = [existence for claim in generated for existence in _find_supports(claim)]
    for formulas, is_asserted in [(asserted, True), (list(conjuncts(presupposed)), False)]:
        for formula in formulas:
            if use_laws and (existence := _parse_existence(formula, is_asserted)):
                existences.append(existence)
            else:
                observations.append(formula)
    observations += _bound_positive_amounts([*observations, *asked], theory)

    biases = dict.fromkeys([*sorted(theory.nouns), *terms.pair_words] if theory.uses_laws else (), NOUN_BIAS)
    biases |= _choose_role_biases(terms) if theory.uses_laws and not keep_relations else {}
    all_terms = [*observations, *asked, *readings, *hedges, *(one.body for one in existences)]
    independent = _find_independent_words(network.laws, asserted, all_terms, theory) if use_laws else ()
    prior = Prior(network, biases, frozenset(independent))
    return Model(prior, list(dict.fromkeys(observations)), existences, generated, hedges, asked, is_abstract)


def _compile_claims(
    claims: Sequence[Claim], other_terms: Sequence[t.Term], constrained: Sequence[t.Term], theory: Theory
) -> Network:
    observed = [claim.formula for claim in claims if not claim.laws]
    groups = _find_counted_groups(observed)
    laws = [law for claim in claims for law in claim.laws if not _is_about_group(law, groups)]
    word_classes: dict[str, list[str]] = {}
    for norm in theory.norms:
        word_classes.setdefault(norm.word, []).append(norm.noun)
    terms = [*(claim.formula for claim in claims), *other_terms]
    return build_network(laws, _find_fixed_words(terms, constrained, theory), word_classes)


def _find_independent_words(
    laws: Sequence[Law], asserted: Sequence[t.Formula], terms: Sequence[t.Term], theory: Theory
) -> set[str]:
    """The words of `laws`, and of the counts and superlatives in `asserted`. Nothing else correlates them."""
    independent = find_law_words(laws)
    independent |= set(words(*find(t.Count, *asserted))) - set(words(*find(t.Related, *asserted)))
    independent |= {one.degree.word for one in filter(None, map(parse_superlative, asserted))}
    if len(others := set(words(*terms)) - independent) == 1:
        independent |= others  # a word alone on the shared axes is distributed as it would be off them
    return independent.difference(
        words(*find(t.Cosine, *terms)), theory.learnt.words if theory.learnt else ()
    )


def _find_fixed_words(terms: Sequence[t.Term], constrained: Sequence[t.Term], theory: Theory) -> set[str]:
    """The words that no law may govern, since constraints, cosines, noise or data need their prior form."""
    noisy = (degree for degree in find(t.Degree, *terms) if degree.noise)
    learnt = theory.learnt.words if theory.learnt else ()
    exact = words(*constrained, *noisy, *find(t.Equal, *terms), *find(t.Cosine, *terms))
    return {*exact, *learnt, *(norm.word for norm in theory.norms)}


def _find_counted_groups(observations: Sequence[t.Formula]) -> list[set[t.Formula]]:
    """The conjuncts that define each group whose size has an upper bound, as in "there are ten students"."""
    return [
        set(conjuncts([replace_variable(atom.right.body, atom.right.variable, GENERIC)]))
        for atom in find(t.Greater, *observations)
        if isinstance(atom.right, t.Count) and isinstance(atom.left, t.Constant) and not atom.free
    ]


def _is_about_group(law: Law, groups: Sequence[set[t.Formula]]) -> bool:
    """A share of a finite group is a fact about that group."""
    return (
        bool(law.share)
        and law.is_lifted
        and any(group <= set(conjuncts([law.condition])) for group in groups)
    )


def _parse_existence(formula: t.Formula, is_asserted: bool) -> Existence | None:
    operands = formula.operands if isinstance(formula, t.Or) else (formula,)
    match [operand for operand in operands if not is_parameter(operand)]:
        case [t.Exists(variable, body) as claim]:
            guard = t.all_of(~operand for operand in operands if operand is not claim)
            return Existence(guard, replace_variable(body, variable, GENERIC), formula, is_asserted)
    return None


def _find_supports(claim: Claim) -> Iterator[Existence]:
    """A share is defined only if its restrictor has members."""
    for part in conjuncts([claim.formula]):
        operands = part.operands if isinstance(part, t.Or) else (part,)
        comparisons = (
            one for operand in operands for one in conjuncts([operand]) if isinstance(one, t.Greater)
        )
        for share in (side for one in comparisons for side in one.children if isinstance(side, t.Share)):
            exists = t.Exists(share.variable, share.restrictor)
            formula = t.any_of([*filter(is_parameter, operands), exists])
            if share.restrictor != t.TRUE and (existence := _parse_existence(formula, is_asserted=False)):
                yield existence


def _bound_positive_amounts(terms: Sequence[t.Term], theory: Theory) -> Iterator[t.Formula]:
    for amount in find(t.Amount, *terms):
        is_positive = amount.degree.word in theory.positive_words and not amount.free
        if is_positive and amount.mean < _NEGLIGIBLE_TAIL * amount.spread:
            yield amount >= 0


def _choose_role_biases(terms: Abstraction) -> dict[str, BiasPrior]:
    """A relation is sparse, unless an observation says that most or all of some things enter it."""
    degrees = find(t.Degree, *terms.statements, *terms.others)
    biases = {degree.word: PAIR_BIAS for degree in degrees if degree.free and is_pair_word(degree.word)}
    general = (
        node
        for node in find_quantifiers(*terms.statements)
        if isinstance(node, t.Share) or node.quantifier not in ("some", "no")
    )
    common = {atom.roles for node in general for atom in find(t.Related, node.scope) if atom.free}
    atoms = find(t.Related, *terms.statements, *terms.others)
    quantified = {atom.roles for atom in atoms if atom.free}
    for roles in {atom.roles for atom in atoms} - common:
        mean, standard_deviation = QUANTIFIED_ROLE_BIAS if roles in quantified else NAMED_ROLE_BIAS
        biases |= dict.fromkeys(roles, BiasPrior(2 * mean / len(roles), standard_deviation))
    return biases
