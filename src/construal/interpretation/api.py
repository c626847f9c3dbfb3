"""`interpret`."""

from collections.abc import Iterable
from typing import Any, overload

from construal import limits
from construal.display.shown import Results
from construal.english import split_sentences
from construal.errors import InputError
from construal.inference.preparation import (
    LearnedWords,
    LexiconSource,
    Path,
    Premises,
    ProgressCallback,
    prepare_inputs,
    require_formula,
    validate_items,
    validate_premises,
)
from construal.inference.typos import warn_of_typos
from construal.interpretation import options
from construal.interpretation.answers import Answers
from construal.interpretation.conversation import Conversation, no_hedges
from construal.interpretation.latents import divide, gradable_words
from construal.interpretation.results import Result
from construal.logic import terms as t
from construal.logic.rewrite import find
from construal.worlds.theory import Theory

Sentences = str | Iterable[str]
Ask = str | t.Formula | t.Number


@overload
def interpret(utterance: str, ask: Ask, given: Premises = ..., seed: int = ..., **options: Any) -> Result: ...
@overload
def interpret(
    utterance: str, ask: Iterable[Ask], given: Premises = ..., seed: int = ..., **options: Any
) -> Results[Result]: ...
def interpret(  # type: ignore[misc]
    utterance: str,
    ask: Ask | Iterable[Ask],
    given: Premises = (),
    seed: int = 0,
    *,
    alternatives: Sentences | None = None,
    question: Sentences | None = None,
    seen: Sentences = (),
    informed: float | None = None,
    alpha: float = 4,
    cost: options.Costs = options.COST,
    depth: int = 1,
    resolved_at_l0: Sentences = (),
    theory: Theory | str = "finite",
    tolerance: float = 0.005,
    lexicon: Path | LearnedWords | None = None,
    progress: ProgressCallback | None = None,
    explain: bool = False,
) -> Result | Results[Result]:
    """What a listener should believe on hearing a sentence, given that the speaker chose it over others.

    Args:
        utterance: The English sentence that was said.
        ask: A sentence, for an `Interpretation`; a question such as "How tall is Al?", for a
            `DegreeInterpretation`; or several, which share the work, for a list.
        given: The common ground, which speaker and listener both knew already.
        alternatives: What else she could have said, in place of the utterance's scale-mates. She can always
            stay silent.
        question: The question under discussion, or several. She cares only to convey the answer.
        seen: The yes/no questions whose answers she has seen, if she has not seen everything.
        informed: The chance that she has seen everything: by default 1, or 0 with `seen`. Without `seen`,
            she otherwise knows only whether the utterance is true.
        alpha: How strongly she prefers the more useful sentence.
        cost: That of the utterance. Other sentences cost in proportion to their length, and silence nothing.
            A dictionary gives particular sentences, or "silence", costs of their own.
        depth: The number of speakers below the listener.
        resolved_at_l0: The latents that the literal listener resolves, where by default all are passed up:
            "adjectives", "quantifiers", "senses", "scope", or particular words.
        explain: Whether to give each answer an `explanation`.

    The other arguments are as for `infer`.

    Raises:
        InputError: A sentence, setting or file cannot be used.
        NoWorldError: No world was found; a `ConflictError` if the utterance contradicts the common ground.
    """
    if not isinstance(utterance, str) or len(split_sentences(utterance.strip())) != 1:
        raise InputError("The utterance must be one English sentence. Put any others in the common ground.")
    asked = validate_items(ask, "question", (str, t.Formula, t.Number), limits.QUESTIONS)
    discussed = validate_items(
        () if question is None else question, "question under discussion", (str,), limits.SEEN
    )
    observed = validate_items(seen, "seen fact", (str,), limits.SEEN)
    literal_latents = validate_items(resolved_at_l0, "latent", (str,), limits.QUESTIONS)
    words = LexiconSource.load(lexicon)
    offered = options.candidates(utterance, alternatives, words.lexicon)
    premises, questions = [*validate_premises(given), utterance], [*asked, *discussed, *observed]
    stated, forms, text, settings = prepare_inputs(
        premises, questions, theory, tolerance, seed, words, progress, offered.sentences
    )
    said = t.as_formula(stated[-1][1])
    for sentence, form in [stated[-1], *zip(questions, forms, strict=True)]:
        if find(t.Hedged, form):
            raise no_hedges(str(sentence))
    for fact, form in zip(observed, forms[len(asked) + len(discussed) :], strict=True):
        require_formula(fact, form, "What the speaker has seen must be a matter of yes or no.")
    problem, rivals = options.in_problem(stated, forms, settings.theory, offered, text.alternatives)
    sentences, spoken = [utterance, *rivals], [said, *rivals.values()]
    informed = (0 if observed else 1) if informed is None else informed
    speaker = options.speaker(sentences, alpha, cost, depth, informed, offered.generated)
    everything = [*(form for _, form in stated), *rivals.values()]
    typos = warn_of_typos(forms, everything, words.learned_words)

    queries, rest = problem.queries[: len(asked)], problem.queries[len(asked) :]
    conversation = Conversation(problem, rest[: len(discussed)], rest[len(discussed) :], informed < 1)
    gradable = gradable_words(text.glossary, words.lexicon, [*everything, *forms])
    latents = divide(
        conversation.sentences, find(t.Chosen, *spoken), gradable, settings.theory, literal_latents
    )
    answers = Answers(conversation, said, queries, latents, speaker, settings, explain)
    notes = [*(typo for some in typos[len(asked) :] for typo in some), *offered.notes]
    results = answers.results(list(map(str, asked)), [[*own, *notes] for own in typos], sentences)
    return results[0] if isinstance(ask, str | t.Term) else Results(results)
