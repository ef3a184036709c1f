"""Starting everywhere: where each of a grid of starts ends."""

from dataclasses import dataclass

import numpy as np

from playground.common import work
from playground.common.arrays import Array, Indices
from playground.maths.descent.loop import job_of, solve
from playground.maths.descent.optimiser import Optimiser
from playground.maths.descent.trace import Stop, Trace
from playground.maths.surfaces.surface import Surface
from playground.maths.surfaces.views import extent, place

SWARM_SIDE = 20
# The plane is coloured from this many starts a side for each one that is drawn moving.
FINER = 3
# A run has arrived when its last steps stay within this share of the view from a minimum.
NEAR = 0.02
UNSETTLED, ESCAPED, ELSEWHERE = -1, -2, -3


@dataclass(frozen=True, eq=False)
class Basins:
    """`ends[row, column]` is the index of the minimum reached, or one of the three codes above.

    `swarm` holds the positions, step by step, of the starts that are drawn moving.
    """

    ends: Indices
    swarm: list[Array]


def start_everywhere(surface: Surface, optimiser: Optimiser) -> Basins:
    job = job_of(surface, optimiser, (SWARM_SIDE * FINER) ** 2)
    finer = FINER if job.seconds < 1 and job.cells < work.CELLS else 1
    side = SWARM_SIDE * finer
    shares = (np.arange(side) + 0.5) / side
    starts = place(surface.view, np.stack(np.meshgrid(shares, shares), axis=-1).reshape(-1, 2))
    paths = solve(surface, optimiser, starts)
    drawn = np.arange(side**2).reshape(side, side)[finer // 2 :: finer, finer // 2 :: finer]
    # Copies, so that the log of all the runs can be freed.
    swarm = [paths[index].weights.copy() for index in drawn.ravel()]
    return Basins(_ends(surface, paths).reshape(side, side), swarm)


def _ends(surface: Surface, paths: list[Trace]) -> Indices:
    view = surface.view
    stops = np.array([path.stop for path in paths])
    at_rest = stops == Stop.SMALL_GRADIENT
    last = np.array([path.weights[-1] for path in paths])
    before = np.where(at_rest[:, None], last, [path.weights[max(path.steps - 1, 0)] for path in paths])
    outside = (np.abs(last - place(view, np.full(2, 0.5))) > extent(view) / 2).any(axis=1)
    ends = np.select([at_rest, outside | (stops != Stop.OUT_OF_STEPS)], [ELSEWHERE, ESCAPED], UNSETTLED)
    closest = np.full(len(paths), NEAR)
    for index, minimum in enumerate(surface.minima):
        distance = (np.abs(np.stack([last, before]) - minimum.point) / extent(view)).max(axis=(0, 2))
        ends[distance < closest] = index
        closest = np.minimum(closest, distance)
    return ends
