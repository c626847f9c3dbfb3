"""Figures of results, in Matplotlib. docs/plots.md shows each."""

from construal.plots.api import check_file, plot

__all__ = ["check_file", "plot"]
