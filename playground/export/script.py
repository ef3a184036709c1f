"""A run as a NumPy script, laid out like the lecture's algorithm."""

import ast
import math
import re
import textwrap

import numpy as np

from playground.engine.descent import LARGEST, Path, Stop
from playground.engine.methods import METHODS
from playground.engine.schedules import ARMIJO, MAX_HALVINGS, SCHEDULES
from playground.export.script_models import Model, fit_model, literal
from playground.runs.fit import FitRun
from playground.runs.surface import SurfaceRun
from playground.settings.table import Settings

# The script defines those of these that its other parts use.
SETTINGS = {
    "gamma": "the kernel's γ",
    "degree": "the kernel's degree",
    "lam": "the penalty λ",
    "eta": "the step size η",
    "decay": "what each step multiplies η by",
    "beta": "the momentum β",
    "batch": "rows a step",
    "seed": "for the random numbers",
    "steps": "how many steps to take",
    "tol": "stop once the gradient is this short",
}
MEMORIES = ("v", "s")
BATCHES = '''\
def batches():
    """The rows of each step, reshuffled after every pass through the data."""
    rng = np.random.RandomState([seed, 2])
    while True:
        order = rng.permutation(n)
        for first in range(0, n, batch):
            yield order[first : first + batch]


draws = batches()
'''


def script(run: FitRun | SurfaceRun) -> str:
    """Source that collects the run's losses in `losses`, and prints the last."""
    s = run.settings
    model = fit_model(run) if isinstance(run, FitRun) else _surface_model(run)
    loop = _loop(s, run.path, model)
    body = "\n\n\n".join([*_needed(model.definitions, model.start + "\n" + loop), _descent(model, loop)])
    used = _names(body)
    settings = [f"{key} = {getattr(s, key)!r}  # {meaning}" for key, meaning in SETTINGS.items() if key in used]
    about = f"{METHODS[s.method].title} on {model.title}, from Descent Playground. It needs only NumPy."
    if run.verdict.status == "oscillating":
        about += "\n\nThis run does not settle, so rounding can grow until late losses differ from the app's.\n"
    parts = [f'"""{about}"""', "import numpy as np", model.data, "\n".join(["# Settings", *settings]), body]
    return "\n\n".join(filter(None, parts)) + "\n"


def _surface_model(run: SurfaceRun) -> Model:
    s, surface = run.settings, run.terrain.surface
    name = s.formula if surface.name == "custom" else surface.title
    definitions = [f"# The surface and its derivatives\nsurface = {name!r}", *surface.source.split("\n\n\n")]
    return Model("a surface", "", definitions, f"w = np.array({literal(run.path.weights[0])})", loss="f")


def _names(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


def _needed(definitions: list[str], caller: str) -> list[str]:
    """Without the functions that nothing calls, such as a Hessian outside Newton's method."""
    kept: list[str] = []
    used = _names(caller)
    # A definition is called only by those below it.
    for text in reversed(definitions):
        function = re.search(r"^def (\w+)", text, re.MULTILINE)
        if not function or function[1] in used:
            kept.insert(0, text.strip())
            used |= _names(text)
    return kept


def _descent(model: Model, loop: str) -> str:
    used = _names(loop)
    return "\n".join(
        [
            *([BATCHES] if "draws" in used else []),
            "# Descent",
            *(['np.seterr(all="ignore")  # the loop notices bad numbers itself'] if "usable" in used else []),
            model.start,
            *(f"{name} = np.zeros_like(w)" for name in MEMORIES if name in used),
            f"losses = [{model.loss}(w)]",
            loop,
            "",
            'print(f"Loss after step {len(losses) - 1}:")',
            "print(float(losses[-1]))",
        ]
    )


def _loop(s: Settings, path: Path, model: Model) -> str:
    lines = []
    if path.stop == Stop.SMALL_GRADIENT:
        lines += [f"if {model.norm}(gradient(w)) <= tol:", "    break"]
    lines.append(f"g = gradient(w{', next(draws)' if model.batched else ''})  # 1. the gradient")
    method, move = METHODS[s.method].code.splitlines(), "move"
    if renamed := re.fullmatch(r"move = (\w+)", method[-1]):
        method, move = method[:-1], renamed[1]
    lines += [*method, f"eta_k = {SCHEDULES[s.schedule].code}  # 2. the step size"]
    if s.schedule == "backtracking":
        lines += [
            f"slope = {model.inner}({'gradient(w)' if model.batched else 'g'}, {move})",
            f"for _ in range({MAX_HALVINGS}):  # halve it until the loss falls enough",
            f"    if {model.loss}(w - eta_k * {move}) <= losses[-1] - {ARMIJO!r} * eta_k * slope:",
            "        break",
            "    eta_k /= 2",
            "else:",
            "    eta_k = 0",
        ]
    lines.append(f"w = w - eta_k * {move}  # 3. the step")
    return "for k in range(1, steps + 1):\n" + textwrap.indent("\n".join(lines + _record(path, model)), "    ")


def _record(path: Path, model: Model) -> list[str]:
    """Keep the step's loss, and stop if this run ran away or left the domain."""
    keep = f"losses.append({model.loss}(w))"
    if path.stop in (Stop.OUT_OF_STEPS, Stop.SMALL_GRADIENT):
        return [keep]
    sizes = np.abs(path.losses)
    earlier = max(sizes[:-1].max(initial=0), 1e6 * sizes[0])
    if path.stop != Stop.LEFT_DOMAIN and sizes[-1] > earlier > 0:
        limit = _round_between(earlier, sizes[-1])
        return [keep, f"if abs(losses[-1]) > {limit}:  # the loss has run away", "    break"]
    return [
        f"usable = abs({model.loss}(w)) <= {LARGEST!r} and np.linalg.norm([w, gradient(w)]) < {LARGEST!r}",
        "if not usable:  # the numbers are undefined or too large here",
        "    break",
        keep,
    ]


def _round_between(low: float, high: float) -> str:
    """A short number well inside the range, so that rounding cannot move the stop by a step."""
    middle = math.sqrt(low * high)
    texts = (f"{middle:.{digits}g}" for digits in range(1, 18))
    return next((text for text in texts if abs(float(text) - middle) < (middle - low) / 2), repr(middle))
