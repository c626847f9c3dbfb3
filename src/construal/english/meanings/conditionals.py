"""Conditionals. They are material, and general over "you" and over any indefinite that a pronoun takes up."""

from collections.abc import Callable
from functools import partial

from construal.english.context import Context, meaning
from construal.english.discourse import binding, binds, box_at, lifted
from construal.english.meanings.clauses import adverbial_quantifier, hedge, statement
from construal.english.meanings.coordination import in_box, negation
from construal.english.meanings.noun_phrases import EVERY, quantified
from construal.english.meanings.reference import locate_variables
from construal.english.phrases import Clause, Nominal, Property, Token, VerbPhrase
from construal.english.usage import Place
from construal.logic import Entity, Formula, every, some, thing

_TEMPORAL = ("when", "whenever", "only when")


@meaning
def conditional(c: Context, word: Token, antecedent: Clause, consequent: Clause) -> Clause:
    if word.lemma in _TEMPORAL and antecedent.predicate and antecedent.predicate.tense:
        c.refuse(word, f"“{word.text}” is covered only where it means “if”.")
    if word.lemma == "unless":
        antecedent = negation(c, antecedent)
    inside = range(c.position, c.span[-1].position + 1)
    positions = sorted(position for position in locate_variables(c).values() if position in inside)
    generic_you = any(one.text.lower() in ("you", "your") for one in c.span)
    qualifier, plain = _qualifier(c, consequent)
    condition = c.under(antecedent, downward=True)

    def then(clause: Clause) -> Formula:
        return in_box(c, word.position, "then", clause)()

    def over_cases(first: Callable[[Property], Property], others: list[Place]) -> Formula:
        """`first` binds what the rule is about, and `others` are further indefinites."""

        def always(clause: Clause) -> Property:
            return first(lambda _: binding(c, others, lambda: condition().implies(then(clause)), every))

        if not (adverb := adverbial_quantifier(c, qualifier)):
            return every(thing, always(consequent))
        cases = first(lambda _: binding(c, others, condition, some))
        return adverb.quantify(
            Nominal(word, "", thing), cases, always(plain) if others else first(lambda _: then(plain))
        )

    def apply() -> Formula:
        box = box_at(c, word.position, "if")
        variables = [place for place in map(c.place, positions) if place not in c.bound]
        places, general = [*variables, *lifted(c, box)], c.general or (c.asserted and not c.boxes)
        with c.using(boxes=(*c.boxes, box), general=general, conditional=True):
            if generic_you and c.you is None:
                return over_cases(lambda scope: lambda x: c.under(scope, you=x)(x), places)
            if places:
                return over_cases(partial(binds, c, places[0]), places[1:])
            if not consequent.hedge:
                return condition().implies(then(consequent))
            given, claim = condition(), then(plain)
        return hedge(c, consequent.hedge, given, claim)

    return Clause(apply)


def _qualifier(c: Context, consequent: Clause) -> tuple[Token | None, Clause]:
    """A word such as "usually" that says how reliably the consequent follows, and the clause without it."""
    subject, predicate = consequent.subject, consequent.predicate
    if consequent.hedge and consequent.inner:
        return consequent.hedge, consequent.inner
    if subject and predicate and predicate.inner and adverbial_quantifier(c, predicate.operator):
        return predicate.operator, statement(c, subject, predicate.inner)
    return None, consequent


@meaning
def postposed_conditional(c: Context, main: Clause, word: Token, other: Clause) -> Clause:
    def relate(claim: Clause) -> Clause:
        if "only" not in word.lemma and word.lemma != "iff":
            return conditional(c, word, other, claim)
        backwards = conditional(c, word, claim, other)
        if word.lemma.startswith("only"):
            return backwards
        converse = conditional(c, word._replace(position=word.position + 1), other, claim)
        return Clause(lambda: converse() & backwards())

    subject, predicate = main.subject, main.predicate
    later = (
        one for one in c.span if one.position > word.position and one.text.lower() not in ("you", "your")
    )
    refers_back = any(one.analyses.keys() & {"PRONOUN_S", "PRONOUN_P", "POSSESSIVE"} for one in later)
    if not (refers_back and subject and predicate) or subject.kind == "name":
        return relate(main)
    # In "every student passes if she studies", the condition is inside the quantifier.
    if subject.kind == "indefinite" and subject.nominal:
        subject = quantified(c, EVERY, subject.nominal)
    elif subject.kind not in ("universal", "generic", "definite"):
        c.refuse(
            word, "a condition on this subject is not covered. Use a relative clause, with “who” or “that”."
        )
    span = c.span

    def holds(x: Entity) -> Formula:
        with c.using(span=span, subject=None):
            return relate(Clause(lambda: c.of_subject(predicate, main.subject)(x)))()

    return statement(c, subject, VerbPhrase(holds, tense=predicate.tense))
