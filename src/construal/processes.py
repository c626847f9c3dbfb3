"""The settings of a worker process, for batches and the playground."""

import ctypes
import platform
from functools import cache

_THREADS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3

WORKER_ENVIRONMENT = {
    **dict.fromkeys(_THREADS, "1"),  # the workers fill the cores already
    "PYTHONSAFEPATH": "1",  # no file in the current folder is mistaken for a module
}


@cache
def keep_freed_memory() -> None:
    """Otherwise glibc hands arrays' memory back, and faults it in again. Dask makes that far worse."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 2**25)
        mallopt(_M_TRIM_THRESHOLD, 2**27)
