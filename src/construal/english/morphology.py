"""The open word classes that a word could belong to, and its lemmas in each."""

import re
from typing import NamedTuple

from construal.english.dictionary import look_up
from construal.english.lexicon import Lexicon

# What it costs a parse to use a word in a class. The cheapest parse wins.
ATTESTED, GUESSED, COERCED = 0, 100, 200
# An object costs 8. So "some green dogs run" has a modifier, and "some student likes fish" has an object.
_ADJECTIVE_MODIFYING, _NOUN_MODIFYING = 7, 16
_MODIFYING = {
    "ADJECTIVE": _ADJECTIVE_MODIFYING,
    **dict.fromkeys(["NOUN_S", "VERB_EN", "VERB_ING"], _NOUN_MODIFYING),
    "BARE_P": 2 * _NOUN_MODIFYING,
}
_UNUSUAL = 2
"""Added where the lexicon says that a word is mostly of another class."""
_UNLIKELY = 4
"""Added for a name with no capital, or a new singular noun that ends like a plural."""

NON = "non-"
_ADJECTIVE_ENDINGS = ("able", "ible", "ous", "ful", "less", "ive", "al", "ic", "ent", "ant")
_NEGATABLE = {"NOUN_S", "NOUN_P", "BARE_P", "ADJECTIVE", "MODIFIER"}
# Terminals for the open-class words that say whether a that-clause is true or possible.
_CUES = {
    "JUDGING": {
        "untrue",
        "correct",
        "incorrect",
        "possible",
        "impossible",
        "doubtful",
        "fact",
        "lie",
        "myth",
    },
    "POSSIBILITY": {"chance", "probability", "likelihood", "possibility", "risk", "way", "doubt"},
}
# Terminals that say what can follow a verb, by the lexicon's kind of verb.
_FRAMES = {
    "SAYING": ("saying", "factive"),
    "CONTROL": ("control", "implicative", "failing"),
    "DIRECTING": ("directing",),
    "PERCEIVING": ("perceiving",),
    "CAUSATIVE": ("causative",),
    "LINKING": ("linking", "becoming"),
    "BECOMING": ("becoming",),
    "TRANSITIVE": ("transitive", "attitudinal"),
    "DITRANSITIVE": ("ditransitive",),
    "INFORMING": ("informing",),
    "TAKES_CONTENT": ("communicating", "saying", "factive", "transitive", "attitudinal", "ditransitive"),
}

# Endings, as patterns, each with what may replace it in the lemma. The likeliest come first.
_Endings = list[tuple[str, list[str]]]
_S: _Endings = [
    ("(?<=..)ies", ["y", "ie"]),
    ("(?:(?<=x)|(?<=[cs]h|ss|zz|tz|us))es", [""]),
    ("(?:(?<=.[^s])|(?<=^.))s", [""]),
    ("(?<=[osz])es", [""]),
    (r"(?<=([sz]))\1es", [""]),
]
_IRREGULAR_PLURALS: _Endings = [
    ("men", ["man"]),
    ("people", ["person"]),
    ("children", ["child"]),
    ("geese", ["goose"]),
    ("mice", ["mouse"]),
    ("feet", ["foot"]),
    ("teeth", ["tooth"]),
    ("ves", ["f", "fe"]),
    ("s-in-law", ["-in-law"]),
]
_LEARNED_PLURALS: _Endings = [
    ("i", ["us", "o"]),
    ("ae", ["a"]),
    ("a", ["um", "on"]),
    ("es", ["is"]),
    ("ices", ["ex", "ix"]),
]


def _before_vowel(suffix: str) -> _Endings:
    """The spelling changes that -er, -est, -ed and -ing bring: happier, bigger, nicer."""
    return [
        (f"(?<=..)i{suffix}", ["y"]),
        (rf"(?<=([bdgmnprt]))\1{suffix}", [""]),
        (f"(?<=..[^e]){suffix}", ["", "e"]),
        (rf"(?<=([flsvz]))\1{suffix}", [""]),
        (f"(?<=e){suffix}", {"er": ["e"], "est": ["e"], "ing": [""]}.get(suffix, [])),
    ]


class Analysis(NamedTuple):
    cost: int
    lemmas: tuple[str, ...]
    """The likeliest first. One that the problem uses elsewhere is preferred."""
    length: int = 1
    """In words."""

    @property
    def listed(self) -> bool:
        return self.cost < GUESSED and bool(self.lemmas)

    def dearer(self, by: int) -> Analysis:
        return self._replace(cost=self.cost + by)


def analyse(text: str, initial: bool, lexicon: Lexicon) -> dict[str, Analysis]:
    """A word's analyses by terminal. Any word can serve in any class that its ending allows."""
    word, capitalised = text.lower(), text[0].isupper()
    if word.startswith(NON) and word != NON:
        negated = analyse(word.removeprefix(NON), False, lexicon).items()
        return {
            terminal: Analysis(cost, tuple(NON + lemma for lemma in lemmas))
            for terminal, (cost, lemmas, _) in negated
            if terminal in _NEGATABLE
        }
    proper = capitalised and not initial
    common_entry, proper_entry = look_up(word), look_up(word.capitalize())
    entry = (proper_entry or common_entry) if proper else (proper_entry | common_entry)
    form = _Form(word, lexicon.entry(word) or entry, capitalised, proper)
    if (narrow := _adverb_or_degree(form)) is not None:
        return narrow | ({"NAME": form.plain("noun")} if capitalised else {})

    adjective = Analysis(ATTESTED, (word,)) if word in lexicon.adjectives else form.plain("adj")
    if adjective.cost == COERCED and word.endswith(_ADJECTIVE_ENDINGS):  # the dictionary lacks "responsible"
        adjective = adjective._replace(cost=GUESSED)
    found = {"NOUN_S": form.plain("noun"), "ADJECTIVE": adjective, **_graded(form), **_plurals(form, lexicon)}
    found |= {} if proper else _verbs(form, lexicon)
    found |= _unusual(word, found, lexicon)
    found |= _modifier(word, found)
    found |= _beside_plural(form, found)
    found |= _names(form, found["BARE_P"], lexicon)
    if found["ADJECTIVE"].cost < GUESSED:
        found["ADJECTIVE_AFTER"] = found["ADJECTIVE"]._replace(cost=_ADJECTIVE_MODIFYING)
    if word in lexicon.nouns["infinitival"]:
        found["TAKES_INFINITIVE"] = Analysis(ATTESTED, (word,))
    if not lexicon.nouns["content"].isdisjoint([word, *found["BARE_P"].lemmas]):
        found["CONTENT_NOUN"] = Analysis(ATTESTED, (word,))
    found |= {terminal: Analysis(ATTESTED, (word,)) for terminal in _CUES if word in _CUES[terminal]}
    return {terminal: analysis for terminal, analysis in found.items() if analysis.lemmas}


class _Form(NamedTuple):
    word: str
    entry: dict[str, list[str]]
    capitalised: bool
    proper: bool
    """Whether it has a capital that the start of a sentence does not account for."""

    @property
    def unlisted(self) -> int:
        return COERCED if self.entry else GUESSED

    def plain(self, word_class: str) -> Analysis:
        return Analysis(
            ATTESTED if self.word in self.entry.get(word_class, []) else self.unlisted, (self.word,)
        )

    def inflected(self, word_class: str, endings: _Endings) -> Analysis:
        listed = [lemma for lemma in self.entry.get(word_class, []) if lemma != self.word]
        return Analysis(ATTESTED if listed else self.unlisted, (*listed, *_stems(self.word, endings)))


def _adverb_or_degree(form: _Form) -> dict[str, Analysis] | None:
    """The analyses of a word that can be no noun or verb."""
    word, entry = form.word, form.entry
    if not entry and word.endswith("ly") and not form.capitalised and len(word) > 5:
        # A new word in -ly could be an adjective, but not so well.
        return _graded(form) | dict.fromkeys(["ADJECTIVE", "MODIFIER"], form.plain("adj"))
    # "Taller" and "tallest" must not pass for new words, unrelated to "tall".
    inflected = not form.proper and entry.keys() <= {"adj", "adv"} and word not in entry.get("adj", [word])
    return _graded(form) if inflected or set(entry) == {"adv"} else None


def _unusual(word: str, found: dict[str, Analysis], lexicon: Lexicon) -> dict[str, Analysis]:
    """Those of the analyses that the lexicon tells against, as it does against "tired" as a participle."""
    verbs = {lemma for name in found if "VERB" in name for lemma in found[name].lemmas[:1]}
    terminals = {"VERB_ING", "VERB_EN"} if word in lexicon.scale_words else set()
    terminals |= _NEGATABLE if verbs & lexicon.verbs["mostly"] else set()
    return {name: found[name].dearer(_UNUSUAL) for name in found if name in terminals}


def _modifier(word: str, found: dict[str, Analysis]) -> dict[str, Analysis]:
    """Before a noun, a word costs what its cheapest class does there."""
    if any(found[name].cost == ATTESTED for name in found.keys() & {"COMPARATIVE", "SUPERLATIVE"}):
        return {}
    costs = [
        found[name].cost + more for name, more in _MODIFYING.items() if name in found and found[name].lemmas
    ]
    return {"MODIFIER": Analysis(min(costs), (word,))}


def _beside_plural(form: _Form, found: dict[str, Analysis]) -> dict[str, Analysis]:
    """The word as a singular noun and as an adjective, given how much it looks like a plural."""
    plural, singular, adjective = found["BARE_P"], found["NOUN_S"], found["ADJECTIVE"]
    if plural.lemmas and not form.entry:
        singular = Analysis(GUESSED + _UNLIKELY, (form.word,))
    if plural.listed and form.word != plural.lemmas[0]:
        # "Some people" is seldom a nation, and "a dogs" is no new kind of thing.
        singular = singular.dearer(_NOUN_MODIFYING) if singular.cost < COERCED else Analysis(COERCED, ())
    if plural.lemmas and adjective.cost >= GUESSED:
        adjective = Analysis(COERCED + 1, (form.word,))
    elif not form.entry:  # in "cats are wugi" it may yet turn out to be the plural of "wugus"
        adjective = adjective._replace(lemmas=found["NOUN_P"].lemmas)
    return {"NOUN_S": singular, "ADJECTIVE": adjective}


def _names(form: _Form, plural: Analysis, lexicon: Lexicon) -> dict[str, Analysis]:
    word = form.word
    common, proper, first_name = look_up(word), look_up(word.capitalize()), word in lexicon.first_names
    if form.proper:
        cost = COERCED if proper and plural.listed and not first_name else ATTESTED
        return dict.fromkeys(["NAME", "SURNAME"], Analysis(cost, (word,)))
    if first_name:
        modifier = {"MODIFIER": Analysis(COERCED, (word,))} if form.capitalised and not common else {}
        return modifier | {"NAME": Analysis(ATTESTED if form.capitalised else _UNUSUAL, (word,))}
    if not form.capitalised and (common or lexicon.entry(word)) and "noun" not in proper:
        # A lower-case dictionary word is not a name, but a bare noun can stand for its kind.
        is_noun = word in form.entry.get("noun", []) and not plural.listed
        return {"KIND": Analysis(GUESSED + _UNLIKELY, (word,))} if is_noun else {}
    if plural.listed:
        cost = COERCED
    elif not form.capitalised:
        cost = GUESSED + _UNLIKELY
    elif plural.lemmas:  # "Wugs" may be a plural, but "Brutus" only if the problem speaks of a brutu
        cost = GUESSED - word.endswith(("as", "is", "os", "us"))
    else:
        cost = _UNLIKELY * (3 if "adv" in common else 1) if common and not proper else ATTESTED
    return {"NAME": Analysis(cost, (word,))}


def _graded(form: _Form) -> dict[str, Analysis]:
    """The word as a comparative, a superlative or an adverb."""
    word, found = form.word, {}
    degree, suffix = ("SUPERLATIVE", "est") if word.endswith("st") else ("COMPARATIVE", "er")
    for word_class in ("adv", "adj"):
        if (inflected := form.inflected(word_class, _before_vowel(suffix))).lemmas and (
            degree not in found or inflected.cost == ATTESTED
        ):
            found[degree] = inflected
    if not form.proper and (word in form.entry.get("adv", []) or (word.endswith("ly") and not form.entry)):
        found["ADVERB"] = form.plain("adv")
        if word.endswith("ly"):
            found["ADVERB_BEFORE"] = found["ADVERB"]
    return found


def _plurals(form: _Form, lexicon: Lexicon) -> dict[str, Analysis]:
    clear = form.inflected("noun", _S + _IRREGULAR_PLURALS)
    if form.word in lexicon.plurals:
        clear = Analysis(ATTESTED, (lexicon.plurals[form.word],))
    elif known := [lemma for lemma in clear.lemmas if "noun" in lexicon.entry(lemma)]:
        clear = Analysis(ATTESTED, (known[0],))
    # After a plural determiner anything may be a plural: most samurai, all Swiss, some wugi.
    learned = () if clear.cost == ATTESTED else _stems(form.word, _LEARNED_PLURALS)
    cost = clear.cost if clear.lemmas else clear.cost + GUESSED
    nouns = Analysis(cost, (*clear.lemmas, form.word, *learned))
    return {"BARE_P": nouns if clear.lemmas else clear, "NOUN_P": nouns}


def _verbs(form: _Form, lexicon: Lexicon) -> dict[str, Analysis]:
    word, listed = form.word, form.entry.get("verb", [])
    found = {}
    if word.endswith("s"):
        found["VERB_S"] = form.inflected("verb", _S)
    elif word.endswith("ing") and listed != [word]:
        found["VERB_ING"] = form.inflected("verb", _before_vowel("ing"))
    elif listed != [word]:
        found["VERB_ED"] = found["VERB_EN"] = form.inflected("verb", _before_vowel("ed"))
    found = {
        name: Analysis(ATTESTED, (known[0],))
        if (known := [x for x in a.lemmas if "verb" in lexicon.entry(x)])
        else a
        for name, a in found.items()
        if a.lemmas
    }
    if word in listed or not (listed or re.search("[^aisu]s$", word)):
        found["VERB_P"] = Analysis(form.plain("verb").cost + bool(found), (word,))
    if word in lexicon.verbs["unchanging"]:
        found["VERB_ED"] = found["VERB_EN"] = Analysis(1, (word,))
    elif word.endswith(("come", "run")) and word in listed:
        found["VERB_EN"] = Analysis(ATTESTED, (word,))
    lemmas = {analysis.lemmas[0] for analysis in found.values()}
    if not lemmas.isdisjoint(lexicon.nouns["mostly"]):
        found = {name: analysis.dearer(_UNUSUAL) for name, analysis in found.items()}
    frames = [name for name, kinds in _FRAMES.items() if any(lemmas & lexicon.verbs[kind] for kind in kinds)]
    frames += ["MEASURING"] * any(scale.verb in lemmas for scale in lexicon.scales)
    # After "owns a house", "in Paris" is likelier to be about the house.
    stative = Analysis(2 * bool(lemmas & lexicon.verbs["stative"]), (word,))
    return (
        found | dict.fromkeys(frames, Analysis(ATTESTED, (word,))) | ({"DYNAMIC": stative} if found else {})
    )


def _stems(word: str, endings: _Endings) -> tuple[str, ...]:
    matches = ((re.search(f"{ending}$", word), replacements) for ending, replacements in endings)
    return tuple(
        word[: match.start()] + end for match, replacements in matches if match for end in replacements
    )
