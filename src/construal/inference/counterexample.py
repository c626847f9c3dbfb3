"""A small world in which the premises are true and a conclusion is false."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from construal.english import Glossary
from construal.inference.problem import Premise, Problem, resolve_referents
from construal.inference.referents import Identities
from construal.inference.world_description import describe_world
from construal.logic import terms as t
from construal.logic.rewrite import find, is_sign, substitute, words
from construal.proof.examples import find_example, remove_noise
from construal.worlds.quantifiers import get_choice_threshold
from construal.worlds.theory import Theory

_MAX_PREFERENCES = 400
_CUT_OFFSET = 1e-7
"""Less than the distance between any two of a random choice's cuts."""


def find_counter_example(
    stated: Sequence[tuple[str, t.Formula | t.Observation]],
    question: t.Formula,
    theory: Theory,
    glossary: Glossary,
) -> tuple[str, ...] | None:
    """Describe a world in which the premises are true and `question` is false; None if none is found.

    Args:
        stated: Each premise's text and logical form, before expansion.
        question: The logical form of the question.
        theory: The semantic theory. Only a first-order one has counter-examples.
        glossary: The English phrases for the words.
    """
    if not theory.first_order:
        return None
    problem = Problem(stated, [question], theory, abbreviated=False)
    (query,) = problem.queries
    if query.hedge is not None:
        return None
    premises = problem.get_premises(problem.parts, query.suppositions)
    return build_counter_example(premises, t.as_formula(query.term), theory, glossary)


def build_counter_example(
    premises: Sequence[Premise], conclusion: t.Formula, theory: Theory, glossary: Glossary
) -> tuple[str, ...] | None:
    """The sentences that describe a verified counter-example, or None if none is found.

    Args:
        premises: The expanded premises.
        conclusion: The expanded formula to falsify.
        theory: The semantic theory.
        glossary: The English phrases for the words, and their meaning postulates.
    """
    premises, (conclusion,), identities = resolve_referents(premises, [conclusion], theory)
    formulas = [form for premise in premises for form in (*premise.assertions, *premise.presuppositions)]
    formulas = list(dict.fromkeys(map(remove_noise, [*formulas, ~conclusion])))
    vocabulary = set(words(*formulas))
    postulates = [postulate for postulate in glossary.postulates() if vocabulary.issuperset(words(postulate))]
    preferences = islice(_generate_preferences(formulas, identities, glossary), _MAX_PREFERENCES)
    if (model := find_example([*formulas, *postulates], list(preferences))) is None:
        return None
    return describe_world(model, formulas, remove_noise(conclusion), identities, glossary)


def _generate_preferences(
    formulas: Sequence[t.Formula], identities: Identities, glossary: Glossary
) -> Iterator[t.Formula]:
    """Soft constraints that make a model easier to read, in decreasing priority."""
    yield from (options[0][0] for options in identities.options.values())  # each referent is a new individual
    yield from _generate_other_readings(formulas, identities)
    for threshold in find(t.Threshold, *formulas):
        if not _is_choice_variable(threshold):
            yield threshold.equals(round((threshold.low + threshold.high) / 2, 6))
    for word, arity in dict.fromkeys((atom.word, len(atom.arguments)) for atom in find(t.Related, *formulas)):
        for first, second in combinations(range(arity), 2):
            arguments = tuple(t.Variable(first if index == second else index) for index in range(arity))
            reflexive: t.Formula = t.Related(word, arguments)
            for variable in dict.fromkeys(arguments):
                reflexive = t.Exists(variable, reflexive)
            yield ~reflexive

    signs = (find(t.Degree, atom)[0] for atom in find(t.Greater, *formulas) if is_sign(atom) and atom.free)
    quantified_words = list(dict.fromkeys(degree.word for degree in signs))
    nouns = [word for word in quantified_words if glossary.is_noun(word)]
    other_words = [word for word in quantified_words if word not in nouns]
    variable, names = t.Variable(0), find(t.Individual, *formulas)
    for share in find(t.Share, *formulas):  # "penguins are birds" has no exception unless one is needed
        if not share.free and is_sign(share.scope) and words(share.scope)[0] in nouns:
            yield ~t.Exists(share.variable, share.restrictor & ~share.scope)
    yield from (~(t.Degree(noun, name) > 0) for noun in nouns for name in names)
    yield from (_exclude_overlap(variable, *pair) for pair in combinations(nouns, 2))
    yield from (~(t.Degree(word, name) > 0) for word in other_words for name in names)
    yield from (_exclude_overlap(variable, noun, word) for noun in nouns for word in other_words)
    yield from (_exclude_overlap(variable, *pair) for pair in combinations(other_words, 2))


def _is_choice_variable(threshold: t.Threshold) -> bool:
    """Whether `threshold` encodes a random choice, as those from `get_choice_threshold` do."""
    return threshold.name.startswith("\0")


def _exclude_overlap(variable: t.Variable, first: str, second: str) -> t.Formula:
    return ~t.Exists(variable, (t.Degree(first, variable) > 0) & (t.Degree(second, variable) > 0))


def _generate_other_readings(formulas: Sequence[t.Formula], identities: Identities) -> Iterator[t.Formula]:
    """For each choice among readings, that the formulas hold whichever option it takes."""
    referent_choice_variables = {
        get_choice_threshold(t.Chosen(referent.name, (), 0)) for referent in identities.options
    }
    cuts: dict[t.Threshold, list[float]] = {}
    for atom in find(t.Greater, *formulas):
        match atom.left, atom.right:
            case t.Threshold() as choice_variable, t.Constant(cut) if (
                _is_choice_variable(choice_variable) and choice_variable not in referent_choice_variables
            ):
                cuts.setdefault(choice_variable, []).append(float(cut))
    for choice_variable, values in cuts.items():
        ambiguous = t.all_of(formula for formula in formulas if choice_variable in find(t.Threshold, formula))
        choice_values = [0.0, *(cut + _CUT_OFFSET for cut in values)]
        yield t.all_of(substitute(ambiguous, {choice_variable: t.Constant(value)}) for value in choice_values)
