"""Referring to one object among several."""

import math
from collections.abc import Collection, Mapping, Sequence

from construal.rsa import Game, Model, TableLike, exp, informativity, log
from construal.rsa.gallery.sources import forest, textbook


def reference_game(
    objects: Sequence[str] = ("blue square", "blue circle", "green square"),
    utterances: Sequence[str] = ("blue", "green", "square", "circle"),
    prior: TableLike = None,
    cost: TableLike = None,
    alpha: TableLike = 1,
) -> Game:
    """A word is true of the objects that have it in their names. The prior serves both L0 and L1."""
    return Game(
        {"object": objects},
        utterances,
        lambda utterance, object: utterance in object.split(),
        prior=prior,
        cost=cost,
        alpha=alpha,
        source=textbook("Frank and Goodman (2012)", 1),
    )


WORD_TYPE = {"big": "size", "small": "size", "blue": "colour", "red": "colour"}
FIDELITY = {"size": 0.8, "colour": 0.99}
FREE_WORDS = {"size": 0, "colour": 0}


def overinformative_reference(
    objects: Sequence[str] = ("big_blue", "small_blue", "big_red"),
    utterances: Sequence[str] = ("big", "small", "blue", "red", "big_blue", "small_blue", "big_red"),
    word_type: Mapping[str, str] = WORD_TYPE,
    fidelity: Mapping[str, TableLike] = FIDELITY,
    word_cost: Mapping[str, TableLike] = FREE_WORDS,
    cost_weight: TableLike = 1,
    alpha: TableLike = 30,
) -> Model:
    """Words are noisy, so a redundant one can help. Alpha does not scale the cost."""
    parameters = {"alpha": alpha, "cost_weight": cost_weight}
    for kind in fidelity:
        parameters |= {f"{kind}_fidelity": fidelity[kind], f"{kind}_cost": word_cost[kind]}
    model = Model(
        {"utterance": utterances, "object": objects},
        parameters=parameters,
        source=forest("Degen, Hawkins, Graf, Kreiss and Goodman (2020)"),
    )
    value, cost = model.table(1), model.table(0)
    for word, kind in word_type.items():
        said = model.table(lambda utterance, word=word: word in utterance.split("_"))
        fits = model.table(lambda object, word=word: word in object.split("_"))
        reliability = model[f"{kind}_fidelity"]
        value *= (fits * reliability + (1 - fits) * (1 - reliability)) ** said
        cost += said * f"{kind}_cost"
    l0 = model.add_listener("L0", exp(value), infers="object")
    model.add_speaker("S1", informativity(l0), weight=exp(-cost * "cost_weight"))
    return model


Words = tuple[str, ...]
EXTENSION = {
    "red": ["R1", "R3"],
    "dress": ["R1", "R2"],
    "object": ["R1", "R2", "R3"],
    "STOP": ["R1", "R2", "R3"],
}
DESCRIPTIONS = ("dress", "STOP"), ("red", "dress", "STOP"), ("red", "object", "STOP")


def incremental(
    referents: Sequence[str] = ("R1", "R2", "R3"),
    extension: Mapping[str, Collection[str]] = EXTENSION,
    utterances: Sequence[Sequence[str]] = DESCRIPTIONS,
    word_cost: Mapping[str, float] | None = None,
    alpha: TableLike = 1,
) -> Model:
    """A speaker who picks one word at a time (`S1_word`, `S1_chain`), beside one who plans (`S1_whole`)."""
    complete, costs = [tuple(words) for words in utterances], word_cost or {}
    prefixes = dict.fromkeys(words[:n] for words in complete for n in range(len(words) + 1))
    model = Model(
        {"utterance": complete, "prefix": prefixes, "word": extension, "referent": referents},
        parameters={"alpha": alpha},
        source=forest("Cohn-Gordon, Goodman and Potts (2019)"),
    )

    def holds(prefix: Words, referent: str) -> bool:
        return all(referent in extension[word] for word in prefix)

    def promise(prefix: Words, referent: str) -> float:
        endings = [holds(words, referent) for words in complete if words[: len(prefix)] == prefix]
        return sum(endings) / len(endings)

    def extended(prefix: Words, word: str) -> Words:
        return (*prefix, word) if (*prefix, word) in prefixes else prefix

    l0 = model.add_listener("L0_word", promise, infers="referent")
    utility = informativity(l0) - (lambda prefix: math.fsum(costs.get(word, 0) for word in prefix))
    # After a prefix that is already false, every word that can follow has utility 0.
    s1 = model.add_speaker(
        "S1_word",
        utility.at(prefix=extended) * holds,
        chooses="word",
        weight=lambda prefix, word: (*prefix, word) in prefixes,
    )
    model.add_listener("L1_word", s1, infers="referent")
    steps = log(s1) * (lambda utterance, prefix, word: utterance[: len(prefix) + 1] == (*prefix, word))
    model.add_speaker("S1_chain", 0, weight=exp(steps.sum("prefix", "word")))
    model.add_speaker("S1_whole", utility.at(prefix=lambda utterance: utterance))
    return model
