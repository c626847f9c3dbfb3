"""Simple and complex implicatures, in production and comprehension.

Data: Franke and Degen (2016); the files data/production_E10.csv and data/comprehension_E10.csv of
github.com/michael-franke/individual-variation-in-reference-games. They are tab-separated.

Usage: monsters_and_robots.py production_E10.csv comprehension_E10.csv [nuts]
"""

import sys

import pandas as pd

import construal
from construal.rsa import Model, informativity

MESSAGES = "target", "competitor", "distractor1", "distractor2"
OBJECTS = "target", "competitor", "distractor"
# The messages, by number, that are true of each object, and the objects' measured salience.
GAMES = {
    "simple": ([{1}, {0, 1}, {2, 3}], [0.339661, 0.253208, 0.407130]),
    "complex": ([{0, 1}, {0, 2}, {1}], [0.220736, 0.379844, 0.399419]),
    "unambiguous": ([{0}, {1, 2}, {3}], [0.209760, 0.152131, 0.388727]),
    "ambiguous": ([{0, 1}, {0, 1}, {2, 3}], [0.104401, 0.106249, 0.665909]),
}


def model():
    games = Model({"game": GAMES, "utterance": MESSAGES, "object": OBJECTS}, parameters={"error": 0.01})

    def truth(game, utterance, object):
        return MESSAGES.index(utterance) in GAMES[game][0][OBJECTS.index(object)]

    l0 = games.add_listener("L0", truth, infers="object")
    s1 = games.add_speaker("S1", informativity(l0))
    # The listener knows that the speaker errs, so this is part of the model and not a lapse rate.
    errs = games.add_speaker("speaker", 0, weight=(1 - 4 * games["error"]) * s1 + "error")
    salience = {"object": lambda game, object: GAMES[game][1][OBJECTS.index(object)]}
    games.add_listener("listener", errs, infers="object", priors=salience)
    return games


def attentive(path, most):
    """The trials of those who seldom picked a distractor, outside the ambiguous game."""
    trials = pd.read_csv(path, sep="\t")
    clear = trials[trials["redimptype"] != "ambiguous"]
    rate = clear["response"].str.startswith("distractor").groupby(clear["workerid"]).mean()
    return trials[trials["workerid"].map(rate) <= most]


def fit(production, comprehension, **options):
    speakers, listeners = attentive(production, 0.10), attentive(comprehension, 0.05)
    speakers["object"] = ["competitor" if game == "simple" else "target" for game in speakers["redimptype"]]
    listeners["utterance"] = [
        "competitor" if game == "simple" else "target" for game in listeners["redimptype"]
    ]
    listeners["workerid"] += speakers["workerid"].max()  # they are other people
    return construal.fit(
        model(),
        {"speaker": speakers, "listener": listeners},
        {"alpha": None, "error": (0, 0.25)},
        by={"alpha": "role", "error": "role"},
        columns={
            "game": "redimptype",
            "participant": "workerid",
            "speaker": {"utterance": "response"},
            "listener": {"object": "response"},
        },
        **options,
    )


if __name__ == "__main__":
    print(fit(*sys.argv[1:3]))
    if sys.argv[3:]:
        fits = {
            "alike": fit(*sys.argv[1:3], method="nuts"),
            "varying": fit(*sys.argv[1:3], participants="alpha"),
        }
        print(f"\nWith alpha varying from person to person:\n{fits['varying']}\n\n{construal.compare(fits)}")
