"""What was said, what could have been, and what is known and under discussion, in the core logic."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from construal.errors import InputError
from construal.inference.problem import Premise, Problem, Query, resolve_referents
from construal.interpretation.exchange import Exchange
from construal.interpretation.latents import Latents
from construal.logic import terms as t
from construal.logic.rewrite import find, symbols, words


class Conversation:
    """A problem whose last premise is the utterance, with the queries that bear on the speaker's choice."""

    def __init__(
        self, problem: Problem, questions: Sequence[Query], seen: Sequence[Query], may_be_unsure: bool
    ) -> None:
        self.problem, self.said = problem, problem.premises[-1]
        # What the utterance presupposes joins the common ground. An alternative has to earn its own.
        self.sentences = [
            t.all_of(self.said.assertions),
            *(t.all_of([*one.assertions, *one.presuppositions]) for one in problem.alternatives),
        ]
        self._questions = [part for query in questions for part in self._answers(query.term)]
        self._seen = (
            ([t.as_formula(query.term) for query in seen] or self.sentences[:1]) if may_be_unsure else []
        )
        self._supposed = problem.expand_formulas(
            one for query in [*questions, *seen] for one in query.supposed
        )
        terms = [*self.sentences, *self._questions, *self._seen, *self.said.presuppositions, *self._supposed]
        self._parts = problem.find_parts(Query.from_form(t.all_of(terms), problem.theory))
        self._symbols = set(problem.find_symbols(*terms))

    def _answers(self, question: t.Formula | t.Number) -> list[t.Formula]:
        """To "How tall is Al?", whatever a sentence could say of his height is part of the answer."""
        if isinstance(question, t.Formula):
            return [question]
        kinds: list[type[t.Formula]] = [t.Greater, t.Equal, t.Exists]
        atoms = (atom for kind in kinds for atom in find(kind, *self.sentences) if not atom.free)
        return [atom for atom in atoms if set(symbols(question)) <= set(symbols(atom))] or [t.TRUE]

    @property
    def is_plain(self) -> bool:
        """Whether the speaker could only say this or nothing, whatever she has seen or is asked."""
        return len(self.sentences) == 1 and not self._questions and not self._seen

    def bears_on(self, query: Query) -> bool:
        """Whether the speaker's choice of words could tell anything about it."""
        own = self.problem.find_symbols(query.term, *query.supposed)
        return not (self._symbols.isdisjoint(own) and self._parts.isdisjoint(self.problem.find_parts(query)))

    def threshold(self, number: t.Term) -> t.Number | None:
        """The standard against which the utterance holds an amount, in the same unit."""
        if not isinstance(number, t.Amount):
            return None
        for atom in find(t.Greater, *self.said.assertions):
            if not atom.free and not find(t.Share, atom):
                margin = atom.left - atom.right
                match [pair for pair in t.addends(margin) if isinstance(pair[1], t.Degree | t.Amount)]:
                    case [(weight, number.degree)]:
                        return number - margin * (number.spread / weight)
                    case [(weight, t.Amount(number.degree, _, spread))] if find(t.Threshold, atom):
                        return number - margin * (number.spread / spread / weight)
        return None

    def before(self, query: Query) -> list[Premise]:
        """The premises that bear on a number, less what the utterance says with that number's words."""
        own = set(words(query.term))
        rest = tuple(claim for claim in self.said.assertions if own.isdisjoint(words(claim)))
        premises = self.problem.get_premises(self.problem.find_parts(query), query.supposed)
        return [
            replace(one, assertions=rest, statements=rest) if one is self.said else one for one in premises
        ]

    def exchange(self, queries: Sequence[Query], lifted: Latents, literal: Latents) -> Exchange:
        """For some queries, of which the first says what they all take for granted."""
        parts = self._parts.union(*map(self.problem.find_parts, queries))
        supposed = (*self._supposed, *(queries[0].supposed if queries else ()))
        premises = [one for one in self.problem.get_premises(parts, supposed) if one is not self.said]
        premises.append(replace(self.said, number=0, assertions=(), statements=()))
        theory = self.problem.theory
        groups: list[list[Any]] = [self.sentences, self._questions, self._seen, [one.term for one in queries]]
        premises, flat, _ = resolve_referents(premises, [term for some in groups for term in some], theory)
        terms = iter(flat)
        sentences, questions, seen, asked = ([next(terms) for _ in some] for some in groups)
        return Exchange(theory, premises, sentences, questions, seen, asked, lifted, literal)


def no_hedges(sentence: str) -> InputError:
    return InputError(f"The pragmatic listener cannot use a sentence with a probability word: {sentence}")
