"""Random arguments, written out in English and in the logic at once, over words of several classes each."""

import random
from functools import reduce
from operator import and_

import pytest

from construal import ParseError, logic
from construal.english import load_lexicon, read
from construal.logic import Individual, Predicate


def table(text):
    return [entry.split("/") for entry in text.split()]


NOUNS = table("""bird/birds cook/cooks duck/ducks man/men goose/geese pet/pets judge/judges bear/bears
    dog/dogs sheep/sheep wug/wugs dax/daxes student/students plant/plants model/models native/natives""")
VERBS = table("""fly/flies bark/barks swim/swims sing/sings run/runs smoke/smokes dance/dances work/works
    bite/bites blick/blicks cry/cries pass/passes lie/lies vote/votes cheat/cheats drink/drinks""")
ADJECTIVES = table("""red/redder calm/calmer happy/happier clean/cleaner brave/braver glorpy/glorpier
    tame/tamer free/freer kind/kinder green/greener""")
NAMES = ["Ann", "Bill", "Mark", "Tweety", "James", "Pat", "Zed"]
SINGULAR = {"every": logic.every, "no": logic.no, "some": logic.some}
PLURAL = {"all": logic.every, "no": logic.no, "some": logic.some, "most": logic.most, "few": logic.few}


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.nouns, self.verbs, self.adjectives = (
            self.random.sample(words, 3) for words in (NOUNS, VERBS, ADJECTIVES)
        )

    def glossary(self):
        """Sentences that use each word plainly, as a real problem's other sentences would."""
        yield from (f"Al is a {noun}." for noun, _ in self.nouns)
        yield from (f"Al does not {verb}." for verb, _ in self.verbs)
        yield from (f"Al is {adjective}." for adjective, _ in self.adjectives)

    def noun(self, plural):
        forms, (adjective, _) = self.random.choice(self.nouns), self.random.choice(self.adjectives)
        if self.random.random() < 0.75:
            return forms[plural], Predicate(forms[0])
        return f"{adjective} {forms[plural]}", Predicate(adjective) & Predicate(forms[0])

    def simple_phrase(self, plural, negated):
        be = ("are" if plural else "is") + " not" * negated
        (verb, third), (adjective, comparative) = map(self.random.choice, (self.verbs, self.adjectives))
        noun, meaning = self.noun(plural)
        name = self.random.choice(NAMES)
        action = f"{'do' if plural else 'does'} not {verb}" if negated else verb if plural else third
        text, meaning = self.random.choice(
            [
                (action, Predicate(verb)),
                (action, Predicate(verb)),
                (f"{be} {adjective}", Predicate(adjective)),
                (f"{be} {'' if plural else 'a '}{noun}", meaning),
                (
                    f"{be} {comparative} than {name}",
                    logic.thing & (lambda x: logic.more(Predicate(adjective), x, Individual(name))),
                ),
            ]
        )
        return text, ~meaning if negated else meaning

    def verb_phrase(self, plural):
        last, meaning = self.simple_phrase(plural, self.random.random() < 0.3)
        if self.random.random() < 0.6:
            return last, meaning
        # A negation in the first conjunct could reach over the second, so only the last has one.
        first, other = self.simple_phrase(plural, False)
        connective = self.random.choice(["and", "or", "but"])
        return f"{first} {connective} {last}", other | meaning if connective == "or" else other & meaning

    def sentence(self):
        plural = self.random.random() < 0.5
        phrase, scope = self.verb_phrase(plural)
        if not plural and self.random.random() < 0.5:
            name = self.random.choice(NAMES)
            return f"{name} {phrase}.", scope(Individual(name))
        determiner, quantifier = self.random.choice(list((PLURAL if plural else SINGULAR).items()))
        parts = [self.noun(plural)]
        if self.random.random() < 0.3:
            parts.append(self.verb_phrase(plural))
        subject = " that ".join(text for text, _ in parts)
        restrictor = reduce(and_, (meaning for _, meaning in parts))
        return f"{determiner.title()} {subject} {phrase}.", quantifier(restrictor, scope)


@pytest.mark.parametrize("start", range(0, 400, 100))
def test_a_sentence_is_read_as_it_was_meant_or_refused(start):
    misread, refused = [], []
    for writer in map(Writer, range(start, start + 100)):
        sentence, meaning = writer.sentence()
        try:
            form, *glossary = read([sentence, *writer.glossary()], [], load_lexicon()).forms
        except ParseError:
            refused.append(sentence)
        else:
            if str(form) != str(meaning) or any("to_" in str(entry) for entry in glossary):
                misread.append((sentence, str(form)))
    assert misread == []
    assert len(refused) <= 3
