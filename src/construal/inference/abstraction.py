"""The sampler's view of phrases that laws could not otherwise govern. The prover sees the full forms.

A closed phrase that nothing looks inside, such as "there is a fire", becomes one proposition. The phrases of
a relation and a noun, such as "owns a car", "owns ten cars" and "owns every car", become cuts on one scale of
the subject, which laws link to the facts about named pairs.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from construal.graphs import components
from construal.logic import terms as t
from construal.logic.rewrite import (
    bind,
    collect_matches,
    conjuncts,
    contains_kind,
    find,
    find_quantifiers,
    map_children,
    substitute,
    subterms,
    transform,
    words,
)
from construal.worlds.laws.atoms import PLACEHOLDER, replace_variable

_OBJECT = t.Variable("object")
_STEEPNESS = 1.5
"""The cut for a count is this times its logarithm: whoever has one has ten with probability 0.015."""
_PROPORTIONAL_CUTS = {"many": 1.2, "generic": 1.5, "most": 1.5, "almost_all": 2.0, "every": 2.5}
_PAIR_PROBABILITIES = {"many": 0.8, "generic": 0.9, "most": 0.75, "almost_all": 0.95}
"""The probability that a phrase's quantifier covers a given member of its noun."""
_UPWARD_QUANTIFIERS = {"every", "almost_all", "most", "many", "generic", "usually", "often"}
_CUT_RANGE = 2.0
"""In standard deviations from a word's mean degree."""
_MAX_NEEDED_PHRASES = 8
_MAX_RULE_INSTANCES = 400


class Abstraction(NamedTuple):
    statements: list[t.Formula]
    others: list[t.Formula | t.Number]
    links: list[t.Formula]
    """Further statements, which tie facts about named pairs to the scales."""
    pair_words: list[str]
    """The predicates that stand for a relation with a named object."""


class _Phrase(NamedTuple):
    pattern: t.Related
    """The relation, with placeholders for the subject and the object."""
    noun: t.Formula
    subject: t.Entity
    quantifier: str
    cut: float
    is_positive: bool

    @property
    def word(self) -> str:
        return f"{self.pattern} [{self.noun}]"

    def build_atom(self, subject: t.Entity) -> t.Formula:
        return t.Degree(self.word, subject) > self.cut


def abstract_phrases(
    statements: Sequence[t.Formula], others: Sequence[t.Formula | t.Number], fixed_words: Collection[str]
) -> Abstraction:
    """Rewrite the unexpanded premises in `statements`, and the `others` that must agree with them.

    The means of `fixed_words`, which are correlated with their classes, stay as they are.
    """
    abstraction = Abstraction(list(statements), list(others), [], [])
    if find(t.Related, *statements, *others):
        abstraction = _abstract_relations(statements, others)
    statements = [t.all_of(map(_separate_classes, conjuncts([one]))) for one in abstraction.statements]
    return _abstract_propositions(_abstract_means(abstraction._replace(statements=statements), fixed_words))


def _abstract_means(abstraction: Abstraction, fixed_words: Collection[str]) -> Abstraction:
    """Replace each open class's mean degree by its expectation, which needs no population."""
    terms = [*abstraction.statements, *abstraction.others]
    if not (means := find(t.Mean, *terms)):
        return abstraction
    quantifiers = find_quantifiers(*abstraction.statements)
    governed = set(words(*(one.scope for one in quantifiers if getattr(one, "quantifier", "") != "some")))
    # A law cannot shift a scale by reference to a mean that it shifts too.
    circular = governed.intersection(mean.degree.word for mean in find(t.Mean, *quantifiers))
    excluded = {*fixed_words, *circular, *words(*find(t.Count, *abstraction.statements))}
    replacements: dict[t.Term, t.Term] = {
        mean: t.ExpectedDegree(
            replace_variable(mean.members, mean.variable, PLACEHOLDER), replace(mean.degree, of=PLACEHOLDER)
        )
        for mean in means
        if mean.nesting == 1
        and not mean.free
        and not contains_kind(mean, t.Related, t.OneOf)
        and excluded.isdisjoint(words(mean))
    }
    return _substitute_terms(abstraction, replacements)


def _substitute_terms(abstraction: Abstraction, replacements: Mapping[t.Term, t.Term]) -> Abstraction:
    return abstraction._replace(
        statements=[substitute(statement, replacements) for statement in abstraction.statements],
        others=[substitute(other, replacements) for other in abstraction.others],
    )


def _separate_classes(statement: t.Formula) -> t.Formula:
    """ "Most A are taller than every B" says that most A are above some cut, and that no B is."""
    match statement:
        case t.Ambiguous(conditions, readings):
            return t.Ambiguous(conditions, tuple(map(_separate_classes, readings)))
        case t.Quantified(
            first, x, subjects, t.Quantified(second, y, standards, t.Greater() as comparison)
        ) if {first, second} <= _UPWARD_QUANTIFIERS and standards.free <= {y}:
            degrees = [side for side in comparison.children if isinstance(side, t.Degree) and not side.noise]
            if {degree.of for degree in degrees} == {x, y} and len(words(comparison)) == 1:
                cut = t.Threshold(f"\0cut {statement}", -_CUT_RANGE, _CUT_RANGE)
                higher, lower = (t.Amount(degree, 0, 1, "") > cut for degree in degrees)
                scopes = {degrees[0].of: higher, degrees[1].of: ~lower}
                return t.Quantified(first, x, subjects, scopes[x]) & t.Quantified(
                    second, y, standards, scopes[y]
                )
    return statement


def _abstract_propositions(abstraction: Abstraction) -> Abstraction:
    statements, others = abstraction.statements, abstraction.others
    laws = [node for statement in statements for node in subterms(statement) if _is_ground_law(node)]
    terms = [*statements, *others, *abstraction.links]
    replacements: dict[t.Term, t.Term] = {}
    for proposition in dict.fromkeys(one for law in laws for one in _find_propositions(law)):
        atom = t.Degree(str(proposition), PLACEHOLDER) > 0
        own: dict[t.Term, t.Term] = {proposition: atom}
        if isinstance(proposition, t.Quantified):
            own[t.Quantified("no", *proposition.fields[1:])] = ~atom
        if set(words(proposition)).isdisjoint(words(*(substitute(term, own) for term in terms))):
            replacements |= own
    return _substitute_terms(abstraction, replacements)


def _is_ground_law(node: t.Term) -> bool:
    return isinstance(node, t.Implies | t.Hedged) and not node.free


def _find_propositions(term: t.Term) -> Iterator[t.Formula]:
    """The existence claims and comparisons in `term` that could be true or false, whatever else is."""
    match term:
        case t.Quantified("some" | "no", variable, restrictor, scope):
            literals = list(conjuncts([restrictor, scope]))
            atoms = {literal.body if isinstance(literal, t.Not) else literal for literal in literals}
            if atoms and len(set(words(*atoms))) >= len(literals) and not find(t.OneOf, term):
                yield t.Quantified("some", variable, restrictor, scope)
        case t.Greater(t.Degree() as first, t.Degree() as second) if first != second:
            yield term
        case t.And() | t.Or() | t.Not() | t.Implies() | t.Hedged():
            for child in term.children:
                yield from _find_propositions(child)


def _parse_phrase(node: t.Term) -> _Phrase | None:
    """`node` as a quantifier over one noun and one relation, if it is one."""
    is_positive = True
    match node:
        case t.Quantified("some" | "no" as word, variable, restrictor, scope):
            quantifier, cut, parts, is_positive = "some", 0.0, [restrictor, scope], word == "some"
        case t.Exists(variable, body):
            quantifier, cut, parts = "some", 0.0, [body]
        case t.Quantified(quantifier, variable, restrictor, t.Related() as scope) if (
            quantifier in _PROPORTIONAL_CUTS
        ):
            cut, parts = _PROPORTIONAL_CUTS[quantifier], [restrictor, scope]
        case t.Greater(t.Count(variable, body), t.Constant(value), strict) if value >= 0 + (not strict):
            quantifier, cut, parts = "count", _get_count_cut(value, strict), [body]
        case t.Greater(t.Constant(value), t.Count(variable, body), strict) if value >= 0 + strict:
            quantifier, cut, parts, is_positive = "count", _get_count_cut(value, not strict), [body], False
        case _:
            return None
    literals = list(conjuncts(parts))
    atoms = [literal for literal in literals if isinstance(literal, t.Related)]
    nouns = [literal for literal in literals if literal not in atoms]
    is_plain = all(
        noun.free == {variable} and not contains_kind(noun, t.Related, t.Binder, t.OneOf) for noun in nouns
    )
    if len(atoms) != 1 or not is_plain or atoms[0].arguments.count(variable) != 1:
        return None
    if quantifier in _PROPORTIONAL_CUTS and atoms[0] != parts[-1]:
        return None
    subject, *named = sorted(
        (one for one in atoms[0].arguments if one != variable), key=lambda one: not one.free
    )
    if any(one.free or one == subject for one in named):
        return None
    pattern = substitute(atoms[0], {subject: PLACEHOLDER, variable: _OBJECT})
    noun = replace_variable(t.all_of(sorted(nouns, key=str)), variable, _OBJECT)
    return _Phrase(pattern, noun, subject, quantifier, cut, is_positive)


def _get_count_cut(value: t.Exact, strict: bool) -> float:
    return _STEEPNESS * math.log(math.floor(value) + 1 if strict else math.ceil(value))


def _weaken_inverse_scope(term: t.Term) -> t.Term:
    """ "Some cat is such that every dog chased it" becomes the other reading, which it entails."""
    if isinstance(term, t.Ambiguous):
        return t.Ambiguous(term.conditions, tuple(_find_surface_scope(one, term) for one in term.readings))
    return term


def _find_surface_scope(reading: t.Formula, sentence: t.Ambiguous) -> t.Formula:
    match reading:
        case t.Quantified("some", outer, noun, t.Quantified("every", inner, restrictor, t.Related() as atom)):

            def build_scope(subject: t.Entity) -> t.Formula:
                relation = replace_variable(atom, inner, subject)
                variable, bodies = bind(*(partial(replace_variable, one, outer) for one in (noun, relation)))
                return t.Quantified("some", variable, *bodies)

            variable, bodies = bind(partial(replace_variable, restrictor, inner), build_scope)
            surface = t.Quantified("every", variable, *bodies)
            return surface if surface in sentence.readings else reading
    return reading


def _parse_rule(statement: t.Formula) -> tuple[list[t.Variable], t.Formula] | None:
    """A universal statement about several variables, as those variables and a conditional."""
    variables, conditions, body = [], [], statement
    while isinstance(body, t.Implies) or (isinstance(body, t.Quantified) and body.quantifier == "every"):
        variables += [body.variable] if isinstance(body, t.Quantified) else []
        *_, condition, body = (child for child in body.children if isinstance(child, t.Formula))
        conditions.append(condition)
    is_relational = any(
        len(atom.free) > 1 for atom in find(t.Related, *conditions) if atom.free <= set(variables)
    )
    literals = [literal.body if isinstance(literal, t.Not) else literal for literal in conjuncts([body])]
    if len(variables) > 1 and is_relational and all(isinstance(literal, t.Related) for literal in literals):
        return variables, t.all_of(conditions).implies(body)
    return None


def _instantiate_rules(
    statements: Sequence[t.Formula], others: Sequence[t.Term]
) -> tuple[list[t.Formula], set[str]]:
    """`statements`, with rules applied to the named individuals where only those can be affected."""
    rules = {statement: rule for statement in statements if (rule := _parse_rule(statement))}
    remainder = [*(statement for statement in statements if statement not in rules), *others]
    concluded = {atom.word for _, rule in rules.values() for atom in find(t.Related, rule.children[1])}
    names = find(t.Individual, *statements, *others)
    is_observable = any(atom.free and atom.word in concluded for atom in find(t.Related, *remainder))
    if (
        is_observable
        or sum(len(names) ** len(variables) for variables, _ in rules.values()) > _MAX_RULE_INSTANCES
    ):
        return list(statements), set()

    def generate_instances(variables: list[t.Variable], rule: t.Formula) -> Iterator[t.Formula]:
        for individuals in product(names, repeat=len(variables)):
            instance = rule
            for variable, individual in zip(variables, individuals, strict=True):
                instance = replace_variable(instance, variable, individual)
            yield instance

    return [
        t.all_of(generate_instances(*rules[one])) if one in rules else one for one in statements
    ], concluded


def _narrow_scope(node: t.Term) -> t.Term:
    """Move out of an existential quantifier the conjuncts that do not mention its variable."""
    if isinstance(node, t.Exists) or (isinstance(node, t.Quantified) and node.quantifier == "some"):
        literals = list(conjuncts(node.bodies))
        if outer := [literal for literal in literals if node.variable not in literal.free]:
            return t.all_of(
                [*outer, t.Exists(node.variable, t.all_of(one for one in literals if one not in outer))]
            )
    return node


def _abstract_relations(
    statements: Sequence[t.Formula], others: Sequence[t.Formula | t.Number]
) -> Abstraction:
    weakened = [t.as_formula(_weaken_inverse_scope(statement)) for statement in statements]
    instantiated, concluded = _instantiate_rules(weakened, others)
    instantiated = [transform(statement, _narrow_scope) for statement in instantiated]
    narrowed = [transform(other, _narrow_scope) for other in others]
    phrases: dict[t.Term, _Phrase] = {}
    outside = [
        node for term in [*instantiated, *narrowed] for node in collect_matches(term, _parse_phrase, phrases)
    ]
    pairs = [node for node in dict.fromkeys(outside) if isinstance(node, t.Related)]
    by_relation: dict[str, dict[_Phrase, None]] = defaultdict(dict)
    for phrase in phrases.values():
        by_relation[phrase.pattern.word][phrase._replace(subject=PLACEHOLDER, is_positive=True)] = None
    in_laws = (find(t.Related, node) for node in subterms(*instantiated) if _is_ground_law(node))
    candidates = {*by_relation, *(atom.word for atoms in in_laws for atom in atoms)}
    counted = set(words(*(node for node in outside if isinstance(node, t.Count | t.OneOf))))
    noun_groups = _group_linked_words(instantiated, phrases)
    abstracted = {
        word
        for word in candidates - {atom.word for atom in pairs if atom.free}
        if _are_independent(list(by_relation[word]), counted, noun_groups)
    }
    if not concluded <= abstracted or not abstracted:
        return Abstraction(list(statements), list(others), [], [])

    def rewrite_term(term: Any) -> Any:
        if (phrase := phrases.get(term)) and phrase.pattern.word in abstracted:
            atom = phrase.build_atom(phrase.subject)
            return atom if phrase.is_positive else ~atom
        if isinstance(term, t.Related) and term.word in abstracted:
            return _build_pair_atom(term)
        return map_children(term, rewrite_term)

    pairs = [atom for atom in pairs if atom.word in abstracted]
    links = [
        link
        for atom in pairs
        for phrase in by_relation[atom.word]
        for link in _link_pair(atom, phrase, len(by_relation[atom.word]) <= _MAX_NEEDED_PHRASES)
    ]
    # The weakened reading only serves a relation that is abstracted.
    chosen = (
        new if abstracted.intersection(atom.word for atom in find(t.Related, old)) else old
        for old, new in zip(statements, instantiated, strict=True)
    )
    pair_words = words(*map(_build_pair_atom, pairs))
    return Abstraction(list(map(rewrite_term, chosen)), list(map(rewrite_term, narrowed)), links, pair_words)


def _group_linked_words(statements: Sequence[t.Formula], phrases: dict[t.Term, _Phrase]) -> dict[str, int]:
    """For each word, its group among those that general statements connect outside any phrase."""
    general = (part for part in conjuncts(statements) if part.nesting)
    mentions = [
        words(substitute(part, dict.fromkeys(set(subterms(part)) & phrases.keys(), t.TRUE)))
        for part in general
    ]
    return {word: group for some, group in zip(mentions, components(mentions), strict=True) for word in some}


def _are_independent(phrases: Sequence[_Phrase], counted: set[str], groups: dict[str, int]) -> bool:
    """Whether the scales of one relation's `phrases` say nothing of each other, nor depend on a count."""
    nouns = list(dict.fromkeys(phrase.noun for phrase in phrases))
    linked = [[groups.get(word, word) for word in words(noun)] for noun in nouns]
    is_overlapping = len(set(components(linked))) < len(nouns) or (t.TRUE in nouns and len(nouns) > 1)
    has_one_pattern = len({phrase.pattern for phrase in phrases}) <= 1
    return has_one_pattern and not is_overlapping and counted.isdisjoint(words(*nouns))


def _build_pair_atom(atom: t.Related) -> t.Formula:
    subject, *objects = atom.arguments
    return t.Degree(str(t.Related(atom.word, (PLACEHOLDER, *objects))), subject) > 0


def _link_pair(atom: t.Related, phrase: _Phrase, is_from_phrase: bool) -> Iterator[t.Formula]:
    """The laws between a fact about named individuals, `atom`, and a `phrase` of its relation.

    If `is_from_phrase`, the fact needs the phrase, and so is likelier where a law makes the phrase likelier.
    Otherwise it only implies the phrase, since needing those of many nouns would all but rule it out.
    """
    roles: dict[Any, Any] = dict(zip(phrase.pattern.arguments, atom.arguments, strict=False))
    if substitute(phrase.pattern, roles) != atom:
        return
    is_member, fact = replace_variable(phrase.noun, _OBJECT, roles[_OBJECT]), _build_pair_atom(atom)
    if phrase.quantifier not in _PROPORTIONAL_CUTS:
        has_any = phrase._replace(cut=0.0).build_atom(roles[PLACEHOLDER])
        yield (is_member & ~has_any).implies(~fact) if is_from_phrase else (fact & is_member).implies(has_any)
        return
    condition = phrase.build_atom(roles[PLACEHOLDER]) & is_member
    if probability := _PAIR_PROBABILITIES.get(phrase.quantifier):
        is_covered = t.Degree(f"{phrase.quantifier} {phrase.word} covers {atom}", PLACEHOLDER) > 0
        yield t.Hedged(f"{probability:g}", probability, 0.1, t.TRUE, is_covered)
        condition &= is_covered
    yield condition.implies(fact)
