"""Speakers and listeners in one reference game, with a cost for colour words.

Data: Qing and Franke (2015), as Franke gives the counts in chapters/app-04-BDA.md of
github.com/gscontras/probLang. Save them with the columns role, world, utterance and count.

Usage: colour_and_shape.py counts.csv
"""

import sys

import construal
from construal.rsa import Game

SALIENCE = {"blue circle": 71, "green square": 139, "blue square": 30}


def fit(path, **options):
    game = Game(
        list(SALIENCE),
        ["blue", "green", "circle", "square"],
        lambda utterance, world: utterance in world.split(),
        prior=SALIENCE,
        literal_prior=1,
        cost={"blue": "colour_cost", "green": "colour_cost"},
        parameters={"colour_cost": 0},
    )
    return construal.fit(game, path, ["alpha", "colour_cost"], **options)


if __name__ == "__main__":
    print(
        f"Speakers alone:\n{fit(sys.argv[1], where={'role': 'speaker'})}\n\nBoth roles:\n{fit(sys.argv[1])}"
    )
