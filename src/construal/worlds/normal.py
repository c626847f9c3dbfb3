"""The standard normal distribution function, without loading SciPy for a small problem."""

import math

import numpy as np
lazy from scipy.special import ndtr

from construal.arrays import Floats

_MAX_SIZE_WITHOUT_SCIPY = 8192
"""Up to this many values, `math.erfc` costs far less than importing `scipy.special`."""


def compute_normal_cdf(values: Floats) -> Floats:
    """Φ of each of `values`, in double precision."""
    if values.size > _MAX_SIZE_WITHOUT_SCIPY:
        return np.asarray(ndtr(values, dtype=np.float64))
    arguments = (values.astype(np.float64) / -math.sqrt(2)).ravel().tolist()
    return np.fromiter(map(math.erfc, arguments), np.float64, values.size).reshape(values.shape) / 2
