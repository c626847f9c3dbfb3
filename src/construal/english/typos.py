"""Detecting mistyped words, which would otherwise parse as new nouns, verbs, adjectives or names.

A correction is a function word, or a word of the same problem, at edit distance 1 from the typed word.
It is reported only if it lowers the sentence's parse cost enough, so an invented word is accepted
where no correction fits.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from construal.english import numbers
from construal.english.chart import Leaf
from construal.english.dictionary import look_up, plural_of
from construal.english.lexicon import Lexicon
from construal.english.morphology import COERCED, GUESSED
from construal.english.parser import find_derivations
from construal.english.preferences import Parsed, nodes
from construal.english.tokens import CLOSED_CLASSES, UNCOVERED, Word, tokenize
from construal.errors import LimitError, ParseError
from construal.spelling import Edit, generate_edits

_FREQUENT_WORDS = """the is a are not all every some no most and or of if than then in to does that who has
was can with it there do an each from have for on at be only more many"""
"""Function words in descending order of their frequency in arguments."""
_RANKS = {word: rank for rank, word in enumerate(_FREQUENT_WORDS.split())}
_OTHER_FUNCTION_WORDS = """then been being whose between percent cannot can't won't isn't aren't wasn't
weren't doesn't don't didn't hasn't haven't hadn't couldn't shouldn't mustn't"""
_REAL_WORD_TYPOS = {"form": "from", "fro": "for", "wit": "with", "whit": "with", "tan": "than"}
"""Dictionary words that are checked even where they parse cheaply, each with its correction."""

# Minimum reductions in parse cost. An unknown word alone accounts for about `GUESSED`.
_MIN_GAIN = GUESSED // 2
_DECISIVE_GAIN = GUESSED + _MIN_GAIN
_REAL_WORD_GAIN = 15
_NO_GAIN = -5
"""For a correction that replaces one name or invented word by another."""

_EDIT_PENALTIES = {
    Edit.TRANSPOSITION: 0,
    Edit.REPETITION: 0,
    Edit.OMISSION: 4,
    Edit.ADJACENT_KEY: 8,
    Edit.OTHER_KEY: 16,
}
_SUGGESTION_MARGIN = 4
_MAX_CORRECTIONS = 24
"""Per sentence. Each costs one parse."""
_MAX_WORD_LENGTH = 24
_LONG_WORD_LENGTH = 6
"""From this length, a word is unlikely to be within one edit of another by coincidence."""
_ERROR_CONTEXT_WORDS = 2


class _Token(NamedTuple):
    text: str
    position: int
    form: str
    lemmas: frozenset[str]
    """Including `form` itself."""
    is_unknown: bool


class _Correction(NamedTuple):
    token: _Token
    replacement: str
    penalty: float
    """Lower is more probable. Corrections are ranked by this plus half of the resulting parse cost."""
    min_gain: float


class TypoChecker:
    """Checks each sentence against the function words and the vocabulary of `sentences`."""

    def __init__(self, sentences: Sequence[tuple[str, list[Word]]], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._tokens = {text: list(self._extract_tokens(words)) for text, words in sentences}

    def find_typo(self, parsed: Parsed, is_alternative: bool = False) -> ParseError | None:
        """The error for a sentence that parses only by misreading a typo."""
        text, cost = parsed.text, parsed.derivations[0][0]
        if is_alternative:  # it may have been generated from the utterance, so check only its new words
            tokens = [one for one in self._extract_tokens(parsed.words) if one.form not in self._form_counts]
            return self._select_correction(text, self._correct_unknown_words(text, tokens, parsed), cost)
        tokens = self._tokens[text]
        corrections = [*self._correct_unknown_words(text, tokens, parsed), *_join_tokens(text, tokens, cost)]
        for token in tokens[:-1]:
            if token.form in _REAL_WORD_TYPOS and not self._lexicon.entry(token.form):
                corrections.append(_Correction(token, _REAL_WORD_TYPOS[token.form], 0, _REAL_WORD_GAIN))
        if cost >= GUESSED * (1 + sum(token.is_unknown and token.text.islower() for token in tokens)):
            content_words = [token for token in tokens if token.form not in _get_function_words()]
            corrections += self._correct_known_words(content_words)
        return self._select_correction(text, corrections, cost)

    def diagnose_error(self, error: ParseError, words: Sequence[Word]) -> ParseError | None:
        """A more specific error, if a typo explains `error`."""
        text, tokens = error.sentence, list(self._extract_tokens(words))
        corrections = [
            *self._correct_unknown_words(text, tokens, None),
            *_join_tokens(text, tokens, math.inf),
        ]
        if typo := self._select_correction(text, corrections, math.inf):
            return typo
        # With several typos, no single correction makes the sentence parse.
        best = {one.token: one for one in sorted(corrections, key=lambda one: -one.penalty)}
        combined = sorted((one for one in best.values() if one.token.is_unknown), key=_get_position)
        if len(combined) > 1 and self._compute_cost(_apply_corrections(text, combined)) < math.inf:
            return _build_error(text, combined[:1])
        if any(token.form in UNCOVERED or (token.is_unknown and token.text.islower()) for token in tokens):
            return None
        reached = [token for token in tokens if token.position <= error.position]
        suspects = reached if len(reached) == len(tokens) else reached[-1 - _ERROR_CONTEXT_WORDS :]
        # Changing these (to "or", "at", "to") makes many uncovered constructions parse by coincidence.
        suspects = [token for token in suspects if token.form not in ("of", "a", "too")]
        return self._select_correction(text, self._correct_known_words(suspects), math.inf)

    def _extract_tokens(self, words: Sequence[Word]) -> Iterator[_Token]:
        """The alphabetic words, with "n't" attached to its auxiliary."""
        end = -1
        for index, word in enumerate(words):
            is_suffix, end = (
                word.position == end and words[index - 1].text.isalnum(),
                word.position + len(word.text),
            )
            text = word.text
            for following in words[index + 1 : index + 2]:
                if following.position == end and following.text.lower() in ("n't", "nt"):
                    text += following.text
            if is_suffix or not (text[0].isalpha() and text.replace("'", "").isalpha()):
                continue
            form = text.lower()
            # A dictionary word's analyses also contain guessed stems, such as "tal" for "taller".
            groups = look_up(form).values() or [analysis.lemmas for analysis in word.analyses.values()]
            lemmas = frozenset([form, *(lemma for group in groups for lemma in group)])
            yield _Token(text, word.position, form, lemmas, not self._is_known(text, word, lemmas))

    def _is_known(self, text: str, word: Word, lemmas: frozenset[str]) -> bool:
        form = text.lower()
        return bool(
            {form, word.text.lower()} & _get_function_words()
            or look_up(form)
            or look_up(text)
            or form in self._lexicon.first_names
            or "KNOWN_UNIT" in word.analyses
            or (text[0].islower() and not text.islower())  # such as "iPhone"
            or len(form) > _MAX_WORD_LENGTH
            or self._is_in_lexicon(lemmas)
        )

    def _is_in_lexicon(self, lemmas: frozenset[str]) -> bool:
        lexicon = self._lexicon
        tables = [
            *lexicon.classes.values(),
            *lexicon.nouns.values(),
            *lexicon.verbs.values(),
            *(lexicon.adjectives, lexicon.senses, lexicon.plurals, lexicon.probabilities),
        ]
        # A guessed stem that is a dictionary word, as "have" is for "havs", does not count.
        stems = [lemma for lemma in lemmas if len(lemma) > 1 and not look_up(lemma)]
        return any(lemma in table for lemma in stems for table in tables)

    @cached_property
    def _form_counts(self) -> Counter[str]:
        return Counter(token.form for tokens in self._tokens.values() for token in tokens)

    @cached_property
    def _occurrences(self) -> dict[str, list[tuple[str, _Token]]]:
        """The sentences and tokens in which each lemma occurs, leaving out function words."""
        occurrences: dict[str, list[tuple[str, _Token]]] = {}
        for text, tokens in self._tokens.items():
            for token in (token for token in tokens if token.form not in _get_closed_entries()):
                for lemma in token.lemmas:
                    occurrences.setdefault(lemma, []).append((text, token))
        return occurrences

    @cached_property
    def _invented_forms(self) -> dict[str, tuple[int, int]]:
        """The unknown common words, in both numbers, with a priority: by use count, then by first use."""
        priorities: dict[str, tuple[int, int]] = {}
        for index, token in enumerate(token for tokens in self._tokens.values() for token in tokens):
            if token.is_unknown and token.text.islower():
                for form in (*token.lemmas, *map(plural_of, token.lemmas)):
                    priorities.setdefault(form, (self._count_uses(token), -index))
        return priorities

    def _count_uses(self, token: _Token) -> int:
        return max((len(self._occurrences.get(lemma, ())) for lemma in token.lemmas), default=0)

    def _correct_unknown_words(
        self, text: str, tokens: Sequence[_Token], parsed: Parsed | None
    ) -> Iterator[_Correction]:
        for token in tokens:
            if not token.is_unknown or (token.position and token.text[0].isupper() and _has_case(text)):
                continue
            is_name = parsed is not None and _is_parsed_as_name(token, parsed)
            # In "is n France", the parser takes "n" for a first name.
            is_prefix = token.text.islower() and text[token.position + len(token.text) + 1 :][:1].isupper()
            yield from self._suggest_function_words(token, is_name and not is_prefix)
            if not is_name or token.text.islower():
                yield from self._suggest_content_words(token)
                yield from self._suggest_invented_word(token)
            yield from self._split_token(token)

    def _suggest_function_words(self, token: _Token, is_name: bool) -> Iterator[_Correction]:
        is_repeated = self._count_uses(token) > 1
        for word, edit in _find_function_words(token.form, frozenset(self._lexicon.hedges_by_first_word)):
            is_long = len(word) >= _LONG_WORD_LENGTH + (edit == Edit.OTHER_KEY)
            if token.text.istitle() and edit == Edit.OTHER_KEY and not (is_long or word in _RANKS):
                continue  # a name, such as "Tweety", which is one edit from "twenty"
            if is_long and (word in UNCOVERED or not is_name):
                min_gain = -math.inf if word in UNCOVERED else _MIN_GAIN
            elif word in UNCOVERED:
                min_gain = -math.inf if edit <= Edit.REPETITION and len(word) > 4 else _DECISIVE_GAIN
            elif len(token.form) == 1 and (is_name or edit == Edit.OTHER_KEY):  # a variable
                min_gain = math.inf if token.text.isupper() else _DECISIVE_GAIN
            elif is_repeated and not (edit <= Edit.OMISSION and self._fits_every_use(token, word)):
                min_gain = _DECISIVE_GAIN
            elif look_up(word) and word not in _get_closed_entries():  # such as "long" in "as long as"
                min_gain = _MIN_GAIN if edit <= Edit.OMISSION else _DECISIVE_GAIN
            elif is_name and token.text.isupper():  # an acronym
                min_gain = _DECISIVE_GAIN
            elif is_name:
                is_plausible = is_long or edit <= (Edit.REPETITION if is_repeated else Edit.ADJACENT_KEY)
                min_gain = _NO_GAIN if is_plausible else _DECISIVE_GAIN
            else:
                min_gain = _MIN_GAIN
            yield _Correction(token, word, _compute_penalty(word, edit), min_gain)

    def _fits_every_use(self, token: _Token, replacement: str) -> bool:
        """Whether `replacement` improves each sentence that has the word, as when a typo was copied."""
        return all(
            other.form == token.form
            and self._compute_cost(_apply_corrections(text, [_Correction(other, replacement, 0, 0)]))
            <= self._compute_cost(text)
            for lemma in token.lemmas
            for text, other in self._occurrences.get(lemma, ())
        )

    def _suggest_content_words(self, token: _Token) -> Iterator[_Correction]:
        form, use_count = token.form, self._count_uses(token)
        if len(form) < 2:
            return
        for word, edit, lemmas in _find_dictionary_words(form):
            if not lemmas.isdisjoint(token.lemmas) or lemmas.isdisjoint(self._occurrences):
                continue
            if use_count > 1:
                is_plausible = edit <= (Edit.OMISSION if len(word) >= _LONG_WORD_LENGTH else Edit.REPETITION)
            elif edit == Edit.OTHER_KEY:  # spares a rhyme, such as "wug" beside "bug"
                min_length = 4 if word[0] == form[0] else _LONG_WORD_LENGTH
                is_plausible = len(word) >= min_length or len(form) > len(word) > 2
            else:
                is_plausible = len(form) > 2 or edit == Edit.OMISSION
            if is_plausible:
                yield _Correction(token, word, _EDIT_PENALTIES[edit], _MIN_GAIN)

    def _suggest_invented_word(self, token: _Token) -> Iterator[_Correction]:
        """Invented words often differ on purpose: by a substitution (numpus, zumpus), or in a series."""
        if self._count_uses(token) > 1 or len(token.form) < 4:
            return
        priorities, own_forms = self._invented_forms, token.lemmas | set(map(plural_of, token.lemmas))
        edits = generate_edits(token.form)
        if len(neighbours := (edits.keys() & priorities.keys()) - own_forms) == 1:
            (word,) = neighbours
            max_edit = Edit.OMISSION if len(word) >= _LONG_WORD_LENGTH else Edit.REPETITION
            is_plausible = edits[word] <= max_edit and word[0] == token.form[0]
            if is_plausible and priorities[word] > priorities.get(token.form, (0, 0)):
                yield _Correction(token, word, _EDIT_PENALTIES[edits[word]], _NO_GAIN)

    def _split_token(self, token: _Token) -> Iterator[_Correction]:
        """Corrections for a missing space beside a frequent function word."""
        if self._count_uses(token) > 1:
            return
        for index in range(1, len(token.form)):
            parts = token.form[:index], token.form[index:]
            if any(part in _RANKS for part in parts) and all(
                part in _get_function_words() or (len(part) > 2 and part in self._form_counts)
                for part in parts
            ):
                yield _Correction(token, " ".join(parts), _EDIT_PENALTIES[Edit.ADJACENT_KEY], _MIN_GAIN)

    def _correct_known_words(self, tokens: Sequence[_Token]) -> Iterator[_Correction]:
        """Corrections for typos that are words themselves, as in "taller then Bob"."""
        for token in tokens:
            is_name = token.position and token.text[0].isupper()
            if token.is_unknown or is_name or self._lexicon.entry(token.form):
                continue
            for word, edit in _find_function_words(token.form, frozenset()):
                if word in _RANKS and (edit != Edit.OTHER_KEY or len(word) > 3):
                    yield _Correction(token, word, _compute_penalty(word, edit), _DECISIVE_GAIN)

    def _compute_cost(self, text: str, allow_coercion: bool = True) -> float:
        try:
            derivations = find_derivations(text, tokenize(text, self._lexicon), allow_coercion)
        except LimitError:
            return math.inf
        return derivations[0][0] if derivations else math.inf

    def _select_correction(
        self, text: str, corrections: Iterable[_Correction], cost: float
    ) -> ParseError | None:
        """The error for the most probable of the corrections that lower `cost` by their `min_gain`."""
        scores: dict[_Correction, float] = {}
        feasible = (one for one in corrections if one.min_gain <= cost and one.min_gain < math.inf)
        for correction in sorted(feasible, key=lambda one: one.penalty)[:_MAX_CORRECTIONS]:
            is_unknown = correction.token.is_unknown
            new_cost = self._compute_cost(_apply_corrections(text, [correction]), allow_coercion=is_unknown)
            if correction.min_gain == -math.inf:  # the correction is a word that the grammar refuses
                scores[correction] = min(new_cost, _MIN_GAIN) / 2 + correction.penalty
            elif new_cost < (math.inf if is_unknown else COERCED) and cost - new_cost >= correction.min_gain:
                scores[correction] = new_cost / 2 + correction.penalty
        if not scores:
            return None
        ranked = sorted(scores, key=scores.__getitem__)
        max_score = scores[ranked[0]] + _SUGGESTION_MARGIN
        return _build_error(
            text, [one for one in ranked if one.token == ranked[0].token and scores[one] < max_score]
        )


@cache
def _get_closed_entries() -> frozenset[str]:
    entries = (entry for entries in CLOSED_CLASSES.values() for entry in entries)
    return frozenset([*entries, *UNCOVERED, *numbers.WORDS, *_RANKS, *_OTHER_FUNCTION_WORDS.split()])


@cache
def _get_function_words() -> frozenset[str]:
    return frozenset(word for entry in _get_closed_entries() for word in entry.split() if word[0].isalpha())


@lru_cache(maxsize=4096)
def _find_function_words(form: str, hedges: frozenset[str]) -> list[tuple[str, Edit]]:
    targets = _get_function_words() | hedges
    return [(word, edit) for word, edit in generate_edits(form).items() if word in targets]


@lru_cache(maxsize=4096)
def _find_dictionary_words(form: str) -> list[tuple[str, Edit, frozenset[str]]]:
    """The dictionary words at edit distance 1 from `form`, each with its lemmas."""
    return [
        (word, edit, frozenset(lemma for lemmas in entry.values() for lemma in lemmas))
        for word, edit in generate_edits(form).items()
        if (entry := look_up(word))
    ]


def _join_tokens(text: str, tokens: Sequence[_Token], cost: float) -> Iterator[_Correction]:
    """Corrections for a space inside a function word, as in "a re"."""
    for first, second in pairwise(tokens) if cost >= GUESSED else ():
        typed, word = f"{first.text} {second.text}", first.form + second.form
        is_suspect = first.is_unknown or second.is_unknown or cost == math.inf
        if is_suspect and word in _get_function_words() and text.startswith(typed, first.position):
            yield _Correction(first._replace(text=typed, is_unknown=False), word, 0, _MIN_GAIN)


def _compute_penalty(function_word: str, edit: Edit) -> float:
    return _EDIT_PENALTIES[edit] + _RANKS.get(function_word, 2 * len(_RANKS)) / 6


def _has_case(text: str) -> bool:
    """Whether capitals distinguish names, which they do not in upper case or title case."""
    return any(word[0].islower() for word in text.split())


def _is_parsed_as_name(token: _Token, parsed: Parsed) -> bool:
    """Whether every cheapest derivation reads `token` as a name."""
    return all(
        any(
            isinstance(node, Leaf)
            and node.terminal in ("NAME", "SURNAME")
            and parsed.words[node.place].position == token.position
            for node in nodes(derivation)
        )
        for cost, derivation in parsed.derivations
        if cost == parsed.derivations[0][0]
    )


def _get_position(correction: _Correction) -> int:
    return correction.token.position


def _apply_corrections(text: str, corrections: Sequence[_Correction]) -> str:
    """`corrections` must be in order of position."""
    for token, replacement, _, _ in reversed(corrections):
        cased = replacement.capitalize() if token.text[0].isupper() else replacement
        text = text[: token.position] + cased + text[token.position + len(token.text) :]
    return text


def _build_error(text: str, corrections: Sequence[_Correction]) -> ParseError:
    token = corrections[0].token
    replacements = dict.fromkeys(f"“{correction.replacement}”" for correction in corrections)
    question = f"Did you mean {' or '.join(list(replacements)[:3])}?"
    if not token.is_unknown:
        return ParseError(text, token.position, f"“{token.text}” does not fit here. {question}")
    tables = "[names] or [classes]" if token.text[0].isupper() else "[classes]"
    return ParseError(
        text,
        token.position,
        f"“{token.text}” is not in the dictionary. {question} "
        f"If it is spelled correctly, list it under {tables} in a lexicon.",
    )
