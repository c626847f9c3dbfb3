"""A sentence as a list of words, each with the classes that it could belong to."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise, takewhile

from construal import limits
from construal.english import numbers
from construal.english.dictionary import look_up
from construal.english.lexicon import Lexicon
from construal.english.morphology import ATTESTED, Analysis, analyse
from construal.english.unit_tokens import split_measure_compound, tag_measures
from construal.errors import LimitError


def _entries(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in text.split(",")]


_DATA = tomllib.loads(files(__package__).joinpath("function_words.toml").read_text("utf-8"))
CLOSED_CLASSES = {name: _entries(words) for name, words in _DATA.pop("classes").items()}
_LISTS = {name: frozenset(_entries(words)) for name, words in _DATA.items()}
UNCOVERED = _LISTS["uncovered"]
_PHRASES: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
"""The closed classes' entries by their first word, the longest last."""
for _name, _entry in sorted(
    ((n, e) for n, some in CLOSED_CLASSES.items() for e in some), key=lambda p: len(p[1])
):
    _PHRASES[_entry.split()[0]].append((_entry.split(), _name))
_CLOSED = {entry for entries in CLOSED_CLASSES.values() for entry in entries} - _LISTS["also_open"]
_CLOSED |= UNCOVERED | _LISTS["literals"] | numbers.WORDS
# The grammar's wider classes, each with the classes that make it up.
_UNIONS = {
    "AUXILIARY_S": ("BE_S", "DO_S", "HAVE_S", "MODAL"),
    "AUXILIARY_P": ("BE_P", "DO_P", "HAVE_P", "MODAL"),
    "AUXILIARY": ("AUXILIARY_S", "AUXILIARY_P"),
    "ADVERBIAL": ("FILLER", "FREQUENCY", "FLOATING", "HEDGE"),
    "OPERATOR": ("ADVERBIAL", "NEGATIVE_ADVERB", "NOT"),
    "VERB_ANY": ("VERB_P", "VERB_S", "VERB_ED"),
    "INDIVIDUAL": ("NAME", "PRONOUN_S", "PRONOUN_P", "DETERMINER_S", "DETERMINER_P", "DEFINITE", "EVERYONE"),
    "ADVERB": ("ADVERB", "PLACE"),
}
_AUXILIARIES = {
    word for name in (*_UNIONS["AUXILIARY_S"], *_UNIONS["AUXILIARY_P"]) for word in CLOSED_CLASSES[name]
}
_CONTRACTIONS = {
    "n't": "not",
    "nt": "not",
    "'re": "are",
    "'m": "am",
    "'ve": "have",
    "'ll": "will",
    "'d": "would",
}
_NAMED_OPEN_WORDS = {"going", "able", "own", "have", "got", ","}
_SUBJECTS = {"i", "he", "she", "we", "they"}
_TIME_WORDS = {"every", "each", "last", "next", "this"}
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall"}
_SELDOM_ON_NOUNS = {"to", "into", "onto", "toward", "towards", "as", "during", "after", "before", "by"}
_TITLE = rf"\b(?:{'|'.join(sorted(_LISTS['titles']))})"
"""A pattern for the words whose full stop does not end a sentence."""
_UNIT_ABBREVIATION = (
    r"\b(?:sq|cu|fl)(?=\. (?:ft|in|yd|mi|k?m|oz)\b)"
    r"|(?<![^\W\d])(?:ft|in|yds?|mi|lbs?|oz|mins?|hrs?|yrs?)"
    r"(?=\. (?:tall|long|wide|high|deep|thick|old|of|\w+er than|\d+ in)\b)"
)
_ABBREVIATION = rf"{_TITLE}|{_UNIT_ABBREVIATION}|\bU\.S(?=\. [Dd]ollar)"
_SYMBOLIC_NAME = r"[^\W\d]\w*(?:\#|\+\+)(?![\w+\#])"
"""A name such as "C#" or "C++"."""
_TOKEN = re.compile(
    rf"""{_SYMBOLIC_NAME} | \#\d+\b | \bU\.S\b | \b[^\W\d]+\^[23]\b
    | \bcan(?=not\b) | \w+?(?=n't\b) | n't\b
    | \b(?:is|are|was|were|do|does|did|has|have|had|ca|wo|could|should|must)(?=nt\b) | \Bnt\b
    | '(?:s|re|m|ve|ll|d)\b | \d+(?:st|nd|rd|th)\b | \d+(?:[.,]\d+)*(?:-[^\W\d]+)+\b
    | (?<![\w.]){numbers.DIGITS}(?!\d) | °\w? | \w+(?:-\w+|'(?!(?:s|re|m|ve|ll|d)\b)\w+)* | \S""",
    re.VERBOSE | re.IGNORECASE,
)
_TYPOGRAPHY = str.maketrans("’‘\u02bc`\u00b4\u2010\u2011−\u2044", "'''''---/", '"“”')


@dataclass(frozen=True)
class Word:
    text: str
    position: int
    analyses: dict[str, Analysis]


def split_sentences(text: str) -> list[str]:
    breaks = (match.end() for match in re.finditer(rf"({_ABBREVIATION})?[.!]\s+", text) if not match[1])
    return [text[start:end].strip() for start, end in pairwise([0, *breaks, None])]


def tidy(sentence: str) -> str:
    """The sentence on one line, with one spelling for each accent and apostrophe, and no quotation marks."""
    if len(sentence) > limits.SENTENCE_CHARACTERS:
        raise LimitError(
            f"The sentence that begins “{sentence[:30]}” has {len(sentence):,} characters; "
            f"the limit is {limits.SENTENCE_CHARACTERS:,}."
        )
    # NFKC alone would turn "2½" into "21/2", "10²" into "102" and "20ºC" into "20oC".
    sentence = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", sentence)
    sentence = re.sub(r"(?<=\d)(?=[²³¹⁰⁴-⁹])", "^", sentence)
    sentence = re.sub(r"(?<=[\d ])[º˚]", "°", re.sub(r"(?<!\S)\u2013(?=\d)", "-", sentence))
    composed = unicodedata.normalize("NFKC", sentence.translate(_TYPOGRAPHY)).translate(_TYPOGRAPHY)
    line = " ".join("".join(c if c.isprintable() else " " for c in composed).split())
    line = re.sub(r"\b(non) (?=[^\W\d])", r"\1-", line, flags=re.IGNORECASE)
    return line[1:-1] if len(line) > 2 and line[0] == line[-1] == "'" else line


def tokenize(sentence: str, lexicon: Lexicon) -> list[Word]:
    matches = list(_TOKEN.finditer(re.sub(rf"({_ABBREVIATION})\.(?= )", r"\1 ", sentence)))
    if (length := sum(match[0][0].isalnum() for match in matches)) > limits.SENTENCE_WORDS:
        raise LimitError(
            f"The sentence that begins “{sentence[:30]}” has {length} words; "
            f"the limit is {limits.SENTENCE_WORDS}."
        )
    tokens = [token for match in matches for token in split_measure_compound(match[0], match.start())]
    texts = [text for text, _ in tokens]
    forms = [_CONTRACTIONS.get(text.lower(), text.lower()) for text in texts]
    for place, (text, after) in enumerate(pairwise(texts)):
        if after.lower() in ("n't", "nt"):
            forms[place] = _BEFORE_NOT.get(text.lower(), forms[place])
    # Capitals say nothing where every word has one.
    careless = len(texts) > 1 and not any(text[0].islower() for text in texts)
    word_analyses = []
    for index, form in enumerate(forms):
        text = form if careless and index else texts[index]
        analyses = dict(_open(text, texts[index], form, not index, lexicon))
        word_analyses.append(analyses | dict(_closed(forms[index:], lexicon)))
    tag_measures(sentence, tokens, word_analyses, lexicon)
    return [
        Word(text.removeprefix("#") or text, position, _with_unions(analyses))
        for (text, position), analyses in zip(tokens, word_analyses, strict=True)
    ]


def _closed(forms: Sequence[str], lexicon: Lexicon) -> Iterator[tuple[str, Analysis]]:
    """The closed classes of the words that begin here."""
    first = forms[0]
    if first in _CLOSED or first in _NAMED_OPEN_WORDS:
        yield f'"{first}"', Analysis(ATTESTED, (first,))
    hedges = ((phrase.split(), "HEDGE") for phrase in lexicon.hedges_by_first_word.get(first, ()))
    if first in ("before", "after") and _begin_clause(forms[1:], lexicon):
        return  # it is no preposition, and clauses of time are not covered
    for phrase, terminal in [*_PHRASES.get(first, ()), *hedges]:
        if list(forms[: len(phrase)]) == phrase:
            analysis = Analysis(ATTESTED, (" ".join(phrase),), len(phrase))
            if terminal == "PREPOSITION":
                yield from _preposition(analysis, forms[len(phrase) :], lexicon)
            else:  # "really" before an adjective is likelier to mean "very"
                yield terminal, analysis._replace(cost=2 * (terminal in ("FILLER", "FLOATING")))
    if first in _TIME_WORDS and forms[1:] and forms[1] in lexicon.nouns["times"]:
        yield "ADVERB", Analysis(ATTESTED, (f"{first}_{forms[1]}",), 2)
    if any(scale.name == first for scale in lexicon.scales):
        yield "SCALE", Analysis(ATTESTED, (first,))
    numerals = list(numbers.numerals(forms))
    # "Three quarters" are seldom coins.
    share_length = max((numeral.length for numeral in numerals if numeral.terminal == "SHARE"), default=0)
    for numeral in numerals:
        cost = 6 * (numeral.length < share_length and numeral.terminal.startswith("NUMBER"))
        yield numeral.terminal, Analysis(cost, (f"{numeral.value} {numeral.precision}",), numeral.length)


def _begin_clause(forms: Sequence[str], lexicon: Lexicon) -> bool:
    """Whether a subject and then an auxiliary or an inflected verb seem to come next."""
    phrase = list(
        takewhile(lambda form: form not in (",", "and", "or", "but", *CLOSED_CLASSES["RELATIVE"]), forms)
    )
    verbs = (
        form for form in phrase[1:5] if form in _AUXILIARIES or set(look_up(form).get("verb", [])) - {form}
    )
    return (
        bool(phrase[1:])
        and phrase[0] not in lexicon.nouns["times"]
        and (phrase[0] in _SUBJECTS or any(verbs))
    )


def _preposition(
    analysis: Analysis, later: Sequence[str], lexicon: Lexicon
) -> Iterator[tuple[str, Analysis]]:
    """A preposition's costs after a verb, an adjective and a noun."""
    (word,) = analysis.lemmas
    if word == "as" and "as" in later[1:2]:  # it begins a comparison
        return
    yield "ADJECTIVE_PREPOSITION", analysis
    yield "PREPOSITION", analysis._replace(cost=6 * (word == "of"))
    if word != "of":
        head = next((form for form in later if form not in _CLOSED), "")
        temporal = head in lexicon.nouns["times"] or (head.isdecimal() and len(head) == 4)
        yield "NOUN_PREPOSITION", analysis._replace(cost=2 * (temporal or word in _SELDOM_ON_NOUNS))


def _open(
    text: str, typed: str, form: str, initial: bool, lexicon: Lexicon
) -> Iterator[tuple[str, Analysis]]:
    if re.fullmatch(r"#\d+", form):  # a label, never a quantity
        yield "SURNAME", Analysis(ATTESTED, (form[1:],))
    elif re.fullmatch(_SYMBOLIC_NAME, form):
        yield from ((terminal, Analysis(ATTESTED, (form,))) for terminal in ("NAME", "SURNAME", "DEFINITE"))
        yield "MODIFIER", Analysis(16, (form,))
    elif form.isdecimal():
        yield "SURNAME", Analysis(ATTESTED, (form,))
        if len(form) == 4:  # a year
            yield "NAME", Analysis(4, (form,))
    elif form not in _CLOSED and form[-1].isalnum() and not re.fullmatch(numbers.DIGITS, form):
        if form not in lexicon.probabilities and not any(numbers.numerals([form])):
            yield from analyse(text, initial, lexicon).items()
        if typed[0].isupper() or form in lexicon.first_names:
            yield "DEFINITE", Analysis(ATTESTED, (form,))
    elif typed in _LISTS["letters"] and not initial:
        yield from _letter(typed)
    elif form in _LISTS["also_names"] and typed[0].isupper():
        yield from ((terminal, Analysis(1, (form,))) for terminal in ("NAME", "SURNAME"))
    elif form in _LISTS["also_adjectives"] and not initial:
        yield from ((terminal, Analysis(10, (form,))) for terminal in ("ADJECTIVE", "MODIFIER"))
    elif form in ("do", "does", "did"):
        yield {"do": "VERB_P", "does": "VERB_S", "did": "VERB_ED"}[form], Analysis(40, ("do",))


def _letter(text: str) -> Iterator[tuple[str, Analysis]]:
    """These cost a little, so that "a" and "as" win where capitals are careless."""
    others = ["BARE_P"] if text.endswith("s") else ["NOUN_S", "ADJECTIVE", "NAME", "SURNAME"]
    return ((terminal, Analysis(1, (text[0].lower(),))) for terminal in ["NOUN_P", *others])


def _with_unions(analyses: dict[str, Analysis]) -> dict[str, Analysis]:
    for union, members in _UNIONS.items():
        if present := [analyses[member] for member in members if member in analyses]:
            analyses[union] = min(present, key=lambda analysis: (-analysis.length, analysis.cost))
    if "NEGATIVE_ADVERB" in analyses:  # these have a rule of their own, which ends at "and"
        analyses.pop("ADVERBIAL", None)
    return analyses
