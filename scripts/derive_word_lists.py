"""Derive src/construal/english/word_lists.txt from WordNet 3.0.

python scripts/derive_word_lists.py WORDNET_DIRECTORY

Debian's package wordnet-base has the database.
"""

import re
import sys
import textwrap
from functools import cache
from pathlib import Path

from construal.english.dictionary import look_up

OUTPUT_PATH = Path(__file__).parent.parent / "src/construal/english/word_lists.txt"
# Numbers of WordNet's lexicographer files.
ANIMAL, ARTIFACT, BODY, FOOD, OBJECT, PERSON, PLANT = 5, 6, 8, 13, 17, 18, 20
CONCRETE_FILES = {ANIMAL, ARTIFACT, BODY, FOOD, OBJECT, PERSON, PLANT}


def read_records(path):
    """The fields of each line after the licence notice, without the gloss."""
    lines = path.read_text("utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def read_licence(path):
    lines = path.read_text("utf-8").splitlines()
    return " ".join(word for line in lines if line.startswith(" ") for word in line.split()[1:])


def derive_word_lists(directory):
    senses = {record[0]: record[-int(record[2]) :] for record in read_records(directory / "index.noun")}
    synsets = {record[0]: record for record in read_records(directory / "data.noun")}

    @cache
    def find_hypernyms(offset):
        record = synsets[offset]
        parents = [record[index + 1] for index, field in enumerate(record) if field == "@"]
        return frozenset([offset]).union(*map(find_hypernyms, parents))

    def get_file(noun):
        return int(synsets[senses[noun][0]][1])

    def is_exocentric(compound):
        modifier, head = compound.split("_")
        if head not in nouns or get_file(head) not in CONCRETE_FILES or "adj" in look_up(modifier):
            return False
        if get_file(compound) == get_file(head) and get_file(head) not in (ANIMAL, PLANT):
            return False  # WordNet omits many such links: it has no golf cart among the carts
        hypernyms = frozenset().union(*map(find_hypernyms, senses[compound]))
        lemmas = (field for offset in hypernyms for field in synsets[offset][4:] if field != compound)
        is_common = any(compound in synsets[offset] for offset in senses[compound])
        return is_common and head not in (lemma.rpartition("_")[2] for lemma in lemmas)

    nouns = [noun for noun in senses if noun.isalpha() and noun in look_up(noun).get("noun", [])]
    nouns = dict.fromkeys(nouns)
    fruit = set(senses["edible_fruit"] + senses["vegetable"])
    verbs = (record[0] for record in read_records(directory / "index.verb"))
    return {
        "exocentric_compounds": [
            noun for noun in senses if re.fullmatch("[a-z]+_[a-z]+", noun) and is_exocentric(noun)
        ],
        "natural_kinds": [
            noun
            for noun in nouns
            if get_file(noun) in (ANIMAL, BODY, PLANT) or fruit & find_hypernyms(senses[noun][0])
        ],
        "person_nouns": [noun for noun in nouns if get_file(noun) == PERSON],
        "verb_idioms": [verb for verb in verbs if re.fullmatch("[a-z]+_the_[a-z]+", verb)],
    }


def main():
    directory = Path(sys.argv[1])
    notice = "Derived from WordNet 3.0 by scripts/derive_word_lists.py. " + read_licence(
        directory / "data.noun"
    )
    sections = [textwrap.fill(notice, 110, initial_indent="# ", subsequent_indent="# ")]
    for name, words in derive_word_lists(directory).items():
        sections.append(f"{name}\n{textwrap.fill(' '.join(words), 110)}")
    OUTPUT_PATH.write_text("\n\n".join(sections) + "\n", "utf-8")


if __name__ == "__main__":
    main()
