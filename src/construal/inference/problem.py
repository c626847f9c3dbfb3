"""Premises and queries in the core logic, split into independent parts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Literal

from construal.errors import InputError
from construal.graphs import components
from construal.inference.abbreviation import abbreviate_relations
from construal.inference.referents import Identities, extract_descriptions
from construal.logic import terms as t
from construal.logic.rewrite import Symbol, check_size, conjuncts, find, is_sign, substitute, symbols, words
from construal.worlds.laws.extraction import extract_claims
from construal.worlds.laws.law import find_law_words
from construal.worlds.quantifiers import (
    combine_cases,
    expand,
    find_presuppositions,
    find_restrictor_claims,
    label_uses,
)
from construal.worlds.theory import Theory

_DOMAIN_SYMBOL = ""


@dataclass(frozen=True)
class Premise:
    number: int
    """The 1-based index, or 0 for a supposition."""
    text: str
    assertions: tuple[t.Formula, ...]
    presuppositions: tuple[t.Formula, ...] = ()
    observation: t.Observation | None = None
    hedges: tuple[t.Hedged, ...] = ()
    statements: tuple[t.Formula, ...] = ()
    """The assertions and hedges before expansion, which preserve the direction of a law."""
    presupposed: tuple[t.Formula, ...] = ()
    """The presuppositions before expansion."""
    role: Literal["premise", "utterance", "supposition"] = "premise"
    """Only a premise can state a law. The others are conditioned on."""

    @property
    def terms(self) -> list[t.Term]:
        observed = [self.observation] if self.observation else []
        return [*self.assertions, *self.presuppositions, *observed, *self.hedges]


def create_supposition(formulas: Iterable[t.Formula], theory: Theory) -> Premise:
    """An unnumbered premise that conditions on `formulas`, expanded under `theory`."""
    statements = tuple(formulas)
    assertions = tuple(conjuncts(expand(formula, theory) for formula in statements))
    return Premise(0, "", assertions, statements=statements, role="supposition")


@dataclass(frozen=True)
class Query:
    term: t.Formula | t.Number
    form: t.Formula | t.Number
    """The term before expansion. The other formulas here are not expanded either."""
    emptiness: t.Formula | None = None
    """The claim that one of the query's restrictors is empty, if one could be."""
    supposed: tuple[t.Formula, ...] = ()
    """The query's presuppositions beyond the premises, as "Does the dog bark?" presupposes a dog."""
    condition: tuple[t.Formula, ...] = ()
    """The antecedents of a conditional question."""
    hedge: t.Hedged | None = None
    """The probability word that qualifies the query."""
    is_auxiliary: bool = False
    """Whether the query only adds detail to an answer, so must be cheap and must not raise."""

    @staticmethod
    def from_form(form: t.Formula | t.Number, theory: Theory, is_auxiliary: bool = False) -> Query:
        return Query(expand(form, theory), form, is_auxiliary=is_auxiliary)

    @property
    def suppositions(self) -> tuple[t.Formula, ...]:
        return (*self.supposed, *self.condition)

    def without_condition(self) -> Query:
        return replace(self, condition=())


class Problem:
    def __init__(
        self,
        premises: Sequence[tuple[str, t.Formula | t.Observation]],
        questions: Sequence[t.Formula | t.Number],
        theory: Theory,
        abbreviated: bool = True,
        alternatives: Sequence[tuple[str, t.Formula]] = (),
        has_utterance: bool = False,
    ) -> None:
        """Expand the terms, and group the premises into independent parts.

        Args:
            premises: The text and logical form of each premise.
            questions: The logical forms that become `queries`.
            theory: The theory under which terms are expanded.
            abbreviated: Whether to replace verb phrases with predicates where entailments allow.
            alternatives: The text and logical form of each alternative to the utterance.
            has_utterance: Whether the last premise is what a speaker said instead of `alternatives`.
        """
        self.theory, self._has_utterance = theory, has_utterance
        self._use_indices = count(1)
        terms: list[Any] = [*(term for _, term in premises), *questions, *(term for _, term in alternatives)]
        for term in terms:
            _validate_term(term)
        described = [_extract_descriptions(term) for term in terms]
        self._aliases = _find_aliases(
            term for term, _ in described[: len(premises)] if isinstance(term, t.Formula)
        )
        flat_terms = [self._normalize_term(term) for pair in described for term in pair]
        flat_terms = abbreviate_relations(flat_terms, theory.first_order) if abbreviated else flat_terms
        pairs = list(zip(flat_terms[::2], flat_terms[1::2], strict=True))
        self.premises = [
            self._build_premise(index + 1, text, *pairs[index]) for index, (text, _) in enumerate(premises)
        ]
        if has_utterance:
            self.premises[-1] = replace(self.premises[-1], role="utterance")
        self._presupposed = {formula for premise in self.premises for formula in premise.presupposed}
        self.queries = [self._build_query(*pair) for pair in pairs[len(premises) :][: len(questions)]]
        self.alternatives = [
            self._build_premise(0, text, *pair)
            for (text, _), pair in zip(alternatives, pairs[len(premises) + len(questions) :], strict=True)
        ]

        self._law_words = self._find_law_words()
        symbols_by_premise = [self.find_symbols(*premise.terms) for premise in self.premises]
        if theory.first_order and any(
            map(_may_bound_domain_size, self._group_premises(symbols_by_premise).values())
        ):
            # A bound on the domain size makes all premises dependent.
            symbols_by_premise = [
                [*mentioned_symbols, _DOMAIN_SYMBOL] for mentioned_symbols in symbols_by_premise
            ]
        self.parts = self._group_premises(symbols_by_premise)
        """The connected components of premises by shared symbols, keyed by the first one's index."""
        self._part_by_symbol = {
            symbol: part
            for part, part_premises in self.parts.items()
            for premise in part_premises
            for symbol in symbols_by_premise[premise.number - 1]
        }

    def _group_premises(self, symbols_by_premise: Sequence[Sequence[Symbol]]) -> dict[int, list[Premise]]:
        parts = defaultdict(list)
        for premise, part in zip(self.premises, components(symbols_by_premise), strict=True):
            parts[part].append(premise)
        return parts

    def _normalize_term[T: t.Term](self, term: T) -> T:
        term = substitute(term, self._aliases)
        return label_uses(term, self._use_indices) if self.theory.noise == "use" else term

    def expand_formulas(self, formulas: Iterable[t.Formula]) -> tuple[t.Formula, ...]:
        """The conjuncts of `formulas`, in the core logic."""
        return tuple(conjuncts(expand(formula, self.theory) for formula in formulas))

    def _find_law_words(self) -> frozenset[str]:
        """The words that only laws connect with others, so that a shared name does not link them."""
        law_premises = [
            premise for premise in self.premises if premise.role == "premise" and self.theory.uses_laws
        ]
        claims = (
            claim
            for premise in law_premises
            for statement in premise.statements
            for claim in extract_claims(statement, self.theory)
        )
        law_words = frozenset(find_law_words(law for claim in claims for law in claim.laws))
        return law_words.difference(self.theory.learnt.words if self.theory.learnt else ())

    def _build_premise(
        self, number: int, text: str, term: t.Formula | t.Observation, description: t.Formula
    ) -> Premise:
        if isinstance(term, t.Observation):
            observed = expand(term, self.theory)
            exact = () if term.noise else (observed.number.equals(term.value),)
            return Premise(number, text, exact, (), observed, statements=exact)
        claims = list(conjuncts([term]))
        hedges = tuple(self._expand_hedge(claim) for claim in claims if isinstance(claim, t.Hedged))
        unhedged = t.all_of(claim for claim in claims if not isinstance(claim, t.Hedged))
        if isinstance(term, t.Ambiguous):
            imports = [t.all_of(find_presuppositions(reading, self.theory)) for reading in term.readings]
            imported = combine_cases(term.conditions, imports)
        else:
            imported = t.all_of(find_presuppositions(term, self.theory))
        presupposed = tuple(conjuncts([imported, description]))
        assertions, expanded = self.expand_formulas([unhedged]), self.expand_formulas(presupposed)
        return Premise(number, text, assertions, expanded, None, hedges, (term,), presupposed)

    def _expand_hedge(self, hedge: t.Hedged) -> t.Hedged:
        return replace(
            hedge, condition=expand(hedge.condition, self.theory), claim=expand(hedge.claim, self.theory)
        )

    def _build_query(self, term: t.Formula | t.Number, description: t.Formula) -> Query:
        supposed = tuple(formula for formula in conjuncts([description]) if formula not in self._presupposed)
        if isinstance(term, t.Hedged):
            condition = tuple(conjuncts([term.condition]))
            return Query(
                expand(term.claim, self.theory), term.claim, None, (*supposed, *condition), hedge=term
            )
        condition = ()
        if self.theory.uses_laws and not self.theory.textbook and not self._has_utterance:
            condition, term = _split_conditional(term)
        is_quantified = self.theory.first_order and isinstance(term, t.Formula)
        restrictor_claims = (
            find_restrictor_claims(term, ignored_quantifiers={"some"}) if is_quantified else []
        )
        emptiness = ~t.all_of(restrictor_claims) if restrictor_claims else None
        return Query(expand(term, self.theory), term, emptiness, supposed, condition)

    def find_symbols(self, *terms: t.Term) -> list[Symbol]:
        """The words, individuals and thresholds through which `terms` can depend on other terms."""
        result = symbols(*terms)
        if self._law_words.issuperset(words(*terms)) and not find(t.OneOf, *terms):
            result = [
                symbol
                for symbol in result
                if not isinstance(symbol, t.Individual) or isinstance(symbol, t.Referent)
            ]
        result += [norm.noun for norm in self.theory.norms if norm.word in result]
        return [*result, *self.theory.find_hidden_thresholds(result)]

    def find_parts(self, query: Query) -> frozenset[int]:
        """The keys of the `parts` on which `query` depends."""
        mentioned_symbols = [
            *self.find_symbols(query.term, *self.expand_formulas(query.suppositions)),
            _DOMAIN_SYMBOL,
        ]
        return frozenset(
            self._part_by_symbol[symbol] for symbol in mentioned_symbols if symbol in self._part_by_symbol
        )

    def get_premises(self, parts: Iterable[int], supposed: tuple[t.Formula, ...] = ()) -> list[Premise]:
        """The premises of `parts`, followed by a supposition of `supposed` if it is not empty."""
        premises = [premise for part in sorted(parts) for premise in self.parts[part]]
        return [*premises, create_supposition(supposed, self.theory)] if supposed else premises


def resolve_referents[T: t.Term](
    premises: Sequence[Premise], terms: Sequence[T], theory: Theory
) -> tuple[list[Premise], list[T], Identities]:
    """Rewrite `premises` and `terms` so that the identity of each referent is a random choice.

    Args:
        premises: Returned rewritten, with a supposition that referents exist if one is needed.
        terms: Further terms that share the referents.
        theory: Determines the conventions for referents.
    """
    premise_terms = [term for premise in premises for term in premise.terms]
    identities = Identities([*premise_terms, *terms], premise_terms if theory.textbook else None)

    def resolve_formulas(formulas: Iterable[t.Formula]) -> tuple[t.Formula, ...]:
        return tuple(map(identities.resolve_referents, formulas))

    result = [
        replace(
            premise,
            assertions=resolve_formulas(premise.assertions),
            presuppositions=resolve_formulas(premise.presuppositions),
            statements=resolve_formulas(premise.statements),
            presupposed=resolve_formulas(premise.presupposed),
        )
        for premise in premises
    ]
    if theory.first_order and (existence := tuple(identities.generate_axioms())):
        result.append(Premise(0, "", (), existence, presupposed=existence, role="supposition"))
    return result, list(map(identities.resolve_referents, terms)), identities


def _split_conditional(term: t.Formula | t.Number) -> tuple[tuple[t.Formula, ...], t.Formula | t.Number]:
    """The antecedents of a conditional question, and its consequent."""
    if isinstance(term, t.Implies):
        inner, consequent = _split_conditional(term.consequent)
        return (*conjuncts([term.antecedent]), *inner), consequent
    if isinstance(term, t.Ambiguous) and all(isinstance(reading, t.Implies) for reading in term.readings):
        antecedents, consequents = zip(*(reading.children for reading in term.readings), strict=True)
        antecedent = combine_cases(term.conditions, antecedents)
        return tuple(conjuncts([antecedent])), t.Ambiguous(term.conditions, consequents)
    return (), term


def _may_bound_domain_size(premises: Sequence[Premise]) -> bool:
    """Whether `premises` contain a count or an identity, and also an unrestricted quantifier."""
    terms = [term for premise in premises for term in premise.terms]
    if not find(t.Count, *terms) and not find(t.OneOf, *terms):
        return False

    def restricts_variable(part: t.Formula) -> bool:
        return bool(part.free) and (is_sign(part) or isinstance(part, t.Related | t.OneOf))

    return any(
        not any(map(restricts_variable, conjuncts(binder.bodies[:1]))) for binder in find(t.Binder, *terms)
    )


def _validate_term(term: t.Term) -> None:
    check_size(term)
    if term.free:
        raise InputError(f"A quantifier's variable is used outside it, in: {term}")


def _extract_descriptions(term: t.Term) -> tuple[Any, t.Formula]:
    if isinstance(term, t.Ambiguous) and find(t.Described, term):
        readings, descriptions = zip(*map(extract_descriptions, term.readings), strict=True)
        presupposed = combine_cases(term.conditions, [*map(t.all_of, descriptions)])
        return t.Ambiguous(term.conditions, readings), presupposed
    bare_term, described = extract_descriptions(term)
    return bare_term, t.all_of(described)


def _find_aliases(premises: Iterable[t.Formula]) -> dict[t.Term, t.Term]:
    """Map each name or referent that `premises` equate to the representative of its class."""
    identities = [
        (atom.entity, *atom.individuals)
        for atom in conjuncts(premises)
        if isinstance(atom, t.OneOf) and len(atom.individuals) == 1
    ]
    name_pairs = [pair for pair in identities if not find(t.Referent, *pair)]
    parts = components(name_pairs)
    aliases: dict[t.Term, t.Term] = {
        name: name_pairs[part][0] for names, part in zip(name_pairs, parts, strict=True) for name in names
    }
    # Two names that match one description stay distinct, so only referents are replaced.
    for pair in identities:
        representative, replaced = sorted(
            (aliases.get(entity, entity) for entity in pair),
            key=lambda entity: isinstance(entity, t.Referent),
        )
        if isinstance(replaced, t.Referent):
            aliases = {
                entity: representative if alias == replaced else alias for entity, alias in aliases.items()
            } | {replaced: representative}
    return aliases
