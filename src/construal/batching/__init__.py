"""Many problems from a file, on every core or on a cluster. docs/batch.md describes the files."""

from construal.batching.api import Tally, batch

__all__ = ["Tally", "batch"]
