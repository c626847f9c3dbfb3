"""Consistency and entailment checks on a set of premises. The prover is loaded on first use."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

from construal import limits
from construal.errors import ConflictError, LimitError
from construal.inference.problem import Premise, create_supposition
from construal.logic import terms as t
from construal.logic.rewrite import conjuncts, find, width
from construal.worlds.equations import Tie
from construal.worlds.quantifiers import relax_thresholds
from construal.worlds.theory import Theory
lazy from construal.proof.search import BRIEF_RESOURCE_LIMIT, Outcome, Prover
lazy from construal.proof.ties import find_forced_ties

_MIN_POPULATION = 6
_EXISTENTIAL_IMPORT_HINT = "A premise with every, all, most, few or the also says that there are such things."


class Reasoner:
    """If `relaxed`, a generic or "many" is true of any positive share, as verdicts require."""

    def __init__(self, premises: Sequence[Premise], theory: Theory, relaxed: bool = True) -> None:
        self.theory, self._is_relaxed = theory, relaxed
        self._sources: dict[t.Formula, Premise] = {}
        self._presupposed: set[t.Formula] = set()
        for premise in premises:
            self._presupposed.update(
                set(map(self._relax_thresholds, premise.presuppositions)) - self._sources.keys()
            )
            for formula in (*premise.assertions, *premise.presuppositions):
                self._sources.setdefault(self._relax_thresholds(formula), premise)
        self.formulas = list(self._sources)
        self._outcomes: dict[t.Formula, Outcome] = {}

    @staticmethod
    def from_formulas(formulas: Sequence[t.Formula], theory: Theory) -> Reasoner:
        """A reasoner about `formulas` as the sampler evaluates them."""
        return Reasoner([create_supposition(formulas, theory)], theory, relaxed=False)

    def _relax_thresholds(self, formula: t.Formula) -> t.Formula:
        return relax_thresholds(formula, self.theory) if self._is_relaxed else formula

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.theory.first_order)

    def _generate_axioms(self, formulas: Sequence[t.Formula]) -> Iterator[t.Formula]:
        """Axioms that each amount in `formulas` on a positive scale, such as height, is non-negative."""
        for amount in find(t.Amount, *formulas) if self.theory.positive_words else ():
            if amount.degree.word in self.theory.positive_words:
                variable = t.Variable(0)
                general = replace(amount, degree=replace(amount.degree, of=variable))
                yield ~t.Exists(variable, general < 0) if amount.free else amount >= 0

    def _add_axioms(self, *extra: t.Formula) -> list[t.Formula]:
        formulas = [*self.formulas, *extra]
        return [*formulas, *dict.fromkeys(self._generate_axioms(formulas))]

    def check_consistency(self, use_low_limit: bool = False) -> bool:
        """Whether the premises are proved to have a model.

        Args:
            use_low_limit: Whether to use `BRIEF_RESOURCE_LIMIT`, as when sampling has found a valid draw.

        Raises:
            ConflictError: The premises are inconsistent.
        """
        formulas = self._add_axioms()
        prover = replace(self._prover, resource_limit=BRIEF_RESOURCE_LIMIT) if use_low_limit else self._prover
        outcome = prover.check(formulas)
        if outcome.status == "inconsistent":
            core = [formulas[index] for index in self._prover.minimize_core(formulas, outcome.core)]
            sources = (self._sources[formula] for formula in core if formula in self._sources)
            premises = sorted((premise.number, premise.text) for premise in sources if premise.number)
            raise ConflictError(
                dict(premises), "" if self._presupposed.isdisjoint(core) else _EXISTENTIAL_IMPORT_HINT
            )
        return outcome.status == "consistent" and self.theory.complete and not find(t.Cosine, *self.formulas)

    def entails(self, conclusion: t.Formula) -> bool | None:
        """Whether the premises entail `conclusion`; None if neither proved nor refuted."""
        conclusion = self._relax_thresholds(conclusion)
        if all(part in self._sources for part in conjuncts([conclusion])):  # no proof search is needed
            return True
        status = self._refute_negation(conclusion).status
        return None if status == "unknown" else status == "inconsistent"

    def find_supporting_premises(self, conclusion: t.Formula) -> set[int]:
        """The numbers of some premises that prove `conclusion`, which `entails` must have accepted."""
        conclusion = self._relax_thresholds(conclusion)
        used = list(conjuncts([conclusion]))
        if not all(part in self._sources for part in used):
            core = self._refute_negation(conclusion).core
            used = [self.formulas[index] for index in core if index < len(self.formulas)]
        return {self._sources[formula].number for formula in used}

    def _refute_negation(self, conclusion: t.Formula) -> Outcome:
        if conclusion not in self._outcomes:
            self._outcomes[conclusion] = self._prover.check(self._add_axioms(~conclusion))
        return self._outcomes[conclusion]

    def may_hold(self, formula: t.Formula) -> bool:
        """Whether `formula` is not refuted by the premises within `BRIEF_RESOURCE_LIMIT`."""
        prover = replace(self._prover, resource_limit=BRIEF_RESOURCE_LIMIT)
        return prover.check([*self.formulas, formula]).status != "inconsistent"

    @cached_property
    def _largest_count(self) -> float:
        comparisons = (atom.children for atom in find(t.Greater, *self.formulas) if atom.nesting)
        sides = (
            [part for side in pair for _, part in t.addends(cast(t.Number, side))] for pair in comparisons
        )
        counted = (parts for parts in sides if any(isinstance(part, t.Count) for part in parts))
        return max(
            (float(part.value) for parts in counted for part in parts if isinstance(part, t.Constant)),
            default=0,
        )

    def check_count_limit(self) -> None:
        if self._largest_count > limits.POPULATION / 2:
            raise LimitError(
                f"A premise counts to {self._largest_count:g}; the limit is {limits.POPULATION // 2}."
            )

    def choose_population_size(self, variable_count: int) -> int:
        """The theory's population size, reduced if `variable_count` > 1, then doubled to twice any count."""
        size = self.theory.population or 0
        if variable_count > 1:
            size = min(size, max(round(self.theory.tuples ** (1 / variable_count)), _MIN_POPULATION))
        while size and size < min(2 * self._largest_count, limits.POPULATION):
            size = min(2 * size, limits.POPULATION)
        return size

    def find_feasible_population_size(self, size: int) -> int:
        """`size` if a model of that size exists; otherwise one that does, such as an even size for a half."""
        if not size or not any(find(kind, *self.formulas) for kind in (t.Share, t.Count, t.OneOf)):
            return size
        doubled_bounds = [
            (size << exponent,) * 2 for exponent in range(1, (limits.POPULATION // size).bit_length())
        ]
        nearby_bounds = [(size, size), (size, size + 1), (size, size + 16)]
        if width(*self.formulas) > 1:  # checks are slow, and large sizes cannot be sampled
            nearby_bounds, doubled_bounds = nearby_bounds[:1], [(size, 2 * size)]
        for bounds in [*nearby_bounds, *doubled_bounds, (size, limits.POPULATION), (0, size)]:
            if (model := self.find_model(bounds)) is not None:
                return round(sum(value for key, value in model.items() if key[0] == "size"))
        if width(*self.formulas) == 1 and self.find_model((limits.POPULATION + 1, 10**12)) is not None:
            raise LimitError(
                f"These premises need more than {limits.POPULATION:,} individuals, which is the limit. "
                "A percentage of a small percentage does that; state it as a bound, as in “over 95%”."
            )
        return size

    def find_model(self, anonymous_bounds: tuple[int, int] | None = None) -> dict[Any, float] | None:
        """A model whose number of anonymous individuals is within `anonymous_bounds`, or None."""
        outcome = replace(self._prover, read_models=True).check(self.formulas, anonymous_bounds)
        values = {key: float(value) for key, value in outcome.model.items()}
        return values if outcome.status == "consistent" else None

    def find_forced_ties(self, observed: Sequence[Tie]) -> list[Tie]:
        return find_forced_ties(self._prover, self.formulas, [degree for degree, _ in observed])
