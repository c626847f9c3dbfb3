"""That-clauses after nouns, adjectives and verbs, as in "the rumor that Ann won" and "it is odd that"."""

from collections.abc import Sequence
from dataclasses import replace

from construal.english.context import Context, meaning
from construal.english.meanings import auxiliaries
from construal.english.meanings.clauses import hedged, statement
from construal.english.meanings.coordination import negation
from construal.english.meanings.embedding import build_embedded_formula, summary
from construal.english.meanings.noun_phrases import as_object
from construal.english.meanings.possession import article
from construal.english.meanings.reference import WEATHER
from construal.english.meanings.tense import state
from construal.english.meanings.verbs import lemma_of
from construal.english.phrases import Clause, Nominal, NounPhrase, Token, VerbPhrase
from construal.logic import Entity, Formula

_POSSIBLE = ("possible", "conceivable")
_IMPOSSIBLE = ("impossible", "inconceivable")
_DOUBTFUL = ("doubtful", "dubious", "questionable", "implausible")
_TRUE = ("true", "the case", "correct", "fact")
_FALSE = ("false", "untrue", "incorrect", "lie", "myth", "falsehood")
_PROBABILITY_NOUNS = ("chance", "probability", "likelihood", "possibility", "odds", "risk")


def _apply_possibility(c: Context, word: Token, is_possible: bool, clause: Clause) -> Clause:
    return hedged(c, word._replace(lemma="possibly"), clause) if is_possible else negation(c, clause)


@meaning
def evaluate_clause(
    c: Context, negative: Token | None, modifiers: Sequence[Token], word: Token, clause: Clause
) -> Clause:
    """The meaning of "it is (not) `word` that `clause`". Words with unknown entailments are refused."""
    form, verbs = word.lemma if word.terminal == "TRUTH" else word.text.lower(), c.lexicon.verbs
    if form in verbs["emotive"] | verbs["evident"]:
        name = "_".join(["be", *(modifier.lemma for modifier in modifiers), form])
        judged = Clause(
            lambda: build_embedded_formula(c, name, lambda _: clause(), WEATHER, transparent=False)
        )
        if form in verbs["emotive"]:  # the clause is presupposed, so negation does not reach it
            return Clause(lambda: clause() & (~judged() if negative else judged()))
        both = Clause(lambda: judged() & clause())
        return negation(c, both) if negative else both
    if not modifiers:
        if form in _POSSIBLE + _IMPOSSIBLE:
            return _apply_possibility(c, word, (form in _POSSIBLE) != bool(negative), clause)
        if form in _TRUE + _FALSE:
            return clause if (form in _TRUE) != bool(negative) else negation(c, clause)
        if form in _DOUBTFUL and not negative:
            return hedged(c, word._replace(lemma="unlikely"), clause)
    phrase = " ".join(token.text for token in (negative, *modifiers, word) if token)
    return c.refuse(word, f"“{phrase}” is not covered as a judgement of a clause.")


@meaning
def evaluate_subject_clause(
    c: Context, clause: Clause, negative: Token | None, modifiers: Sequence[Token], word: Token
) -> Clause:
    if word.terminal == "HEDGE" and not negative and not modifiers:
        return hedged(c, word, clause)
    return evaluate_clause(c, negative, modifiers, word, clause)


@meaning
def evaluate_infinitive(
    c: Context, negative: Token | None, word: Token, subject: NounPhrase, infinitive: VerbPhrase
) -> Clause:
    """ "It is possible for Ann to win" means "Ann can win"."""
    if word.lemma not in ("possible", "impossible"):
        c.refuse(word, f"“{word.text} for … to” is not covered.")
    ability = statement(c, subject, auxiliaries.auxiliary(c, word._replace(lemma="can"), infinitive))
    return ability if (word.lemma == "possible") != bool(negative) else negation(c, ability)


@meaning
def state_possibility(c: Context, determiner: Token, noun: Token, clause: Clause) -> Clause:
    """The meaning of "there is a chance that", "there is no way that" and "there is no doubt that"."""
    is_denied = determiner.lemma == "no"
    if noun.lemma == "doubt" and is_denied:
        return clause
    if noun.lemma in _PROBABILITY_NOUNS or (noun.lemma == "way" and is_denied):
        return _apply_possibility(c, noun, not is_denied, clause)
    return c.refuse(noun, f"“there is {determiner.text} {noun.text} that” is not covered.")


@meaning
def state_probability(c: Context, clause: Clause, number: Token) -> Clause:
    """The meaning of "the probability that `clause` is `number`"."""
    if not 0 <= number.number <= 1:
        c.refuse(number, "a probability must lie between 0 and 1, or between 0% and 100%.")
    return hedged(c, number._replace(terminal="SHARE"), clause)


@meaning
def attach_content(c: Context, noun: Nominal, clause: Clause) -> Nominal:
    """A noun with the clause that gives its content. The clause is not asserted."""
    lemma = noun.head.lemma
    if lemma in _PROBABILITY_NOUNS:
        c.refuse(noun.head, f"write “the {lemma} that … is 0.3”, or “there is a 30% chance that …”.")
    next_word = next(word for word in c.span if word.position > noun.head.position)
    if noun.text != noun.head.headword and next_word.text.lower() != "that":
        # In "saw Jones sign the contract …", the apparent modifier and noun are a subject and its verb.
        c.refuse(noun.head, f"“{noun.head.text}” is ambiguous here. If it is a noun, write “that” after it.")

    def has_content(x: Entity) -> Formula:
        label, variables = summary(c, lambda _: clause(), None, transparent=False)
        phrase = f"{article(lemma)} that [{label}]{' of {}' * len(variables)}"
        return state(c, f"{lemma}_that[{label}]", phrase, x, *variables)

    return replace(noun, modifiers=(has_content,))


@meaning
def judge_content(c: Context, noun: Nominal, clause: Clause, negative: Token | None, word: Token) -> Clause:
    """ "The claim that Ann cheated is false" says that she did not."""
    if noun.head.lemma in (*_PROBABILITY_NOUNS, "doubt", "denial"):
        c.refuse(noun.head, f"“{noun.head.text}” is not covered as the subject of “{word.text}”.")
    return evaluate_subject_clause(c, clause, negative, (), word)


@meaning
def report_clause(c: Context, word: Token, addressee: NounPhrase | None, clause: Clause) -> VerbPhrase:
    """Any other verb or adjective with a that-clause. The clause is kept whole, and is not asserted."""
    name = f"be_{word.lemma}" if word.terminal == "ADJECTIVE" else word.lemma
    if word.terminal == "ADJECTIVE" and word.lemma in _POSSIBLE + _IMPOSSIBLE + _DOUBTFUL + _FALSE:
        c.refuse(word, f"“{word.text} that” is covered only in “it is {word.text} that …”.")

    def apply(x: Entity) -> Formula:
        if x == WEATHER:
            c.refuse(word, f"“it … {word.text} that” is not covered.")
        if addressee is None:
            return build_embedded_formula(c, name, lambda _: clause(), x, transparent=False)
        return as_object(c, addressee)(
            lambda y: build_embedded_formula(c, name, lambda _: clause(), x, transparent=False, addressee=y)
        )

    c.seen.reports.add(c.number)
    return VerbPhrase(apply, word.lemma)


@meaning
def report_attitude(c: Context, word: Token, clause: Clause) -> VerbPhrase:
    return report_clause(c, word, None, clause)


@meaning
def report_with_particle(c: Context, verb: Token, particle: Token, clause: Clause) -> VerbPhrase:
    phrasal_verb = verb._replace(text=f"{verb.text} {particle.text}", lemma=lemma_of(verb, particle))
    return report_clause(c, phrasal_verb, None, clause)
