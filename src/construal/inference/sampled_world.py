"""One world from the posterior, to look at."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from construal import limits
from construal.arrays import Booleans, Floats
from construal.display.shown import Shown
from construal.display.tables import ROWS_SHOWN, Cell, Table
from construal.errors import InputError, LabelError
from construal.inference.planner import check_other_parts
from construal.inference.preparation import (
    LearnedWords,
    LexiconSource,
    Path,
    Premises,
    ProgressCallback,
    Sentence,
    prepare_inputs,
    validate_items,
)
from construal.inference.problem import Problem, resolve_referents
from construal.inference.reasoner import Reasoner
from construal.inference.simulation import Request, Space, start_simulation
from construal.inference.target import WorldsEvaluation, WorldsTarget
from construal.logic import Predicate
from construal.logic import terms as t
from construal.logic.rewrite import find, width
from construal.sampling.sampler import DEFAULT_TOLERANCE
from construal.spelling import suggestion
from construal.worlds.batch import Worlds
from construal.worlds.theory import FINITE, Theory

_CANDIDATE_COUNT = 4096


@dataclass(frozen=True, eq=False)
class World(Shown):
    """One world. A word holds where `bias + direction · individual`, adjusted by laws, is positive."""

    words: tuple[str, ...]
    names: tuple[str, ...]
    """The named individuals. They come first in `degrees`, and the anonymous ones follow."""
    biases: Floats = field(repr=False)
    """(words,)."""
    directions: Floats = field(repr=False)
    """Unit vectors: (words, axes)."""
    degrees: Floats = field(repr=False)
    """(words, individuals)."""

    def get_word_index(self, word: str) -> int:
        if word not in self.words:
            raise LabelError(f"This world has no word {word!r}. {suggestion(word, self.words)}")
        return self.words.index(word)

    def extension(self, word: str) -> Booleans:
        """Whether the word holds of each individual."""
        return np.asarray(self.degrees[self.get_word_index(word)] > 0)

    def _tables(self, whole: bool) -> list[Table]:
        names, size = self.names[: None if whole else ROWS_SHOWN], self.degrees.shape[1]
        rows = [
            [
                Cell(word),
                Cell(f"{holds.sum()} of {size}", holds.mean()),
                *(Cell("yes" if truth else "no") for truth in holds[: len(names)]),
            ]
            for word, holds in zip(self.words, self.degrees > 0, strict=True)
        ]
        return [Table("", ["word", "true of", *names], rows)]


class _RecordingTarget(WorldsTarget):
    """A target whose value for a draw is its index in the batch. It retains the last batch in `worlds`."""

    worlds: Worlds

    def compute_query_values(self, evaluation: WorldsEvaluation) -> Floats:
        self.worlds = evaluation.evaluator.worlds
        return np.tile(np.arange(self.worlds.size, dtype=float), (self.quantities, 1))


def sample_world(
    premises: Premises,
    about: Sentence | Iterable[Sentence] = (),
    theory: Theory | str = "finite",
    seed: int = 0,
    *,
    lexicon: Path | LearnedWords | None = None,
    progress: ProgressCallback | None = None,
) -> World:
    """A world in which the premises are true, drawn from the posterior.

    `about` are sentences that need not be true. Their words and names come first, and premises that do not
    bear on them are left out. The other arguments are as for `infer`.
    """
    topics = validate_items(about, "sentence", (str, t.Formula), limits.QUESTIONS)
    words = LexiconSource.load(lexicon)
    parsed_premises, forms, _, settings = prepare_inputs(
        premises, topics, theory, DEFAULT_TOLERANCE, seed, words, progress
    )
    problem = Problem(parsed_premises, forms, settings.theory)
    parts = frozenset[int]().union(*map(problem.find_parts, problem.queries)) if topics else problem.parts
    supposed = tuple(formula for query in problem.queries for formula in query.suppositions)
    relevant_premises = problem.get_premises(parts, supposed)
    relevant_premises, query_terms, _ = resolve_referents(
        relevant_premises, [query.term for query in problem.queries], settings.theory
    )
    terms = [*query_terms, *(term for premise in relevant_premises for term in premise.terms)]
    if not (vocabulary := list(dict.fromkeys(degree.word for degree in find(t.Degree, *terms)))):
        raise InputError("There is no world to show, since no sentence has a one-place word.")
    variable = t.Variable(0)
    # A share adds the anonymous individuals to the layout, even if no premise quantifies.
    quantities = [
        *query_terms,
        *(t.Share(variable, t.TRUE, Predicate(word)(variable)) for word in vocabulary),
    ]
    population = Reasoner(relevant_premises, settings.theory).choose_population_size(
        width(*terms, *quantities)
    )
    space = Space(population, find(t.Individual, *terms), _RecordingTarget, is_shown=True)
    simulation = start_simulation(
        Request(relevant_premises, quantities, settings, keep_samples=True, space=space)
    )
    for hedge in simulation.model.hedges:
        raise InputError(f"sample_world cannot use the probability word in: {hedge}")
    check_other_parts(problem, parts, settings)
    sampler = simulation.estimate(np.inf).simulation.sampler
    sampler.record.samples.clear()
    while not (batches := sampler.take_samples(_CANDIDATE_COUNT)):
        continue
    ((indices, log_weights, _),), rng = batches, np.random.default_rng(settings.seed)
    selected_index = indices[0, np.argmax(log_weights + rng.gumbel(size=len(log_weights)))]
    assert isinstance(sampler.target, _RecordingTarget)
    return _extract_world(sampler.target.worlds, int(selected_index), vocabulary, rng)


def _extract_world(worlds: Worlds, index: int, words: Sequence[str], rng: np.random.Generator) -> World:
    layout = worlds.layout
    # If the domain is a measure, draw individuals only to illustrate it.
    if not layout.theory.first_order:
        rows = rng.standard_normal((1, layout.channel_count, FINITE.population or 0), np.float32)
        worlds, index = Worlds(layout, worlds.vector[:, [index]], rows), 0
    directions = np.zeros((len(words), layout.channel_count))
    for direction, word in zip(directions, words, strict=True):
        direction[layout.get_word_channels(word)] = worlds.directions[layout.words[word], :, index]
    degrees = [
        [*worlds.compute_named_degrees(word)[:, index], *worlds.compute_anonymous_degrees(word)[index]]
        for word in words
    ]
    return World(
        tuple(word.replace("\0", "⁻¹") for word in words),
        tuple(individual.name for individual in layout.individuals),
        worlds.biases[[layout.words[word] for word in words], index],
        directions[:, directions.any(axis=0)],
        np.array(degrees, float),
    )
