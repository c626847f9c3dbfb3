"""Replaces a verb and its object with one predicate, where no other term depends on their structure.

"Chases mice" then has the prior of any other property, and needs no table of tuples.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from construal.logic import terms as t
from construal.logic.rewrite import (
    collect_matches,
    conjuncts,
    find,
    is_sign,
    substitute,
    subterms,
    transform,
    words,
)
from construal.logic.vocabulary import Predicate

_SUBJECT = t.Individual("·")
_EXISTENTIAL_QUANTIFIERS = {"some", "most", "many", "generic"}


class _Phrase(NamedTuple):
    name: str
    atom: t.Related
    nouns: tuple[t.Formula, ...]
    """The conjuncts that restrict the object."""
    entailment: t.Formula | None
    """Everything that the phrase entails about `nouns`, or None if that has no simple form."""

    @property
    def required_words(self) -> set[str]:
        return set(words(*filter(is_sign, self.nouns)))


def abbreviate_relations[T: t.Term](terms: Sequence[T], first_order: bool) -> list[T]:
    """Terms with the same entailments as `terms`, and fewer relations.

    Args:
        terms: All the terms of a problem.
        first_order: Whether the theory has a finite domain.
    """
    if not find(t.Related, *terms):
        return list(terms)
    terms = _abbreviate_phrases(terms, first_order)
    # "Is liked by Ann" can be a predicate too.
    atoms = [atom for atom in find(t.Related, *terms) if len(atom.arguments) == 2]
    converse_words = {atom.word for atom in atoms if atom.free} - {
        atom.word for atom in atoms if atom.arguments[0].free
    }
    converses: dict[t.Term, t.Term] = {
        atom: t.Related(f"{atom.word}\0", atom.arguments[::-1])
        for atom in atoms
        if atom.word in converse_words
    }
    return (
        _abbreviate_phrases([substitute(term, converses) for term in terms], first_order)
        if converses
        else terms
    )


def is_pair_word(word: str) -> bool:
    """Whether `word` abbreviates a relation whose other arguments are names, as "likes Bob" does."""
    return word.endswith(")") and f"({_SUBJECT}, " in word and not re.match(r"\S+ x ", word)


def _abbreviate_phrases[T: t.Term](terms: Sequence[T], first_order: bool) -> list[T]:
    phrases: dict[t.Term, _Phrase] = {}
    outer_nodes = [node for term in terms for node in collect_matches(term, _parse_phrase, phrases)]
    external_words = set(words(*(node for node in outer_nodes if isinstance(node, t.Degree | t.Cosine))))
    external_relations = {node.roles for node in outer_nodes if isinstance(node, t.Related)}
    by_relation: dict[tuple[str, ...], dict[str, _Phrase]] = defaultdict(dict)
    for phrase in phrases.values():
        if phrase.atom.arguments[0].free or phrase.name not in by_relation[phrase.atom.roles]:
            by_relation[phrase.atom.roles][phrase.name] = phrase
    # Without an equation or a count, it cannot matter whether two descriptions have one referent.
    may_corefer = bool(find(t.OneOf, *terms) or find(t.Count, *terms)) or not first_order
    # The nouns of a retained relation are external to the other relations.
    while retained_relations := [
        roles
        for roles, relation_phrases in by_relation.items()
        if roles in external_relations
        or not _are_independent(list(relation_phrases.values()), external_words, first_order, may_corefer)
    ]:
        for roles in retained_relations:
            external_words.update(
                words(*(noun for phrase in by_relation.pop(roles).values() for noun in phrase.nouns))
            )

    def rewrite_node(node: t.Term) -> t.Term:
        phrase = phrases.get(node)
        if phrase is None or phrase.atom.roles not in by_relation:
            return node
        predication = Predicate(phrase.name)(phrase.atom.arguments[0])
        has_external_noun = first_order and not external_words.isdisjoint(words(*phrase.nouns))
        return (
            predication & phrase.entailment
            if has_external_noun and phrase.entailment is not None
            else predication
        )

    return [transform(term, rewrite_node) for term in terms]


def _are_independent(
    phrases: Sequence[_Phrase], external_words: set[str], first_order: bool, may_corefer: bool
) -> bool:
    """Whether the `phrases` of one relation can hold of an individual in any combination."""
    if any(
        phrase.entailment is None
        and not (phrase.required_words and external_words.isdisjoint(words(*phrase.nouns)))
        for phrase in phrases
    ):
        return False
    word_counts = Counter(word for phrase in phrases for word in words(*phrase.nouns))
    unique_words = [{word for word in phrase.required_words if word_counts[word] == 1} for phrase in phrases]
    has_named_objects = [not phrase.atom.free - phrase.atom.arguments[0].free for phrase in phrases]
    if len(phrases) == 1 or not all(
        phrase_words or is_named
        for phrase_words, is_named in zip(unique_words, has_named_objects, strict=True)
    ):
        return len(phrases) == 1
    # Facts among names stay a relation, so that liking Bob makes liking Cy likelier. That costs little.
    is_quantified = not first_order or any(phrase.atom.arguments[0].free for phrase in phrases)
    has_distinct_objects = [
        is_named and is_quantified and not (may_corefer and find(t.Referent, *phrase.atom.arguments[1:]))
        for phrase, is_named in zip(phrases, has_named_objects, strict=True)
    ]
    external_phrases = [
        is_named
        for phrase_words, is_named in zip(unique_words, has_distinct_objects, strict=True)
        if phrase_words <= external_words
    ]
    return len(external_phrases) <= 1 or all(external_phrases)


def _parse_phrase(node: t.Term) -> _Phrase | None:
    match node:
        case t.Related():
            object_, parts = None, [t.as_formula(node)]
        case t.Quantified(_, object_, restrictor, t.Related() as scope):
            parts = [*conjuncts([restrictor]), scope]
        case t.Greater(t.Count(object_, body), t.Constant()) | t.Greater(
            t.Constant(), t.Count(object_, body)
        ):
            parts = list(conjuncts([body]))
        case _:
            return None
    *nouns, atom = parts or [t.TRUE]
    if not isinstance(atom, t.Related) or any(
        isinstance(subterm, t.Related | t.Individual) for subterm in subterms(*nouns)
    ):
        return None
    subject, *objects = atom.arguments
    free_objects = [entity for entity in objects if entity.free]
    if (
        free_objects != ([object_] if object_ else [])
        or subject == object_
        or any(noun.free != {object_} for noun in nouns)
    ):
        return None
    entailment: t.Formula | None = None
    match node:
        case t.Related():
            entailment = t.TRUE
        case t.Quantified(word, variable) if word in _EXISTENTIAL_QUANTIFIERS:
            entailment = t.Exists(variable, t.all_of(nouns))
        case t.Greater(t.Count(variable), t.Constant(value) as lower_bound, strict) if value > 0:
            entailment = t.Greater(t.Count(variable, t.all_of(nouns)), lower_bound, strict)
    name = str(substitute(node, {atom: t.Related(atom.word, (_SUBJECT, *objects))}))
    return _Phrase(name, atom, tuple(nouns), entailment)
