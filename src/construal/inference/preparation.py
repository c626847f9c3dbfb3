"""Validating a call's arguments, and parsing its English."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, Protocol, runtime_checkable

from construal import limits
from construal.arguments import checked_seed
from construal.english import Lexicon, Text, load_lexicon, read, split_sentences
from construal.errors import InputError, LimitError
from construal.inference.settings import Settings
from construal.logic import Formula, Number, Observation
from construal.logic.rewrite import check_size
from construal.logic.terms import Term, real
from construal.sampling.estimate import Progress, validate_progress_callback
from construal.worlds.theory import Norm, Theory, as_theory

Sentence = str | Formula
Premises = Sentence | Observation | Iterable[Sentence | Observation]
Path = str | os.PathLike[str]
ProgressCallback = Callable[[Progress], None]


@runtime_checkable
class LearnedWords(Protocol):
    """Words learnt from a table, as `construal.learn` gives them."""

    lexicon: Lexicon
    apply: Callable[[Sequence[Term], Theory], tuple[list[Term], Theory]]

    @property
    def words(self) -> dict[str, str]: ...


class LexiconSource(NamedTuple):
    lexicon: Lexicon
    learned: LearnedWords | None = None

    @staticmethod
    def load(source: Path | LearnedWords | Lexicon | None) -> LexiconSource:
        if isinstance(source, Lexicon):
            return LexiconSource(source)
        if source is None or isinstance(source, str | os.PathLike):
            return LexiconSource(load_lexicon(source))
        if not isinstance(source, LearnedWords):
            raise InputError(
                f"lexicon must be a file's path, or what construal.learn gives, not {source!r:.60}."
            )
        return LexiconSource(source.lexicon, source)

    @property
    def learned_words(self) -> list[str]:
        return list(self.learned.words.values()) if self.learned else []


class PreparedInputs(NamedTuple):
    premises: list[tuple[str, Formula | Observation]]
    """Each premise's text and logical form."""
    questions: list[Formula | Number]
    text: Text
    settings: Settings


def prepare_inputs(
    premises: Premises,
    questions: Sequence[Sentence | Number],
    theory: Theory | str,
    tolerance: float,
    seed: int,
    words: LexiconSource,
    progress: ProgressCallback | None,
    alternatives: Sequence[str] = (),
) -> PreparedInputs:
    """Validate a call's arguments, and parse its English into logical forms.

    Args:
        premises: Sentences, formulas and observations.
        questions: Sentences, formulas and numbers.
        theory: A `Theory` or its name. The result has it extended with what the lexicon and text declare.
        tolerance: The target standard error.
        seed: The seed of the random number generator.
        words: The lexicon, and any learned words.
        progress: The progress callback, if any.
        alternatives: Alternative utterances to parse with the same vocabulary.
    """
    tolerance, seed, lexicon = validate_tolerance(tolerance), checked_seed(seed), words.lexicon
    premise_items = validate_premises(premises)
    theory = as_theory(theory).derive(thresholds=lexicon.thresholds)
    premise_texts, question_texts = (
        [item for item in group if isinstance(item, str)] for group in (premise_items, questions)
    )
    text = read(premise_texts, question_texts, lexicon, alternatives, theory.textbook)
    theory = theory.derive(nouns=theory.nouns | text.nouns, positive_words=text.positive_words)
    if text.norms:
        theory = theory.derive(norms=tuple(Norm(*norm) for norm in text.norms))
    if text.biases:
        theory = theory.derive(biases=tuple(text.biases))
    parsed_forms = iter(text.forms)
    forms: list[Any] = [
        next(parsed_forms) if isinstance(item, str) else item for item in [*premise_items, *questions]
    ]
    if words.learned:
        alternative_forms = [form for form in text.alternatives if isinstance(form, Formula)]
        terms, theory = words.learned.apply([*forms, *alternative_forms], theory)
        forms, rewritten = (
            terms[: len(forms)],
            dict[Any, Any](zip(alternative_forms, terms[len(forms) :], strict=True)),
        )
        text = text._replace(alternatives=[rewritten.get(form, form) for form in text.alternatives])
    settings = Settings(theory, tolerance, seed, validate_progress_callback(progress))
    return PreparedInputs(
        list(zip(map(str, premise_items), forms, strict=False)), forms[len(premise_items) :], text, settings
    )


def validate_tolerance(tolerance: float) -> float:
    if real(tolerance, "The tolerance") < limits.SMALLEST_TOLERANCE:
        raise LimitError(
            f"The tolerance is {tolerance:g}; it must be at least {limits.SMALLEST_TOLERANCE:g}."
        )
    return float(tolerance)


def validate_premises(premises: Premises) -> list[Any]:
    premise_items = validate_items(premises, "premise", (str, Formula, Observation), limits.PREMISES)
    return validate_items(
        list(split_premises(premise_items)), "premise", (str, Formula, Observation), limits.PREMISES
    )


def split_premises(premises: Iterable[Any]) -> Iterator[Any]:
    """Split each string in `premises` into its sentences, and pass other items through."""
    for premise in premises:
        yield from split_sentences(premise.strip()) if isinstance(premise, str) else [premise]


def validate_items(value: object, role: str, allowed_types: tuple[type, ...], max_count: int) -> list[Any]:
    """Convert one item or an iterable of items to a validated list.

    Args:
        value: The caller's argument.
        role: The noun for an item in error messages, such as "premise".
        allowed_types: The types that an item may have.
        max_count: The maximum number of items.
    """
    is_collection = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    values = list(islice(value, max_count + 1)) if is_collection else [value]  # type: ignore[call-overload]
    if len(values) > max_count:
        raise LimitError(f"There are more than {max_count} {role}s, which is the limit.")
    for item in values:
        if isinstance(item, Term):
            check_size(item)
        if not isinstance(item, allowed_types):
            hint = " For a number, use construal.distribution." if isinstance(item, Number) else ""
            expected = "a sentence or a formula" if Formula in allowed_types else "a sentence"
            raise InputError(f"Each {role} must be {expected}, not {item}.{hint}")
    return values


def require_formula(question: Sentence, form: Formula | Number, advice: str) -> Formula:
    if isinstance(form, Number):
        raise InputError(f"“{question}” asks for a number. {advice}")
    return form
