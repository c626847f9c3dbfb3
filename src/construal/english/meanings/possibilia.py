"""Objects that need not exist, as in "can buy a boat" and "is building a house"."""

from dataclasses import replace

from construal.english.context import Context
from construal.english.glossary import Gloss
from construal.english.meanings.nouns import predicated
from construal.english.phrases import Nominal
from construal.logic import Entity, Formula
from construal.logic import terms as t
from construal.logic.rewrite import is_sign, transform


def include_possible_members(c: Context, nominal: Nominal) -> Nominal:
    """The nominal, extended to whatever would fit it.

    Each word gets a counterpart, so a possible red boat is a possible boat, and is neither red nor a boat.
    """

    def holds(x: Entity) -> Formula:
        def rename_word(node: t.Term) -> t.Term:
            if isinstance(node, t.Related) and x in node.arguments:
                return _build_counterpart(c, node.word, node.arguments)
            if is_sign(node) and isinstance(degree := node.children[0], t.Degree) and degree.of == x:
                return _build_counterpart(c, degree.word, (x,))
            return node

        actual = predicated(nominal)(x)
        possible = transform(actual, rename_word)
        return actual if possible == actual else actual | possible

    return replace(nominal, core=holds, modifiers=(), extreme=None)


def _build_counterpart(c: Context, word: str, arguments: tuple[Entity, ...]) -> Formula:
    gloss = c.glossary.words.get((word, len(arguments)), Gloss("", "be", word.replace("_", " ")))
    if word in c.nouns:
        c.nouns.add(f"possible_{word}")
    return c.atom(f"possible_{word}", gloss._replace(tense="could"), *arguments)
