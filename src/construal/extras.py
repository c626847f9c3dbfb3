"""Optional dependencies."""

from importlib.util import find_spec

from construal.errors import InputError

_EXTRAS = {
    "fit": ("JAX, NumPyro and ArviZ", "jax", "numpyro", "arviz", "arviz_stats"),
    "plot": ("Matplotlib", "matplotlib"),
    "web": ("FastAPI and Uvicorn", "fastapi", "uvicorn"),
    "cluster": ("Dask distributed", "distributed"),
}


def require(extra: str, purpose: str) -> None:
    names, *modules = _EXTRAS[extra]
    if not all(map(find_spec, modules)):
        raise InputError(f"{purpose} needs {names}: pip install 'construal[{extra}]'")
