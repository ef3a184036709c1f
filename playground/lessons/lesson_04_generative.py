from dataclasses import replace

import numpy as np

from playground.common.arrays import Array
from playground.common.wording import percent
from playground.data import points
from playground.lessons import three_learners as three
from playground.lessons.declaration import Lesson, Screen, at_safe_step, fit_of
from playground.maths.models.naive_bayes import NaiveBayes, fit_naive_bayes
from playground.maths.models.perceptron import perceptron
from playground.scenes.axes import Axis, Frame
from playground.scenes.layers import Cursor, Field, Layer, LegendEntry, Line, Trail
from playground.scenes.palette import RUN_COLOURS
from playground.scenes.panels.contours import grid_points, ticks_over
from playground.scenes.panels.points import CLASS_LOOKS, points_panel
from playground.scenes.panels.regions import DataPlot
from playground.scenes.scene import Panel, Readout, Scale, Scene
from playground.scenes.tools import Scrub
from playground.scenes.tracks import Product, by_step, fixed
from playground.settings.table import Settings
from playground.studies.inputs.sources import as_drawing, load_dataset

ROWS = 128
VIEW = (-4.0, 4.0, -4.0, 4.0)
SIDE = 41


def with_clouds(s: Settings) -> Settings:
    dataset = three.clouds(ROWS, s.correlation, seed=0)
    return at_safe_step(as_drawing(s, dataset, points.to_rows(dataset, np.zeros(ROWS, dtype=bool)), VIEW))


def bayes_panel(s: Settings, bayes: NaiveBayes) -> Panel:
    dataset = load_dataset(s)
    turn = np.linspace(0, 2 * np.pi, 61)
    ellipses = [
        Line(mean[0] + radius * sd[0] * np.cos(turn), mean[1] + radius * sd[1] * np.sin(turn), look.colour, "density")
        for mean, sd, look in zip(bayes.means, np.sqrt(bayes.variances), CLASS_LOOKS, strict=True)
        for radius in (1, 2)
    ]
    grid = grid_points(*ticks_over(VIEW, SIDE))
    field = Field(Product(fixed([1.0]), fixed([bayes.scores(grid)])), VIEW)
    panel = points_panel(dataset, np.zeros(ROWS, dtype=bool), VIEW, ellipses, bounded=True)
    caption = "Counts, and takes no steps. Rings are its class densities at 1 and 2 standard deviations."
    return replace(panel, id="bayes", title=three.NAMES[0], layers=[*panel.layers, field], caption=caption)


def train(s: Settings) -> tuple[NaiveBayes, list[Array], list[Array]]:
    """Naive Bayes; the other two's weights by step; and all three's test errors by step."""
    run, dataset, test = fit_of(s), load_dataset(s), three.held_out(s.correlation)
    bayes = fit_naive_bayes(dataset.x, dataset.signed, s.shared)
    paths = [
        perceptron(run.problem.objective.phi[None], dataset.signed[None], run.path.steps)[:, 0],
        run.path.weights,
    ]
    scores = [bayes.scores(test.x)[None], *(run.problem.model.scores(path, test.x)[:, 0] for path in paths)]
    return bayes, paths, [three.error(each, test) for each in scores]


def boundaries_figure(s: Settings) -> Scene:
    bayes, paths, errors = train(s)
    plot = DataPlot(fit_of(s).problem, VIEW)
    captions = (
        "A step is one pass, with a nudge at each mistake. It gives no probabilities.",
        "Fits P(y | x) by descent.",
    )
    stage = [bayes_panel(s, bayes)]
    for name, path, caption in zip(three.NAMES[1:], paths, captions, strict=True):
        panel = plot.panel([plot.moving(by_step(path), fill=path is paths[1])], optimum=False)
        stage.append(replace(panel, id=name, title=name, caption=caption))
    readouts = [Readout(f"{name}, wrong", by_step(e), "percent") for name, e in zip(three.NAMES, errors, strict=True)]
    return Scene(
        stage, len(paths[0]) - 1, readouts=readouts, intro="Three ways to learn a boundary, all from the same points."
    )


def explain_boundaries(s: Settings) -> str:
    bayes, line, logistic = (errors[-1] for errors in train(s)[2])
    shape = "shared variances make its log-odds linear, so P(y | x) is a sigmoid, just as in logistic regression"
    return (
        f"At your ρ = {s.correlation:g}, after training, naive Bayes gets "
        f"**{percent(bayes)}** of fresh points wrong, the perceptron "
        f"{percent(line)} and logistic regression **{percent(logistic)}**. Naive Bayes can draw only upright "
        "ellipses, so correlation misleads it; the other two never model x. "
        f"Here {shape if s.shared else 'separate variances make its log-odds quadratic, and its boundary can bend'}."
    )


def curves_figure(s: Settings) -> Scene:
    errors, sizes = three.learning_curves(s.correlation, s.shared), np.array(three.SIZES)
    learners = list(zip(three.NAMES, errors, RUN_COLOURS, strict=False))
    across = Axis("training points", (3.5, 290), log=True, ticks=[(size, str(size)) for size in three.SIZES])
    frame = Frame(across, Axis("test error", (0, 0.5), style="percent"), zoom="none")
    layers: list[Layer] = [Cursor(by_step(sizes))]
    # Trails are drawn as the run plays, and give nothing away before.
    layers += [Trail(by_step(np.column_stack([sizes, each])), colour) for _, each, colour in learners]
    keys = [LegendEntry("━", colour, name) for name, _, colour in learners]
    caption = f"Each point is a mean over {three.REPEATS} training sets, tested on {three.TEST_ROWS:,} fresh points."
    return Scene(
        [Panel("curves", "Test error against training size", frame, layers, [Scrub("step", sizes)], keys, caption)],
        len(sizes) - 1,
        intro="Each curve shows how often one learner is wrong, as it is given more points to learn from.",
        readouts=[Readout(name, by_step(each), "percent") for name, each, _ in learners],
        timeline=Scale("n", [str(size) for size in sizes]),
    )


def explain_curves(s: Settings) -> str:
    bayes, _, logistic = three.learning_curves(s.correlation, s.shared)
    return (
        f"At your ρ = {s.correlation:g}, from {three.SIZES[0]} points to {three.SIZES[-1]}, naive Bayes goes from "
        f"{percent(bayes[0])} to **{percent(bayes[-1])}**, and logistic regression from {percent(logistic[0])} to "
        f"**{percent(logistic[-1])}**. When its assumption holds, naive Bayes keeps up. When it does not, more "
        "data only makes it surer of the wrong model."
    )


QUERY = f"bias=penalised&loss=sum&lam={three.LAM}&steps=30&speed=2"
LESSON = Lesson(
    "Generative or discriminative",
    (
        Screen(
            idea="**Naive Bayes** models each class, assumes independent features, and applies Bayes' rule. "
            "**Logistic regression** models only P(y | x), and the **perceptron** only the boundary.",
            formula=r"P(y \mid x) \propto P(y)\, P(x_1 \mid y)\, P(x_2 \mid y)",
            question="Raise ρ to 0.9; the best possible error stays the same. Who suffers most?",
            options=("Naive Bayes", "Logistic regression", "Both alike"),
            answer=0,
            explain=explain_boundaries,
            query=QUERY,
            controls=("correlation", "shared"),
            reveal="correlation=0.9",
            opens_finished=True,
            figure=boundaries_figure,
            settle=with_clouds,
        ),
        Screen(
            idea="Error has two sources: too little data, and a model that cannot express the truth. "
            "Train all three on more and more points to tell them apart.",
            formula=r"\text{test error} = \Pr[\,y\, f(x) \le 0\,]",
            question="At ρ = 0.9, does more data let naive Bayes catch up with logistic regression?",
            options=("Yes, in the end", "No, it levels off higher"),
            answer=1,
            explain=explain_curves,
            query=QUERY,
            controls=("correlation", "shared"),
            reveal="correlation=0.9",
            figure=curves_figure,
            settle=with_clouds,
        ),
    ),
    topic="Models",
)
