"""Why speakers say "the small blue pin" when "the small pin" would do.

Data: Degen, Hawkins, Graf, Kreiss and Goodman (2020), Experiment 1; the file
models/bdaInput/colorSize/bda_data.csv of github.com/thegricean/RE_production.

Usage: overinformative.py bda_data.csv [nuts]
"""

import sys

import numpy as np

import construal
from construal.rsa import Model, exp, informativity

# In "size32" the target's size is enough. There are 3 distractors, and 2 differ from it in size alone.
CONDITIONS = [f"{enough}{n}{k}" for enough in ("color", "size") for n in (2, 3, 4) for k in range(1, n + 1)]
# A kind of object has the target's size (1) or the other (0), and likewise its colour.
KINDS = [(1, 1), (1, 0), (0, 1), (0, 0)]
TARGET = KINDS[0]
# A description may leave either feature out.
DESCRIPTIONS = [(size, color) for size in (1, 0, None) for color in (1, 0, None)][:-1]
RESPONSES = {"size": (1, None), "color": (None, 1), "size_color": (1, 1)}
FREE = {"alpha": (0, 100), "x_size": (0, 1), "x_color": (0, 1), "size_cost": (0, 5), "color_cost": (0, 5)}


def how_many(condition, kind):
    distractors, similar = int(condition[-2]), int(condition[-1])
    near = (0, 1) if condition.startswith("size") else (1, 0)
    return {TARGET: 1, near: similar, (0, 0): distractors - similar}.get(kind, 0)


def describes_something(utterance, condition):
    kinds = [kind for kind in KINDS if how_many(condition, kind)]
    return any(all(said in (own, None) for said, own in zip(utterance, kind, strict=True)) for kind in kinds)


def model():
    scene = Model(
        {"condition": CONDITIONS, "utterance": DESCRIPTIONS, "kind": KINDS},
        priors={"kind": how_many},
        parameters={"alpha": 10, "x_size": 0.8, "x_color": 0.9, "size_cost": 0.1, "color_cost": 0.1},
    )
    value, cost = scene.table(1), scene.table(0)
    for at, feature in enumerate(["size", "color"]):
        said = scene.table(lambda utterance, at=at: utterance[at] is not None)
        right = scene.table(lambda utterance, kind, at=at: utterance[at] == kind[at])
        fidelity = scene[f"x_{feature}"]
        value *= right * fidelity + (said - right) * (1 - fidelity) + (1 - said)
        cost += said * f"{feature}_cost"
    # The authors' literal listener exponentiates the semantic value.
    l0 = scene.add_listener("L0", exp(value), infers="kind")
    scene.add_speaker("S1", informativity(l0).at(kind=TARGET), weight=exp(-cost) * describes_something)
    return scene


def fit(path, **options):
    reading = {"agent": "S1", "columns": {"utterance": "response"}, "labels": {"utterance": RESPONSES}}
    return construal.fit(model(), path, FREE, **reading, **options)


def correlation(result):
    """Over the three responses that were coded, as the authors report it."""
    table = result.table[result.table["utterance"].isin(RESPONSES.values())]
    return np.corrcoef(table["observed"], table["predicted"])[0, 1]


if __name__ == "__main__":
    result = fit(sys.argv[1], method=[*sys.argv[2:], "mle"][0])
    print(f"{result}\nr = {correlation(result):.4f} over the three responses that were coded")
