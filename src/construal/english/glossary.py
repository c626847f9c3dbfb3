"""How to say a problem's predicates and relations in words."""

import re
from collections import Counter
from functools import cached_property
from typing import Literal, NamedTuple

from construal.english.dictionary import conjugate, look_up, plural_of
from construal.logic import Entity, Formula, Individual, Predicate
from construal.logic.rewrite import find
from construal.logic.terms import Degree, Exists, Related, Variable

_PRONOUNS = {
    "I": {"object": "me", "reflexive": "myself", "possessive": "my"},
    "you": {"object": "you", "reflexive": "yourself", "possessive": "your"},
    "we": {"object": "us", "reflexive": "ourselves", "possessive": "our"},
}


def inflect_name(name: str, case: Literal["subject", "object", "reflexive"]) -> str:
    """An individual's name as it is written in `case`: "me" for "I", and "my cat" for "I's cat"."""
    if name in _PRONOUNS:
        return _PRONOUNS[name].get(case, name)
    return re.sub(r"\b(I|you|we)'s\b", lambda match: _PRONOUNS[match[1]]["possessive"], name)


def inflect_unit(unit: str, value: float) -> str:
    """`unit` in the plural, unless `value` is 1 or the dictionary does not have it as a noun."""
    return plural_of(unit) if value != 1 and unit in look_up(unit).get("noun", ()) else unit


def inflect_comparative(word: str) -> str | None:
    """The comparative of `word`, or None if the dictionary does not have it as an adjective."""
    if word not in look_up(word).get("adj", ()):
        return None
    suffixed = f"{word}er", f"{word}r", f"{word}{word[-1]}er", f"{word[:-1]}ier"
    forms = (*{"good": ["better"], "bad": ["worse"]}.get(word, ()), *suffixed)
    return next((form for form in forms if word in look_up(form).get("adj", ())), f"more {word}")


def atom(word: str, arguments: tuple[Entity, ...]) -> Formula:
    return Predicate(word)(arguments[0]) if len(arguments) == 1 else Related(word, arguments)


def _word_and_arguments(formula: Formula) -> tuple[str, tuple[Entity, ...]]:
    if isinstance(formula, Related):
        return formula.word, formula.arguments
    degree = find(Degree, formula)[0]
    return degree.word, (degree.of,)


class Gloss(NamedTuple):
    tense: str
    """Nothing for the present, "did", or a modal."""
    verb: str
    rest: str
    """What follows the verb, with {} for each argument after the first."""

    def conjugate_verb(self, subject: str, affirmative: bool) -> str:
        """The verb phrase that agrees with `subject`, which is singular unless it is "you" or "we"."""
        is_third_person = subject not in _PRONOUNS
        if self.tense not in ("", "did"):
            verb = f"{self.tense} {self.verb}" if affirmative else f"{self.tense} not {self.verb}"
        elif self.verb == "be":
            past, present = ("was", "is") if is_third_person else ("were", "are")
            past, present = ("was", "am") if subject == "I" else (past, present)
            verb = (past if self.tense else present) + ("" if affirmative else " not")
        elif affirmative:
            past, present = conjugate(self.verb)
            verb = past if self.tense else present if is_third_person else self.verb
        else:
            verb = f"{self.tense or ('does' if is_third_person else 'do')} not {self.verb}"
        return f"{verb} {self.rest}".strip()


class Glossary:
    placeholder = Individual("·")

    def __init__(self) -> None:
        self.words: dict[tuple[str, int], Gloss] = {}
        """By a word's name and its number of arguments."""
        self.formulas: dict[Formula, Gloss] = {}
        """Properties of the placeholder that are not words, such as being very tall."""
        self.adjectives: dict[str, set[str]] = {}
        """By a word's name, the adjectives that speak of its degrees."""
        self.implications: set[tuple[str, int, str, tuple[int, ...]]] = set()
        """A word and its number of arguments, and a word that it is always joined with, on some of them."""

    def note_implication(self, whole: Formula, part: Formula) -> None:
        (word, arguments), (other, some) = map(_word_and_arguments, (whole, part))
        self.implications.add((word, len(arguments), other, tuple(map(arguments.index, some))))

    def postulates(self) -> list[Formula]:
        """That who left early left, and so on. They change no verdict, but keep a world sensible."""
        found = []
        for word, arity, other, places in sorted(self.implications):
            variables = tuple(map(Variable, range(arity)))
            exception = atom(word, variables) & ~atom(other, tuple(variables[place] for place in places))
            for variable in variables:
                exception = Exists(variable, exception)
            found.append(~exception)
        return found

    def is_noun(self, word: str) -> bool:
        gloss = self.words.get((word, 1))
        return gloss is not None and gloss.verb == "be" and gloss.rest.startswith(("a ", "an "))

    @cached_property
    def properties(self) -> dict[Formula, Gloss]:
        """The properties of the placeholder that have a phrase to themselves. A word keeps a shared one."""
        simple = {
            Predicate(word)(self.placeholder): gloss for (word, n), gloss in self.words.items() if n == 1
        }
        counts = Counter([*simple.values(), *self.formulas.values()])
        return simple | {formula: gloss for formula, gloss in self.formulas.items() if counts[gloss] == 1}

    @cached_property
    def relations(self) -> dict[tuple[str, int], list[str]]:
        """By word and arity, the affirmative and negative templates for a third-person subject."""
        return {
            key: [f"{{}} {gloss.conjugate_verb('it', affirmative)}" for affirmative in (True, False)]
            for key, gloss in self.words.items()
        }
