"""Marks on the optimum, and on a surface's stationary points."""

from dataclasses import replace

import numpy as np

from playground.common.arrays import Array
from playground.maths.surfaces.surface import Surface
from playground.scenes.layers import Points, Symbol

# Each kind's symbol on a flat plot, and in three dimensions.
SYMBOLS: dict[str, tuple[Symbol, Symbol]] = {
    "minimum": ("star", "circle"),
    "saddle": ("x", "diamond"),
    "maximum": ("triangle-up", "square"),
}
MANY_POINTS = 12


def star(places: Array, name: str = "optimum") -> Points:
    return Points(list(np.atleast_2d(places).T), name, "star", "@star", 15, "#1c2330", role="optimum")


def landmarks(surface: Surface, lift: float | None = None) -> list[Points]:
    """With a `lift`, they are in three dimensions, that far above the surface."""
    layers = []
    for kind, (flat, solid) in SYMBOLS.items():
        places = np.array([[*found.point, found.value] for found in surface.stationary if found.kind == kind])
        if not len(places):
            continue
        name = "flat point" if kind == "saddle" and surface.size == 1 else kind
        marks = star(places[:, :2], name) if kind == "minimum" else Points(list(places.T[:2]), name, flat, "@ink", 9)
        if lift is not None:
            coordinates = [*marks.coordinates, places[:, 2] + lift]
            marks = replace(marks, coordinates=coordinates, symbol=solid, size=5, edge="@ink")
        elif len(surface.stationary) >= MANY_POINTS:
            marks = replace(marks, size=0.65 * marks.size)
        layers.append(marks)
    return layers
