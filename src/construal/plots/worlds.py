"""A sampled world, as individuals and word boundaries."""

import itertools
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from construal import InputError, World
from construal.plots.canvas import COLOURS, DASHES, Panel, plain
from construal.plots.charts import legend

_USUAL_WORDS, _MOST_WORDS = 3, 6
_MOST_NAMES = 30


def worlds(results: Sequence[tuple[str, World]], words: str | Sequence[str] | None = None) -> list[Panel]:
    """Words whose directions share a plane share a panel. Otherwise each pair has its own plane."""
    if not isinstance(words, Iterable | None):
        raise InputError(f"words must be a word or a list of words, not {words!r:.60}.")
    named = [] if words is None else [words] if isinstance(words, str) else list(map(str, words))
    panels = []
    for label, world in results:
        places = list(dict.fromkeys(map(world.get_word_index, named or world.words[:_MOST_WORDS])))
        if len(places) > _MOST_WORDS:
            raise InputError(f"A plot of a world shows at most {_MOST_WORDS} words.")
        planes: list[Sequence[int]] = [places]
        if np.linalg.matrix_rank(world.directions[places], 1e-9) > 2:
            places = places if named else places[:_USUAL_WORDS]
            planes = list(itertools.combinations(places, 2))
        panels += [Panel(partial(_draw, world, plane, places, label), 3.6, 4.1) for plane in planes]
    return panels


def _draw(world: World, plane: Sequence[int], shown: Sequence[int], title: str, ax: Axes) -> None:
    places = list(plane)
    basis = np.linalg.qr(np.pad(world.directions[places], [(0, 1), (0, 1)]).T)[0][:-1, :2]
    normals, biases = world.directions[places] @ basis, world.biases[places]
    normals *= np.where(normals[[0, -1], [0, 1]] < 0, -1, 1)
    # Positions come from the degrees, so that everyone lies on the right side of every boundary.
    positions = np.linalg.pinv(normals) @ (world.degrees[places] - biases[:, None])
    if not normals[:, 1].any():  # any axis at right angles is another standard normal
        positions[1] = np.random.default_rng(0).standard_normal(positions.shape[1])
    reach, named = max(3.3, 1.1 * abs(positions).max(), *(abs(biases) + 0.3)), len(world.names)

    handles = []
    for place, normal, bias in zip(places, normals, biases, strict=True):
        rank, along = shown.index(place), 3 * reach * np.array([-normal[1], normal[0]])
        edge = -bias * normal + [along, -along]
        corners = np.concatenate([edge, edge[::-1] + 6 * reach * normal])
        colour, dash = COLOURS[rank], DASHES[rank % len(DASHES)]
        handles += ax.fill(*corners.T, facecolor=(colour, 0.16), edgecolor=colour, linestyle=dash, lw=1.4)
    x, y = positions
    ax.scatter(x[named:], y[named:], s=5, color="#555555", linewidths=0, zorder=2)
    ax.scatter(x[:named], y[:named], s=38, color="black", edgecolors="white", marker="D", zorder=3)
    for name, position in zip(world.names[:_MOST_NAMES], positions.T, strict=False):
        box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "alpha": 0.85, "linewidth": 0}
        ax.annotate(plain(name, 20), position, (6, 5), textcoords="offset points", weight="bold", bbox=box)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", title=plain(title, 40))
    ax.set(xlabel=plain(f"towards {world.words[places[0]]}", 40, 2), ylabel="at right angles")
    labels = [
        f"{world.words[at]} ({(world.degrees[at] > 0).sum()} of {world.degrees.shape[1]})" for at in places
    ]
    legend(ax, handles, labels, loc="lower left", bbox_to_anchor=(0, 1 + 0.08 * bool(title)), borderaxespad=0)
