"""The player's engine against Python's, on every entry of the tables."""

from urllib.parse import quote, urlencode

import numpy as np
import pytest

from playground.data import points
from playground.maths.descent.methods import METHODS
from playground.maths.descent.schedules import SCHEDULES
from playground.maths.descent.trace import Stop
from playground.maths.formulas.program import OPERATIONS
from playground.maths.models.costs import COSTS, PENALTIES
from playground.maths.models.kernels import KERNELS
from playground.maths.models.layers import ACTIVATIONS
from playground.maths.surfaces.named import TITLES
from playground.settings.links import write_query
from playground.studies.inputs.sources import as_drawing
from playground.studies.measures import measure
from playground.studies.single import run_surface
from tests.player.engine import engine
from tests.support import fitted, settings

STOPS = {
    Stop.OUT_OF_STEPS: "steps",
    Stop.SMALL_GRADIENT: "flat",
    Stop.BLOWN_UP: "blown",
    Stop.FELL_AWAY: "fell",
    Stop.LEFT_DOMAIN: "undefined",
    Stop.UNDEFINED_STEP: "undefined",
}
SMALL = "n=60&data=moons&seed=3&steps=40&eta=0.05&start=random"
RULE = quote("m = beta*m + g/norm(g); s = max(s, abs(g)); w = w - eta*tanh(m)/(1 + s)/k^0.1")
TYPED = {"method": f"&rule={RULE}", "schedule": f"&rate={quote('eta*min(1, k/10)*(1 - k/T)')}"}


def entries(key, table):
    return [f"{key}={name}" + TYPED[key] * (not entry.formula) for name, entry in table.items()]


DESCENTS = [
    *(f"{method}&{schedule}" for method in entries("method", METHODS) for schedule in ("", "schedule=sqrt")),
    *entries("schedule", SCHEDULES),
    *(f"{schedule}&method=momentum&beta=0.3" for schedule in entries("schedule", SCHEDULES)),
    "method=adam&eta_after=0:0.02;10:0.1;25:0.001&schedule=cosine",
]
MODELS = [
    *(f"cost={name}" for name in COSTS),
    *(f"cost={name}&model=kernel&batch=7" for name in COSTS),
    *(f"penalty={name}&lam=0.2&{more}" for name in PENALTIES for more in ("bias=free", "batch=9", "steps=900&eta=1")),
    *(f"model=kernel&kernel={name}&form={form}&eta=0.001" for name in KERNELS for form in ("rkhs", "columns")),
    *(f"batch={size}&{method}" for size in (1, 7) for method in entries("method", METHODS)),
    "model=kernel&method=rmsprop&gamma=3&eta=0.01",
    "model=kernel&method=newton&bias=none&n=20",
    "model=poly&degree=4&scale=on",
    "data=iris&positive=virginica&scale=on&start=1,-2,0.5&loss=sum&eta=0.005",
    "data=wave&model=poly&scale=on",
    "data=line&bias=none&test=0",
    "n=400&batch=64",
    "data=separable&lam=0&eta=50&steps=400&tol=0.01",
    "eta=2.2&lam=0.5&steps=300",
    *(f"data=spirals&classes=3&cost={name}" for name in COSTS),
    *(f"data=blobs&classes=4&{more}" for more in ("model=kernel", "model=poly", "method=newton", "batch=7")),
    *(f"data=circles&classes=3&{more}" for more in ("penalty=l1&lam=0.05", "schedule=exact", "bias=none")),
    *(f"model=network&hidden=3,5&activation={quote(name)}&method=adam" for name in (*ACTIVATIONS, "max(z, 0.1*z)")),
    *(f"model=network&hidden=4&{more}" for more in ("degree=2", "bias=none", "batch=9", "penalty=l1&lam=0.01")),
    *(f"model=network&hidden=4&{data}" for data in ("data=wave", "data=spirals&classes=3")),
    "model=network&hidden=16,16&n=400&steps=600&method=gd",
]


@pytest.fixture(scope="module")
def redo():
    with engine() as started:
        yield started


def fit(query):
    return settings(query), fitted(query)


def with_a_point_moved(s, run):
    """The drawing's rows, and a query for them in which all that was suited is suited again."""
    dataset, held_out = run.problem.split.dataset, run.problem.split.held_out
    rows = points.editable_rows(dataset, held_out, exact=False)
    rows[np.argmin(held_out), :2] = 3, -2
    query = write_query(as_drawing(s, dataset, rows, ()))
    suited = query.pop("auto").split(",")
    return rows.tolist(), urlencode({key: text for key, text in query.items() if key not in suited})


def assert_same(answer, run):
    assert answer["stop"] == STOPS[run.path.stop]
    assert answer["losses"] == pytest.approx(run.path.losses, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("query", DESCENTS + MODELS)
def test_a_fit_has_pythons_losses(redo, query):
    s, run = fit(f"{SMALL}&{query}")
    answer = redo(s, run)
    assert run.path.steps > 1
    assert_same(answer, run)
    assert answer["gradient_norms"] == pytest.approx(run.path.gradient_norms, rel=1e-5, abs=1e-7)


@pytest.mark.parametrize(
    "query",
    [
        *(f"surface=valley&eta=0.02&{descent}" for descent in DESCENTS),
        *(f"surface={name}" for name in TITLES),
        *(f"surface=bowl&eta=0.02&jitter=0.3&seed=5&{method}" for method in entries("method", METHODS)),
        "surface=saddle&steps=300",
        f"formula={quote('x*ln(x) + y^2')}&start=2,1&eta=2",
        f"formula={quote('x*cos(0.15*pi*x)')}&start=10&eta=1",
    ],
)
def test_a_surface_has_pythons_losses(redo, query):
    s = settings(f"steps=25&{query}", "surfaces")
    run = run_surface(s, s.surface)
    assert_same(redo(s, run), run)


@pytest.mark.parametrize("name", sorted(set(OPERATIONS) - {"fade", "reciprocal", "square", "solve"}))
def test_every_operation_means_the_same(redo, name):
    arguments = {"max": "w, g", "min": "w, g", "twos": "k", "sign": "w", "heaviside": "w", "floor": "9*w"}
    term = f"{name}({arguments.get(name, '0.1 + w^2/9')})" if name.isalnum() else f"(1 + w^2) {name} g"
    s, run = fit(f"{SMALL}&steps=8&rule={quote(f'w = w - eta*(g + ({term}))')}")
    assert run.path.steps == 8
    assert_same(redo(s, run), run)


@pytest.mark.parametrize(
    "query, values",
    [
        ("method=nesterov", {"eta": 0.7, "beta": 0.4, "lam": 0.3}),
        ("lam=0&bias=free&penalty=l1", {"lam": 0.1}),
        ("data=separable&eta=50&steps=400&tol=0.001&lam=0.001", {"lam": 0}),
        ("model=kernel&scale=on", {"gamma": 7, "lam": 0.002}),
        ("model=kernel&form=columns", {"gamma": 0.2}),
        ("data=blobs&classes=3", {"eta": 0.4, "lam": 0.1}),
        ("model=network&hidden=4&method=momentum", {"eta": 0.4, "lam": 0.003}),
    ],
)
def test_an_edited_run_is_the_one_that_python_makes_on_release(redo, query, values):
    s, run = fit(f"{SMALL}&{query}")
    edited = fitted(f"{SMALL}&{query}&{urlencode(values)}")
    answer, scores = redo(s, run, values), measure(edited.problem, edited.path.weights)
    assert_same(answer, edited)
    expected = {"train_accuracy": scores.training, "test_accuracy": scores.test, "test_loss": scores.test_loss}
    for name, values in (expected | {"mistakes": scores.mistakes.ravel()}).items():
        assert answer[name] == pytest.approx(values, rel=1e-5), name


@pytest.mark.parametrize(
    "query",
    [
        "",
        "scale=on",
        "scale=on&start=1,2,-1",
        "scale=on&model=kernel",
        "model=poly&scale=on",
        "data=blobs&classes=3&model=poly",
        "model=network&hidden=3&scale=on",
        "data=wave&model=network&hidden=2&scale=on&start=0.1,0.5,-0.2,0.3,0.4,1,-1",
    ],
)
def test_a_moved_point_gives_the_run_that_python_makes_on_release(redo, query):
    s, run = fit(f"{SMALL}&{query}")
    rows, released = with_a_point_moved(s, run)
    answer, moved = redo(s, run, rows=rows), fitted(released)
    assert_same(answer, moved)
    if run.problem.is_linear:
        in_own_units = answer["weights"].reshape(-1, 3) @ run.problem.own_units.to_own_units
        assert in_own_units == pytest.approx(moved.path.weights @ moved.problem.own_units.to_own_units)


@pytest.mark.parametrize(
    "query, key, value",
    [
        *(("data=moons&model=kernel", "lam", lam) for lam in (0, 0.03, 3)),
        *(("data=stretched", "lam", lam) for lam in (0.03, 3)),
        ("data=moons", "lam", 30),
        ("data=moons&model=kernel&method=momentum&batch=7", "lam", 0.3),
        ("data=wave&model=poly", "lam", 1),
        ("data=moons&model=kernel", "gamma", 30),
        ("data=moons&model=kernel&form=columns&penalty=l1", "gamma", 0.1),
        ("data=moons&model=kernel&kernel=poly", "rows", None),
        ("data=moons&model=kernel&form=columns&n=20", "rows", None),
        ("data=moons&model=poly", "rows", None),
        ("data=moons&cost=squared&loss=sum", "rows", None),
    ],
)
def test_a_suited_eta_follows_a_drag_as_python_suits_it_on_release(redo, query, key, value):
    s, run = fit(query := f"n=60&steps=40&{query}")
    if key == "rows":
        rows, released = with_a_point_moved(s, run)
        answer = redo(s, run, rows=rows)
    else:
        answer, released = redo(s, run, {key: value}), f"{query}&{key}={value}"
    assert s.eta != answer["eta"] == settings(released).eta
    assert_same(answer, fitted(released))


def test_a_network_on_a_standardised_target_reports_in_the_targets_own_units(redo):
    s, run = fit(f"{SMALL}&data=iris&features=all&target=petal_width&model=network&hidden=4")
    answer, model, weights = redo(s, run), run.problem.model, run.path.weights
    assert model.target
    assert_same(answer, run)
    assert answer["coefficients"] == pytest.approx(model.coefficients(weights).ravel())
    found = measure(run.problem, weights)
    for name, values in (("train_error", found.training), ("test_error", found.test), ("test_loss", found.test_loss)):
        assert answer[name] == pytest.approx(values), name


@pytest.mark.parametrize("z", [1e-200, 3e-9, 0.0039, 0.004, -0.7, 2.5, -15.999, 16, 40, -1e9])
def test_the_table_of_tanh_loses_no_digits(redo, z):
    s, run = fit(f"{SMALL}&steps=1&rule={quote(f'w = tanh(0*g + {z})')}")
    assert redo(s, run)["weights"][-1] == pytest.approx(np.tanh(z), rel=1e-15, abs=0)


@pytest.mark.parametrize("query, values", [("eta=0.7", {}), ("", {"eta": 0.7})])
def test_the_users_eta_follows_nothing(redo, query, values):
    kernel = "n=60&steps=40&data=moons&model=kernel"
    answer = redo(*fit(f"{kernel}&{query}"), values | {"lam": 0.3, "gamma": 9})
    assert_same(answer, fitted(f"{kernel}&eta=0.7&lam=0.3&gamma=9"))
