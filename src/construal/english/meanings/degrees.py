"""Sentences about a degree itself: "How tall is Al?", and "Anyone 1 mm shorter than Al would be tall"."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from construal.english.context import Context, meaning
from construal.english.meanings import measures
from construal.english.meanings.auxiliaries import auxiliary
from construal.english.meanings.clauses import asked, gapped, statement
from construal.english.meanings.comparison import Graded, adjective_of, high_end
from construal.english.meanings.dimensions import select_adjective
from construal.english.meanings.measures import Measure, measured_place
from construal.english.meanings.noun_phrases import how_many
from construal.english.meanings.scales import positive
from construal.english.meanings.tense import timed
from construal.english.phrases import Clause, Nominal, NounPhrase, Token, VerbPhrase
from construal.logic import Entity, Formula, Number, count
from construal.logic.terms import TRUE, Ambiguous, Constant, Degree


@dataclass(frozen=True, eq=False)
class Wanted(Formula):
    """Stands where a statement would have its claim, so that a question's number composes as one does."""

    number: Number


def unwrapped(c: Context, form: Formula) -> Formula | Number:
    if isinstance(form, Ambiguous) and isinstance(form.readings[0], Wanted):
        c.refuse(0, "it has more than one reading, and so asks for more than one number.")
    return form.number if isinstance(form, Wanted) else form


@meaning
def asked_number(c: Context, question: Clause) -> Formula:
    if not isinstance(form := asked(c, question), Wanted):
        c.refuse(0, "a question of degree must be about one individual, or one group to be counted.")
    return form


@meaning
def how(c: Context, adjective: Token, verb: Token, subject: NounPhrase) -> Clause:
    def degree(x: Entity) -> Formula:
        word = measured_place(c, select_adjective(c, adjective.lemma)).word
        return Wanted(measures.shown_amount(c, word, Degree(timed(c, word, x), x)))

    return statement(c, subject, auxiliary(c, verb, VerbPhrase(degree)))


@meaning
def what_value(c: Context, verb: Token, owner: NounPhrase, scale: Token) -> Clause:
    return how(c, high_end(c, scale), verb, owner)


@meaning
def how_much(c: Context, do: Token, subject: NounPhrase, verb: Token) -> Clause:
    return how(c, adjective_of(c, verb), do, subject)


@meaning
def how_many_do(c: Context, group: Nominal | NounPhrase, predicate: VerbPhrase | None = None) -> Clause:
    scope = c.of_subject(predicate) if predicate else lambda _: TRUE
    if noun := group if isinstance(group, Nominal) else group.nominal:
        # It now matters whether a premise's bare numeral is exact.
        c.seen.counts.setdefault(noun.head.lemma, set()).add(("how many", Fraction(0), False))
    if isinstance(group, Nominal):
        return Clause(lambda: Wanted(how_many(c, group, scope)))
    members = group.members or c.refuse(c.position, "it is unclear what is to be counted.")
    return Clause(lambda: Wanted(count(lambda x: members(x) & scope(x))))


@meaning
def how_many_objects(
    c: Context, group: Nominal | NounPhrase, do: Token, subject: NounPhrase, rest: VerbPhrase
) -> Clause:
    return how_many_do(c, group, gapped(c, subject, auxiliary(c, do, rest)))


@meaning
def imagined(
    c: Context,
    gap: Measure,
    graded: Graded,
    other: NounPhrase,
    negative: Token | None,
    intensifiers: Sequence[Token],
    adjective: Token,
) -> Clause:
    """No such person need exist, so unlike a premise about one, this says nothing of how common they are."""

    def passes(x: Entity) -> Formula:
        word, sign, _ = measured_place(c, graded.adjective)
        if measured_place(c, adjective.lemma).word != word:
            c.doubt(adjective, f"“{adjective.text}” is not on the scale of “{graded.adjective}”.")
        if gap.bound not in ("", "exactly") or gap.upper:
            c.refuse(gap.position, "a comparison needs one definite measure.")
        step = measures.value_of(c, word, gap, gap.quantity, difference=True) / measures.spread_of(c, word)
        if not measures.is_calibrated(c, word):
            c.doubt(
                adjective,
                "nothing says how large a step that is. Give the scale a mean and a spread in a lexicon, or "
                "measure it in standard deviations.",
            )
        offset = -sign * graded.sign * step
        phrase = _format_margin(float(offset) * measured_place(c, adjective.lemma).sign)
        claim = positive(c, adjective.lemma, x, intensifiers, standard=Constant(offset), phrase=phrase)
        return ~claim if negative else claim

    return statement(c, other, VerbPhrase(passes))


def _format_margin(margin: float) -> str:
    """The gloss template for an adjective whose threshold is `margin` standard deviations stricter."""
    magnitude = f"{abs(margin):.3g}"
    distance = f"{magnitude} standard deviation{'' if magnitude == '1' else 's'}"
    if margin > 0:
        return f"more than {distance} past the threshold for being {{}}"
    return f"within {distance} of being {{}}" if margin < 0 else "{}"
