"""`prove`: verdicts without sampling."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, overload

from construal import limits
from construal.display.shown import Results, Shown
from construal.display.tables import Cell, Table
from construal.english import Glossary
from construal.errors import ConstrualError
from construal.inference.backends.proof import prove_queries
from construal.inference.hedges import apply_question_hedge
from construal.inference.planner import create_task
from construal.inference.preparation import (
    LearnedWords,
    LexiconSource,
    Path,
    Premises,
    Sentence,
    prepare_inputs,
    require_formula,
    validate_items,
    validate_premises,
)
from construal.inference.problem import Problem
from construal.inference.results import Verdict, format_warnings
from construal.inference.settings import Settings
from construal.inference.task import QueryResult, Task
from construal.inference.typos import warn_of_typos
from construal.logic import Formula, Observation
from construal.logic.terms import Term
from construal.sampling.sampler import DEFAULT_TOLERANCE
from construal.worlds.theory import Theory
lazy from construal.inference.counterexample import find_counter_example

_UNDECIDED_NOTE = "The prover could neither prove nor refute this within its resource limit."
_UNCHECKED_NOTE = "The prover could not decide whether the premises are consistent."
_HEDGE_NOTE = "Probability words were not checked against each other. That takes construal.infer."

_StatedPremises = Sequence[tuple[str, Formula | Observation]]


@dataclass(frozen=True)
class Proof(Shown):
    """What logic says about a sentence, given the premises."""

    sentence: str
    verdict: Verdict
    notes: tuple[str, ...]
    """Caveats that apply to the verdict."""
    logical_form: Formula = field(repr=False)
    _stated: _StatedPremises = field(repr=False)
    _candidates: frozenset[int] = field(repr=False, compare=False)
    _settings: Settings = field(repr=False, compare=False)
    _glossary: Glossary = field(repr=False, compare=False)

    @property
    def premises(self) -> tuple[Formula | Observation, ...]:
        """The premises' logical forms."""
        return tuple(form for _, form in self._stated)

    @cached_property
    def premises_used(self) -> tuple[str, ...]:
        """Premises that give this verdict by themselves, none of which can be left out. Empty if open."""
        if self.verdict == "open":
            return ()
        # The prover's core lacks identities such as "Ann is Bob", which are substituted before it runs.
        candidates = sorted(self._candidates)
        if not self._has_same_verdict(candidates):
            candidates = list(range(len(self._stated)))
        return tuple(self._stated[index][0] for index in _minimize_subset(candidates, self._has_same_verdict))

    @cached_property
    def counter_example(self) -> tuple[str, ...] | None:
        """Sentences that describe a world where the premises are true and the sentence is not, if found."""
        if self.verdict == "entailed":
            return None
        return find_counter_example(self._stated, self.logical_form, self._settings.theory, self._glossary)

    def _has_same_verdict(self, indices: Sequence[int]) -> bool:
        stated = [self._stated[index] for index in indices]
        try:
            problem = Problem(stated, [self.logical_form], self._settings.theory)
            return _decide_query(problem, self._settings).verdict == self.verdict
        except ConstrualError:  # without an identity, the other premises can conflict
            return False

    def __str__(self) -> str:
        return self.verdict

    def _tables(self, whole: bool) -> list[Table]:
        row = [Cell(self.sentence), Cell(self.verdict), Cell(" ".join(self.premises_used))]
        header = ["sentence", "verdict", "premises used"]
        return [Table("", header, [row], len(header), format_warnings(self.sentence, self.notes))]


@overload
def prove(  # type: ignore[overload-overlap]
    premises: Premises,
    ask: Sentence,
    theory: Theory | str = ...,
    *,
    lexicon: Path | LearnedWords | None = ...,
) -> Proof: ...
@overload
def prove(
    premises: Premises,
    ask: Iterable[Sentence],
    theory: Theory | str = ...,
    *,
    lexicon: Path | LearnedWords | None = ...,
) -> Results[Proof]: ...
def prove(
    premises: Premises,
    ask: Sentence | Iterable[Sentence],
    theory: Theory | str = "finite",
    *,
    lexicon: Path | LearnedWords | None = None,
) -> Proof | Results[Proof]:
    """Whether the premises entail or contradict a sentence, or each sentence in a list. Nothing is sampled.

    Args:
        premises: English sentences, or formulas and observations from `construal.logic`.
        ask: One sentence or formula, for one `Proof`; or several, for a list.
        theory: "finite", "classical", "bernardy2018", or a `Theory`.
        lexicon: A TOML file that adds to the built-in lexicon, or the `Meanings` from `construal.learn`.

    Raises:
        InputError: A sentence, setting or file cannot be used.
        ConflictError: The premises cannot all be true.
    """
    questions = validate_items(ask, "question", (str, Formula), limits.QUESTIONS)
    words, premise_items = LexiconSource.load(lexicon), validate_premises(premises)
    # Each question is read with the premises alone, so that it cannot change another's verdict.
    all_prepared = [
        prepare_inputs(premise_items, [question], theory, DEFAULT_TOLERANCE, 0, words, None)
        for question in questions
    ]
    forms = [
        require_formula(question, prepared.questions[0], "Give it to construal.distribution.")
        for question, prepared in zip(questions, all_prepared, strict=True)
    ]
    if not questions:
        stated, _, _, settings = prepare_inputs(premise_items, [], theory, DEFAULT_TOLERANCE, 0, words, None)
        _check_parts(Problem(stated, [], settings.theory), (), settings)
    proofs = []
    for question, form, (stated, _, text, settings) in zip(questions, forms, all_prepared, strict=True):
        (typos,) = warn_of_typos([form], [premise for _, premise in stated], words.learned_words)
        problem = Problem(stated, [form], settings.theory)
        verdict, notes, candidates = _decide_query(problem, settings)
        other_notes = _check_parts(problem, problem.find_parts(problem.queries[0]), settings)
        notes = tuple(dict.fromkeys([*typos, *notes, *other_notes]))
        proofs.append(
            Proof(str(question), verdict, notes, form, tuple(stated), candidates, settings, text.glossary)
        )
    return proofs[0] if isinstance(ask, str | Term) else Results(proofs)


class _ProofTask(Task):
    """A task that has no pilot sample, so that the prover decides everything."""

    @cached_property
    def is_consistent(self) -> bool:
        return self.reasoner.check_consistency()

    def has_example(self, index: int, truth: bool) -> bool:
        return False

    def get_notes(self) -> list[str]:
        """Notes on what is unchecked about the premises. Raises `ConflictError` if they are inconsistent."""
        is_unchecked = not self.is_consistent and self.settings.theory.complete
        hedge_count = sum(len(premise.hedges) for premise in self.premises)
        return [_UNCHECKED_NOTE] * is_unchecked + [_HEDGE_NOTE] * (hedge_count > 1)


class _Decision(NamedTuple):
    verdict: Verdict
    notes: tuple[str, ...]
    candidates: frozenset[int] = frozenset()
    """The indices of the premises in the prover's core."""


def _decide_query(problem: Problem, settings: Settings) -> _Decision:
    """The verdict on the only query of `problem`, from the parts that are relevant to it."""
    (query,) = problem.queries
    task = create_task(problem, problem.find_parts(query), [query], settings, _ProofTask)
    if isinstance(task, QueryResult):
        return _Decision(task.verdict, task.notes)
    assert isinstance(task, _ProofTask)
    (question,), reasoner = task.questions, task.reasoner
    numbers: set[int] = set()
    if result := prove_queries(task, [0]).get(0):
        numbers = reasoner.find_supporting_premises(question if result.verdict == "entailed" else ~question)
    else:
        is_undecided = reasoner.entails(question) is None or reasoner.entails(~question) is None
        result = QueryResult(math.nan, math.nan, "open", "proof", (_UNDECIDED_NOTE,) * is_undecided)
    verdict = (
        apply_question_hedge(result, query, problem).verdict if query.hedge is not None else result.verdict
    )
    indices = frozenset(number - 1 for number in numbers if number)
    return _Decision(verdict, (*result.notes, *task.get_notes()), indices)


def _check_parts(problem: Problem, checked: Collection[int], settings: Settings) -> list[str]:
    """The notes on the parts of `problem` that are not in `checked`. A conflict in one is raised."""
    unchecked_parts = (premises for part, premises in problem.parts.items() if part not in checked)
    return [note for premises in unchecked_parts for note in _ProofTask(premises, [], settings).get_notes()]


def _minimize_subset(indices: list[int], is_sufficient: Callable[[list[int]], bool]) -> list[int]:
    """A subset of `indices` that `is_sufficient`, and is not once any element is removed."""
    for chunk_size in (size for size in (64, 8, 1) if size == 1 or 2 * size <= len(indices)):
        start = 0
        while start < len(indices):
            remaining = indices[:start] + indices[start + chunk_size :]
            if is_sufficient(remaining):
                indices = remaining
            else:
                start += chunk_size
    return indices
