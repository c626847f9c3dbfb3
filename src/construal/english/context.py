"""What a phrase's meaning can depend on, besides its parts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from construal import limits
from construal.english.ambiguity import Choices
from construal.english.glossary import Gloss, Glossary, atom
from construal.english.lexicon import Lexicon
from construal.english.phrases import Modifier, NounPhrase, Property, Token, VerbPhrase
from construal.english.usage import Box, Place, Usage
from construal.errors import LimitError, ParseError
from construal.logic import Entity, Formula
lazy from construal.english.discourse import Mention
lazy from construal.english.tokens import Word

MEANINGS: dict[str, Callable[..., Any]] = {}


def meaning[F: Callable[..., Any]](function: F) -> F:
    """Makes a function the meaning of the grammar's rules that name it."""
    MEANINGS[function.__name__] = function
    return function


class Context:
    """One pass over a problem, which reads it in the light of `known` usage and records its own in `seen`."""

    def __init__(self, lexicon: Lexicon, known: Usage, premises: int, textbook: bool = False) -> None:
        self.lexicon, self.known, self.premises = lexicon, known, premises
        self.textbook = textbook
        """Whether the conventions of logic exercises apply."""
        self.asserted = True
        self.doubts: list[ParseError] = []
        self.spoken: frozenset[str] | None = None
        """While alternatives are read, the nouns and adjectives of the other sentences."""
        self.seen, self.glossary, self.choices = Usage(), Glossary(), Choices()
        self.nouns: set[str] = set()
        """The predicates that nouns have given, in any tense."""
        self.mentions: list[dict[int, Mention]] = []
        """For each sentence so far, by position."""
        self.antecedent: VerbPhrase | None = None
        """The latest verb phrase, for "Bob does too"."""
        self.sentence = ""
        self.words: list[Word] = []
        self.span: Sequence[Word] = []
        """The words of the phrase that is being built."""
        self.atoms = 0
        self.other_tenses: set[str] = set()

        # These change as a meaning is applied, through `using`.
        self.tense: str | None = None
        """Nothing for the present, "did", "used" or "will"; None where a word only describes."""
        self.mood = ""
        self.creating = False
        """Whether the verb's object is still to be made."""
        self.extra: tuple[Modifier, ...] = ()
        """Modifiers that stand before the verb."""
        self.fronted: tuple[Modifier, ...] = ()
        """Modifiers that stand before the subject."""
        self.general = self.conditional = False
        self.instance = ""
        """The tense that a general statement is being applied to."""
        self.downward = self.elided = self.oblique = False
        self.subject: Entity | None = None
        self.group: NounPhrase | None = None
        """The whole subject, for "each other"."""
        self.gap: Entity | None = None
        self.you: Entity | None = None
        self.bound: Mapping[Place, Entity] = {}
        self.raised: Mapping[int, Entity] = {}
        """Objects that have taken scope already, by their identity."""
        self.boxes: tuple[Box, ...] = ()

    def begin(self, sentence: str, words: list[Word], asserted: bool) -> None:
        self.sentence, self.words, self.asserted = sentence, words, asserted
        self.mentions.append({})

    @property
    def number(self) -> int:
        return len(self.mentions) - 1

    @property
    def position(self) -> int:
        return self.span[0].position if self.span else 0

    def place(self, position: int) -> Place:
        # A phrase that is understood a second time speaks of other things.
        return self.number, position + self.elided * limits.SENTENCE_CHARACTERS

    def has(self, *terminals: str) -> bool:
        """Whether the phrase being built has a word of one of these classes."""
        return any(terminal in word.analyses for word in self.span for terminal in terminals)

    @contextmanager
    def using(self, **changes: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in changes}
        vars(self).update(changes)
        try:
            yield
        finally:
            vars(self).update(before)

    def under[R](self, function: Callable[..., R], **changes: Any) -> Callable[..., R]:
        def changed(*arguments: Any) -> R:
            with self.using(**changes):
                return function(*arguments)

        return changed

    def of_subject(self, predicate: Property, group: NounPhrase | None = None) -> Property:
        return lambda x: self.under(predicate, subject=x, group=group)(x)

    def scoping(self, phrase: NounPhrase, scope: Property) -> Formula:
        return scope(self.raised[id(phrase)]) if id(phrase) in self.raised else phrase(scope)

    def choose(
        self, name: str, weights: Sequence[float], in_question: int | None = None, by_convention: bool = False
    ) -> int:
        """A random choice. A question takes the option `in_question`, unless a premise has this choice.

        With `by_convention`, a logic exercise always takes the first option.
        """
        if by_convention and self.textbook:
            return 0
        if self.asserted:
            self.seen.choices.add(name)
        elif in_question is not None and name not in self.seen.choices:
            return in_question
        return self.choices.choose(name, weights)

    def atom(self, word: str, gloss: Gloss, *entities: Entity) -> Formula:
        self.atoms += 1
        if self.atoms > limits.TERM_SIZE:
            raise LimitError(
                f"A sentence has too many parts; the limit is {limits.TERM_SIZE}. Split it into several."
            )
        self.glossary.words[word, len(entities)] = gloss
        return atom(word, entities)

    def doubt(self, where: Token, reason: str) -> None:
        """Refuse, unless there is a later pass, which will know more."""
        self.doubts.append(ParseError(self.sentence, where.position, reason))

    def refuse(self, where: Token | int, reason: str) -> NoReturn:
        raise ParseError(self.sentence, where if isinstance(where, int) else where.position, reason)
