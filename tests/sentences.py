"""Random sentences from the grammar itself, and random damage to them."""

import json
import random
import re
from contextlib import suppress

from construal import InputError
from construal.english import load_lexicon, read
from construal.english.grammar import rules, terminal
from construal.english.tokens import CLOSED_CLASSES, UNCOVERED


def spaced(text):
    return text.split(" ")


def table(text):
    return [entry.split("/") for entry in text.split()]


NOUNS = table("""dog/dogs student/students mother/mothers person/people wug/wugs dax/daxes sheep/sheep
    unicorn/unicorns team/teams woman/women non-smoker/non-smokers thing/things right/rights day/days""")
ADJECTIVES = table("""tall/taller/tallest short/shorter/shortest red/redder/reddest good/better/best
    glorpy/glorpier/glorpiest hot/hotter/hottest small/smaller/smallest old/older/oldest""")
VERBS = table("""sing/sings/sang/sung/singing chase/chases/chased/chased/chasing have/has/had/had/having
    blick/blicks/blicked/blicked/blicking like/likes/liked/liked/liking seek/seeks/sought/sought/seeking
    read/reads/read/read/reading die/dies/died/died/dying rain/rains/rained/rained/raining""")
FRAMES = {
    "SAYING": table("know/knows/knew/known/knowing think/thinks/thought/thought/thinking"),
    "CONTROL": table("want/wants/wanted/wanted/wanting fail/fails/failed/failed/failing"),
    "DIRECTING": table("ask/asks/asked/asked/asking"),
    "PERCEIVING": table("see/sees/saw/seen/seeing"),
    "CAUSATIVE": table("get/gets/got/got/getting"),
    "LINKING": table("seem/seems/seemed/seemed/seeming"),
    "BECOMING": table("become/becomes/became/become/becoming"),
    "DITRANSITIVE": table("give/gives/gave/given/giving"),
    "MEASURING": table("weigh/weighs/weighed/weighed/weighing cost/costs/cost/cost/costing"),
}
VERB_FORMS = {"VERB_P": 0, "VERB_S": 1, "VERB_ED": 2, "VERB_ANY": 2, "VERB_EN": 3, "VERB_ING": 4}
SPINE = (
    "text",
    "sentence",
    "compound",
    "joined",
    "clause",
    "statement",
    "predicate",
    "described",
    "operated",
)
NAMES = ["Ann", "Bob", "Rome", "Zed", "Will", "José"]
OTHERS = {
    name: words.split(", ")
    for name, words in {
        "SURNAME": "Smith, 2",
        "ADJECTIVE_AFTER": "proud",
        "ADVERB": "quickly, fast, well, every day",
        "ADVERB_BEFORE": "quickly",
        "NUMBER_S": "one, 1",
        "NUMBER_P": "two, two, 3, 3, 0, 1, 1.5, a dozen, 180",
        "SHARE": "60%, two thirds, half, 99.5 percent, 1/4, 100%, 0%",
        "HALF": "half",
        "TIMES": "twice, half, 3 times",
        "UNIT": "cm, cm, feet, kg, years, dollars, degrees Celsius, standard deviations, zorks",
        "KNOWN_UNIT": "cm, cm, feet, kg, years, dollars, degrees Celsius, standard deviations, MB",
        "DIMENSION": "tall, long, old",
        "ZERO_OFFSET": "below zero",
        "ABOVE_OR_BELOW": "above, below",
        "AGED_NOUN_S": "old",
        "AGED_NOUN_P": "olds",
        "AGED_BARE_P": "olds",
        "SCALE": "height, age, price",
        "HEDGE": "probably, unlikely, perhaps",
        "OPERATOR": "not, not, not, usually, never, probably, all, only, no longer",
        "ADVERBIAL": "usually, also, probably, always, both",
        "AUXILIARY": "does, is",
        "AUXILIARY_S": "does, is, can",
        "AUXILIARY_P": "do, are",
        "NOUN_PREPOSITION": "in, with",
        "ADJECTIVE_PREPOSITION": "of",
    }.items()
}
NUMBERS = [
    *spaced(
        "-1 -0 0 0.0 .5 007 1,000 1,00 1e9 1/0 0/0 3/2 ½ ² ٣ \uff13 3rd 1990 200% -5% 5'11 $5 1.2.3 ∞ nan"
    ),
    *["zero thirds", "twenty-zero", "a billion billion", "hundred", "one and", "5 ft 3", "-300 °C"],
    *("9" * length for length in (5, 9, 14, 16, 400)),
    *("0." + "0" * length + "1" + sign for length in (8, 14, 50, 400) for sign in ("", "%")),
]
UNITS = spaced("° °F K dB Np mph km/h m/0 parsecs ångströms µm yoctometres pi e nan inf _ m2 s per square %")
JUNK = [
    *spaced(". , ; : ? ! ... - -- ( ) [ ] { } {} {0} \\ / \" ' 's n't % # _ __ a_b * & | ~ $"),
    *spaced("İ ß ǅ ﬁ é e\u0301 \u0301 猫 собака שלום 🐈 \0 \t \n \r \u00a0 \u200b \u202e \ufeff \ud800"),
    *[
        "non-",
        "non-non-a",
        "-ing",
        "s",
        "it",
        "self",
        "x",
        "A",
        "As",
        "Dr.",
        "w" * 200,
        *sorted(UNCOVERED)[::8],
    ],
]
FUNCTION_WORDS = [word for words in CLOSED_CLASSES.values() for word in words]

# A lexicon's entry, with holes for words, measures and numbers, and an argument that uses it.
ENTRIES = [
    ("[classes]\nnouns = {words}\nverbs = {words}", "Every wug is tall", "Al is a wug"),
    ("[senses]\nwug = {words}", "Al is a tall wug", "Al is a good wug"),
    (
        "[senses]\ntall = {{ {word} = {number}, {word} = {number} }}",
        "Al is very tall",
        "Al is taller than Bo",
    ),
    ("[senses]\nblick = {words}", "Al blicks Bo", "Al wants to blick"),
    ("[senses]\n{word} = {words}", "Most dogs are not 2 m tall", "Al is very short"),
    ("[antonyms]\n{word} = {words}\n{word} = {words}", "Al is tall", "Al is short"),
    ("[plurals]\nwuggen = {words}", "Some wuggen sing", "Al is one of the wuggen"),
    ("[thresholds]\nmost = {numbers}\nmany = {numbers}", "Most wugs sing", "Many wugs sing"),
    ("[probabilities]\n{word} = {numbers}\nmayhap = {numbers}", "Al mayhap sings", "Al mayhap sings"),
    ("[probabilities]\nmayhap = {numbers}", "Wugs mayhap sing", "Most wugs sing"),
    ("[scales.height]\nhigh = {words}\nlow = {words}", "Al is tall", "Al's height is 2 m"),
    ("[scales.{word}]\nhigh = {words}\nlow = {words}\nverb = {word}", "Al is short", "Al is tall"),
    ("[scales.height]\nmean = {measure}\nspread = {measure}", "Al is 2 m tall", "Al is tall"),
    ("[scales.height]\nthreshold = {numbers}", "Al is tall", "Al is short"),
    (
        "[scales.height.classes]\nwug = {{ mean = {measure}, spread = {measure} }}",
        "Al is a tall wug",
        "Al is 2 m tall",
    ),
    (
        "[scales.height.classes]\nwug = {{ mean = {measure}, spread = '1 m' }}\n"
        "dog = {{ mean = '1 m', spread = {measure} }}",
        "Al is a tall wug",
        "Al is a dog",
    ),
    ("[alternatives]\nmine = {words}", "Some tall wugs sing", "Al sings"),
]


class Writer:
    """Its sentences share a few words, as those of one problem do."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        nouns, adjectives, self.verbs, names = (
            self.random.sample(words, 2) for words in (NOUNS, ADJECTIVES, VERBS, NAMES)
        )
        singulars, plurals = zip(*nouns, strict=True)
        positives, comparatives, superlatives = zip(*adjectives, strict=True)
        self.words = OTHERS | CLOSED_CLASSES
        self.words |= {"NAME": names, "NOUN_S": singulars, "NOUN_P": plurals, "BARE_P": plurals}
        self.words |= {"ADJECTIVE": positives, "COMPARATIVE": comparatives, "SUPERLATIVE": superlatives}
        self.words["MODIFIER"] = [*positives, self.random.choice(["fake", "jazz", "former", "alleged"])]
        self.frame = None

    def sentence(self, symbol="sentence", longest=14):
        while True:
            with suppress(RecursionError):
                if len(words := self._expand(symbol, 0)) <= longest:
                    text = " ".join(words).replace(" ,", ",").replace(" '", "'")
                    return text[0].upper() + text[1:]

    def readable(self, symbol="sentence", longest=10):
        while True:
            with suppress(InputError):
                read([], [text := self.sentence(symbol, longest)], load_lexicon())
                return text

    def _expand(self, symbol, depth):
        if name := terminal(symbol):
            if symbol[0] != "&":
                return [self._word(name)]
            self.frame = FRAMES.get(name, self.frame)
            return []
        if depth > 60:
            raise RecursionError
        options = rules(symbol)
        # The first alternative is the plainest, and favouring it keeps sentences short.
        plain = self.random.random() < (0.87 if symbol[-1] in "?*" or symbol.startswith(SPINE) else 0.5)
        rule = options[0] if plain else self.random.choice(options)
        return [word for part in rule.symbols for word in self._expand(part, depth + 1)]

    def _word(self, name):
        if name in VERB_FORMS:
            verbs, self.frame = self.frame or self.verbs, None
            return self.random.choice(verbs)[VERB_FORMS[name]]
        return name.strip('"') if name[0] == '"' else self.random.choice(self.words[name])

    def damaged(self, sentence):
        words, choose = sentence.split(" "), self.random.choice
        at, other = (self.random.randrange(len(words)) for _ in range(2))
        word, cut = words[at], self.random.randrange(len(words[at]) + 1)
        match self.random.randrange(9):
            case 0:
                del words[at]
            case 1:
                words[at], words[other] = words[other], word
            case 2:
                words[at:at] = words[at : at + choose([1, 2, 3])] * choose([1, 1, 3, 12])
            case 3:
                words[at] = choose([word.upper(), word.title(), word.lower(), word[:cut], word[cut:]])
            case 4:
                return choose([str.upper, str.lower, str.title, str.swapcase])(sentence)
            case 5:
                words[at] = choose([word[:cut] + choose(JUNK) + word[cut:], choose(JUNK)])
            case 6:
                words.insert(at, choose(choose([JUNK, FUNCTION_WORDS])))
            case 7:
                words[at] = choose(FUNCTION_WORDS)
            case _:
                words[at] = choose(choose([NUMBERS, UNITS]))
        return " ".join(words)

    def lexicon(self):
        """A lexicon's text, which may be absurd, and an argument that uses it."""
        entry, *argument = self.random.choice(ENTRIES)
        return re.sub(r"{(\w+)}|([{}])\2", lambda hole: hole[2] or self._value(hole[1]), entry), argument

    def _value(self, kind):
        choose = self.random.choice
        if self.random.random() < 0.03:
            return choose(["true", "{}", "[[]]", "2020-01-01", "[" * 2000, "''", "3", "[]"])
        match kind:
            case "words" | "numbers":
                values = [self._value(kind[:-1]) for _ in range(self.random.randint(1, 3))]
                return f"[{', '.join(values)}]" if values[1:] else values[0]
            case "number":
                return choose(spaced("0.5 0.3 0.9 0.99999999999999 1e-9 1e-320 0 1 -4 2 1e300 nan inf"))
            case "measure":
                return json.dumps(
                    f"{choose(choose([NUMBERS, ['1', '170']]))} {choose(choose([UNITS, ['m'], ['cm']]))}"
                )
        return json.dumps(
            choose(
                choose(
                    [["tall", "short", "wug", "some", "tall/short", "a,b", "non-tall"], JUNK, FUNCTION_WORDS]
                )
            )
        )

    def with_numbers(self):
        """A sentence about quantities, whose numbers and units may be absurd."""
        choose = self.random.choice
        frame = choose(
            [
                "{A} is {b}{n} {u} {adjective}",
                "{A} is {b}{n} {u} {comparative} than {B}",
                "{A} is {comparative} than {n} {u}",
                "{A} is {n} times as {adjective} as {B}",
                "{A} is between {n} and {m} {u} {adjective}",
                "{A} weighs {b}{n} {u} per {u}",
                "{A} is {b}{n} {u}",
                "{A} costs ${n}",
                "{A} sang for {n} {u}",
                "{A} has {n} more {nouns} than {B}",
                "{b}{n} {nouns} sing",
                "{b}{n} of the {m} {nouns} sing",
                "{b}{n}% of {nouns} sing",
                "{b}{n} out of {m} {nouns} sing",
                "Between {n} and {m} {nouns} sing",
                "Between {n} and {m}% of {nouns} sing",
                "{n} times as many {nouns} as cats sing",
                "There is a {n}% chance that {A} sings",
                "Anyone {n} {u} {comparative} than {A} would be {adjective}",
            ]
        )
        n, m = (choose(choose([NUMBERS, OTHERS["NUMBER_P"]])) for _ in range(2))
        names = self.random.sample(self.words["NAME"], 2)
        return frame.format(
            **dict(zip("AB", names, strict=True), n=n, m=m),
            b=choose(["", choose(CLOSED_CLASSES["BOUND"]) + " "]),
            u=choose(choose([UNITS, OTHERS["UNIT"]])),
            nouns=choose(self.words["NOUN_P"]),
            adjective=choose(self.words["ADJECTIVE"]),
            comparative=choose(self.words["COMPARATIVE"]),
        )
