"""What the sentences leave open, such as thresholds, senses and scope, and who is left to resolve it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from construal.english import Glossary, Lexicon
from construal.errors import InputError
from construal.logic import terms as t
from construal.logic.rewrite import find, is_sign
from construal.worlds.theory import Theory

KINDS = ("adjectives", "quantifiers", "senses", "scope")

Unknown = str | t.Threshold
"""A word stands for its bias."""


class Latents(NamedTuple):
    thresholds: tuple[Unknown, ...] = ()
    choices: tuple[t.Chosen, ...] = ()
    """One option of each."""


class _Latent(NamedTuple):
    unknown: Unknown | t.Chosen
    kind: str
    words: Collection[str]
    """By which a user can name it."""


def divide(
    sentences: Sequence[t.Formula],
    choices: Iterable[t.Chosen],
    gradable: Mapping[str, Collection[str]],
    theory: Theory,
    resolved_at_l0: Sequence[str],
) -> tuple[Latents, Latents]:
    """The latents that are passed up to the pragmatic listener, and those that the literal one resolves."""
    latents = [*_thresholds(sentences, gradable, theory)]
    for choice in {choice.name: choice for choice in choices}.values():
        kind = "scope" if choice.name.startswith("scope of") else "senses"
        latents.append(_Latent(choice, kind, choice.name.split()[2:] if "sense of" in choice.name else ()))
    known = [*KINDS, *sorted({word for latent in latents for word in latent.words})]
    wanted = {name.strip().lower() for name in resolved_at_l0}
    for name in wanted.difference(known):
        raise InputError(f"Nothing called “{name}” is left open here. The choices are: {', '.join(known)}.")

    def those(literal: bool) -> Latents:
        some = [one.unknown for one in latents if wanted.isdisjoint([one.kind, *one.words]) != literal]
        return Latents(
            tuple(one for one in some if not isinstance(one, t.Chosen)),
            tuple(one for one in some if isinstance(one, t.Chosen)),
        )

    return those(False), those(True)


def gradable_words(glossary: Glossary, lexicon: Lexicon, forms: Sequence[t.Term]) -> dict[str, set[str]]:
    """The words that the lexicon or a sentence grades, as none does "Swedish", each with its adjectives."""
    atoms = (atom for atom in find(t.Greater, *forms) if not is_sign(atom))
    graded = [*(amount.degree for amount in find(t.Amount, *forms))]
    graded += [part for atom in atoms for _, part in _parts(atom) if isinstance(part, t.Degree)]
    compared = {degree.word for degree in graded}
    return {
        word: adjectives
        for word, adjectives in glossary.adjectives.items()
        if word in compared
        or not lexicon.scale_words.isdisjoint(adjectives)
        or any(lexicon.adjective_kinds.get(one) in ("subsective", "evaluative") for one in adjectives)
    }


def _parts(atom: t.Greater) -> list[tuple[t.Exact, t.Number]]:
    return [*t.addends(atom.left), *((-weight, part) for weight, part in t.addends(atom.right))]


def _thresholds(
    sentences: Sequence[t.Formula], gradable: Mapping[str, Collection[str]], theory: Theory
) -> Iterator[_Latent]:
    biased: dict[str, None] = {}
    known = theory.learnt.biases if theory.learnt else {}
    for atom in find(t.Greater, *sentences):
        net: Counter[str] = Counter()  # in "taller than Bob", the bias is on both sides
        for weight, part in _parts(atom):
            if isinstance(degree := part.degree if isinstance(part, t.Mean) else part, t.Degree):
                net[degree.word] += round(weight)
        biased.update({word: None for word in net if net[word] and word in gradable and word not in known})
    yield from (_Latent(word, "adjectives", gradable[word]) for word in biased)
    for threshold in find(t.Threshold, *sentences):
        if threshold.name in theory.thresholds:
            yield _Latent(threshold, "quantifiers", [threshold.name.replace("_", " ")])
        elif not threshold.name.startswith(("\0", "mean ")):  # neither a choice's dial nor a class's mean
            yield _Latent(threshold, "adjectives", threshold.name.split()[:1])
