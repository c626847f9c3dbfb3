"""What else a speaker could have said: the sentence, with words swapped for their scale-mates (Horn 1972).

Stronger and weaker words are swapped in alike, so under negation it is the meanings that reverse the scale.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from construal.english import numbers
from construal.english.chart import Derivation, Leaf
from construal.english.dictionary import conjugate, plural_of
from construal.english.lexicon import Lexicon
from construal.english.parser import parse
from construal.english.preferences import nodes
from construal.english.tokens import Word, tidy, tokenize
from construal.errors import InputError, ParseError

_WORSE = 8
"""A parse that costs this much more than the sentence's own has forced the new word into another role."""
_GRADED = ("ADJECTIVE", "ADJECTIVE_AFTER", "MODIFIER")
_TAKEN_FOR_GRANTED = ("definite", "predicate_definite")
_STRONG = ("most", "all", "every", "everyone", "everything")
"""These cannot follow "there is"."""
_PAIRS = [("is", "are"), ("was", "were"), ("does", "do"), ("has", "have")]
_OTHER_NUMBER = dict(_PAIRS) | {plural: singular for singular, plural in _PAIRS}
# How English spells "some" after "not", and later in a negated clause.
_AFTER_NOT = {"some": "no", "someone": "no one", "something": "nothing", "sometimes": "never"}
_LATER = {"some": "any", "someone": "anyone", "something": "anything", "sometimes": "ever"}
_CORRELATIVES = {"or": "either", "and": "both"}

Edit = Mapping[int, str]
"""New text for some words, by their places."""


class _Swap(NamedTuple):
    spellings: list[Edit]
    """The first that gives a sentence is used."""
    place: int


def alternatives(sentence: str, lexicon: Lexicon) -> Iterator[str]:
    """Those with one word changed come first, then those with two, and so on."""
    try:
        source = _Sentence(tidy(sentence), lexicon)
    except ParseError:  # `read` reports it, with a typo suggestion
        return
    sites = []
    for swaps in source.sites():
        # A swap that gives no sentence alone is not tried again in every combination.
        usable = [(swap, text) for swap in swaps if (text := source.with_swaps([swap]))]
        yield from (text for _, text in usable)
        if usable:
            sites.append([swap for swap, _ in usable])
    for changes in range(2, len(sites) + 1):
        for chosen in combinations(sites, changes):
            yield from filter(None, map(source.with_swaps, product(*chosen)))


def length(sentence: str) -> int:
    return len(sentence.split())


class _Sentence:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self._text, self._lexicon = text, lexicon
        self._words = tokenize(text, lexicon)
        self._forms = [word.text.lower() for word in self._words]
        self._cost, derivation = parse(text, self._words)[0]
        self._leaves = {node.place: node.terminal for node in nodes(derivation) if isinstance(node, Leaf)}
        self._phrases = [node for node in nodes(derivation) if isinstance(node, Derivation)]

    def sites(self) -> Iterator[list[_Swap]]:
        """For each word that is on a scale, what could take its place."""
        fixed = {
            place
            for phrase in self._phrases
            if phrase.function in _TAKEN_FOR_GRANTED
            for place in range(phrase.start, phrase.end)
        }
        counts = {
            leaf.place
            for phrase in self._phrases
            for leaf in phrase.parts[1:2]
            if phrase.function == "numeral" and isinstance(leaf, Leaf)
        }
        coordinators: dict[str, list[int]] = {}
        place = 0
        while place < len(self._words):
            terminal = self._leaves.get(place, "")
            analysis = self._words[place].analyses.get(terminal)
            span = range(place, place := place + (analysis.length if analysis else 1))
            phrase = " ".join(self._forms[span.start : span.stop])
            # The article in "is a bird" quantifies over nothing, and so is no leaf.
            if (
                span.start in fixed
                or terminal in ("NAME", "SURNAME")
                or (phrase in ("a", "an") and not terminal)
            ):
                continue
            if phrase in _CORRELATIVES and span.start:
                coordinators.setdefault(phrase, []).append(span.start)
            elif analysis and span.start in counts:
                yield [self._swap(span, [word]) for word in _neighbours(phrase, analysis.lemmas[0])]
            else:
                barred = _STRONG if "there" in self._forms[max(span.start - 2, 0) : span.start] else ()
                yield [
                    self._swap(span, step) for step in self._mates(phrase, terminal) if step[0] not in barred
                ]
        for word, places in coordinators.items():  # a list has one coordinator, however often it is said
            dropped = {place: "" for place, form in enumerate(self._forms) if form == _CORRELATIVES[word]}
            yield [
                _Swap([dropped | dict.fromkeys(places, step[0])], places[0]) for step in self._mates(word, "")
            ]

    def _mates(self, phrase: str, terminal: str) -> list[Sequence[str]]:
        """The other steps of the first scale that has the phrase, but for those that take more words."""
        for steps in self._lexicon.alternatives.values():
            if any(phrase in step for step in steps):
                return [step for step in steps if phrase not in step and length(step[0]) <= length(phrase)]
        for scale in self._lexicon.scales if terminal in _GRADED else ():
            for own, opposite in (scale.high, scale.low), (scale.low, scale.high):
                if any(phrase in step for step in own):
                    return [step[:1] for step in [*own, *opposite[:1]] if phrase not in step]
        return []

    def _swap(self, span: range, synonyms: Sequence[str]) -> _Swap:
        start, spellings = span.start, []
        negations = [place for place in range(start) if "NOT" in self._words[place].analyses]
        for word in synonyms:
            edit = dict.fromkeys(span, "")
            if negations[-1:] == [start - 1] and word in _AFTER_NOT and self._forms[start - 1] == "not":
                support = [start - 2] if self._forms[start - 2] in ("do", "does") and start > 1 else []
                dropped = dict.fromkeys([*support, start - 1], "")
                spellings += self._partitives(edit | dropped, span, _AFTER_NOT[word])
            if start and self._forms[start - 1] in ("a", "an"):
                edit[start - 1] = "an" if word[0] in "aeiou" else "a"
            for spelling in [*([_LATER[word]] if negations and word in _LATER else []), word]:
                spellings += self._partitives(edit, span, spelling)
        return _Swap(spellings, span.stop)

    def _partitives(self, edit: dict[int, str], span: range, word: str) -> list[Edit]:
        """As in "all the guests" and "some of the guests"."""
        if self._forms[span.stop :][:1] == ["of"]:
            word = "none" if word == "no" else word
        elif self._leaves.get(span.start) == "PREDETERMINER":
            word = "none of" if word == "no" else f"{word} of"
        return [edit | {span.start: word}]

    def with_swaps(self, swaps: Sequence[_Swap]) -> str | None:
        for edits in product(*(swap.spellings for swap in swaps)):
            edit = {place: text for some in edits for place, text in some.items()}
            singular = not {"one", "1"}.isdisjoint(edit.values())  # the grammar would let "one cats" pass
            for agreement in self._agreements([swap.place for swap in swaps], singular):
                if self._parses(text := self._edited({**agreement, **edit})):
                    return text
        return None

    def _agreements(self, places: Sequence[int], nouns_first: bool) -> Iterator[Edit]:
        """No change at first; then the other number for the next noun, the verbs, or both."""
        if not nouns_first:
            yield {}
        nouns, verbs = (
            {place: other for place in self._leaves if (other := inflect(self._words[place], place))}
            for inflect in (self._other_noun, self._other_verb)
        )
        following = [next((noun for noun in nouns if noun >= place), None) for place in places]
        heads = [noun for noun in following if noun is not None]
        options = [*([noun] for noun in heads), heads]
        for some_nouns, some_verbs in product(
            [*options, []] if nouns_first else [[], *options], [[], list(verbs), *([verb] for verb in verbs)]
        ):
            yield {place: (nouns | verbs)[place] for place in [*some_nouns, *some_verbs]}

    def _other_noun(self, word: Word, place: int) -> str | None:
        if (terminal := self._leaves[place]) not in ("NOUN_S", "NOUN_P"):
            return None
        lemma = word.analyses[terminal].lemmas[0]
        listed = (plural for plural, singular in self._lexicon.plurals.items() if singular == lemma)
        return lemma if terminal == "NOUN_P" else next(listed, plural_of(lemma))

    def _other_verb(self, word: Word, place: int) -> str | None:
        terminal, form = self._leaves[place], self._forms[place]
        if form in _OTHER_NUMBER or terminal not in ("VERB_S", "VERB_P"):
            return _OTHER_NUMBER.get(form)
        lemma = word.analyses[terminal].lemmas[0]
        return lemma if terminal == "VERB_S" else conjugate(lemma)[1]

    def _edited(self, edit: Edit) -> str:
        text = self._text
        for place in sorted(edit, reverse=True):
            start = self._words[place].position
            text = text[:start] + edit[place] + text[start + len(self._words[place].text) :]
        text = " ".join(text.split())
        return text[0].upper() + text[1:] if self._text[0].isupper() else text

    def _parses(self, text: str) -> bool:
        try:
            return parse(text, tokenize(text, self._lexicon))[0][0] < self._cost + _WORSE
        except InputError:
            return False


def _neighbours(phrase: str, lemma: str) -> list[str]:
    value = lemma.split()[0]
    nearby = [int(value) + step for step in (-1, 1, 2)] if value.isdecimal() else []
    return [str(n) if phrase[0].isdigit() else numbers.spelt(n) for n in nearby if n > 0]
