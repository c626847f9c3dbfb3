"""Arithmetic on tables with named axes. It knows nothing of agents. docs/methods.md explains it."""
