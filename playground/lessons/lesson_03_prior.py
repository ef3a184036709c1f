from dataclasses import replace

import numpy as np

from playground.common.arrays import Array
from playground.common.wording import number, percent
from playground.lessons.declaration import Lesson, Screen, at_safe_step, fit_of, problem_of
from playground.scenes.axes import frame_of
from playground.scenes.layers import Contour, Layer, Points, Trail
from playground.scenes.panels.contours import LEVELS, grid_points
from playground.scenes.panels.landmarks import star
from playground.scenes.scene import Panel, Readout, Scene
from playground.scenes.tracks import by_step, fixed
from playground.scenes.verdicts import run_line
from playground.settings.table import Settings

SIDE = 61
# Contours are drawn down to this many powers of e below the peak.
DEPTH = 7


def estimate(s: Settings) -> Array:
    optimum = problem_of(s).optimum
    if optimum is None:
        raise ValueError("this lesson needs data that cannot be separated")
    return optimum.weights


def with_prior(s: Settings) -> Settings:
    """λ from σ, and a start at the maximum-likelihood estimate."""
    mle = estimate(replace(s, lam=0))
    return at_safe_step(replace(s, lam=1 / (2 * s.sigma**2), start=tuple(mle.tolist())))


def figure(s: Settings) -> Scene:
    run, mle, posterior_peak = fit_of(s), np.array(s.start), estimate(s)
    reach = 1.1 * float(np.abs(mle).max()) + 1
    x, y = (np.linspace(middle - reach, middle + reach, SIDE) for middle in mle / 2)
    grid, objective = grid_points(x, y), run.problem.objective
    posterior, prior = objective.value(grid), objective.penalty(grid)
    peaks = [Points(list(mle[:, None]), "MLE", "x", "@ink", 9), star(posterior_peak, "MAP")]
    frame = frame_of(("w₁", "w₂"), (x[0], x[-1], y[0], y[-1]), aspect=1, shrinks=True)

    def panel(title: str, caption: str, minus_log: Array, *more: Layer) -> Panel:
        levels = minus_log.min() + np.linspace(DEPTH / LEVELS, DEPTH, LEVELS + 1)
        layers = [Contour(x, y, minus_log.reshape(SIDE, SIDE), levels), *peaks, *more]
        return Panel(title, title, frame, layers, keys=[peak.key for peak in peaks], caption=caption)

    trail = Trail(by_step(run.path.weights))
    return Scene(
        stage=[
            panel("Likelihood", "What the data says. Minus its log is the summed loss.", posterior - prior),
            panel("× Prior", f"What we believed before. Minus its log is {number(s.lam)}‖w‖².", prior),
            panel(
                "= Posterior", "Minus its log is the objective F. Press Play to descend from the MLE.", posterior, trail
            ),
        ],
        intro="Three maps of the weights: what the data says, what we believed, and both. Low is likely.",
        steps=run.path.steps,
        lines=[run_line(run)],
        readouts=[
            Readout("λ = 1/(2σ²)", fixed(s.lam)),
            Readout("MLE", fixed(mle)),
            Readout("MAP", fixed(posterior_peak)),
        ],
    )


def explain(s: Settings) -> str:
    mle, shrunk = np.linalg.norm([np.array(s.start), estimate(s)], axis=1)
    return (
        f"Your σ = {number(s.sigma)} is the penalty λ = {number(s.lam)}. The MLE has length {number(mle)}, and "
        f"the MAP estimate **{number(shrunk)}**, {percent(shrunk / mle, 0)} of it. A narrower prior is a heavier "
        "penalty, and pulls the estimate towards 0; as σ grows, the MAP estimate returns to the MLE."
    )


LESSON = Lesson(
    "A prior is a penalty",
    (
        Screen(
            idea="Before seeing data, believe that weights are small: w ~ N(0, σ²I). The posterior is "
            "likelihood × prior, and its peak is the **MAP** estimate. Take minus the log, and the prior "
            "becomes a penalty.",
            formula=r"F(w) = \sum_i \ln(1 + e^{-y_i x_i^{\mathsf T} w}) + \frac{\|w\|^2}{2\sigma^2}",
            question="Make σ smaller. Where does the MAP estimate go?",
            options=("Towards the MLE", "Towards 0", "Away from both"),
            answer=1,
            explain=explain,
            query="n=24&noise=0.3&seed=4&test=0&loss=sum&bias=none&sigma=1.5",
            controls=("sigma",),
            reveal="sigma=0.5",
            figure=figure,
            settle=with_prior,
        ),
    ),
    topic="Models",
)
