from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from playground.common.arrays import Array
from playground.common.wording import number, percent
from playground.lessons.declaration import Lesson, Screen, at_safe_step, fit_of, problem_of, whole_scene
from playground.maths.models.kernels import Kernel
from playground.maths.models.model import MODELS
from playground.scenes.axes import Axis, Frame
from playground.scenes.layers import Cursor, Heatmap, LegendEntry, Marks
from playground.scenes.panels.points import CLASS_LOOKS, data_view
from playground.scenes.panels.regions import DataPlot
from playground.scenes.scene import Panel, Readout, Scale, Scene
from playground.scenes.tools import Hover
from playground.scenes.tracks import by_dial, by_step, fixed
from playground.settings.defaults import AUTO, changed
from playground.settings.table import TABLE, Settings, has_layers, value_of
from playground.studies.inputs.suiting import suited
from playground.studies.inputs.translation import build_start
from playground.studies.measures import measure


def similarity_figure(s: Settings) -> Scene:
    run = fit_of(s)
    scene, (x, y) = whole_scene(s), run.problem.split.rows(test=False)
    matrix, index = Kernel(s.kernel, s.gamma, value_of(s, "degree"))(x, x), np.arange(1, len(x) + 1)
    chosen = Marks(by_dial(x[:, 0]), by_dial(x[:, 1]), "dots", "@path", 7)
    regions = replace(
        next(panel for panel in scene.stage if panel.id == "regions"),
        tools=[Hover(x)],
        caption="Rings mark mistakes.",
        hint="Hover over a filled point, or use the slider, to choose x.",
    )
    bars = [
        Marks(fixed(index[(y > 0) == label]), by_dial(matrix[:, (y > 0) == label]), "bars", colour, size=0.8)
        for label, _, colour in CLASS_LOOKS
    ]
    span = (0.5, len(x) + 0.5)
    kappa = Frame(Axis("training point i", span), Axis("k(xᵢ, x)", (0, 1.05)))
    edges = np.linspace(*span, len(x) + 1)
    cells = Heatmap(edges, edges, matrix, [(0, "@paper"), (1, "@ink")], (0, 1), hover="{value}")
    square = Frame(Axis("column", span), Axis("row", span[::-1]))
    row = Cursor(by_dial(index), level=True, colour="@path")
    return Scene(
        stage=[
            replace(
                regions, layers=[*regions.layers, chosen], keys=[*regions.keys[:3], LegendEntry("●", "@path", "x")]
            ),
            Panel(
                "kappa",
                "κ(x), the features of x",
                kappa,
                bars,
                caption=f"The similarity of x to each training point, at γ = {number(s.gamma)}.",
            ),
            Panel("matrix", "The kernel matrix K", square, [cells, row], caption="The same numbers are its row of K."),
        ],
        steps=scene.steps,
        lines=scene.lines,
        intro="A kernel describes a point by how much it is like each of the training points.",
        readouts=[readout for readout in scene.readouts if readout.role == "quality"],
        dial=Scale("row", [str(each) for each in index]),
    )


def trainable(s: Settings) -> Settings:
    """A network has no safe step, and cannot start from zero."""
    left = dict.fromkeys(("start", "method", "schedule", "eta", "steps"), AUTO)
    return suited(changed(s, left)) if has_layers(s) else at_safe_step(s)


def accuracies(s: Settings) -> tuple[float, float]:
    run = fit_of(s)
    scores = measure(run.problem, run.path.weights[-1:])
    return float(scores.training[0]), float(0 if scores.test is None else scores.test[0])


def explain_similarity(s: Settings) -> str:
    training, test = accuracies(s)
    whose = f"With γ = {number(s.gamma)} and λ = {number(s.lam)}, your" if TABLE["gamma"].applies(s) else "Your"
    model = f"{whose} {MODELS[s.model].title.lower()} model"
    return (
        f"{model} gets **{percent(training, 0)}** of the training points and **{percent(test, 0)}** of the test "
        "points. No line can enclose a class. A huge γ makes each point similar only to itself, so the model "
        "memorises; a tiny γ or a large λ flattens it, and it underfits. Try γ = 0.01, 1 and 100."
    )


@dataclass(frozen=True, eq=False)
class Solved:
    weights: Array
    first_loss: float


def solve(s: Settings, textbook: bool) -> Solved:
    """`scipy.optimize.minimize` from the run's own start, on the stable loss or on the textbook's."""
    problem = problem_of(s)
    objective, start = problem.objective, build_start(s).weights(problem)
    t = (objective.y + 1) / 2

    def loss(w: Array) -> float:
        if not textbook:
            return float(objective.value(w[None])[0])
        p = expit(objective.phi @ w)
        return float(-objective.c * (t * np.log(p) + (1 - t) * np.log(1 - p)).sum() + objective.penalty(w[None])[0])

    def gradient(w: Array) -> Array:
        return objective.value_and_gradient(w[None])[1][0]

    with np.errstate(all="ignore"):
        return Solved(minimize(loss, start, jac=gradient, method="BFGS").x, loss(start))


def solvers_figure(s: Settings) -> Scene:
    run = fit_of(s)
    problem, view = run.problem, data_view(run.problem.split.dataset)
    stage, readouts = [], []
    # All three wait at the start until the run plays, since which of them succeeds gives the answer away.
    naive, stable = (np.array([run.path.weights[0], solve(s, textbook).weights]) for textbook in (True, False))
    for title, caption, weights in (
        ("Gradient descent", "Press Play.", run.path.weights),
        ("SciPy, textbook loss", "minimize on −t ln p − (1 − t) ln(1 − p).", naive),
        ("SciPy, rewritten loss", "The same loss written as ln(1 + e⁻ᵐ), where m is the margin.", stable),
    ):
        scores = measure(problem, weights)
        panel = DataPlot(problem, view).one_run(by_step(weights), scores.mistakes, optimum=False)
        stage.append(replace(panel, id=title, title=title, caption=caption))
        readouts.append(Readout(f"{title}: accuracy", by_step(scores.training), "percent"))
    return Scene(
        stage, run.path.steps, readouts=readouts, intro="The same points and the same model, trained in different ways."
    )


def explain_solvers(s: Settings) -> str:
    problem = problem_of(s)
    naive, stable = solve(s, textbook=True), solve(s, textbook=False)
    accuracy = measure(problem, np.array([naive.weights, stable.weights])).training
    largest = float((problem.objective.phi @ build_start(s).weights(problem)).max())
    fate = "p rounds to 1, ln(1 − p) is −∞, and the textbook loss is no number at all"
    fate = fate if not np.isfinite(naive.first_loss) else f"the textbook loss is a harmless {number(naive.first_loss)}"
    return (
        f"Your start gives scores up to {number(largest, 2)}, so {fate}. SciPy ends at **{percent(accuracy[0])}** "
        f"with it, and **{percent(accuracy[1])}** with the rewritten loss, which never computes p. Subtracting 0.5 "
        "from the start only hides the fault. Descent is slow here because the columns of K are nearly alike, which "
        "makes a very narrow valley."
    )


LESSON = Lesson(
    "Kernels",
    (
        Screen(
            idea="A line fails on circles. So describe each point by its **similarity** to every training "
            "point, κ(x), and fit the same model to that. γ sets how fast similarity fades.",
            formula=r"\begin{gathered} f(x) = b + \sum_i \alpha_i\, k(x_i, x) \\"
            r"k(x_i, x) = e^{-\gamma \|x - x_i\|^2} \end{gathered}",
            question="Switch from the line to the kernel, with γ = 100. What happens to accuracy?",
            options=(
                "Training and test both reach 100%",
                "Training reaches 100%, test lags far behind",
                "Both fall",
            ),
            answer=1,
            explain=explain_similarity,
            query="data=circles&n=120&noise=0.35&test=0.5&bias=penalised&lam=0.001",
            controls=("model", "gamma", "lam"),
            reveal="model=kernel&gamma=100",
            opens_finished=True,
            figure=similarity_figure,
            settle=trainable,
        ),
        Screen(
            idea="Similarities are all positive. Start with every weight in [0, 1), and each score is a sum of "
            "200 positive terms. Hand that start to descent, and to `scipy.optimize.minimize`.",
            formula=r"\begin{gathered} -t \ln p - (1-t) \ln(1-p) \\"
            r"p = \sigma(f(x)),\quad t \in \{0, 1\} \end{gathered}",
            question="SciPy fails on this textbook loss. What is at fault?",
            options=("A local minimum", "Rounding in ln(1 − p)", "Too few steps"),
            answer=1,
            explain=explain_solvers,
            query="data=moons&noise=0.15&test=0&model=kernel&form=columns&gamma=0.5&loss=sum&lam=0.01&start=positive"
            "&bias=penalised&steps=1000&speed=120",
            controls=("start", "gamma"),
            figure=solvers_figure,
            settle=at_safe_step,
        ),
    ),
    topic="Overfitting",
)
