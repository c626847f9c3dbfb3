"""Reading all the sentences of a problem together."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from construal.english import numbers
from construal.english.ambiguity import Readings, join, meaning_of, too_ambiguous
from construal.english.chart import MOST_DERIVATIONS, Derivation, Leaf, Part
from construal.english.context import MEANINGS, Context
from construal.english.glossary import Glossary
from construal.english.lexicon import Lexicon
from construal.english.meanings.degrees import unwrapped
from construal.english.meanings.measures import ClassNorm, find_positive_words, norms, note_memberships
from construal.english.meanings.scales import threshold_ranges
from construal.english.parser import parse, too_deep
from construal.english.phrases import Token
from construal.english.preferences import CONTENT_CLASSES, Parsed, Preferences, contrast
from construal.english.tokens import Word, tidy, tokenize
from construal.english.typos import TypoChecker
from construal.english.usage import Usage
from construal.errors import InputError, ParseError
from construal.logic.terms import Chosen, Formula, Number

_MOST_PASSES = 5
_CONTENT = {*CONTENT_CLASSES, "ADVERB_BEFORE", "PREPOSITION", "NOUN_PREPOSITION", "ADJECTIVE_PREPOSITION"}
"""The terminals whose words can have senses. The others' meanings are fixed."""


class Text(NamedTuple):
    forms: list[Formula | Number]
    """The logical forms of the premises and then the questions. That of "How tall is Al?" is a number."""
    alternatives: list[Formula | InputError]
    """Each one's logical form, or why it has none."""
    norms: list[ClassNorm]
    biases: list[tuple[str, float, float]]
    """The words whose bias is uniform, with its range."""
    glossary: Glossary
    nouns: frozenset[str]
    positive_words: frozenset[str]
    """The words whose measures cannot be negative."""


def read(
    premises: Sequence[str],
    questions: Sequence[str],
    lexicon: Lexicon,
    alternatives: Sequence[str] = (),
    textbook: bool = False,
) -> Text:
    """Each of the `alternatives` is read as if it had been said in place of the last premise.

    With `textbook`, the sentences are read by the conventions of logic exercises.
    """
    parsed, rivals = _parse_problem(premises, questions, alternatives, lexicon)
    preferences = Preferences(parsed)
    best = list(map(preferences.best, parsed))
    best_rivals = list(map(preferences.best, rivals))
    # How a word is read depends on how the others are used, so read again until that stops changing.
    known = Usage()
    for done in range(_MOST_PASSES):
        c, forms, antecedent = Context(lexicon, known, len(premises), textbook), [], None
        for place, (one, tied) in enumerate(zip(parsed, best, strict=True)):
            antecedent = c.antecedent if place < len(premises) else antecedent
            forms.append(unwrapped(c, _Sentence(c, preferences, one, place < len(premises)).form(tied)))
            note_memberships(c, forms[-1])
        others: list[Formula | InputError] = []
        with c.using(spoken=frozenset(c.seen.nominals), premises=max(len(premises) - 1, 0)):
            for one, tied in zip(rivals, best_rivals, strict=True) if done else ():
                c.antecedent = antecedent
                try:
                    others.append(_Sentence(c, preferences, one, True).form(tied))
                except InputError as error:
                    others.append(error)
        if c.seen == known and len(others) == len(rivals):
            break
        known = c.seen
    if c.doubts:
        raise c.doubts[0]
    return Text(
        forms, others, norms(c), threshold_ranges(c), c.glossary, frozenset(c.nouns), find_positive_words(c)
    )


def _parse_problem(
    premises: Sequence[str], questions: Sequence[str], alternatives: Sequence[str], lexicon: Lexicon
) -> tuple[list[Parsed], list[Parsed]]:
    """Parse the premises and questions, and separately the alternatives, checking each for typos."""
    sentences = [
        (text, tokenize(text, lexicon)) for text in map(tidy, [*premises, *questions, *alternatives])
    ]
    alternatives_start = len(premises) + len(questions)
    checker = TypoChecker(sentences[:alternatives_start], lexicon)
    parsed = []
    for index, (text, words) in enumerate(sentences):
        is_alternative = index >= alternatives_start
        try:
            parsed.append(_parse_sentence(text, words, asserted=is_alternative or index < len(premises)))
        except ParseError as error:
            raise checker.diagnose_error(error, words) or error from None
        if typo := checker.find_typo(parsed[-1], is_alternative):
            raise typo
    return parsed[:alternatives_start], parsed[alternatives_start:]


def _parse_sentence(sentence: str, words: list[Word], asserted: bool) -> Parsed:
    derivations = parse(sentence, words)
    if asserted and (sentence.endswith("?") or derivations[0][1].function != "stated"):
        raise ParseError(sentence, 0, "a premise must be a statement, not a question.")
    return Parsed(sentence, words, derivations)


class _Sentence:
    def __init__(self, c: Context, preferences: Preferences, parsed: Parsed, asserted: bool) -> None:
        self._c, self._preferences, self._text, self._words = c, preferences, parsed.text, parsed.words
        c.begin(parsed.text, parsed.words, asserted)

    def form(self, derivations: Sequence[Derivation]) -> Formula:
        if len(derivations) >= MOST_DERIVATIONS:
            raise too_ambiguous(self._text)
        antecedent = self._c.antecedent
        distinct: dict[object, tuple[Derivation, Readings]] = {}
        for derivation in derivations:

            def run(derivation: Derivation = derivation) -> Any:
                self._c.atoms, self._c.antecedent = 0, antecedent
                return self._meaning(derivation)

            try:
                readings = self._c.choices.explore(run, self._text)
            except RecursionError:
                raise too_deep(self._text) from None
            key = tuple(meaning_of(formula) for _, formula in readings) if len(derivations) > 1 else ()
            distinct.setdefault(key, (derivation, readings))
        if not self._c.asserted:  # no question depends on another
            self._c.antecedent = antecedent
        kept, options = zip(*distinct.values(), strict=True)
        if len(kept) == 1:
            return join(options[0], self._text)
        name, priors = contrast(self._words, kept), (1 / len(kept),) * len(kept)
        parses = [(Chosen(name, priors, index), readings) for index, readings in enumerate(options)]
        return join(
            [(parse & when, form) for parse, readings in parses for when, form in readings], self._text
        )

    def _meaning(self, part: Part) -> Any:
        c = self._c
        if part is None:
            return None
        if isinstance(part, Leaf):
            return self._token(part)
        parts = tuple(map(self._meaning, part.parts))
        if not isinstance(part, Derivation):
            return parts
        c.span = self._words[part.start : part.end]
        return MEANINGS[part.function](c, *parts)

    def _token(self, leaf: Leaf) -> Token:
        c, word, terminal = self._c, self._words[leaf.place], leaf.terminal
        lemma = self._preferences.lemma(word, terminal)
        token = Token(word.text, word.position, terminal, lemma)
        if terminal in numbers.TERMINALS and not numbers.is_moderate(token.number):
            c.refuse(
                token, f"a number can have at most {numbers.MOST_DIGITS} digits on each side of its point."
            )
        if terminal in _CONTENT and (senses := c.lexicon.senses.get(lemma)):
            sense = list(senses)[c.choose(f"sense of {lemma}", list(senses.values()))]
            return token._replace(lemma=sense, word=lemma)
        return token
