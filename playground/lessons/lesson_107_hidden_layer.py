from dataclasses import replace

import numpy as np

from playground.data import points
from playground.lessons.declaration import Lesson, Screen, fit_of, only_panels
from playground.scenes.axes import Axis, Frame, span_of
from playground.scenes.layers import Field, Layer, Marks
from playground.scenes.scene import Panel, Scene
from playground.scenes.tracks import Product, by_step, fixed
from playground.settings.table import Settings
from playground.studies.measures import measure

# Four tight groups, which two hidden units are enough for. The app's own xor fills its quadrants, and takes more.
CORNERS = np.repeat([[-1, -1, 0], [1, 1, 0], [-1, 1, 1], [1, -1, 1]], 8, axis=0)
GROUPS = (CORNERS + np.random.RandomState(0).normal(0, [0.2, 0.2, 0], CORNERS.shape)).round(1)
XOR = f"data=drawn&points={points.encode(GROUPS)}&hidden=2&lam=0.001&method=adam&eta=0.03&start=random"
QUERY = f"{XOR}&model=network&restart=1&steps=300&speed=60"


def figure(s: Settings) -> Scene:
    scene, run = only_panels(s, "network", "regions"), fit_of(s)
    objective, weights = run.problem.objective, run.path.weights
    [hidden] = objective.layers.forward(weights, objective.phi).outputs
    across, up = span_of(hidden[:, 0]), span_of(hidden[:, 1])
    corners = np.array([[1, x, y] for y in up for x in across])
    negative, positive = ([by_step(hidden[:, unit, objective.y == sign]) for unit in (0, 1)] for sign in (-1, 1))
    layers: list[Layer] = [
        Field(Product(by_step(weights[:, -3:]), fixed(corners.T)), (*across, *up)),
        Marks(negative[0], negative[1], "dots", "@negative", 5),
        Marks(positive[0], positive[1], "diamonds", "@positive", 4),
    ]
    frame = Frame(Axis("hidden unit h₁", across), Axis("hidden unit h₂", up))
    seen = Panel("hidden", "What the output sees", frame, layers, caption="The same points, placed by h₁ and h₂.")
    return replace(scene, stage=[*scene.stage, seen], intro="The hidden units give each point two new coordinates.")


def explain(s: Settings) -> str:
    run = fit_of(s)
    right = round(len(GROUPS) * measure(run.problem, run.path.weights[-1:]).training[0])
    if run.problem.model.layers.activation.is_linear:
        why = (
            "With no bend, a unit only stretches and shifts the plane, and a weighted sum of weighted sums is one "
            "more weighted sum. However many layers there are, the boundary stays a straight line."
        )
    elif right == len(GROUPS):
        why = (
            "Each hidden unit draws a line of its own, and gives a point a number by where it lies across that line. "
            "Placed by those two numbers, the classes can be split by one straight line."
        )
    else:
        why = "Two units that bend can do better, but this run has not found how. Not every start and activation does."
    return f"The network gets **{right} of the {len(GROUPS)}** points right. {why}"


LESSON = Lesson(
    "Why a hidden layer solves xor",
    (
        Screen(
            idea="In **xor**, opposite corners share a class, so no straight line splits them. This network first "
            "hands each point to two **hidden units**, h₁ and h₂. Its output is logistic regression on those.",
            formula=r"\begin{gathered} h_j = \tanh(b_j + w_j^{\mathsf T} x) \\"
            r"p = \sigma(c + v_1 h_1 + v_2 h_2) \end{gathered}",
            question="What will training do in the picture “What the output sees”?",
            options=(
                "Bend the line round the points",
                "Move the points until a line splits them",
                "Move the line, but not the points",
            ),
            answer=1,
            explain=explain,
            query=QUERY,
            controls=("restart",),
            figure=figure,
        ),
        Screen(
            idea="Each hidden unit takes a weighted sum, and bends it with an **activation**: here the S-shaped tanh. "
            "The activation called linear leaves the sum as it is.",
            formula=r"\begin{gathered} \text{tanh: } h_j = \tanh(b_j + w_j^{\mathsf T} x) \\"
            r"\text{linear: } h_j = b_j + w_j^{\mathsf T} x \end{gathered}",
            question="Change the activation to linear. How does the network do?",
            options=("Just as well", "As well, but it takes longer", "No better than a straight line"),
            answer=2,
            explain=explain,
            query=QUERY,
            controls=("activation",),
            reveal="activation=linear",
            opens_finished=True,
            figure=figure,
        ),
    ),
    topic="Networks",
)
