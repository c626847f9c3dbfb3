"""One-shot reference games: how deep do listeners reason?

Data: Frank et al., "Rational speech act models of pragmatic reasoning in reference games"; the file
models/data/models.csv of github.com/langcog/pragmods.

Usage: reference_games.py models.csv
"""

import sys

import construal
from construal.rsa import Game

OBJECTS = "foil", "target", "logical"
FEATURES = {
    "simple": ("", "glasses", "hat glasses"),
    "complex": ("mustache", "glasses mustache", "hat glasses"),
    "oddman": ("hat glasses", "hat mustache", "glasses mustache"),
    "twins": ("glasses mustache", "hat mustache", "hat mustache"),
}


def model(expt, cond, matrix, foil, target, logical, depth):
    """The arguments are the table's columns, but for `depth`. Only the top listener knows the prior."""
    features = dict(zip(OBJECTS, map(str.split, FEATURES[matrix]), strict=True))
    words = sorted({word for own in features.values() for word in own})
    game = Game({"object": OBJECTS}, words, lambda utterance, object: utterance in features[object])
    evidence, prior = (game[f"S{depth}"], [foil, target, logical]) if depth else (game.L0, 1)
    game.add_listener("person", evidence, infers="object", priors={"object": prior})
    return game


def fit(path, depth, alpha=None):
    """With alpha fixed, only the lapse rate is fitted. That leaves the correlation as it is."""
    return construal.fit(
        model,
        path,
        fixed={"depth": depth} | ({"alpha": alpha} if alpha else {}),
        agent="person",
        columns={"utterance": "query"},
    )


if __name__ == "__main__":
    for depth, alpha in (0, 1), (1, 1), (2, 1), (3, 1), (1, 3.1), (2, 1.4):
        print(f"depth {depth}, alpha {alpha}: r = {fit(sys.argv[1], depth, alpha).correlation:.3f}")
    fits = {f"depth {depth}": fit(sys.argv[1], depth) for depth in (1, 2, 3)}
    print(f"\nAt depth 1, with alpha free:\n{fits['depth 1']}\n\n{construal.compare(fits)}")
