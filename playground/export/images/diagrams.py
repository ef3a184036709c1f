"""The layers that are no plots: small pictures, a network, and the counts that judge a classifier."""

import math
from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.special import logit

from playground.common.arrays import Array
from playground.common.wording import percent
from playground.export.images.layers import Moment, Painter, shaded
from playground.export.images.style import SMALL, colour, fitted, text_width, write
from playground.scenes.layers import Judging, Layer, Network, Tiles
from playground.scenes.scene import Judged
from playground.scenes.tools import Handles
from playground.studies.evaluation import Evaluation

SIGNS = ("@negative", "@positive")
LARGEST_UNIT, THICKEST, ROW_HEIGHT = 44, 5, 24


def _in_proportion(values: Array, top: float = 1) -> Array:
    return 2 * np.arctanh(np.clip(values / top, -0.999, 0.999))


def _percent(share: float | None) -> str:
    return "–" if share is None else percent(share)


class DiagramPainter(Painter):
    def __init__(self, ax: Axes, moment: Moment, judged: Sequence[Judged]) -> None:
        super().__init__(ax, moment)
        self.judged = judged

    def layer(self, layer: Layer | Handles) -> None:
        match layer:
            case Tiles():
                self._tiles(layer)
            case Network():
                self._network(layer)
            case Judging():
                {"confusion": self._matrices, "roc": self._curves, "predictions": self._mistakes}[layer.view](layer)
            case _:
                super().layer(layer)

    def _text(
        self, text: str, x: float, y: float, size: float = SMALL - 1, ink: str = "@ink", room: float = 400
    ) -> None:
        text = fitted(text, room, size)
        write(self.canvas, text, x - text_width(text, size) / 2, y - 0.36 * size, size, ink)

    def _tile(
        self, scores: Array, colours: Sequence[str], middle: Array, size: float, crisp: bool, ink: str = "@rule"
    ) -> None:
        """Of `scores`, which are (classes, side, side)."""
        (left, bottom), (right, top) = middle - size / 2, middle + size / 2
        box = np.array([left, bottom, right, top]) * self.ax.figure.dpi / 72
        self._paste(shaded(scores, colours, 1 if crisp else 0.7), box, crisp)
        self._line(
            [[left, bottom], [left, top], [right, top], [right, bottom], [left, bottom]], ink, 1 + 2 * (ink == "@path")
        )

    def _tiles(self, tiles: Tiles) -> None:
        scores = (
            self.moment.values(tiles.scores).reshape(len(tiles.labels), -1, tiles.side, tiles.side)
            if tiles.labels
            else np.zeros(0)
        )
        shown = self.moment.held(tiles.shown) if tiles.shown else np.arange(len(tiles.labels))
        width, height = np.abs(np.diff(self._places([0, 1], [0, 1]), axis=0))[0]
        size = min(width - 6, height - 20)
        for place, at in enumerate(shown[shown >= 0]):
            [middle] = self._places(place % tiles.columns, -(place // tiles.columns)) + np.array([0, 8])
            own, picked = (
                _in_proportion(scores[at]) if tiles.pixels else scores[at],
                tiles.dialled and at == self.moment.dial,
            )
            self._tile(own, tiles.class_colours, middle, size, tiles.pixels, "@path" if picked else "@rule")
            self._text(tiles.labels[at], middle[0], middle[1] - size / 2 - 9, room=width)

    def _network(self, network: Network) -> None:
        layers = network.scores.layers
        assert layers
        first, features = int(layers.bias), self.moment.held(network.scores.basis)
        weights = layers.matrices(self.moment.values(network.scores.coefficients), len(features))
        scores, _, outputs, _ = self.moment.forward(network.scores, layers)
        dead = np.split(np.unpackbits(self.moment.held(network.dead)), np.cumsum(layers.hidden))
        (width, height), side = np.ptp(self.corners, axis=0), math.isqrt(features.shape[1])
        spacings = [min((height - 16) / len(each), 1.7 * LARGEST_UNIT) for each in network.shown]
        middles = [
            self._places(column, 0.52) - np.outer(np.arange(len(each)) - (len(each) - 1) / 2, [0, spacing])
            for column, (each, spacing) in enumerate(zip(network.shown, spacings, strict=True))
        ]
        for matrix, (before, after) in zip(weights, pairwise(zip(network.shown, middles, strict=True)), strict=True):
            for (source, start), (unit, end) in product(zip(*before, strict=True), zip(*after, strict=True)):
                weight = np.nan_to_num(matrix[unit, first + source])
                thickness = round(4 * THICKEST * min(abs(weight) / 4, 1)) / 4
                self._line([start, end], SIGNS[int(weight > 0)], thickness, alpha=0.7)
        columns = [features[first:], *(each[0] for each in outputs), scores[0]]
        for column, (values, names) in enumerate(
            zip(columns, [network.inputs, *[()] * len(outputs), network.outputs], strict=True)
        ):
            size = max(min(spacings[column] - (15 if names else 4), width / len(columns) / 2, LARGEST_UNIT), 6)
            for unit, middle in zip(network.shown[column], middles[column], strict=True):
                own = values[unit].reshape(side, side)
                top = max(np.abs(own).max(), 1)
                if network.image_side and column == 1:
                    own = weights[0][unit, -(network.image_side**2) :].reshape(network.image_side, -1)[::-1]
                    top = np.abs(own).max() or 1
                self._tile(
                    (own if column > len(outputs) else _in_proportion(own, top))[None],
                    SIGNS,
                    middle,
                    size,
                    False,
                    "@muted",
                )
                if names:
                    self._text(names[unit], middle[0], middle[1] - size / 2 - 7)
                elif dead[column - 1][unit]:
                    self._dots(middle, "@bad", size / 4, marker="X")
            if unseen := len(values) - len(network.shown[column]):
                self._text(f"+{unseen} more", middles[column][0, 0], self.corners[0, 1], ink="@muted")

    def _evaluation(self, model: Judged, rows: Any) -> Evaluation:
        scores, cut = self.moment.values(model.scores).reshape(-1, len(model.y)), logit(model.threshold or 0.5)
        return Evaluation(scores[:, rows], model.y[rows].astype(int), cut, model.joint)

    def _evaluations(self, model: Judged) -> list[Evaluation]:
        """Of the training rows, and of any test rows."""
        return [self._evaluation(model, model.held_out == test) for test in np.unique(model.held_out)]

    def _curves(self, _: Judging) -> None:
        for model in self.judged:
            for test, found in enumerate(self._evaluations(model)):
                many, (negatives, positives) = len(found.curves) > 1, found.confusion[:2]
                for at, curve in zip(found.judged, found.curves, strict=True):
                    if curve is None:
                        continue
                    ink = model.classes[at].colour if many and len(self.judged) == 1 else model.colour
                    self._line(self._places(*curve.T), ink, 1.8, ls=":" if test else "-")
                    if not many:
                        place = self._places(negatives[1] / negatives.sum(), positives[1] / positives.sum())
                        self._dots(place, "@paper" if test else "@path", 5, mec=colour("@path"), mew=2)

    def _mistakes(self, layer: Judging) -> None:
        if len(self.judged) > 1 or not (layer.x and layer.y):
            return
        wrong = self._evaluation(self.judged[0], layer.rows).predictions != self.judged[0].y[layer.rows]
        places = self._places(layer.x.values[wrong], layer.y.values[wrong])
        self._dots(places, "none", 7.5 if len(wrong) <= 500 else 4.5, mec=colour("@ink"), mew=1.2)

    def _matrices(self, _: Judging) -> None:
        blocks = [(model, self._evaluations(model)) for model in self.judged]
        (left, _bottom), (right, y) = self.corners
        lines = sum(len(parts) * (len(model.classes) + 4.5) for model, parts in blocks)
        step = min(np.ptp(self.corners[:, 1]) / lines, ROW_HEIGHT)
        size, middle, width = min(SMALL, 0.85 * step), (left + right) / 2, right - left
        for model, parts in blocks:
            names, commonest = [key.text for key in model.classes], parts[0].confusion.sum(axis=1).argmax()
            shown = self.moment.step_shown(model.scores)
            when = f", at step {shown:,}" * bool(shown < self.moment.step)
            for title, found in zip(("Training", "Test"), parts, strict=False):
                rows, counts = found.confusion.sum(), found.confusion
                table = [
                    ["true↓ said→" if len(names) < 4 else "", *names],
                    *([name, *map(str, row)] for name, row in zip(names, counts, strict=True)),
                ]
                self._text(f"{model.name} {title}: {rows:,} rows{when}", middle, y := y - step / 2, size)
                for row in table:
                    y -= step
                    for at, cell in enumerate(row):
                        self._text(
                            cell,
                            left + width * (at + 0.5) / len(row),
                            y,
                            size,
                            "@muted" if cell == "0" else "@ink",
                            width / len(row),
                        )
                guess = counts[commonest].sum() / rows
                self._text(
                    f"accuracy {percent(found.accuracy)}; always “{names[commonest]}” gets {percent(guess)}",
                    middle,
                    y := y - step,
                    size,
                    room=width,
                )
                least = [found.least(name) for name in ("precision", "recall", "auc")]
                area = "–" if least[2] is None else f"{least[2]:.3f}"
                shares = f"precision {_percent(least[0])}, recall {_percent(least[1])}, area {area}"
                shares = "least " * (len(names) > 2) + shares
                self._text(shares, middle, y - step, size, room=width)
                y -= 2 * step
