"""Assignment of the terminals of measure phrases, which depend on the neighbouring tokens."""

import re
import unicodedata
from collections.abc import Sequence

from construal.english import numbers
from construal.english.dictionary import look_up
from construal.english.lexicon import Lexicon
from construal.english.morphology import ATTESTED, Analysis
from construal.english.unit_names import find_currency, is_listed_unit, load_tables, normalize_spelling
from construal.english.units import CURRENCIES, unit_named

type Analyses = dict[str, Analysis]
type RawToken = tuple[str, int]
"""A token's text, and its offset in the sentence."""

_MAX_UNIT_WORDS = 3
_UNLISTED_UNIT_COST = 20
_COUNT_NOUN_PENALTY = 7
"""Exceeds the cost of the grammar's rule for a measure as an object."""
_NOUN_TERMINALS = ("NOUN_S", "NOUN_P", "BARE_P")
_POSSESSION_WORDS = {"have", "has", "had", "own", "owns", "owned", "with", "on"}
_DIMENSIONS = ("tall", "high", "long", "wide", "deep", "thick", "old")
_NUMBER_TERMINALS = [f'"{word}"' for word in numbers.WORDS]
_MEASURE_PREFIXES = ("BOUND", "NUMBER_P", "SHARE", "A", "CURRENCY")


def split_measure_compound(text: str, offset: int) -> list[RawToken]:
    """Split "7-foot-tall" or "two-and-a-half-hour" at its hyphens. Any other token stays whole."""
    if not re.search(r"\w-\w", text):
        return [(text, offset)]
    parts = [(match[0], offset + match.start()) for match in re.finditer(r"[^-]+", text)]
    forms = [part.lower() for part, _ in parts]
    number_length = max((numeral.length for numeral in numbers.numerals(forms)), default=0)
    unit_name = " ".join(
        part for part, _ in parts[number_length : len(parts) - (forms[-1] in (*_DIMENSIONS, "olds"))]
    )
    is_measure = number_length and is_listed_unit(unit_name)
    # "Two-and-a-half" is a number, but "twenty-five" and "two-thirds" are read as single tokens.
    return parts if is_measure or number_length == len(parts) > 2 else [(text, offset)]


def tag_measures(
    sentence: str, tokens: Sequence[RawToken], analyses: list[Analyses], lexicon: Lexicon
) -> None:
    """Add unit terminals to `analyses` in place, and remove the count noun analyses of units."""
    texts = [text for text, _ in tokens]
    forms = [text.lower() for text in texts]
    number_starts: dict[int, int] = {}
    """The index of each number's first token, by the index after its last."""
    for index, current in enumerate(analyses):
        following = analyses[index + 1] if analyses[index + 1 :] else {}
        if "NUMBER_P" in following and index not in number_starts:
            _tag_currency_prefix(texts[index], current)
        if forms[index] in ("above", "below"):
            current["ABOVE_OR_BELOW"] = Analysis(ATTESTED, (forms[index],))
            if forms[index + 1 : index + 2] in (["zero"], ["0"]):
                current["ZERO_OFFSET"] = Analysis(ATTESTED, (forms[index],), 2)
        for terminal in current.keys() & {"NUMBER_P", "SHARE", "CURRENCY"}:
            current["NUMERIC"] = Analysis(ATTESTED, (forms[index],))
            if terminal != "CURRENCY":
                number_starts.setdefault(index + current[terminal].length, index)
        if index in number_starts and forms[index] == "'":
            current |= dict.fromkeys(["UNIT", "KNOWN_UNIT"], Analysis(ATTESTED, ("foot",)))
        elif index in number_starts or (index and "PER" in analyses[index - 1]):
            verb = _find_measuring_verb(analyses[: number_starts.get(index, index - 1)], lexicon)
            is_hyphenated = sentence[tokens[index][1] - 1] == "-"
            _tag_unit(texts, analyses, index, index in number_starts, is_hyphenated, verb, lexicon)
        if number_starts and forms[index] in (*_DIMENSIONS, "olds"):
            _tag_dimension(forms[index], current, sentence[tokens[index][1] - 1] == "-")
    _tag_comparisons(forms, analyses, lexicon)


def _tag_comparisons(forms: Sequence[str], analyses: list[Analyses], lexicon: Lexicon) -> None:
    """Tag "lasts longer", and force the "more than" of "ran more than 3 km" to be a bound."""
    measuring_verb = None
    for index, (form, current) in enumerate(zip(forms, analyses, strict=True)):
        if index and "MEASURING" in analyses[index - 1]:
            measuring_verb = _find_measuring_verb(analyses[:index], lexicon)
        if measuring_verb == "last" and form in ("longer", "shorter"):
            current.pop("COMPARATIVE", None)
            current["MORE_OR_LESS"] = Analysis(ATTESTED, ("more" if form == "longer" else "less",))
        elif not measuring_verb and "MORE_OR_LESS" in current and "BOUND" in current:
            for later in analyses[index + 2 :]:
                if later.keys() & {"KNOWN_UNIT", "CURRENCY"}:
                    del current["MORE_OR_LESS"]
                    break
                if not later.keys() & {"NUMERIC", "A", "PER", '"of"', '"and"', *_NUMBER_TERMINALS}:
                    break


def _tag_dimension(form: str, analyses: Analyses, is_hyphenated: bool) -> None:
    """Tag the last word of "7-foot-tall", or of the noun "five-year-old"."""
    if is_hyphenated:
        for terminal in analyses.keys() - {"ADJECTIVE"}:
            del analyses[terminal]
    if form != "olds":
        analyses["DIMENSION"] = Analysis(ATTESTED, (form,))
    for terminal in {"old": ["NOUN_S"], "olds": ["NOUN_P", "BARE_P"]}.get(form, []):
        analyses[f"AGED_{terminal}"] = Analysis(ATTESTED, ("old",))


def _tag_currency_prefix(text: str, analyses: Analyses) -> None:
    """Tag a currency sign or code that precedes a number."""
    is_sign = len(text) == 1 and unicodedata.category(text) == "Sc"
    is_code = len(text) == 3 and text.isupper() and find_currency(text) not in (None, text.lower())
    if is_sign or is_code:
        analyses.clear()
        analyses["CURRENCY"] = Analysis(ATTESTED, (CURRENCIES.get(text) or find_currency(text) or text,))


def _find_measuring_verb(preceding: Sequence[Analyses], lexicon: Lexicon) -> str | None:
    """Return the verb, such as "cost", whose complement begins after `preceding`, or None."""
    for index, analyses in reversed(list(enumerate(preceding))):
        if "MEASURING" in analyses:
            if not index or preceding[index - 1].keys() & {'"the"', "THE_P", "POSSESSIVE", "GENITIVE"}:
                return None  # "the last two students"
            lemmas = {lemma for name in analyses if "VERB" in name for lemma in analyses[name].lemmas}
            return next((scale.verb for scale in lexicon.scales if scale.verb in lemmas), None)
        if not analyses.keys() & {*_MEASURE_PREFIXES, '"than"', '"of"', "MOST_OR_LEAST", '"between"'}:
            break
    return None


def _is_listed(name: str, list_name: str) -> bool:
    return normalize_spelling(name) in load_tables().lists[list_name]


def _match_unit(texts: Sequence[str], is_denominator: bool, lexicon: Lexicon) -> int:
    """Return the token count of the longest known unit that begins `texts`, or 0."""
    for length in range(min(_MAX_UNIT_WORDS, len(texts)), 1, -1):
        if is_listed_unit(" ".join(texts[:length]).replace("U.S", "US")):
            return length
    text, next_form = texts[0], "".join(texts[1:2]).lower()
    if text.lower() in ("square", "cubic") and next_form.isalpha():
        return 2
    if text.lower() == "in":  # usually the preposition
        is_final = next_form in ("", ".", "?", "!", ",", "and", "or")
        return int(
            is_final or any(lemma in lexicon.scale_words for lemma in look_up(next_form).get("adj", ()))
        )
    if re.fullmatch("[A-KM-Z]s?|p", text) and not is_denominator:  # as in "Two Ms are Ps" and "1080p"
        return 0
    return int(
        is_listed_unit(text)
        or not lexicon.nouns["units"].isdisjoint([text.lower(), normalize_spelling(text)])
    )


def _tag_unit(
    texts: Sequence[str],
    analyses: list[Analyses],
    index: int,
    follows_number: bool,
    is_hyphenated: bool,
    verb: str | None,
    lexicon: Lexicon,
) -> None:
    """Tag the token at `index`, which follows a number, "a" or "per". `verb` takes it as a measure."""
    current, follows_article = analyses[index], "A" in analyses[index - 1]
    length = _match_unit(texts[index:], not (follows_number or follows_article), lexicon)
    if follows_article and length == 1 and not verb and _is_noun_after_article(texts[index]):
        length = 0
    if not length and verb and follows_number:
        length = _match_complement_unit(texts[index:], analyses[index:], verb)
    if not length:
        if "NOUN_P" in current:
            current["UNIT"] = Analysis(_UNLISTED_UNIT_COST, (texts[index],))
        return
    name = " ".join(texts[index : index + length]).replace("U.S", "US")
    is_possessed = follows_article or not _POSSESSION_WORDS.isdisjoint(map(str.lower, texts[:index]))
    is_count_noun = _is_listed(name, "count_nouns") or (_is_listed(name, "possessed_nouns") and is_possessed)
    if verb or is_hyphenated or not is_count_noun:
        is_certain = follows_number and (verb or is_hyphenated or not _is_listed(name, "calendar_nouns"))
        # A singular noun may begin a compound that is counted, as in "two dollar bills".
        begins_compound = not is_hyphenated and length == 1 and name in look_up(name).get("noun", ())
        if is_certain and name.lower() != "in":
            kept = ["MODIFIER"] if begins_compound and name[3:] and not verb else []
            analyses[index] = current = {key: current[key] for key in kept if key in current}
        for terminal in current.keys() & {*_NOUN_TERMINALS, *["MODIFIER"] * follows_article}:
            current[terminal] = current[terminal].dearer(_COUNT_NOUN_PENALTY)
    is_container = _is_listed(name, "count_nouns") and texts[index + 1 : index + 2] == [
        "of"
    ]  # "2 cups of tea"
    unit = Analysis(_UNLISTED_UNIT_COST if is_container else ATTESTED, (name,), length)
    current |= dict.fromkeys(["UNIT", "KNOWN_UNIT"], unit)


def _is_noun_after_article(text: str) -> bool:
    """Whether a unit's spelling has another sense after "a", as in "a G", "a Newton" or "a bit"."""
    return len(text) < 3 or text.istitle() or (_is_listed(text, "count_nouns") and text != "degree")


def _match_complement_unit(texts: Sequence[str], analyses: Sequence[Analyses], verb: str) -> int:
    """Return the token count of an unlisted unit after a measuring verb, as in "costs 3 gold coins", or 0."""
    if verb == "weigh":  # also transitive, as in "weighs 3 babies"
        return int("NOUN_P" in analyses[0] and unit_named(texts[0]).base == "kilogram")
    for length, current in enumerate(analyses[:_MAX_UNIT_WORDS], 1):
        if "BARE_P" in current and current["BARE_P"].listed:
            return length
        if "MODIFIER" not in current or not current["MODIFIER"].listed:
            break
    return int("NOUN_P" in analyses[0])
