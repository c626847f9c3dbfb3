"""Separating a premise into laws, which generate worlds, and observations, which are conditioned on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from construal.logic import terms as t
from construal.logic.rewrite import conjuncts, factored
from construal.worlds.laws.atoms import GENERIC, normalize_atoms, replace_variable
from construal.worlds.laws.law import Law, SharePrior
from construal.worlds.quantifiers import NEGATIVE_QUANTIFIERS, expand
from construal.worlds.theory import Theory

_STRICT_MARGIN = 1e-9
_TAIL_PROBABILITY = 0.002
"""The prior probability that a generic, or "many", says nothing of its share but that it is positive."""
_GENERIC_SKEW = 12.0
_POSSIBILITY_WORDS = ("perhaps", "maybe", "possibly")
_ROUNDING_MARGIN = 0.005
"""A stated chance is consistent with others that determine it to within this."""


class Claim(NamedTuple):
    """One conjunct of a premise."""

    formula: t.Formula
    """What it says of a world, expanded. A `Hedged` formula says nothing of a single world."""
    laws: tuple[Law, ...] = ()
    """Empty for an observation."""


def extract_claims(statement: t.Formula, theory: Theory) -> list[Claim]:
    """The claims of one unexpanded premise, `statement`."""
    claims = list(_Extractor(theory).extract_claims(statement, t.TRUE, is_conditional=False))
    # In "A if and only if B", B is the condition of both laws.
    earlier: set[Law] = set()
    for index, (formula, laws) in enumerate(claims):
        if len(laws) == 1 and Law((law := laws[0]).consequence, law.condition) in earlier and not law.share:
            claims[index] = Claim(formula, (Law(~law.consequence, ~law.condition),))
        earlier.update(laws)
    return claims


class _Extractor(NamedTuple):
    theory: Theory

    def extract_claims(self, formula: t.Formula, guard: t.Formula, is_conditional: bool) -> Iterator[Claim]:
        """The claims of `formula` where `guard` holds: a choice of reading, or an antecedent."""
        bounds: dict[t.Share, list[t.Greater]] = {}
        for part in conjuncts([formula]):
            match part:
                case t.Ambiguous(conditions, readings):
                    shared, remainders = factored(readings)
                    yield from self.extract_claims(t.all_of(shared), guard, is_conditional)
                    for condition, remainder in zip(conditions, remainders, strict=True):
                        yield from self.extract_claims(t.all_of(remainder), guard & condition, is_conditional)
                case t.Implies(antecedent, consequent):
                    yield from self.extract_claims(consequent, guard & antecedent, is_conditional=True)
                case t.Hedged(word, chance, spread, condition, claim):
                    condition, claim = (expand(one, self.theory) for one in (guard & condition, claim))
                    laws = self._build_laws(condition, claim, _get_hedge_prior(part))
                    yield Claim(t.Hedged(word, chance, spread, condition, claim), laws)
                case t.Greater(t.Share() as share, t.Constant()) | t.Greater(
                    t.Constant(), t.Share() as share
                ):
                    bounds.setdefault(share, []).append(part)
                case _:
                    laws = self._find_lifted_laws(part, guard)
                    if not laws and is_conditional:
                        laws = self._build_laws(guard, part, None)
                    yield Claim(self._guard_formula(guard, part), laws)
        for share, comparisons in bounds.items():
            prior = _get_range_prior(comparisons)
            laws = (
                self._build_lifted_laws(guard, share.variable, share.restrictor, share.scope, prior)
                if prior
                else ()
            )
            yield Claim(self._guard_formula(guard, t.all_of(comparisons)), laws)

    def _guard_formula(self, guard: t.Formula, formula: t.Formula) -> t.Formula:
        return expand(formula if guard == t.TRUE else ~guard | formula, self.theory)

    def _find_lifted_laws(self, formula: t.Formula, guard: t.Formula) -> tuple[Law, ...]:
        match formula:
            case t.Proportion(t.Share(variable, restrictor, scope), value, precision):
                bounds = float(value - precision), float(value + precision)
                prior = SharePrior(t.Constant(float(value)), float(value), bounds)
                return self._build_lifted_laws(guard, variable, restrictor, scope, prior)
            case t.Not(t.Quantified("some", variable, restrictor, scope)) if (
                "some" not in self.theory.thresholds
            ):
                return self._find_lifted_laws(t.Quantified("no", variable, restrictor, scope), guard)
            case t.Quantified(word, variable, restrictor, scope) if word != "some":
                if scope == t.TRUE and word in NEGATIVE_QUANTIFIERS:  # "there are no dragons that swim"
                    *conditions, scope = [t.TRUE, *conjuncts([restrictor])]
                    restrictor = t.all_of(conditions)
                scope = ~scope if word in NEGATIVE_QUANTIFIERS else scope
                return self._build_lifted_laws(
                    guard, variable, restrictor, scope, self._get_quantifier_prior(word)
                )
        return ()

    def _get_quantifier_prior(self, word: str) -> SharePrior | None:
        if (setting := self.theory.thresholds.get(word)) is None:
            return None
        low = t.Threshold(word, *setting) if isinstance(setting, tuple) else t.Constant(setting)
        if word in self.theory.lenient_quantifiers:
            if word == "generic":
                return SharePrior(
                    t.Constant(0.0), 1.0, (_STRICT_MARGIN, 1.0), _TAIL_PROBABILITY, _GENERIC_SKEW
                )
            return SharePrior(low, 1.0, (_STRICT_MARGIN, 1.0), _TAIL_PROBABILITY)
        minimum = setting[0] if isinstance(setting, tuple) else setting
        return SharePrior(low, 1.0, (minimum + _STRICT_MARGIN, 1.0))

    def _build_lifted_laws(
        self,
        guard: t.Formula,
        variable: t.Variable,
        restrictor: t.Formula,
        scope: t.Formula,
        prior: SharePrior | None,
    ) -> tuple[Law, ...]:
        condition, consequence = (replace_variable(one, variable, GENERIC) for one in (restrictor, scope))
        if not consequence.free:
            return ()
        return self._build_laws(guard & condition, consequence, prior)

    def _build_laws(
        self, condition: t.Formula, consequence: t.Formula, prior: SharePrior | None
    ) -> tuple[Law, ...]:
        if prior and not prior.width and prior.high in (0, 1):
            consequence, prior = consequence if prior.high else ~consequence, None
        if prior is None and isinstance(consequence, t.Implies):
            return self._build_laws(condition & consequence.antecedent, consequence.consequent, None)
        if prior is None and len(parts := list(conjuncts([consequence]))) > 1:
            return tuple(law for part in parts for law in self._build_laws(condition, part, None))
        condition, consequence = (
            normalize_atoms(expand(one, self.theory)) for one in (condition, consequence)
        )
        # "Most tall men are tall and rich" is a law about being rich.
        given = set(conjuncts([condition]))
        remainder = [part for part in conjuncts([consequence]) if part not in given]
        return (Law(condition, t.all_of(remainder) if remainder else consequence, prior),)


def _get_hedge_prior(hedge: t.Hedged) -> SharePrior:
    chance = hedge.chance
    if not hedge.spread:
        margin = min(_ROUNDING_MARGIN, chance / 2, (1 - chance) / 2)
        return SharePrior(t.Constant(chance), chance, (chance - margin, chance + margin))
    if hedge.word in _POSSIBILITY_WORDS:
        return SharePrior(t.Constant(0.0), 1.0, (_STRICT_MARGIN, 1.0))
    margin = min(hedge.spread, chance / 2, (1 - chance) / 2)
    low, high = chance - margin, chance + margin
    return SharePrior(t.Constant(low), high, (0.0 if high < 0.5 else low, 1.0 if low > 0.5 else high))


def _get_range_prior(comparisons: Sequence[t.Greater]) -> SharePrior | None:
    """A uniform prior between the constants in `comparisons`, or None if they leave no share."""
    lows, highs = [(0.0, False)], [(-1.0, False)]
    for comparison in comparisons:
        match comparison:
            case t.Greater(t.Share(), t.Constant(value), strict):
                lows.append((float(value), strict))
            case t.Greater(t.Constant(value), t.Share(), strict):
                highs.append((-float(value), strict))
    (low, is_low_strict), (negated_high, is_high_strict) = max(lows), max(highs)
    bounds = low + is_low_strict * _STRICT_MARGIN, -negated_high - is_high_strict * _STRICT_MARGIN
    return SharePrior(t.Constant(low), abs(negated_high), bounds) if bounds[0] <= bounds[1] else None
