"""Scores and times `learn`, and prints Markdown tables. See docs/performance.md. It needs scikit-learn."""

import time

import numpy as np
import pandas as pd
from measuring import header, row
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import construal

TABLES = "iris", "wine", "breast_cancer"


def log_losses(name, seed=0):
    """Held out in five folds: ours, Gaussian naive Bayes's and logistic regression's."""
    features, classes = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    folds, table = StratifiedKFold(5, shuffle=True, random_state=seed), features.assign(kind=classes)
    ours = pd.concat(
        construal.learn(table.iloc[seen], "kind").predict(table.iloc[unseen])
        for seen, unseen in folds.split(features, classes)
    )
    peers = GaussianNB(), make_pipeline(StandardScaler(), LogisticRegression())
    theirs = [cross_val_predict(peer, features, classes, cv=folds, method="predict_proba") for peer in peers]
    return [log_loss(classes, chances) for chances in (ours.sort_index(), *theirs)]


def simulated(rows, mixed=False, measures=8, classes=3):
    """A `mixed` table has a second column of classes, and a tenth of its cells missing."""
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(rows, 3))

    def degrees(count):
        return vectors @ np.random.default_rng(count).normal(size=(3, count)) + rng.normal(size=(rows, count))

    table = pd.DataFrame(degrees(measures)).add_prefix("measure ")
    if mixed:
        table["colour"] = np.array(["red", "green", "blue", "grey"])[degrees(4).argmax(axis=1)]
        table = table.mask(rng.random(table.shape) < 0.1)
    return table.assign(kind=degrees(classes).argmax(axis=1))


def seconds(table):
    start = time.perf_counter()
    meanings = construal.learn(table, "kind")
    middle = time.perf_counter()
    meanings.predict(table)
    return middle - start, time.perf_counter() - middle


if __name__ == "__main__":
    header("Log loss", "construal", "Gaussian naive Bayes", "Logistic regression")
    for name in TABLES:
        row(name, *(f"{loss:.3f}" for loss in np.mean([log_losses(name, seed) for seed in range(3)], axis=0)))
    header("Ten times the", "Learning", "Small", "Large", "Predicting", "Small", "Large")
    for title, small, large in (
        ("Rows, from 1,000", simulated(1_000), simulated(10_000)),
        ("Rows, mixed and with missing cells", simulated(1_000, True), simulated(10_000, True)),
        ("Measures, from 8", simulated(1_000), simulated(1_000, measures=80)),
        ("Classes, from 3", simulated(1_000), simulated(1_000, classes=30)),
    ):
        pairs = zip(seconds(small), seconds(large), strict=True)
        row(
            title,
            *(text for a, b in pairs for text in (f"{b / a:.1f}× the time", f"{a:.2f} s", f"{b:.2f} s")),
        )
