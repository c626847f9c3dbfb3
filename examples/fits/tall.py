"""How tall is *tall*? Ratings of agreement, from 0 to 100, for men of 13 heights.

Data: Leffel et al. (2019), Experiment 1; the file data/Expt1-data_cleaned_screened.csv of
github.com/lefft/not_very_adj.

Usage: tall.py Expt1-data_cleaned_screened.csv
"""

import sys

import numpy as np
import pandas as pd

import construal
from construal.rsa import Model, exp

# Whole inches fall between the thresholds, so that none ties with a height.
THRESHOLDS = np.arange(40, 100, 0.1) + 0.05


def model(heights):
    """A judge agrees as far as she believes that the height passes the threshold."""
    scale = Model(
        {"height": heights, "threshold": THRESHOLDS, "agrees": [True, False]},
        parameters={"mean": 68, "sd": 3},
    )
    z = (scale["threshold"] - "mean") / "sd"
    scale.add_listener(
        "judge",
        lambda agrees, height, threshold: agrees == (height > threshold),
        infers="agrees",
        sums="threshold",
        priors={"threshold": exp(-z * z / 2)},
    )
    return scale


def fit(path, **options):
    trials = pd.read_csv(path).query("Pred == 'tall'").astype({"Unit": int}).assign(agrees=True)
    return construal.fit(
        model(sorted(set(trials["Unit"]))),
        trials,
        {"mean": (55, 85), "sd": (0.5, 10)},
        agent="judge",
        columns={"height": "Unit", "rating": "response", "participant": "subj_id"},
        scale=(0, 100),
        **options,
    )


if __name__ == "__main__":
    print(fit(sys.argv[1]))
