"""Slow and obvious implementations to test against. They share no code with the package."""

from itertools import combinations_with_replacement, product

import numpy as np

QUANTIFIERS = {
    "every": lambda inside, outside: outside == 0,
    "some": lambda inside, outside: inside > 0,
    "no": lambda inside, outside: inside == 0,
    "most": lambda inside, outside: inside > outside,
}


def small_models(words, names, largest):
    """Every model up to a size, as (each name's cell, the domain's cells). A cell is a set of words."""
    cells = [
        {word for word, has in zip(words, row, strict=True) if has}
        for row in product([0, 1], repeat=len(words))
    ]
    for named in product(cells, repeat=len(names)):
        for size in range(0 if names else 1, largest - len(names) + 1):
            for others in combinations_with_replacement(cells, size):
                yield dict(zip(names, named, strict=True)), [*named, *others]


def holds(sentence, named, domain):
    """A sentence is (name, word, positive) or (quantifier, restrictor, scope, positive)."""
    if len(sentence) == 3:
        name, word, positive = sentence
        return (word in named[name]) == positive
    quantifier, restrictor, scope, positive = sentence
    members = [(scope in cell) == positive for cell in domain if restrictor in cell]
    return QUANTIFIERS[quantifier](sum(members), len(members) - sum(members))


def asserted(sentence, named, domain):
    """Truth as a premise: every and most also need a restrictor that is not empty."""
    imported = sentence[0] not in ("every", "most") or any(sentence[1] in cell for cell in domain)
    return imported and holds(sentence, named, domain)


def verdict(premises, question, models):
    """The verdict by brute force, or None if the premises conflict."""
    outcomes = {holds(question, *model) for model in models if all(asserted(p, *model) for p in premises)}
    return {(True,): "entailed", (False,): "contradicted", (False, True): "open", (): None}[
        tuple(sorted(outcomes))
    ]


def english(sentence):
    if len(sentence) == 3:
        name, word, positive = sentence
        return f"{name} is {'' if positive else 'not '}a {word}."
    quantifier, restrictor, scope, positive = sentence
    determiner = "all" if quantifier == "every" else quantifier
    return f"{determiner.title()} {restrictor}s are {'' if positive else 'not '}{scope}s."


def finite_worlds(words, individuals, worlds, rng):
    """Extensions (words, worlds, individuals) under the finite theory, each world with its own population."""
    shared = rng.standard_normal((worlds, 2, individuals), dtype=np.float32)
    extensions = []
    for _ in range(words):
        direction = rng.standard_normal((worlds, 3, 1), dtype=np.float32)
        direction /= np.linalg.norm(direction, axis=1, keepdims=True)
        private = rng.standard_normal((worlds, individuals), dtype=np.float32)
        bias = rng.standard_normal((worlds, 1), dtype=np.float32)
        extensions.append(bias + (direction[:, :2] * shared).sum(axis=1) + direction[:, 2] * private > 0)
    return extensions


def relational_worlds(words, individuals, worlds, rng):
    """Extensions as above, and one relation (worlds, subjects, objects) on the same shared axes."""
    shared = rng.standard_normal((worlds, 2, individuals))

    def degrees():
        direction = rng.standard_normal((worlds, 3, 1))
        direction /= np.linalg.norm(direction, axis=1, keepdims=True)
        private = direction[:, 2] * rng.standard_normal((worlds, individuals))
        return rng.standard_normal((worlds, 1)) + (direction[:, :2] * shared).sum(axis=1) + private

    pairs = rng.standard_normal((worlds, individuals, individuals), dtype=np.float32)
    return [degrees() > 0 for _ in range(words)], degrees()[:, :, None] + degrees()[:, None] + pairs > 0


def all_relational_models(words, individuals):
    """Every way that the words and one relation could be, in the same shapes."""
    bits = words * individuals + individuals**2
    table = (np.arange(2**bits)[:, None] >> np.arange(bits) & 1).astype(bool)
    extensions = np.split(table[:, : words * individuals], words, axis=1)
    return extensions, table[:, words * individuals :].reshape(-1, individuals, individuals)
