"""Ranking rival models of the same trials."""

import warnings
from collections.abc import Mapping

import numpy as np
import pandas as pd

from construal.errors import ConstrualWarning, InputError
from construal.fitting.posterior import MOST_K, Posterior, total_and_error
from construal.fitting.results import Fit


def compare(fits: Mapping[str, Fit]) -> pd.DataFrame:
    """The models from best to worst: by leave-one-out cross-validation, or by AIC for maximum likelihood.

    `difference` is the distance behind the best, and under LOO `difference_se` is its standard error.
    """
    if not isinstance(fits, Mapping) or not fits or not all(isinstance(fit, Fit) for fit in fits.values()):
        raise InputError("compare takes a dictionary from a model's name to what construal.fit gave for it.")
    (first, model), *others = fits.items()
    for name, other in others:
        if type(other) is not type(model):
            raise InputError(f"{first!r} and {name!r} were fitted by different methods. Use one for all.")
        if not model._likelihood.trials.same_as(other._likelihood.trials):
            raise InputError(
                f"{first!r} and {name!r} were fitted to different trials, so they cannot be compared."
            )
    posteriors = {name: fit for name, fit in fits.items() if isinstance(fit, Posterior)}
    table = _by_loo(posteriors) if posteriors else _by_aic(fits)
    return table.rename_axis("model").sort_values("difference", kind="stable")


def _by_loo(fits: Mapping[str, Posterior]) -> pd.DataFrame:
    best, rows = max(fits.values(), key=lambda fit: fit.loo.elpd), {}
    for name, fit in fits.items():
        behind = total_and_error(best.loo.pointwise - fit.loo.pointwise, fit._likelihood.trials.rows.counts)
        rows[name] = fit.loo.elpd, fit.loo.standard_error, fit.loo.p_loo, *behind
        if fit.loo.unreliable:
            message = f"LOO is unreliable for {name!r}: some trials have a Pareto k above {MOST_K}."
            warnings.warn(message, ConstrualWarning, stacklevel=3)
    return pd.DataFrame(rows, ["elpd_loo", "se", "p_loo", "difference", "difference_se"]).T


def _by_aic(fits: Mapping[str, Fit]) -> pd.DataFrame:
    table = pd.DataFrame({"log_likelihood": [fit.log_likelihood for fit in fits.values()]}, list(fits))
    table["parameters"] = [
        fit._likelihood.vector.size - len(fit._likelihood.vector.sums) for fit in fits.values()
    ]
    table["aic"] = 2 * (table["parameters"] - table["log_likelihood"])
    return table.assign(difference=table["aic"] - np.min(table["aic"]))
