from dataclasses import replace

import numpy as np
from scipy.special import log_expit

from playground.common.wording import count, number, percent
from playground.lessons import by_hand
from playground.lessons.declaration import Lesson, Screen, fit_of, problem_of, whole_scene
from playground.maths.models.costs import LOGISTIC
from playground.maths.models.problem import FitProblem
from playground.scenes.axes import Axis, Frame
from playground.scenes.layers import Marks
from playground.scenes.panels.points import CLASS_LOOKS
from playground.scenes.scene import Panel, Readout, Scene
from playground.scenes.tracks import Product, Track, by_step, fixed
from playground.settings.table import Settings

LOG_LOSS = "softplus(-f)"


def shares_panel(s: Settings, problem: FitProblem, weights: Track) -> Panel:
    y = problem.objective.y
    layers = []
    for label, _, colour in CLASS_LOOKS:
        shares = by_hand.class_margins(weights, problem, label).through(LOG_LOSS)
        layers.append(Marks(fixed(np.flatnonzero((y > 0) == label) + 1), shares, "bars", colour, size=0.8))
    tallest = max(4.0, 1.1 * LOGISTIC(1.0, by_hand.margins_of(s, problem)).max())
    frame = Frame(Axis("point", (0.3, len(y) + 0.7)), Axis("−ln P(y | x)", (0, tallest)))
    caption = "The bars add up to the loss. A point on the boundary costs ln 2 = 0.69."
    return Panel("shares", "Each point's share of the loss", frame, layers, caption=caption)


def hand_figure(s: Settings) -> Scene:
    problem, line = problem_of(s), by_hand.line_of(s)
    losses = Product(line, fixed(problem.objective.phi.T * problem.objective.y)).through(LOG_LOSS)
    stage = [by_hand.boundary_panel(s, problem), shares_panel(s, problem, line)]
    return Scene(
        stage,
        readouts=[Readout("your loss", losses, "total")],
        intro="Your line splits the points, and each point adds its own share to the loss.",
    )


def zero_one_loss(s: Settings) -> float:
    """The cross-entropy as textbooks write it, with labels t of 0 and 1."""
    objective = problem_of(s).objective
    t, scores = (objective.y + 1) / 2, objective.phi @ np.array(s.start)
    return float(-(t * log_expit(scores) + (1 - t) * log_expit(-scores)).sum())


def explain_shares(s: Settings) -> str:
    losses = LOGISTIC(1.0, by_hand.margins_of(s, problem_of(s)))
    product = np.exp(-losses.sum())
    likelihood = number(product) if product > 1e-300 else "a number too small for a computer"
    return (
        f"−ln 0.01 = {-np.log(0.01):.1f}, against 10 × −ln 0.9 = {-10 * np.log(0.9):.2f}. Your {len(losses)} "
        f"probabilities multiply to {likelihood}; minus its log is your loss, "
        f"**{number(losses.sum(), 5)}**, and your worst point pays {percent(losses.max() / losses.sum(), 0)} of it. "
        f"With 0/1 labels t, −Σ [t ln p + (1 − t) ln(1 − p)] gives {number(zero_one_loss(s), 5)} too."
    )


def descent_figure(s: Settings) -> Scene:
    # The optimum is the line that the student is trying to find.
    run = fit_of(replace(s, hints=False))
    scene, losses = whole_scene(replace(s, hints=False)), run.path.losses
    regions = by_hand.with_handles(scene.stage[1], s, "Descent starts from your line, A to B. Press Play.")
    readouts = [Readout("your loss", fixed(losses[0])), Readout("descent's loss", by_step(losses))]
    return Scene(
        [regions, shares_panel(s, run.problem, by_step(run.path.weights))],
        scene.steps,
        scene.lines,
        readouts=readouts,
        intro="Each step moves the line so that the points' shares add up to a smaller loss.",
    )


def explain_descent(s: Settings) -> str:
    path = fit_of(s).path
    return (
        f"You reached {number(path.losses[0], 5)}; in {count(path.steps, 'step')} descent reached "
        f"**{number(path.losses[-1], 5)}**. Your gradient had length {number(path.gradient_norms[0])}, and "
        "wherever it is not 0 a small step against it lowers the loss. Setting it to 0 and solving would be "
        "quicker, but w sits inside a sum of sigmoids, and no algebra gets it out: there is no closed form."
    )


LESSON = Lesson(
    "Maximum likelihood",
    (
        Screen(
            idea="Good weights make the labels that we saw likely. That is a product of probabilities, and "
            "minus its log is a sum: the **log loss**. Drag the line and make it as small as you can.",
            formula=r"\begin{gathered} -\ln \prod_i \sigma(y_i x_i^{\mathsf T} w) \\"
            r"= \sum_i \ln(1 + e^{-y_i x_i^{\mathsf T} w}) \end{gathered}",
            question="Which costs more?",
            options=("One point given 0.01", "Ten points given 0.9 each", "They cost the same"),
            answer=0,
            explain=explain_shares,
            query=by_hand.QUERY,
            controls=("ends", "steepness"),
            free=("ends", "steepness"),
            figure=hand_figure,
            settle=by_hand.from_handles,
        ),
        Screen(
            idea="Now gradient descent starts from your best line. At each step every point pulls on w, "
            "harder the less likely its label is.",
            formula=r"\nabla F(w) = -\sum_i y_i x_i\, \sigma(-y_i x_i^{\mathsf T} w)",
            question="Can descent beat your line?",
            options=("Only if my line makes mistakes", "Yes, unless my gradient is exactly 0", "No"),
            answer=1,
            explain=explain_descent,
            query=by_hand.QUERY,
            controls=("ends", "steepness"),
            free=("ends", "steepness"),
            figure=descent_figure,
            settle=by_hand.from_handles,
        ),
    ),
    topic="Models",
)
