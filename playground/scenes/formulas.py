"""The objective and the update rule in LaTeX, exactly as the settings make them."""

from playground.engine.methods import METHODS
from playground.engine.schedules import SCHEDULES
from playground.models.kernels import KERNELS
from playground.runs.problem import Problem
from playground.settings.table import Settings
from playground.surfaces.surface import Surface
from playground.wording import latex_number

Formulas = list[tuple[str, str]]
ALPHA = r"\alpha"


def _fill(template: str, s: Settings, gradient: str = "") -> str:
    numbers = {
        "BETA": s.beta,
        "ETA": s.eta,
        "DECAY": s.decay,
        "STEPS": s.steps,
        "GAMMA": s.gamma,
        "DEGREE": s.degree,
    }
    for name, value in numbers.items():
        text = latex_number(value)
        template = template.replace(name, f"({text})" if " " in text and f"{name}^" in template else text)
    return template.replace("GRADIENT", gradient)


def _step_size(s: Settings) -> tuple[str, str]:
    return "Step size", r"\eta_k = " + _fill(SCHEDULES[s.schedule].latex, s)


def _update(s: Settings, gradient: str) -> Formulas:
    first, *rest = _fill(METHODS[s.method].latex, s, gradient).split("\n")
    return [("Update", first), *(("", line) for line in rest)]


def objective_formulas(s: Settings, problem: Problem, lam: str = "") -> Formulas:
    """`lam` stands in for λ's value, where that varies."""
    rows, features = problem.objective.phi.shape[0], len(problem.split.spread)
    bias = "" if s.bias == "none" else "b + "
    if problem.is_linear:
        x = "z" if s.scale else "x"
        model = bias + " + ".join(f"w_{index} {x}_{index}" for index in range(1, features + 1))
        model += r",\quad z = (x - \text{mean})/\text{sd}" if s.scale else ""
        norm = " + ".join(f"w_{index}^2" for index in range(1, features + 1))
    else:
        letter, norm = (r"\alpha", r"\alpha^\top K \alpha") if s.form == "rkhs" else ("v", "‖v‖^2")
        model = bias + rf"\sum_i {letter}_i\, k(x_i, x)"
    norm = f"b^2 + {norm}" if s.bias == "penalised" else norm
    penalty = rf" + {lam or latex_number(s.lam)}\,({norm})" if lam or s.lam else ""
    mean = rf"\frac{{1}}{{{rows}}}" if s.loss == "mean" else ""
    formulas = [
        ("Objective", rf"F = {mean} \sum_{{i=1}}^{{{rows}}} \ln(1 + e^{{-y_i f(x_i)}}){penalty}"),
        ("Model", f"f(x) = {model}"),
    ]
    if not problem.is_linear:
        standardised = r"\text{, on standardised } x" if s.scale else ""
        formulas.append(("Kernel", "k(x, x') = " + _fill(KERNELS[s.kernel].latex, s) + standardised))
    return formulas


def fit_formulas(s: Settings, problem: Problem) -> Formulas:
    rows = len(problem.objective.y)
    batched = 0 < s.batch < rows
    formulas = objective_formulas(s, problem)
    in_rkhs = not problem.is_linear and s.form == "rkhs"
    if in_rkhs and s.method == "gd" and not batched:
        mean = f"/{rows}" if s.loss == "mean" else ""
        decay = rf" + {latex_number(2 * s.lam)}\," if s.lam else ""
        residual = r"r_i = -y_i\, \sigma(-y_i f(x_i))"
        formulas.append(
            (
                "Update",
                rf"\alpha \leftarrow \alpha - \eta_k (r{mean}{decay and decay + ALPHA}),\quad {residual}",
            )
        )
        if s.bias != "none":
            shrink = f"{decay}b" if decay and s.bias == "penalised" else ""
            formulas.append(("", rf"b \leftarrow b - \eta_k (\sum_i r_i{mean}{shrink})"))
        return [*formulas, _step_size(s)]
    formulas += _update(s, r"\nabla F_B(w)" if batched else r"\nabla F(w)")
    parts = ", ".join(f"w_{index + 1}" for index in range(len(problem.split.spread)))
    if not problem.is_linear:
        parts = r"\Phi^\top \alpha" if in_rkhs else "v"
    where = f"w = ({'' if s.bias == 'none' else 'b, '}{parts})"
    where += r",\quad \Phi\Phi^\top = K" if in_rkhs else ""
    where += rf",\quad B \text{{ is the next {s.batch} rows}}" if batched else ""
    label, step_size = _step_size(s)
    return [*formulas, ("", where), (label, step_size)]


def surface_formulas(s: Settings, surfaces: list[Surface]) -> Formulas:
    formulas = []
    for surface, side in zip(surfaces, ("Left", "Right") if len(surfaces) == 2 else ("Surface",), strict=True):
        across, up = surface.gradient_latex
        formulas += [(side, f"F(x, y) = {surface.latex}"), ("∂F/∂x", across), ("∂F/∂y", up)]
    *update, (label, last) = _update(s, r"\nabla F(w)")
    return [*formulas, *update, (label, last + r",\quad w = (x, y)"), _step_size(s)]
