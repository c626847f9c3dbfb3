"""The standard normal mass of regions that half-spaces cut out, by Owen's T function (Owen 1956).

Half-space `i` is `offsets[i] + normals[i]·x > 0`, with unit normals. Both functions return *probes*: points,
given by the half-spaces they lie in, with weights such that the mass of any Boolean combination of the
half-spaces is the total weight of the probes inside it.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, owens_t

from construal.arrays import Booleans, Floats


class Probes(NamedTuple):
    inside: list[Booleans]
    """For each half-space, whether each probe is in it: (probes, ...)."""
    weights: Floats


def integrate_cells(offsets: list[Floats], normals: list[Floats]) -> Probes:
    """One probe for each cell of at most two half-spaces, in any number of dimensions."""
    if not offsets:
        return Probes([], np.ones((1, 1, 1)))
    if len(offsets) == 1:
        return Probes([np.array([True, False])[:, None, None]], ndtr(np.stack([offsets[0], -offsets[0]])))
    h, k = offsets
    rho = np.clip((normals[0] * normals[1]).sum(axis=0), -1 + 1e-15, 1 - 1e-15)
    conditional_scale, first_mass, second_mass = np.sqrt(1 - rho * rho), ndtr(h), ndtr(k)
    joint_mass = (first_mass + second_mass - (h * k < 0)) / 2
    joint_mass -= owens_t(h, (k / h - rho) / conditional_scale) + owens_t(
        k, (h / k - rho) / conditional_scale
    )
    inside = np.array([[True, True, False, False], [True, False, True, False]])[:, :, None, None]
    return Probes(
        list(inside),
        np.stack(
            [
                joint_mass,
                first_mass - joint_mass,
                second_mass - joint_mass,
                1 - first_mass - second_mass + joint_mass,
            ]
        ),
    )


def integrate_arrangement(offsets: list[Floats], normals: list[Floats]) -> Probes:
    """Probes for any number of half-planes.

    The region beyond each segment of a boundary line, as seen from the origin, is a wedge whose mass is a
    difference of two values of T. That mass is subtracted from the cell on the near side of the segment and
    added to the cell on the far side.
    """
    # Perturb each offset differently, so that no two lines coincide.
    h = np.stack(np.broadcast_arrays(*(offset + 1e-10 * index for index, offset in enumerate(offsets))))
    x, y = np.stack(normals).swapaxes(0, 1)
    inside = [h[:, None] > 0]
    weights: list[Floats] = [np.ones((1, *h.shape[1:]))]
    for line in range(len(h)):
        # At position s along the line, half-plane i has the value start[i] + slope[i] * s.
        start = h - h[line] * (x * x[line] + y * y[line])
        slope = y * x[line] - x * y[line]
        slope = np.where(abs(slope) < 1e-14, 1e-14, slope)
        intersections = np.sort(np.delete(np.clip(-start / slope, -40, 40), line, axis=0), axis=0)
        bounds = np.concatenate([np.full_like(h[:1], -41), intersections, np.full_like(h[:1], 41)])
        wedge_masses = np.diff(owens_t(h[line], bounds / abs(h[line])), axis=0)
        midpoint_inside = start[:, None] + slope[:, None] * (bounds[1:] + bounds[:-1]) / 2 > 0
        for side, sign in [(h[line] < 0, 1), (h[line] > 0, -1)]:
            midpoint_inside[line] = side
            inside.append(midpoint_inside.copy())
            weights.append(sign * wedge_masses)
    return Probes(list(np.concatenate(inside, axis=1)), np.concatenate(weights))
