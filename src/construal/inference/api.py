"""`infer` and `distribution`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import overload

from construal import limits
from construal.display.shown import Results
from construal.errors import InputError
from construal.inference.distributions import estimate_distribution
from construal.inference.planner import check_other_parts, evaluate_queries
from construal.inference.preparation import (
    LearnedWords,
    LexiconSource,
    Path,
    Premises,
    PreparedInputs,
    ProgressCallback,
    Sentence,
    prepare_inputs,
    require_formula,
    validate_items,
    validate_premises,
)
from construal.inference.problem import Problem
from construal.inference.readings import create_reading_queries, list_readings
from construal.inference.results import Answer, Distribution
from construal.inference.typos import warn_of_typos
from construal.logic import Formula, Number
from construal.logic.terms import Term, as_number
from construal.worlds.theory import Theory
lazy from construal.inference.counterexample import find_counter_example


@overload
def infer(  # type: ignore[overload-overlap]
    premises: Premises,
    ask: Sentence,
    theory: Theory | str = ...,
    tolerance: float = ...,
    seed: int = ...,
    *,
    lexicon: Path | LearnedWords | None = ...,
    progress: ProgressCallback | None = ...,
    explain: bool = ...,
) -> Answer: ...
@overload
def infer(
    premises: Premises,
    ask: Iterable[Sentence],
    theory: Theory | str = ...,
    tolerance: float = ...,
    seed: int = ...,
    *,
    lexicon: Path | LearnedWords | None = ...,
    progress: ProgressCallback | None = ...,
    explain: bool = ...,
) -> Results[Answer]: ...
def infer(
    premises: Premises,
    ask: Sentence | Iterable[Sentence],
    theory: Theory | str = "finite",
    tolerance: float = 0.005,
    seed: int = 0,
    *,
    lexicon: Path | LearnedWords | None = None,
    progress: ProgressCallback | None = None,
    explain: bool = False,
) -> Answer | Results[Answer]:
    """The probability of a sentence given the premises, or of each sentence in a list.

    Args:
        premises: English sentences, or formulas and observations from `construal.logic`.
        ask: One sentence or formula, for one `Answer`; or several, for a list.
        theory: "finite", "classical", "bernardy2018", or a `Theory`.
        tolerance: The standard error to reach.
        seed: The same seed gives the same answer.
        lexicon: A TOML file that adds to the built-in lexicon, or the `Meanings` from `construal.learn`.
        progress: Called periodically with a `Progress`.
        explain: Whether to look for a `counter_example` to each question that is not entailed.

    Raises:
        InputError: A sentence, setting or file cannot be used.
        NoWorldError: No world was found for the premises; a `ConflictError` if none exists.
    """
    questions = validate_items(ask, "question", (str, Formula), limits.QUESTIONS)
    vocabulary, premise_list = LexiconSource.load(lexicon), validate_premises(premises)
    # Each question is read with the premises alone, so that it cannot change another's answer.
    all_prepared = [
        prepare_inputs(premise_list, [question], theory, tolerance, seed, vocabulary, progress)
        for question in questions
    ]
    advice = "Give it to construal.distribution, or to interpret."
    forms = [
        require_formula(question, prepared.questions[0], advice)
        for question, prepared in zip(questions, all_prepared, strict=True)
    ]
    if not questions:
        parsed_premises, _, _, settings = prepare_inputs(
            premise_list, [], theory, tolerance, seed, vocabulary, progress
        )
        check_other_parts(Problem(parsed_premises, [], settings.theory), (), settings)
    answers = []
    for index, (question, form, prepared) in enumerate(zip(questions, forms, all_prepared, strict=True)):
        (typo_notes,) = warn_of_typos(
            [form], [premise for _, premise in prepared.premises], vocabulary.learned_words
        )
        has_new_premises = not index or prepared.premises != all_prepared[index - 1].premises
        answer = _answer_question(str(question), form, prepared, explain, check_all_parts=has_new_premises)
        answers.append(replace(answer, notes=(*typo_notes, *answer.notes)))
    return answers[0] if isinstance(ask, str | Term) else Results(answers)


def _answer_question(
    sentence: str, form: Formula, prepared: PreparedInputs, explain: bool, check_all_parts: bool
) -> Answer:
    parsed_premises, _, text, settings = prepared
    premise_forms = tuple(premise for _, premise in parsed_premises)
    problem = Problem(parsed_premises, [form], settings.theory)
    auxiliary_queries = create_reading_queries([*premise_forms, form], problem)
    result, *auxiliary_results = evaluate_queries(
        problem, [*problem.queries, *auxiliary_queries.values()], settings, check_all_parts
    )
    probabilities = {
        condition: auxiliary_result.probability
        for condition, auxiliary_result in zip(auxiliary_queries, auxiliary_results, strict=True)
    }
    counter_example = None
    if explain and result.verdict != "entailed":
        counter_example = find_counter_example(parsed_premises, form, settings.theory, text.glossary)
    return Answer(
        sentence,
        result.probability,
        result.standard_error,
        result.verdict,
        result.notes,
        result.population,
        form,
        premise_forms,
        tuple(dict.fromkeys(list_readings([*parsed_premises, (sentence, form)], probabilities))),
        counter_example,
        result.method,
    )


def distribution(
    premises: Premises,
    number: Number | str,
    theory: Theory | str = "finite",
    tolerance: float = 0.005,
    seed: int = 0,
    *,
    lexicon: Path | LearnedWords | None = None,
    progress: ProgressCallback | None = None,
) -> Distribution:
    """The posterior of a degree, share, count, cosine or threshold from `construal.logic`.

    `number` can also be a question such as "How tall is Al?".
    The other arguments are as for `infer`. The tolerance applies to the mean, and is relative to the
    standard deviation where that is above 1.
    """
    vocabulary, questions = LexiconSource.load(lexicon), [number] if isinstance(number, Number | str) else []
    parsed_premises, forms, _, settings = prepare_inputs(
        premises, questions, theory, tolerance, seed, vocabulary, progress
    )
    if not forms or not isinstance(form := forms[0], Number):
        raise InputError(
            f"distribution takes a number, such as tall.degree(ann) or “How tall is Ann?”, not {number}"
        )
    problem = Problem(parsed_premises, [form], settings.theory)
    (query,) = problem.queries
    (typo_notes,) = warn_of_typos(
        [form], [premise for _, premise in parsed_premises], vocabulary.learned_words
    )
    parts = problem.find_parts(query)
    relevant_premises = problem.get_premises(parts, query.supposed)
    check_other_parts(problem, parts, settings)
    posterior = estimate_distribution(relevant_premises, as_number(query.term), settings)
    return replace(posterior, number=form, notes=(*typo_notes, *posterior.notes))
