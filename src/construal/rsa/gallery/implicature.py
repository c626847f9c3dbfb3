"""What a speaker conveys by not saying something else."""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from construal.rsa import Game, Model, TableLike, expectation, informativity, log
from construal.rsa.gallery.sources import illustration, textbook


def five_forms(forms: int = 5, prior: TableLike = None, alpha: TableLike = 1) -> Game:
    """How many of the forms are done, on hearing that none, some or all are."""
    return Game(
        worlds={"done": range(forms + 1)},
        utterances={
            "none": lambda done: done == 0,
            "some": lambda done: done > 0,
            "all": lambda done: done == forms,
        },
        prior=prior,
        alpha=alpha,
        source=illustration("Frank and Goodman (2012)"),
    )


def _quantifiers(n: int) -> dict[str, set[int]]:
    return {"all": {n}, "some": set(range(1, n + 1)), "none": {0}, "null": set(range(n + 1))}


def scalar_implicature(
    n: int = 3,
    utterances: Sequence[str] = ("all", "some", "none"),
    prior: TableLike = None,
    cost: TableLike = 1,
    alpha: TableLike = 1,
) -> Game:
    """*Some* suggests *not all*. The prior is that of the pragmatic listener alone."""
    return Game(
        {"state": range(n + 1)},
        {word: _quantifiers(n)[word] for word in utterances},
        prior=prior,
        literal_prior=1,
        cost=cost,
        alpha=alpha,
        source=textbook("Goodman and Stuhlmüller (2013)", 2),
    )


RARELY_SILENT = {"null": 1e-7}


def speaker_knowledge(
    n: int = 3, base_rate: TableLike = 0.8, utterance_weight: TableLike = RARELY_SILENT, alpha: TableLike = 1
) -> Model:
    """A speaker who has seen `access` of `n` items implicates less.

    `S1` maximises her expected log score. `S1_sampled` speaks for a state drawn from her belief.
    """
    counts, meaning = range(n + 1), _quantifiers(n)

    def hypergeometric(observed: int, state: int, access: int) -> int:
        return (
            math.comb(state, observed) * math.comb(n - state, access - observed) if observed <= access else 0
        )

    def binomial(state: int, base_rate: float) -> float:
        return math.comb(n, state) * base_rate**state * (1 - base_rate) ** (n - state)

    model = Model(
        {"utterance": meaning, "state": counts, "access": counts, "observed": counts},
        priors={"state": binomial, "observed": hypergeometric},
        parameters={"base_rate": base_rate, "alpha": alpha},
        source=textbook("Goodman and Stuhlmüller (2013)", 2),
    )
    belief = model.add_listener("belief", model.prior("observed"), infers="state")
    l0 = model.add_listener("L0", meaning, infers="state")
    s1 = model.add_speaker("S1", expectation(belief, informativity(l0)), weight=utterance_weight)
    model.add_listener("L1", s1, infers=["state", "access", "observed"])

    # This literal listener guesses which items have the property, so each state counts once per arrangement.
    arrangements = model.table(lambda state: math.comb(n, state))
    by_item = model.add_listener("L0_sampled", meaning, infers="state", priors={"state": arrangements})
    utility = log(by_item / arrangements)
    sampled = model.add_speaker(
        "S1_sampled", utility, weight={"null": 0}, sums="state", priors={"state": belief}
    )
    model.add_listener("L1_sampled", sampled, infers="state", sums="observed")
    return model


def _non_empty_subsets[T](items: Sequence[T]) -> Iterator[tuple[T, ...]]:
    for size in range(1, len(items) + 1):
        yield from itertools.combinations(items, size)


_DISJUNCTIONS = {" or ".join(names): names for names in _non_empty_subsets(["Anne", "Bob", "both"])}
LEXICA = {
    lexicon: {
        said: {world for name in names for world in words[name]} for said, names in _DISJUNCTIONS.items()
    }
    for lexicon, words in {
        "plain": {"Anne": ["A", "AB"], "Bob": ["B", "AB"], "both": ["AB"]},
        "exhaustive": {"Anne": ["A"], "Bob": ["B"], "both": ["AB"]},
    }.items()
}
DISJUNCTION_COST = {
    said: 0.2 * (len(names) - 1) + 0.1 * ("both" in names) for said, names in _DISJUNCTIONS.items()
}


def lexical_uncertainty(
    worlds: Sequence[str] = ("A", "B", "AB"),
    knowledge_levels: Sequence[float] = (0, 1, 2, 3),
    lexica: Mapping[str, Mapping[str, Collection[str]]] = LEXICA,
    cost: TableLike = DISJUNCTION_COST,
    alpha: TableLike = 5,
) -> Model:
    """Why "Anne or both" is worth saying. `S1` is given her lexicon, and `S1_choice` chooses it."""
    model = Model(
        {
            "utterance": next(iter(lexica.values())),
            "world": worlds,
            "belief": _non_empty_subsets(worlds),
            "knowledge": knowledge_levels,
            "lexicon": lexica,
        },
        priors={"belief": lambda belief, knowledge: math.exp(-knowledge * len(belief))},
        parameters={"alpha": alpha},
        source=textbook("Bergen, Levy and Goodman (2016)", 8),
    )
    l0 = model.add_listener(
        "L0", lambda utterance, lexicon, world: world in lexica[lexicon][utterance], infers="world"
    )
    credence = model.add_listener("credence", lambda world, belief: world in belief, infers="world")
    utility = expectation(credence, informativity(l0))
    for suffix, chosen in ("", ["utterance"]), ("_choice", ["utterance", "lexicon"]):
        speaker = model.add_speaker(f"S1{suffix}", utility, cost=cost, chooses=chosen)
        model.add_listener(f"L1{suffix}", speaker, infers=["belief", "lexicon"], sums="knowledge")
    return model


def manner(
    common: TableLike = 2 / 3, long_cost: TableLike = 1, silence_cost: TableLike = 5, alpha: TableLike = 4
) -> Game:
    """Two synonyms: the costly form gets the rare meaning. L1 only leans that way, and L3 is nearly sure.

    The listener is unsure which of the meanings each form covers in the speaker's lexicon.
    """
    meanings = "common", "rare"
    return Game(
        {"meaning": meanings},
        {
            "short": lambda meaning, short_covers: meaning in short_covers,
            "long": lambda meaning, long_covers: meaning in long_covers,
            "silence": True,
        },
        latents={
            "short_covers": list(_non_empty_subsets(meanings)),
            "long_covers": list(_non_empty_subsets(meanings)),
        },
        prior={"common": "common", "rare": lambda common: 1 - common},
        cost={"long": "long_cost", "silence": "silence_cost"},
        alpha=alpha,
        parameters={"common": common, "long_cost": long_cost, "silence_cost": silence_cost},
        source=illustration("Bergen, Levy and Goodman (2016)"),
    )
