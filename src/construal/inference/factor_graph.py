"""Observations and queries about named individuals, as a factor graph over a network of laws."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from construal import limits
from construal.arrays import Floats
from construal.graphs import components
from construal.inference.counts import CountFactor, build_addition_table, parse_count
from construal.inference.model import Existence, Model
from construal.logic import terms as t
from construal.logic.rewrite import conjuncts, find, words
from construal.worlds.laws.atoms import find_atoms, is_parameter, normalize_atoms
from construal.worlds.laws.elimination import Elimination
from construal.worlds.laws.network import Network, get_family_terms
from construal.worlds.laws.nodes import Family, Gate, Given, Instance, Node
from construal.worlds.laws.tables import Tables, simulate_possibilities
from construal.worlds.theory import Theory

_MAX_COUNTED_NAMES = 40
_MAX_COUNT_ATOMS = 6


class UnsupportedProblemError(Exception):
    """The problem needs a sampled population, or sampled degrees."""


class Factor(NamedTuple):
    variables: tuple[Hashable, ...]
    get_table: Callable[[Tables], Floats]
    terms: Sequence[t.Term]
    """Those whose words and thresholds the table depends on."""


class Product:
    """A product of `factors`, with `evidence` set and all else but the `kept` variables summed out."""

    def __init__(
        self,
        factors: Sequence[Factor],
        evidence: dict[Hashable, bool],
        sizes: dict[Hashable, int],
        kept: Sequence[Hashable] = (),
    ) -> None:
        self.factors = factors
        self.terms = list(dict.fromkeys(term for factor in factors for term in factor.terms))
        self._slices = [
            tuple(int(evidence[one]) if one in evidence else slice(None) for one in factor.variables)
            for factor in factors
        ]
        scopes = [[one for one in factor.variables if one not in evidence] for factor in factors]
        self.elimination = Elimination(scopes, kept, sizes)
        if self.elimination.max_cells > limits.ELIMINATION_CELLS:
            raise UnsupportedProblemError

    def compute(self, tables: Tables) -> tuple[Floats, Floats]:
        """As `Elimination.sum_product`."""
        pairs = zip(self.factors, self._slices, strict=True)
        return self.elimination.sum_product([factor.get_table(tables)[index] for factor, index in pairs])


class FactorGraph:
    """The likelihood of a model's observations, and each query's probability, as products of tables.

    Raises:
        UnsupportedProblemError: An atom is opaque, two counts overlap, or a table would be too large.
    """

    def __init__(self, model: Model, theory: Theory, population: int) -> None:
        self._model, self._theory, self._network = model, theory, model.prior.network
        if not all(isinstance(quantity, t.Formula) for quantity in model.quantities):
            raise UnsupportedProblemError
        queries = [t.And((normalize_atoms(t.as_formula(one)),)) for one in model.quantities]
        observations = [normalize_atoms(formula) for formula in model.observations]
        counted = self._find_counted_words([*observations, *queries])
        existences = []
        for existence in (one for one in model.existences if not _names_a_referent(one)):
            body = normalize_atoms(existence.body)
            if counted and not counted.isdisjoint(self._find_ancestor_words(body)):
                observations.append(normalize_atoms(existence.formula))
            else:
                existences.append(existence._replace(body=body))
        self.is_faithful = self._network.is_complete and not model.is_abstract
        """Whether an outcome with positive probability has a first-order model."""
        self.unverified = self._verify_existences(existences)
        """The existence claims that may be impossible under some readings."""

        self._evidence = _build_evidence(observations)
        self._sizes: dict[Hashable, int] = {}
        self._factors: dict[Node, Factor] = {}
        counts = self._build_counts(observations, queries, population)
        self.has_counts = bool(counts)
        observed = [*self._evidence, *(member for count in counts for member in count.members)]
        factors = [
            *self._find_factors(observed),
            *(one for count in counts for one in self._expand_count(count)),
        ]
        scopes = [[one for one in factor.variables if one not in self._evidence] for factor in factors]
        groups = defaultdict(list)
        for factor, group in zip(factors, components(scopes), strict=True):
            groups[group].append(factor)
        self.likelihoods = [Product(group, self._evidence, self._sizes) for group in groups.values()]
        self.queries = [self._build_query(query) for query in queries]

    def _find_ancestor_words(self, body: t.Formula) -> set[str]:
        return set(words(body, *self._network.find_governing_terms(words(body))))

    def _find_count_atoms(self, formulas: Iterable[t.Formula]) -> dict[t.Formula, list[t.Formula]]:
        """The atoms that count each body, among the ancestors of `formulas`."""
        atoms = defaultdict(list)
        for node in self._network.ground.find_ancestors(formulas):
            if isinstance(node, Given) and (count := parse_count(node.children[0])):
                atoms[count[0]].append(node.children[0])
        return atoms

    def _find_counted_words(self, formulas: Sequence[t.Formula]) -> set[str]:
        return set().union(*map(self._find_ancestor_words, self._find_count_atoms(formulas)))

    def _is_lifted_formula(self, body: t.Formula) -> bool:
        """Whether the lifted graph alone gives the probability of `body`."""
        nodes = self._network.lifted.find_ancestors([body])
        atoms = (node.children[0] for node in nodes if isinstance(node, Given))
        return all(is_parameter(atom) or _is_identity(atom) for atom in atoms)

    def _verify_existences(self, existences: Sequence[Existence]) -> list[Existence]:
        """Each claim has a witness of its own, so it says only that its body is possible."""
        claims = list({(one.guard, one.body, one.is_asserted): one for one in existences}.values())
        given = self._network.lifted.find_ancestors([claim.body for claim in claims])
        is_plain = all(
            is_parameter(node.children[0]) or _is_identity(node.children[0])
            for node in given
            if isinstance(node, Given)
        )
        plain = [claim for claim in claims if is_plain or self._is_lifted_formula(claim.body)]
        for claim in (claim for claim in claims if not is_plain and claim not in plain):
            # A witness would be evidence about the particular facts that the laws depend on.
            terms = [claim.body, *self._network.find_governing_terms(words(claim.body))]
            if claim.is_asserted or not all(
                atom.free or is_parameter(atom) for atom in _find_term_atoms(terms)
            ):
                raise UnsupportedProblemError
            self.is_faithful = False
        seen = simulate_possibilities(self._network, [claim.guard & claim.body for claim in plain])
        unverified = [claim for claim, is_seen in zip(plain, seen, strict=True) if not is_seen]
        for claim in unverified:
            _, elimination = self._network.lifted.plan_marginal((claim.body,))
            if find(t.OneOf, claim.body) or elimination.max_cells > limits.ELIMINATION_CELLS:
                raise UnsupportedProblemError
        return unverified

    def _build_counts(
        self, observations: Sequence[t.Formula], queries: Sequence[t.Formula], population: int
    ) -> list[CountFactor]:
        if not (atoms := self._find_count_atoms([*observations, *queries])):
            return []
        law_terms = [term for family in self._network.families for term in get_family_terms(family)]
        premise_individuals = find(t.Individual, *observations, *law_terms)
        named = find(t.Individual, *premise_individuals, *queries)
        vocabularies = [self._find_ancestor_words(body) for body in atoms]
        independent = self._model.prior.independent_words
        correlated = [word for vocabulary in vocabularies for word in vocabulary if word not in independent]
        if (
            len(named) > _MAX_COUNTED_NAMES
            or max(map(len, atoms.values())) > _MAX_COUNT_ATOMS
            or len(set(components([list(one) for one in vocabularies]))) < len(atoms)
            or len(correlated) > 1
            or self._theory.find_hidden_thresholds(correlated)
            or not all(words(body) and self._is_lifted_formula(body) for body in atoms)
            or not all(
                simulate_possibilities(self._network, [one for body in atoms for one in (body, ~body)])
            )
        ):
            raise UnsupportedProblemError
        self._check_words(word for vocabulary in vocabularies for word in vocabulary)
        # A share in a small group can be impossible, though its law is not.
        self.is_faithful &= not any(family.laws for family in self._network.lifted.families)
        anonymous = population - (len(named) - len(premise_individuals))
        return [CountFactor(body, some, named, anonymous, self._evidence) for body, some in atoms.items()]

    def _check_words(self, vocabulary: Iterable[str]) -> None:
        if not {norm.word for norm in self._theory.norms}.isdisjoint(vocabulary):
            raise UnsupportedProblemError

    def _expand_count(self, count: CountFactor) -> Iterator[Factor]:
        self._sizes.update({total: index + 1 for index, total in enumerate(count.totals)})
        for index, member in enumerate(count.members):
            variables = count.totals[index], member, count.totals[index + 1]
            yield Factor(variables, partial(_get_constant, build_addition_table(index + 1)), ())

        def compute_table(tables: Tables) -> Floats:
            return count.compute_table(tables.compute_marginal(self._network.lifted, (count.body,))[1])

        terms = [count.body, *self._network.find_governing_terms(words(count.body))]
        yield Factor(
            (count.totals[-1], *count.atoms), partial(Tables.get_cached, compute=compute_table), terms
        )

    def _find_factors(self, formulas: Iterable[Hashable]) -> Iterator[Factor]:
        for node in self._network.ground.find_ancestors(
            one for one in formulas if isinstance(one, t.Formula)
        ):
            atom = node.children[0]
            if isinstance(node, Given) and parse_count(atom):
                continue
            if isinstance(node, Given) and (
                find(t.Cosine, atom) or not (is_parameter(atom) or _is_identity(atom))
            ):
                raise UnsupportedProblemError
            if node not in self._factors:
                terms = _find_node_terms(node, self._network)
                self._check_words(words(*terms) if self._theory.norms else ())
                get_table = partial(Tables.get_factor, node=node)
                self._factors[node] = Factor((*node.parents, *node.children), get_table, terms)
            yield self._factors[node]

    def _build_query(self, query: t.Formula) -> Product:
        own = list(self._find_factors([query]))
        variables = {one for factor in own for one in factor.variables if one not in self._evidence}
        relevant = (
            factor
            for likelihood in self.likelihoods
            if any(not variables.isdisjoint(factor.variables) for factor in likelihood.factors)
            for factor in likelihood.factors
        )
        factors = list({id(factor): factor for factor in [*own, *relevant]}.values())
        # A factor that shares no unobserved variable with the query, even indirectly, cancels out.
        scopes: list[list[Hashable]] = [
            [query],
            *([one for one in f.variables if one not in self._evidence] for f in factors),
        ]
        connected = [
            factor for factor, group in zip(factors, components(scopes)[1:], strict=True) if not group
        ]
        return Product(connected, self._evidence, self._sizes, [query])


def _get_constant(table: Floats, _: Tables) -> Floats:
    return table


def _is_identity(atom: t.Formula) -> bool:
    return isinstance(atom, t.OneOf) and not any(individual.free for individual in atom.individuals)


def _names_a_referent(existence: Existence) -> bool:
    return isinstance(existence.body, t.OneOf)


def _find_term_atoms(terms: Iterable[t.Term]) -> list[t.Formula]:
    return find_atoms(*(term for term in terms if isinstance(term, t.Formula)))


def _build_evidence(observations: Sequence[t.Formula]) -> dict[Hashable, bool]:
    evidence: dict[Hashable, bool] = {}
    for literal in conjuncts(observations):
        variable, truth = (literal.body, False) if isinstance(literal, t.Not) else (literal, True)
        if evidence.setdefault(variable, truth) != truth:
            evidence[t.FALSE] = True
    return evidence


def _find_node_terms(node: Node, network: Network) -> list[t.Term]:
    """The atoms and parameters that the table of `node` is computed from."""
    match node:
        case Gate():
            return []
        case Instance():
            return _find_node_terms(node.family, network)
        case Family() if not node.has_closed_form:
            return [*get_family_terms(node), *network.find_governing_terms(words(*get_family_terms(node)))]
        case Family():
            inherited = (term for default in node.defaults for term in _find_node_terms(default, network))
            return [*inherited, *(term for law in node.laws for term in law.parameters)]
    atoms = [*node.children, *node.parents]
    return [*atoms, *network.find_governing_terms(words(*find(t.ExpectedDegree, *atoms)))]
