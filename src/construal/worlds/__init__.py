"""Theories, and the truth of a term in a batch of worlds."""
