"""Converts a model from the prover into an initial draw, for premises that sampling cannot satisfy."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from construal.arrays import Floats
from construal.inference.target import WorldsTarget
from construal.logic import terms as t
from construal.logic.rewrite import find, is_sign, words
from construal.sampling.target import Draws, get_hard_factor_mask
from construal.worlds.layout import Layout
from construal.worlds.relations import get_free_arguments

_JITTER = 1e-4


def build_witness_draw(target: WorldsTarget, model: Mapping[Any, float], seed: int) -> Draws | None:
    """A draw with the degrees of `model`, or None if it violates a hard factor.

    Every word is put on its private axis, so that a degree is one coordinate plus the bias.

    Args:
        target: Gives the layout and the factors.
        model: The prover's value for each unknown.
        seed: Seeds the coordinates that `model` leaves unspecified.
    """
    layout, rng = target.layout, np.random.default_rng(seed)
    kinds = [key[1] for key, size in model.items() if key[0] == "size" for _ in range(round(size))]
    described_members = {key[-1] for key in model}
    named = [
        individual if individual in described_members else kinds.pop() for individual in layout.individuals
    ]
    members: list[object] = [*named, *kinds[: layout.anonymous_count]]

    coordinates = rng.standard_normal((layout.channel_count, len(members)))
    comparisons = [atom for atom in find(t.Greater, *target.conditions) if not atom.nesting]
    graded_words = words(
        *(atom for atom in comparisons if not is_sign(atom)),
        *(degree for degree in find(t.Degree, *comparisons) if degree.noise),
        *find(t.Equal, *target.conditions),
        *(mean.degree for mean in find(t.Mean, *target.conditions)),
    )
    channel_by_source: dict[tuple[object, ...], int] = {
        ("degree", word): layout.get_word_channels(word)[-1] for word in layout.words
    }
    channel_by_source |= {("noise", *source): channel for source, channel in layout.noise_channels.items()}
    for source, channel in channel_by_source.items():
        for index, member in enumerate(members):
            if (value := model.get((*source, member))) is None:
                continue
            if source[1] not in graded_words:
                value = abs(coordinates[channel, index]) * (1 if value > 0 else -1)
            elif isinstance(member, int):  # members of a kind must not tie
                value -= _JITTER * rng.random()
            coordinates[channel, index] = value - model.get(("bias", source[1]), 0)
    for role in (role for roles in layout.cells.relations for role in roles):
        coordinates[layout.get_word_channels(role)[-1]] *= _JITTER

    vector = np.zeros((layout.dimension, 1))
    layout.directions.get_view(vector)[:, -1] = 1
    layout.named.get_view(vector)[..., 0] = coordinates[: layout.named_channel_count, : len(named)]
    for individual, constraints in layout.constraints.by_individual.items():
        for constraint in (constraint for constraint in constraints if constraint.kind == "level"):
            position = model["degree", constraint.word, individual] - model.get(("bias", constraint.word), 0)
            layout.levels.get_view(vector)[int(constraint.target)] = (
                position - constraint.offset
            ) / constraint.slope
    for threshold, index in layout.thresholds.items():
        if (value := model.get(("threshold", threshold))) is not None:
            layout.threshold_coordinates.get_view(vector)[index] = np.log(
                (value - threshold.low) / (threshold.high - value)
            )
    biases = np.array([[model.get(("bias", word), 0)] for word in layout.words]).reshape(-1, 1)
    layout.biases.get_view(vector)[:] = (biases - layout.bias_priors[0]) / layout.bias_priors[1]
    rows = np.ascontiguousarray(coordinates[None, :, len(named) :], np.float32)
    _assign_tuple_signs(layout, model, [*members[len(named) :], *named], vector, rows.reshape(-1))
    draws = Draws(vector, rows)
    violations = target.evaluate(draws).compute_energies(
        np.flatnonzero(get_hard_factor_mask(target)).tolist()
    )
    return None if violations.any() else draws


def _assign_tuple_signs(
    layout: Layout, model: Mapping[Any, float], members: Sequence[object], vector: Floats, rows: Floats
) -> None:
    """Set the sign of each tuple's private term from `model`. `members` lists anonymous ones first."""
    for atom, indices in layout.cells.indices_by_atom.items():
        variables = get_free_arguments(atom)
        for values in np.ndindex(indices.row_indices.shape):
            assignment = dict(zip(variables, values, strict=True))
            arguments = (
                members[assignment[argument]] if argument.free else argument for argument in atom.arguments
            )
            sign = 1 if model.get(("related", atom.word, len(atom.arguments), *arguments)) else -1
            if all(value >= layout.anonymous_count for value in values):
                layout.named_cells.get_view(vector)[
                    indices.vector_indices[tuple(value - layout.anonymous_count for value in values)]
                ] = sign
            else:
                rows[indices.row_indices[values]] = sign
