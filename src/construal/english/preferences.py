"""Letting a problem's other sentences decide among a sentence's derivations, and among a word's lemmas."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from construal.english.chart import Derivation, Leaf, Part
from construal.english.morphology import NON
from construal.english.tokens import Word

_EVIDENCE = 3
"""What a derivation saves for each thing that it has in common with a sentence that is not in doubt."""
CONTENT_CLASSES = {
    **dict.fromkeys(["VERB_S", "VERB_P", "VERB_ED", "VERB_EN", "VERB_ING", "VERB_ANY"], "verb"),
    **dict.fromkeys(["NOUN_S", "NOUN_P", "BARE_P", "ADJECTIVE", "ADJECTIVE_AFTER"], "nominal"),
    **dict.fromkeys(["MODIFIER", "COMPARATIVE", "SUPERLATIVE", "ADVERB"], "nominal"),
}
_CLASSES = CONTENT_CLASSES | {"NAME": "name"}
_UNINFLECTED = {"VERB_P", "NOUN_S", "ADJECTIVE", "ADVERB"}
_FRAMES = {"intransitive": "alone", "transitive": "with an object", "shared_object": "with an object"}
_Fact = tuple[str, ...]


class Parsed(NamedTuple):
    text: str
    words: list[Word]
    derivations: list[tuple[float, Derivation]]


def nodes(part: Part) -> Iterator[Derivation | Leaf]:
    if isinstance(part, Derivation | Leaf):
        yield part
    if part is not None and not isinstance(part, Leaf):
        for inner in part.parts:
            yield from nodes(inner)


class Preferences:
    def __init__(self, sentences: Sequence[Parsed]) -> None:
        self._uninflected = {
            (_CLASSES[leaf.terminal], words[leaf.place].analyses[leaf.terminal].lemmas[0])
            for _, words, derivations in sentences
            for leaf in nodes(derivations[0][1])
            if isinstance(leaf, Leaf) and leaf.terminal in _UNINFLECTED
        }
        self._parsed = sentences

    @cached_property
    def _settled(self) -> set[_Fact]:
        settled: set[_Fact] = set()
        for _, words, derivations in self._parsed:
            cheapest = (derivation for cost, derivation in derivations if cost == derivations[0][0])
            settled |= set.intersection(*(self._facts(words, derivation) for derivation in cheapest))
        return settled

    @cached_property
    def _sentences(self) -> Counter[_Fact]:
        return Counter(
            fact for _, words, derivations in self._parsed for fact in self._facts(words, derivations[0][1])
        )

    def lemma(self, word: Word, terminal: str) -> str:
        """A lemma that occurs uninflected, other than the form itself if possible; or else the likeliest."""
        candidates, word_class = word.analyses[terminal].lemmas, _CLASSES.get(terminal)
        attested = [lemma for lemma in candidates if (word_class, lemma) in self._uninflected]
        return min(attested, key=word.text.lower().__eq__, default=candidates[0])

    def best(self, sentence: Parsed) -> list[Derivation]:
        """The derivations that tie, once the other sentences have had their say."""
        _, words, derivations = sentence
        if len(derivations) == 1:
            return [derivations[0][1]]
        own = self._facts(words, derivations[0][1])

        def score(cost: float, derivation: Derivation) -> float:
            shared = self._facts(words, derivation) & self._settled
            return cost - _EVIDENCE * sum(self._sentences[fact] > (fact in own) for fact in shared)

        scores = [score(*option) for option in derivations]
        return [
            derivation for (_, derivation), one in zip(derivations, scores, strict=True) if one == min(scores)
        ]

    def _facts(self, words: list[Word], derivation: Derivation) -> set[_Fact]:
        """Each word's class, what each preposition goes with, and the nouns that stand alone after "the"."""
        facts: set[_Fact] = set()
        latest = dict.fromkeys(["verb", "nominal"], "")
        for node in nodes(derivation):
            if isinstance(node, Derivation):
                inner = node.parts[0] if node.function == "definite" else None
                if isinstance(inner, Derivation) and inner.function == "nominal" and inner.parts[1] is None:
                    facts.add(("the", words[inner.end - 1].text.lower()))
                if node.function in _FRAMES and isinstance(verb := node.parts[0], Leaf):
                    facts.add((_FRAMES[node.function], self.lemma(words[verb.place], verb.terminal)))
                if node.function == "passive" and isinstance(verb := node.parts[1], Leaf):
                    facts.add(("passive", words[verb.place].text.lower()))
                continue
            lemma = self.lemma(words[node.place], node.terminal).removeprefix(NON)
            if word_class := _CLASSES.get(node.terminal):
                facts.add((word_class, lemma))
                latest[word_class] = lemma
            elif node.terminal in ("PREPOSITION", "NOUN_PREPOSITION"):
                facts.add(
                    (node.terminal, latest["verb" if node.terminal == "PREPOSITION" else "nominal"], lemma)
                )
        return facts


def contrast(words: list[Word], derivations: Sequence[Derivation]) -> str:
    """A name for what sets some derivations apart, which sentences that are ambiguous alike will share."""
    marks = [
        Counter(
            f"{node.function} {words[node.start].text.lower()}"
            for node in nodes(one)
            if isinstance(node, Derivation)
        )
        for one in derivations
    ]
    common = marks[0].copy()
    for mark in marks:
        common &= mark
    differences = [", ".join(sorted(mark - common)) for mark in marks]
    distinct = len(set(differences)) == len(differences)
    return (
        " | ".join(differences)
        if distinct
        else " ".join(word.text.lower() for word in words if word.text != ".")
    )
