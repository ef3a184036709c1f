"""The parts of an exported script that describe a classifier: data, model, loss, gradient and start."""

import textwrap
from dataclasses import dataclass

import numpy as np

from playground.arrays import Array, Indices
from playground.data.cells import number_text
from playground.data.split import Split
from playground.engine.descent import Stop
from playground.models.kernels import KERNELS
from playground.runs.fit import FitRun
from playground.settings.table import Settings

# These only add up gradients, so they make the same run on α as on the factor's weights.
LINEAR_METHODS = ("gd", "momentum", "nesterov")
SIGMOID = '''\
def sigmoid(z):
    """1 / (1 + exp(−z)), in a form that cannot overflow."""
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))'''
FACTOR = """\
# Descent on α is descent on the weights of any factor with factor.T @ factor = K.
# This run depends on which: it is the Cholesky factor on these rows.
pivots = {pivots}
factor, left = np.zeros((len(pivots), n)), K.diagonal().copy()
for j, i in enumerate(pivots):
    factor[j] = (K[i] - factor[:j, i] @ factor[:j]) / np.sqrt(left[i])
    left -= factor[j] ** 2
"""


@dataclass(frozen=True)
class Model:
    """Source text. `loss`, `inner` and `norm` name the functions that the loop calls."""

    title: str
    data: str
    definitions: list[str]
    start: str
    loss: str = "loss"
    inner: str = "np.dot"
    norm: str = "np.linalg.norm"
    batched: bool = False


def literal(values: Array | Indices) -> str:
    """A list that gives these numbers back exactly."""
    lines = textwrap.wrap(", ".join(map(repr, values.tolist())), 84, break_on_hyphens=False)
    return f"[{lines[0]}]" if len(lines) == 1 else "\n    ".join(["[", *lines]) + "\n]"


def fit_model(run: FitRun) -> Model:
    s, problem = run.settings, run.problem
    data, batched = _data(problem.split, s.scale), 0 < s.batch < len(problem.objective.y)
    title = "logistic regression" if problem.is_linear else "kernel logistic regression"
    if _runs_on_alpha(run):
        start = _start(s, "n + 1" if problem.features.bias else "n")
        return Model(title, data, _alpha_form(s, batched), start, inner="inner", norm="norm", batched=batched)
    return Model(title, data, _weight_form(run, batched), _weight_start(run), batched=batched)


def _runs_on_alpha(run: FitRun) -> bool:
    """Whether the lecture's update on the whole of K, which the factor meets only to 1e-8, is this run."""
    s, problem, path = run.settings, run.problem, run.path
    features = problem.features
    if features.kernel is None or features.pivots is None or s.method not in LINEAR_METHODS:
        return False
    rises = (np.diff(path.losses) > 1e-12 * path.losses[0]).any()
    if rises and path.etas.max() * problem.smoothness > 2:
        # Bouncing magnifies the difference.
        return False
    if path.stop != Stop.SMALL_GRADIENT:
        return path.stop == Stop.OUT_OF_STEPS
    trace = features.kernel.diagonal(problem.split.rows(test=False)[0]).sum()
    columns = features.phi[:, int(features.bias) :]
    missed = abs(trace - np.einsum("ij,ij->", columns, columns)) + 1e-15 * trace
    # What the factor misses must not carry ‖∇F‖² across the tolerance.
    doubt = missed * (problem.objective.c + 2 * s.lam * (s.start != "zero")) ** 2
    return bool(np.abs(path.gradient_norms**2 - s.tol**2).min() > doubt)


def _data(split: Split, scale: bool) -> str:
    dataset, training = split.dataset, ~split.held_out
    rows = np.column_stack([dataset.x[training], dataset.y[training]])
    lines = [
        "# Data: each training row holds its features, then its label",
        f"features = {list(dataset.features)!r}",
        f"classes = {dict(zip((-1, 1), dataset.classes, strict=True))!r}",
        'table = """',
        *(" ".join(map(number_text, row.tolist())) for row in rows),
        '"""',
        "data = np.loadtxt(table.splitlines())",
        "X, y, n = data[:, :-1], data[:, -1], len(data)",
    ]
    if scale and np.array_equal(split.spread, dataset.x[training].std(axis=0)):
        lines.append("X = (X - X.mean(axis=0)) / X.std(axis=0)  # standardise")
    elif scale:
        lines.append("# Standardise, but only centre a feature that is constant.")
        lines.append(f"X = (X - {literal(split.centre)}) / {literal(split.spread)}")
    return "\n".join(lines)


def _kernel(s: Settings) -> str:
    family = KERNELS[s.kernel]
    return f"# The {family.title} kernel\ndef kernel(a, b):\n    return {family.code}"


def _weighting(s: Settings) -> str:
    return "c = 1 / n  # the mean over the rows" if s.loss == "mean" else "c = 1  # the sum over the rows"


def _weight_form(run: FitRun, batched: bool) -> list[str]:
    s, features = run.settings, run.problem.features
    model, columns = "# Model: f(x) = wᵀφ(x), with φ of each training row in Phi\n", "X.T"
    if features.kernel:
        model, columns = model + "K = kernel(X, X)\n", "K.T"
    if features.pivots is not None:
        model, columns = model + FACTOR.format(pivots=literal(features.pivots)), "factor"
    # This is the app's layout in memory, so sums are rounded in the same order.
    if features.bias:
        model += f"Phi = np.array([np.ones(n), *{columns}]).T  # the 1 carries the bias"
    else:
        model += f"Phi = np.array([*{columns}]).T  # no bias"
    model += f"\n{_weighting(s)}"
    free = s.bias == "free" and s.lam
    if free:
        model += "\npenalised = np.arange(Phi.shape[1]) > 0  # the bias goes free"
    shrunk, identity = ("penalised * w", "np.diag(penalised)") if free else ("w", "np.eye(len(w))")
    penalty, slope, curve = (f" + lam * ({shrunk} @ w)", f" + 2 * lam * {shrunk}", f" + 2 * lam * {identity}")
    if not s.lam:
        penalty = slope = curve = ""
    gradient = f"""\
def gradient(w):
    r = -y * sigmoid(-y * (Phi @ w))
    return c * (r @ Phi){slope}"""
    if batched:
        gradient = f'''\
def gradient(w, rows=slice(None)):
    """On some of the rows, scaled to estimate the whole."""
    r = -y[rows] * sigmoid(-y[rows] * (Phi[rows] @ w))
    return c * n / len(r) * (r @ Phi[rows]){slope}'''
    loss = f"""\
def loss(w):
    return c * np.logaddexp(0, -y * (Phi @ w)).sum(){penalty}"""
    hessian = f"""\
def hessian(w):
    f = Phi @ w
    return c * (Phi.T * sigmoid(f) * sigmoid(-f)) @ Phi{curve}"""
    return [*([_kernel(s)] if features.kernel else []), model, SIGMOID, loss, gradient, hessian]


def _alpha_form(s: Settings, batched: bool) -> list[str]:
    bias, pulled = s.bias != "none", s.bias == "penalised" and s.lam
    unpack, score = ("b, alpha = w[0], w[1:]", "b + K @ alpha") if bias else ("alpha = w", "K @ alpha")
    about = "f(x) = b + Σ αᵢ k(xᵢ, x), with w = (b, α)" if bias else "f(x) = Σ αᵢ k(xᵢ, x), with w = α"
    penalty = f" + lam * ({'b**2 + ' if pulled else ''}alpha @ K @ alpha)" if s.lam else ""
    slope = "c * r + 2 * lam * alpha" if s.lam else "c * r"
    if bias:
        slope = f"np.append(c * r.sum(){' + 2 * lam * b' if pulled else ''}, {slope})"
    sample = "\n    r *= np.bincount(rows, minlength=n) * n / len(rows)  # only these rows, scaled up"
    return [
        _kernel(s),
        f"# Model: {about}\nK = kernel(X, X)\n{_weighting(s)}",
        SIGMOID,
        f"""\
def loss(w):
    {unpack}
    return c * np.logaddexp(0, -y * ({score})).sum(){penalty}""",
        f'''\
def gradient(w{", rows=range(n)" if batched else ""}):
    """The gradient in the kernel's own geometry, where K cancels from the step on α."""
    {unpack}
    r = -y * sigmoid(-y * ({score})){sample if batched else ""}
    return {slope}''',
        f"""\
def inner(u, v):
    return {"u[0] * v[0] + u[1:] @ K @ v[1:]" if bias else "u @ K @ v"}""",
        """\
def norm(u):
    return np.sqrt(abs(inner(u, u)))""",
    ]


def _start(s: Settings, size: str) -> str:
    if isinstance(s.start, tuple):
        return f"w = np.array({literal(np.array(s.start, dtype=float))})"
    if s.start == "zero":
        return f"w = np.zeros({size})"
    return f"w = np.random.RandomState([seed, 3]).uniform(size={size})" + " - 0.5" * (s.start == "random")


def _weight_start(run: FitRun) -> str:
    s, features = run.settings, run.problem.features
    if run.problem.is_linear and isinstance(s.start, tuple) and s.scale:
        return f"w = np.array({literal(run.path.weights[0])})  # the start, in standardised units"
    if features.pivots is None or s.start == "zero":
        return _start(s, "Phi.shape[1]")
    if features.bias:
        return _start(s, "n + 1") + "\nw = np.append(w[0], factor @ w[1:])  # from (b, α) to weights"
    return _start(s, "n") + "\nw = factor @ w  # from α to weights"
