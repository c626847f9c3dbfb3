"""Transforms the coordinates of named individuals to satisfy constraints, with importance weights.

Each constraint acts along the component of its word's direction that is orthogonal to the individual's
earlier constraints, so it preserves them. For signs this is the GHK simulator (Geweke, Hajivassiliou and
Keane).
"""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
lazy from scipy.special import log_ndtr, ndtri_exp

from construal.arrays import Floats
from construal.worlds.layout import Layout


class ConstrainedCoordinates(NamedTuple):
    named: Floats
    """The transformed coordinates of the named individuals: (channels, individuals, worlds)."""
    log_weight: Floats
    """(individuals, worlds)."""
    exact_values: dict[str, list[tuple[list[int], Floats]]]
    """For each word, the indices of individuals with an exact degree, and those unrounded degrees."""


def apply_constraints(
    layout: Layout, vector: Floats, biases: Floats, directions: Floats
) -> ConstrainedCoordinates:
    """Apply the constraints of `layout` to a batch.

    Args:
        layout: Gives the constraints and the coordinate indices.
        vector: Standard normal draws: (dimension, worlds).
        biases: Shape (words, worlds).
        directions: Unit vectors: (words, axes, worlds).
    """
    named, levels = layout.named.get_view(vector), layout.levels.get_view(vector).copy()
    log_weight = np.zeros(named.shape[1:])
    exact_values: dict[str, list[tuple[list[int], Floats]]] = defaultdict(list)
    if not layout.constraints.by_individual:
        return ConstrainedCoordinates(named, log_weight, exact_values)
    named = named.copy()
    for start, order in layout.constraints.orders:
        size, first_index = len(order.members), layout.individuals[order.members[0]]
        order_levels = levels[start : start + size]
        order_levels.sort(axis=0)
        # Sorting forces a ranking whose prior probability is 1 / size!.
        log_weight[first_index] -= math.lgamma(size + 1)
        if not order.is_total:
            ranks, log_ranking_weight = order.sample_rankings(levels[start + size : start + 2 * size])
            order_levels[:] = np.take_along_axis(order_levels, ranks, axis=0)
            log_weight[first_index] += log_ranking_weight

    groups_by_signature = defaultdict(list)
    level_owners = {}
    for individual, constraints in layout.constraints.by_individual.items():
        groups_by_signature[tuple(constraint[:2] for constraint in constraints)].append(individual)
        level_owners.update(
            {
                int(constraint.target): layout.individuals[individual]
                for constraint in constraints
                if constraint.kind == "level"
            }
        )
    # The prior of a level is not part of the model, so divide it out of one owner's weight.
    np.add.at(log_weight, list(level_owners.values()), levels[list(level_owners)] ** 2 / 2)

    for signature, group in groups_by_signature.items():
        indices = [layout.individuals[individual] for individual in group]
        channels = sorted({channel for word, _ in signature for channel in layout.get_word_channels(word)})
        coordinates = named[np.ix_(channels, indices)]
        basis: list[Floats] = []
        for step, (word, kind) in enumerate(signature):
            targets = np.array(
                [layout.constraints.by_individual[individual][step].target for individual in group]
            )
            bias, direction = biases[layout.words[word]], np.zeros((len(channels), vector.shape[1]))
            direction[np.searchsorted(channels, layout.get_word_channels(word))] = directions[
                layout.words[word]
            ]
            axis = direction - sum(
                basis_vector * (basis_vector * direction).sum(axis=0) for basis_vector in basis
            )
            standard_deviation = np.maximum(np.linalg.norm(axis, axis=0), 1e-9)
            basis.append(axis / standard_deviation)
            # Given the earlier constraints, the degree is mean + standard_deviation * normals.
            normals = np.einsum("cp,cip->ip", basis[-1], coordinates)
            mean = bias + np.einsum("cp,cip->ip", direction - axis, coordinates)
            if kind == "sign":
                transformed, log_probability = truncate_normals(
                    normals, mean / standard_deviation, targets[:, None]
                )
                log_weight[indices] += log_probability
            else:
                degree = targets[:, None] + (bias if kind == "position" else 0)
                if kind == "level":
                    slopes, offsets = np.array(
                        [layout.constraints.by_individual[individual][step][-2:] for individual in group]
                    ).T[..., None]
                    degree = bias + slopes * levels[targets.astype(int)] + offsets
                # The conjugate normal update, which is a point mass when `noise` is 0.
                noise = np.array(
                    [[layout.constraints.by_individual[individual][step].noise] for individual in group]
                )
                variance, residual = standard_deviation**2 + noise**2, degree - mean
                transformed = standard_deviation * residual / variance + noise / np.sqrt(variance) * normals
                log_weight[indices] -= (residual**2 / variance + np.log(variance)) / 2
                is_exact = noise[:, 0] == 0
                exact_values[word].append((np.compress(is_exact, indices).tolist(), degree[is_exact]))
            coordinates += (transformed - normals) * basis[-1][:, None]
        named[np.ix_(channels, indices)] = coordinates
    return ConstrainedCoordinates(named, log_weight, exact_values)


def truncate_normals(normals: Floats, mean: Floats, sign: Floats) -> tuple[Floats, Floats]:
    """Map `normals` to values for which `mean + value` has `sign`; also return its log probability."""
    log_probability = log_ndtr(sign * mean)
    return -sign * ndtri_exp(log_ndtr(-sign * normals) + log_probability), log_probability
