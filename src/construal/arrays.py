"""Names for the kinds of array that the numerical layers exchange."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Booleans = NDArray[np.bool_]
Bits = NDArray[np.uint64]
Indices = NDArray[np.intp]
