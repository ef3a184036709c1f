"""A network: its units and its edges, and the loss along the chord to its mirror image."""

from dataclasses import replace

import numpy as np

from playground.common.arrays import Array
from playground.common.errors import quoted
from playground.maths.descent.trace import Trace
from playground.maths.models.layers import MOST_LAYERS
from playground.maths.models.problem import FitProblem
from playground.scenes.axes import Axis, Frame, bare_frame, span_of
from playground.scenes.layers import Chord, LegendEntry, Network
from playground.scenes.panels.points import data_view
from playground.scenes.panels.regions import DataPlot
from playground.scenes.panels.row_scores import skipping, within_limit
from playground.scenes.scene import Panel
from playground.scenes.tracks import Follow, Product, fixed, track_of
from playground.studies import networks
from playground.studies.projection import Projection, along_the_scores

UNIT_SIDE, MOST_SHOWN, LONGEST_NAME = 20, 10, 12
CAPTION = (
    "Each square is one unit's output over the plane, and each edge is as thick as its weight. With Gradient on, "
    "it is as thick as that weight's gradient, and ∇ is the mean size of a layer's."
)
HINT = "Each square is a unit. Point at one to see it large."


def network_panel(problem: FitProblem, path: Trace, picture: object, image_side: int) -> Panel:
    model, dataset, weights = problem.model, problem.split.dataset, within_limit(track_of(path, "weights"))
    plot, layers = over_a_plane(problem, path.weights[-1], picture, UNIT_SIDE), model.layers
    features = fixed(model.features.design(plot.places).T)
    scores = Product(replace(weights, follows=None), features, plot.following(weights, "own_weights"), layers=layers)
    dead = replace(weights, values=np.packbits(networks.dead_units(problem, weights.values), axis=1))
    # Where a column has no room for all, it shows those with the largest weights out.
    sizes = [
        np.abs(each[:, int(layers.bias) :]).sum(axis=0)
        for each in layers.matrices(path.weights[-1], model.features.size)
    ]
    shown = [sorted(np.argsort(-each, kind="stable")[:MOST_SHOWN].tolist()) for each in sizes]
    shown.append(list(range(min(layers.units[-1], MOST_SHOWN))))
    outputs = [dataset.target] if dataset.target else dataset.classes[-layers.units[-1] :]
    inputs, outputs = (
        [quoted(name, LONGEST_NAME)[1:-1] for name in each] for each in (problem.own_units.names, outputs)
    )
    gradients = within_limit(track_of(path, "gradients"))
    # An edge shows less than two digits of its gradient, and the rest would be half of all that is sent.
    digits, powers = np.frexp(gradients.values)
    gradients = replace(gradients, values=np.ldexp(np.rint(32 * digits) / 32, powers))
    network = Network(
        scores,
        gradients,
        replace(dead, follows=Follow(path, ("dead",))),
        shown,
        inputs,
        outputs,
        MOST_LAYERS,
        image_side,
    )
    crowded = " A long column shows the units with the largest weights out." * any(
        len(each) > MOST_SHOWN for each in sizes
    )
    images = " The first layer shows its weights as images." * bool(image_side)
    keys = [LegendEntry("━", "@positive", "positive"), LegendEntry("━", "@negative", "negative")]
    keys += [LegendEntry("✖", "@bad", "dead")] * bool(dead.values.any())
    frame, caption = bare_frame((-0.5, len(shown) - 0.5)), f"{CAPTION}{images}{crowded} {skipping(weights)}"
    return Panel("network", "The network", frame, [network], keys=keys, caption=caption.strip(), hint=HINT, quiet=True)


def over_a_plane(problem: FitProblem, last: Array, picture: object, side: int) -> DataPlot:
    """A grid of that `side` over the plane of the regions, if they have one."""
    dataset = problem.split.dataset
    if not isinstance(picture, DataPlot):
        projection = along_the_scores(problem, last)
        return DataPlot(problem, data_view(replace(projection.flat, target="")), projection, side)
    if picture.is_plane:
        return replace(picture, side=side)
    flat = replace(dataset, x=np.tile(dataset.x, 2))
    return replace(picture, projection=Projection(flat, np.zeros(1), np.eye(2, 1), ""), side=side)


def chord_panel(chord: networks.Chord, at: int) -> Panel:
    losses = chord.losses
    above = losses - np.linspace(losses[0], losses[-1], len(losses)) > 1e-9 * np.abs(losses).max()
    across = Axis("", (-0.25, 1.25), ticks=list(enumerate(chord.ends)))
    frame = Frame(across, Axis("loss", span_of(np.append(losses, 0))), zoom="none")
    layer = Chord(losses, above, np.zeros((2, 2)), (0, 1, 0, 1), 0, "final")
    verdict = "The loss rises above the chord: not convex." if above.any() else "The loss stays under the chord."
    return Panel(f"chord{at}", chord.title, frame, [layer], caption=verdict, short=True)
