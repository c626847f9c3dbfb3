"""The terms that one sample of worlds must evaluate, and where their values are."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from construal.inference.problem import Premise, create_supposition
from construal.inference.reasoner import Reasoner
from construal.interpretation.latents import Latents
from construal.logic import terms as t
from construal.logic.rewrite import find, width
from construal.worlds.quantifiers import expand_choice
from construal.worlds.theory import Theory


class Rows(NamedTuple):
    """Where things are among a draw's values. The first is its point of the grid."""

    meanings: slice
    """The sentences' truth as the literal listener has it, which is graded if she resolves any latents."""
    answers: slice
    """The same for the questions under discussion."""
    sentences: slice
    seen: slice
    choices: slice
    features: int
    """The number of values before those that are asked about."""


@dataclass(frozen=True)
class Exchange:
    theory: Theory
    common_ground: list[Premise]
    """With what the utterance and the questions take for granted."""
    sentences: list[t.Formula]
    """The utterance, and then its alternatives."""
    questions: list[t.Formula]
    seen: list[t.Formula]
    """What the speaker knows the truth of, if she has not seen everything."""
    asked: list[t.Formula | t.Number]
    lifted: Latents
    literal: Latents

    @cached_property
    def choices(self) -> list[t.Formula]:
        """The options of the choices that are passed up, but for the first of each."""
        options = (replace(one, index=i) for one in self.lifted.choices for i in range(1, len(one.priors)))
        return list(map(expand_choice, options))

    @property
    def graded(self) -> list[t.Formula]:
        return [*self.sentences, *self.questions] if any(self.literal) else []

    @property
    def quantities(self) -> list[t.Formula | t.Number]:
        return [*self.sentences, *self.questions, *self.seen, *self.choices, *self.asked]

    @cached_property
    def rows(self) -> Rows:
        start = 1 + len(self.graded)
        sentences, _, seen, choices = (
            slice(start, start := start + len(some))
            for some in (self.sentences, self.questions, self.seen, self.choices)
        )
        middle = 1 + len(self.sentences)
        answers = slice(middle, middle + len(self.questions))
        return Rows(slice(1, middle), answers, sentences, seen, choices, start)

    @cached_property
    def _literal_listener(self) -> Reasoner:
        return Reasoner(
            [*self.common_ground, create_supposition(self.sentences[:1], self.theory)], self.theory
        )

    @cached_property
    def reasoner(self) -> Reasoner:
        return Reasoner(self.common_ground, self.theory)

    def excludes(self, sentence: int) -> bool:
        """Whether that sentence is sure to be false where the utterance is true."""
        return bool(self._literal_listener.entails(~self.sentences[sentence]))

    @property
    def premise_individuals(self) -> list[t.Individual]:
        """Who is named, and how many are not, are as they are for the literal listener."""
        return find(t.Individual, *self._literal_listener.formulas)

    @property
    def population(self) -> int:
        reasoner = self._literal_listener
        return reasoner.choose_population_size(width(*reasoner.formulas, *self.quantities))
