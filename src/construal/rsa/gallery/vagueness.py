"""Words whose threshold is left to the listener."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from construal.rsa import Game, Model, TableLike, informativity
from construal.rsa.gallery.sources import textbook

LASSITER_AND_GOODMAN = "Lassiter and Goodman (2013)"
# The middles of 800 equal parts of [-4, 4], in standard deviations.
HEIGHTS = tuple(np.round(np.linspace(-3.995, 3.995, 800), 3).tolist())


def standard_normal(height: Any) -> Any:
    return np.exp(-(height**2) / 2)


def _between(heights: Sequence[float]) -> Any:
    """A threshold between each pair of neighbours, and one beyond each end."""
    padded = np.pad(np.sort(np.asarray(heights, float)), 1, "reflect", reflect_type="odd")
    return (padded[1:] + padded[:-1]) / 2


def _uniform_threshold(heights: Sequence[float]) -> Any:
    """Weights for `_between(heights)`: each threshold stands for the stretch of the scale around it."""
    ends = _between(heights)[[0, -1]]
    return np.diff(np.sort(np.concatenate([heights, ends])))


def tall(
    heights: Sequence[float] = HEIGHTS,
    prior: TableLike = standard_normal,
    antonym: bool = False,
    cost: TableLike = 2,
    alpha: TableLike = 4,
) -> Game:
    """ "Al is tall", with the threshold passed up to L1. `prior` is the reference class's, over `heights`.

    With `antonym`, the speaker can also say "short", which has its own `short_threshold`.
    """
    words: dict[str, TableLike] = {"tall": lambda height, threshold: height > threshold}
    latents = {"threshold": _between(heights)}
    if antonym:
        words["short"] = lambda height, short_threshold: height < short_threshold
        latents["short_threshold"] = latents["threshold"]
    return Game(
        {"height": heights},
        {**words, "silence": True},
        latents=latents,
        prior={"height": prior, **dict.fromkeys(latents, _uniform_threshold(heights))},
        cost=dict.fromkeys(words, "cost"),
        alpha=alpha,
        parameters={"cost": cost},
        source=f"After {LASSITER_AND_GOODMAN}.",
    )


def tall_conditioned_at_l0(
    heights: Sequence[float] = HEIGHTS,
    prior: TableLike = standard_normal,
    cost: TableLike = 0,
    alpha: TableLike = 1,
) -> Game:
    """L0 conditions the height and the threshold together on truth. The word then conveys little."""
    return tall(heights, prior, cost=cost, alpha=alpha).replace(resolved_at_l0="threshold")


def tall_averaged_at_l0(
    heights: Sequence[float] = HEIGHTS,
    prior: TableLike = standard_normal,
    cost: TableLike = 0,
    alpha: TableLike = 1,
) -> Model:
    """L0 averages what each threshold would make it believe, with the thresholds' prior weights."""
    model = Model(
        {"utterance": ["tall", "silence"], "height": heights, "threshold": _between(heights)},
        priors={"height": prior, "threshold": _uniform_threshold(heights)},
        parameters={"cost": cost, "alpha": alpha},
        source=f"After {LASSITER_AND_GOODMAN}.",
    )
    meaning = {"tall": lambda height, threshold: height > threshold, "silence": True}
    fixed = model.add_listener("L0_fixed", meaning, infers="height")
    l0 = model.add_listener("L0", fixed, infers="height", sums="threshold", priors={"height": 1})
    s1 = model.add_speaker("S1", informativity(l0), cost={"tall": "cost"})
    model.add_listener("L1", s1, infers="height")
    return model


def sorites(
    heights: Sequence[float] = HEIGHTS,
    prior: TableLike = standard_normal,
    gap: TableLike = 0.01,
    steps: TableLike = 1,
    cost: TableLike = 2,
    alpha: TableLike = 4,
) -> Model:
    """Al is called tall, and each person in a line is `gap` shorter than the last.

    `chain("tall")` says whether the one who is `steps` along is tall too, and so everyone in between.
    """
    model = Model(
        {
            "utterance": ["tall", "silence"],
            "height": heights,
            "threshold": _between(heights),
            "tall_too": [True, False],
        },
        priors={"height": prior, "threshold": _uniform_threshold(heights)},
        parameters={"gap": gap, "steps": steps, "cost": cost, "alpha": alpha},
        source=f"After {LASSITER_AND_GOODMAN}.",
    )
    meaning = {"tall": lambda height, threshold: height > threshold, "silence": True}
    l0 = model.add_listener("L0", meaning, infers="height")
    s1 = model.add_speaker("S1", informativity(l0), cost={"tall": "cost"})
    model.add_listener("L1", s1, infers=["height", "threshold"])
    model.add_listener(
        "chain",
        s1 * (lambda tall_too, height, threshold, steps, gap: tall_too == (height - steps * gap > threshold)),
        infers="tall_too",
        sums=["height", "threshold"],
    )
    return model


EXPENSIVE_COST = {"expensive": 1, "silence": 0}


def adjective_threshold(
    prices: Sequence[float] = (2, 6, 10, 14, 18, 22, 26, 30),
    price_prior: TableLike = (1, 2, 3, 4, 4, 3, 2, 1),
    cost: TableLike = EXPENSIVE_COST,
    alpha: TableLike = 2,
) -> Game:
    """ "It is expensive": L1 infers the price and the threshold together."""
    return Game(
        {"price": prices},
        {"expensive": lambda price, threshold: price >= threshold, "silence": True},
        latents={"threshold": prices},
        prior=price_prior,
        cost=cost,
        alpha=alpha,
        source=textbook(LASSITER_AND_GOODMAN, 5),
    )


KINDS = {"gymnast": (-1, 0.5), "soccer": (0, 0.5), "basketball": (1, 0.5)}
THIRDS = tuple(-3 + k / 3 for k in range(18))


def comparison_class(
    heights: Sequence[float] = THIRDS,
    superordinate: Sequence[float] = (0, 1),
    kinds: Mapping[str, Sequence[float]] = KINDS,
    alpha: TableLike = 5,
) -> Model:
    """Tall for a gymnast, or tall for a person? Each class has a mean and a standard deviation."""
    thresholds = _between(heights)

    def height_in(height: float, kind: str, comparison: str = "subordinate") -> Any:
        mean, deviation = kinds[kind] if comparison == "subordinate" else superordinate
        return standard_normal((height - mean) / deviation)

    model = Model(
        {
            "utterance": ["tall", "short", "silence"],
            "kind": kinds,
            "comparison": ["subordinate", "superordinate"],
            "height": heights,
            "tall_threshold": thresholds[:-1],
            "short_threshold": thresholds[1:],
        },
        priors={"height": lambda height, kind: height_in(height, kind)},
        parameters={"alpha": alpha},
        source=textbook("Tessler et al. (2017)", 5),
    )
    meaning = {
        "tall": lambda height, tall_threshold: height > tall_threshold,
        "short": lambda height, short_threshold: height < short_threshold,
        "silence": True,
    }
    l0 = model.add_listener("L0", meaning, infers="height", priors={"height": height_in})
    s1 = model.add_speaker("S1", informativity(l0))
    model.add_listener("L1", s1, infers=["comparison", "height"], sums=["tall_threshold", "short_threshold"])
    return model


PROPERTIES = {
    "rare_weak": (0.01, 0.01, 5),
    "half_of_members": (0.3, 0.5, 10),
    "common_strong": (0.95, 0.9, 10),
}


def generics(
    n_bins: int = 50,
    background: Sequence[float] = (0.01, 100),
    properties: Mapping[str, Sequence[float]] = PROPERTIES,
    cost: TableLike = 1,
    alpha: TableLike = 2,
) -> Model:
    """Whether a prevalence deserves a generic depends on what is usual for the property.

    A property has the chance that a kind has it at all, and if so its prevalence's mean and concentration.
    """
    prevalences = (2 * np.arange(n_bins) + 1) / (2 * n_bins)

    def beta(mean: float, concentration: float) -> Any:
        logs = (mean * concentration - 1) * np.log(prevalences) + ((1 - mean) * concentration - 1) * np.log1p(
            -prevalences
        )
        return np.exp(logs - np.logaddexp.reduce(logs))

    mixtures = {
        name: p * beta(*shape) + (1 - p) * beta(*background) for name, (p, *shape) in properties.items()
    }
    model = Model(
        {
            "utterance": ["generic", "silence"],
            "property": properties,
            "prevalence": prevalences,
            "threshold": _between(prevalences.tolist())[1:-1],
        },
        parameters={"alpha": alpha},
        source=textbook("Tessler and Goodman, The language of generalization", 7),
    )
    usual = model.table(mixtures, "property", "prevalence")
    meaning = {"generic": lambda prevalence, threshold: prevalence > threshold, "silence": True}
    model.add_listener("expected", usual, infers="prevalence")
    l0 = model.add_listener(
        "L0", meaning, infers="prevalence", sums="threshold", priors={"prevalence": usual}
    )
    model.add_speaker("S1", informativity(l0), cost=cost)
    return model
