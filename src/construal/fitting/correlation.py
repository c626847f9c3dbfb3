"""Which cells enter the correlation between a model and the data.

A choice between two options is one measurement. Counting both p and 1 − p would drive r towards 1
whenever the model and the data are on the same side of 0.5, even if they are anticorrelated across items.
"""

import numpy as np
import pandas as pd

from construal.arrays import Booleans

_ZERO_PROBABILITY = 1e-9
_RATING_SUM_TOLERANCE = 0.011
"""Allows for complementary ratings that were rounded to whole percentages."""


def select_independent_rows(cells: pd.DataFrame) -> Booleans:
    """Return a mask that selects one row of each two-option situation, and every row of the others.

    `cells` has a RangeIndex and the columns role, rated, situation, option, observed and predicted.
    """
    mask = np.zeros(len(cells), bool)
    cells = cells.assign(option=pd.factorize(cells["option"])[0])
    for (_, is_rated), rows in cells.groupby(["role", "rated"], sort=False):
        candidates = rows if is_rated else _drop_unavailable_options(rows)
        situations = candidates.groupby("situation")["observed"]
        is_binary = situations.transform("size") == 2
        # Two ratings are separate measurements, unless they are the two sides of one slider.
        if is_rated and (abs(situations.transform("sum")[is_binary] - 1) > _RATING_SUM_TOLERANCE).any():
            is_binary[:] = False
        mask[candidates.index[~is_binary]] = True
        mask[_select_reference_options(candidates[is_binary]).index] = True
    return mask


def _drop_unavailable_options(rows: pd.DataFrame) -> pd.DataFrame:
    """Where no situation has over two options that are chosen or predicted, drop the other options."""
    is_available = (rows["observed"] > 0) | (rows["predicted"] > _ZERO_PROBABILITY)
    if len(options := rows["option"][is_available].unique()) <= 2:
        return rows[rows["option"].isin(options)]
    return rows[is_available] if is_available.groupby(rows["situation"]).sum().max() <= 2 else rows


def _select_reference_options(rows: pd.DataFrame) -> pd.DataFrame:
    """Select the option that occurs in most situations, and then the one with the higher mean prediction."""
    options = rows.groupby("option")["predicted"]
    ranked = rows.assign(frequency=options.transform("size"), mean=options.transform("mean"))
    return ranked.sort_values(["frequency", "mean", "option"], ascending=False).drop_duplicates("situation")
