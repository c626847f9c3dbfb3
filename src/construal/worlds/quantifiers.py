"""What quantifier words mean under a theory, in terms of existence and shares."""

import math
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from statistics import NormalDist

from construal.errors import InputError
from construal.logic import terms as t
from construal.logic.rewrite import factored, find, substitute, transform, words
from construal.worlds.theory import Theory

_QUANTIFIERS_WITHOUT_IMPORT = {"some", "no", "many", "often", "almost_no"}
NEGATIVE_QUANTIFIERS = {"no", "few", "rarely", "almost_no"}


def expand_quantifier(sentence: t.Quantified, theory: Theory) -> t.Formula:
    """The quantified `sentence` as an existence claim or a bound on a share, according to `theory`."""
    word, x, restrictor, scope = sentence.quantifier, sentence.variable, sentence.restrictor, sentence.scope
    setting = theory.thresholds.get(word)
    if setting is None:
        if theory.first_order:
            match word:
                case "some":
                    return t.Exists(x, restrictor & scope)
                case "no":
                    return ~t.Exists(x, restrictor & scope)
                case "every" | "generic":
                    return ~t.Exists(x, restrictor & ~scope)
        raise InputError(
            f"The theory {theory.name!r} has no threshold for the quantifier {word!r}. "
            f"Add one with theory.derive(thresholds={{{word!r}: 0.9}})."
        )
    threshold = t.Threshold(word, *setting) if isinstance(setting, tuple) else t.Constant(setting)
    share = t.Share(x, restrictor, ~scope if word in NEGATIVE_QUANTIFIERS else scope)
    if theory.first_order and (word in ("every", *NEGATIVE_QUANTIFIERS) or _is_generic_law(word, theory)):
        # These quantifiers only bound exceptions, so they hold where the share is undefined.
        return ~(share <= threshold)
    return share > threshold


def _is_generic_law(word: str, theory: Theory) -> bool:
    """Under laws, a generic does not say that its kind has members."""
    return word == "generic" and theory.uses_laws


def relax_thresholds[T: t.Term](term: T, theory: Theory) -> T:
    """`term` as the prover sees it: the threshold of a lenient quantifier can be any share."""
    lenient_thresholds = (node for node in find(t.Threshold, term) if node.name in theory.lenient_quantifiers)
    return substitute(term, {node: t.Threshold(node.name, 0.0, node.high) for node in lenient_thresholds})


def find_restrictor_claims(sentence: t.Term, ignored_quantifiers: Container[str] = ()) -> list[t.Formula]:
    """For each quantifier in `sentence`, the claim that its restrictor is not empty.

    Skips `ignored_quantifiers`, and the quantifiers of plain objects.
    """
    quantified = (node for node in find(t.Quantified, sentence) if node.quantifier not in ignored_quantifiers)
    subject_quantifiers = (
        node for node in quantified if node.restrictor != t.TRUE and not isinstance(node.scope, t.Related)
    )
    claims = (t.Exists(node.variable, node.restrictor) for node in subject_quantifiers)
    return [claim for claim in claims if not claim.free]


def find_presuppositions(premise: t.Term, theory: Theory) -> list[t.Formula]:
    """A premise's existential import, which survives negation and conditionals.

    An import is filtered where an antecedent or another disjunct raises that very question, as in
    "if John has children, all of his children are asleep" (Karttunen 1973).
    """
    if not theory.first_order or theory.textbook:
        return []
    exempt_quantifiers = _QUANTIFIERS_WITHOUT_IMPORT | ({"generic"} if theory.uses_laws else set())
    return list(dict.fromkeys(_project_imports(premise, frozenset(), exempt_quantifiers)))


def _project_imports(
    term: t.Term, supposed_words: frozenset[str], exempt_quantifiers: Container[str]
) -> Iterator[t.Formula]:
    if isinstance(term, t.Quantified) and term.quantifier not in exempt_quantifiers:
        claim = t.Exists(term.variable, term.restrictor)
        is_filtered = bool(supposed_words) and not supposed_words.isdisjoint(words(claim)[:1])
        if term.restrictor != t.TRUE and not claim.free and not is_filtered:
            yield claim
    for child in term.children:
        if child.nesting:
            yield from _project_imports(child, supposed_words, exempt_quantifiers)
            if isinstance(term, t.Implies | t.Or | t.Hedged):
                supposed_words |= _find_counted_words(child)


def _find_counted_words(term: t.Term) -> frozenset[str]:
    """The words whose members `term` says exist or do not exist, without presupposing them."""
    weak_restrictors = [
        node.restrictor for node in find(t.Quantified, term) if node.quantifier in _QUANTIFIERS_WITHOUT_IMPORT
    ]
    return frozenset(words(*weak_restrictors, *find(t.Count, term)))


def label_uses[T: t.Term](term: T, use_indices: Iterator[int]) -> T:
    """Label each noisy degree in `term` with the next of `use_indices`, for independent noise."""

    def rewrite_node(node: t.Term) -> t.Term:
        return replace(node, use=next(use_indices)) if isinstance(node, t.Degree) and node.noise else node

    return transform(term, rewrite_node)


def get_choice_threshold(choice: t.Chosen) -> t.Threshold:
    """The hidden threshold whose value selects the option of `choice`."""
    return t.Threshold(f"\0{choice.name}", 0, 1)


def expand_choice(choice: t.Chosen) -> t.Formula:
    """`choice` as a range of its hidden threshold, whose probability is the option's prior."""
    normals = map(NormalDist().inv_cdf, accumulate(choice.priors[:-1]))
    bin_edges = [round(1 / (1 + math.exp(-normal)), 6) for normal in normals]
    threshold, index = get_choice_threshold(choice), choice.index
    return t.all_of(
        [
            *(threshold > edge for edge in bin_edges[:index][-1:]),
            *(~(threshold > edge) for edge in bin_edges[index:][:1]),
        ]
    )


def combine_cases(conditions: Sequence[t.Formula], formulas: Sequence[t.Formula]) -> t.Formula:
    """A formula that asserts each of `formulas` under its condition, with shared conjuncts factored out.

    Args:
        conditions: Exhaustive cases.
        formulas: One for each condition.
    """
    shared, remainders = factored(formulas)
    pairs = zip(conditions, remainders, strict=True)
    return t.all_of([*shared, *(~condition | part for condition, remainder in pairs for part in remainder)])


def _create_population_error(theory: Theory, construct: str) -> InputError:
    return InputError(f"The theory {theory.name!r} cannot handle {construct}. Use the theory 'finite'.")


def expand[T: t.Term](term: T, theory: Theory) -> T:
    """`term` in the core logic that the evaluator and the prover support, according to `theory`."""

    def rewrite_node(node: t.Term) -> t.Term:
        if not theory.first_order and isinstance(node, t.Binder) and len(node.free) > 1:
            raise _create_population_error(theory, f"a quantifier that depends on two others, as in: {node}")
        match node:
            case t.Quantified():
                return expand_quantifier(node, theory)
            case t.Implies(antecedent, consequent):
                return ~antecedent | consequent
            case t.Proportion():
                return node.bounds
            case t.Chosen():
                return expand_choice(node)
            case t.Ambiguous(conditions, readings):
                return combine_cases(conditions, readings)
            case t.Hedged(word):
                raise InputError(f"“{word}” must qualify a whole statement, or what follows from an “if”.")
            case t.OneOf(entity, others) if entity in others:
                return t.TRUE
            case t.OneOf(t.Individual(), others) if not node.free and not find(t.Referent, node):
                return t.FALSE
            case t.OneOf(t.Individual() as individual, others) if node.free:
                return t.any_of(t.OneOf(other, (individual,)) for other in others)
            case t.Greater(t.Degree() as left, right, strict) if left == right:
                return t.FALSE if strict else t.TRUE
            case t.OneOf() if not theory.first_order and node.free:
                return t.FALSE  # one point has no mass
            case t.Count() if not theory.first_order:
                raise InputError(
                    f"The theory {theory.name!r} has no population to count. "
                    "Ask about a share, or use 'finite'."
                )
            case t.Mean() if not theory.first_order:
                return t.Threshold(str(node), -3, 3)
            case t.Related() | t.Amount() if not theory.first_order:
                raise _create_population_error(theory, f"relations or units, as in: {node}")
        return node

    return transform(term, rewrite_node)
