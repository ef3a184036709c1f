"""Every setting: its public key, default, range, label, and when it applies."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from playground.common.errors import InputError, quoted
from playground.data.built_in import BUILT_IN
from playground.data.dataset import MAX_ROWS, Dataset
from playground.data.generators import GENERATORS
from playground.data.points import MOST_DRAWN_CLASSES
from playground.maths.descent.methods import METHODS, PLAIN, TYPED_METHOD, method_named
from playground.maths.descent.optimiser import EtaChanges
from playground.maths.descent.schedules import CONSTANT, SCHEDULES, TYPED_SCHEDULE, schedule_named
from playground.maths.models.baselines import BASELINES
from playground.maths.models.costs import COSTS, FOR_CLASSES, PENALTIES, USUAL_PENALTY
from playground.maths.models.kernels import KERNELS
from playground.maths.models.layers import ACTIVATIONS, USUAL_ACTIVATION
from playground.maths.models.model import MODELS, PLAINEST_MODEL
from playground.maths.surfaces.named import CURVES, TITLES
from playground.settings.goals import Condition, Goal
from playground.settings.kinds import (
    Box,
    Choice,
    Choices,
    Drawing,
    EtaSteps,
    Kind,
    LayerSizes,
    Lines,
    Number,
    Numbers,
    Switch,
    Text,
    decades,
    evenly,
)

T = TypeVar("T")
Applies = Callable[["Settings"], bool]
# For each run of a race, the settings in which it differs.
RaceChanges = tuple[tuple[tuple[str, Any], ...], ...]

MAX_STEPS = 20_000
MAX_RACE_RUNS = 4
MOST_TYPED_WEIGHTS = 5_001
SCHEDULE_KEYS = ("schedule", "rate", "decay", "armijo", "shrink")
METHOD_KEYS = ("method", "rule", "beta", "beta1", "beta2")
CONSTANT_KEYS = (*SCHEDULE_KEYS[2:], *METHOD_KEYS[2:])
DESCENT_KEYS = ("eta", *SCHEDULE_KEYS, "eta_after", *METHOD_KEYS, "batch", "jitter", "steps", "tol")
MODEL_KEYS = (
    "model",
    "kernel",
    "gamma",
    "degree",
    "form",
    "hidden",
    "activation",
    "bias",
    "cost",
    "loss",
    "penalty",
    "lam",
)
CHOICE_KEYS = ("x1", "x2", "label", "positive", "negative", "features", "target")
COLUMN_KEYS = (*CHOICE_KEYS, "decimal", "missing")
PICTURE_KEYS = ("across", "up")
RACE_KEYS = DESCENT_KEYS + MODEL_KEYS
# These have their sliders in the player.
SLIDER_KEYS = ("eta", "beta", "lam", "gamma", "threshold")
# Giving a typed formula chooses the entry that takes it.
TYPED = {"rule": ("method", TYPED_METHOD), "rate": ("schedule", TYPED_SCHEDULE)}
# A comma or semicolon inside a formula or a list ends nothing, unless a key or another separator follows.
RACE_PART = re.compile(
    rf"\s*(?:rule|rate|eta_after|hidden|activation)\s*:(?:[^,;]|[,;](?!\s*(?:{'|'.join(RACE_KEYS)})\s*:|[,;]|$))*|[^,;]+|;"
)
START_WORDS = {"zero": "Zero", "random": "Random in [−0.5, 0.5)", "positive": "Random in [0, 1)"}
PLANES = {name: title for name, title in TITLES.items() if name not in CURVES}
DATA_TITLES = {name: entry.title for entries in (GENERATORS, BUILT_IN) for name, entry in entries.items()} | {
    "file": "Your file…",
    "drawn": "Draw your own…",
}


@dataclass(frozen=True)
class Setting:
    kind: Kind
    label: str
    applies: Applies
    help: str


def setting(default: T, kind: Kind, label: str, applies: Applies, help: str = "") -> T:
    return field(default=default, metadata={"setting": Setting(kind, label, applies, help)})


def titled(entries: dict[str, Any]) -> Choice:
    return Choice({name: entry.title for name, entry in entries.items()})


@dataclass(frozen=True)
class RaceRuns(Kind):
    """`eta:0.1;eta:2,schedule:sqrt` is a race of two runs."""

    def parse(self, text: str) -> RaceChanges:
        runs: list[dict[str, Any]] = [{}] if text else []
        for part in RACE_PART.findall(text):
            if part != ";":
                runs[-1].update([self._change(part)])
            elif len(runs) < MAX_RACE_RUNS:
                runs.append({})
            else:
                raise InputError(f"must list at most {MAX_RACE_RUNS} runs")
        return tuple(tuple(with_implied(run).items()) for run in runs)

    def format(self, value: RaceChanges) -> str:
        # A lone comma keeps one unchanged run from reading back as no runs.
        return ";".join(",".join(f"{k}:{TABLE[k].kind.format(v)}" for k, v in run) or "," for run in value)

    def _change(self, text: str) -> tuple[str, Any]:
        key, _, value = (part.strip() for part in text.partition(":"))
        if key not in RACE_KEYS:
            raise InputError(
                "must list model or descent settings for each run, such as eta:0.1;eta:2,schedule:sqrt, "
                f"and {quoted(key)} is not one"
            )
        try:
            return key, TABLE[key].kind.parse(value)
        except InputError as error:
            raise InputError(f"has a run whose {key} {error}") from None


@dataclass(frozen=True)
class ControlKeys(Kind):
    """Keys of the controls to show; `none` shows none, and nothing leaves the page whole."""

    def parse(self, text: str) -> tuple[str, ...]:
        keys = tuple(dict.fromkeys(key.strip().lower() for key in text.split(",") if key.strip()))
        for key in keys:
            if key not in TABLE and key != "none":
                raise InputError(f"must list settings, and {quoted(key)} is not one")
        return keys


def always(s: "Settings") -> bool:
    return True


def on_surface(s: "Settings") -> bool:
    return s.page == "surfaces" or (comparing_descents(s) and s.on == "surface")


def on_data(s: "Settings") -> bool:
    return not on_surface(s)


def racing(s: "Settings") -> bool:
    return s.page == "compare" and s.compare == "race"


def comparing_descents(s: "Settings") -> bool:
    """In a way that suits a surface too."""
    return s.page == "compare" and s.compare not in ("sweep", "seeds")


def restarting(s: "Settings") -> bool:
    return s.page == "compare" and s.compare == "seeds"


def exploring(s: "Settings") -> bool:
    return s.page == "surfaces"


def on_curve(s: "Settings") -> bool:
    one_number = isinstance(s.start, tuple) and len(s.start) == 1
    return on_surface(s) and (s.surface in CURVES or (s.surface == "custom" and one_number))


def over_plane(s: "Settings") -> bool:
    return exploring(s) and not on_curve(s)


def flat(s: "Settings") -> bool:
    return over_plane(s) and s.look == "contour"


def generated(s: "Settings") -> bool:
    return on_data(s) and s.data in GENERATORS


def generated_classes(s: "Settings") -> bool:
    return generated(s) and not has_target(s)


def counts_classes(s: "Settings") -> bool:
    """The `classes` setting says how many there are."""
    return has_classes(s) and (s.data == "drawn" or bool(s.data in GENERATORS and GENERATORS[s.data].many))


def has_classes(s: "Settings") -> bool:
    return on_data(s) and not has_target(s)


def has_many_classes(s: "Settings") -> bool:
    """Of a table, once its columns are chosen: with two classes, one of them is named as the positive one."""
    if counts_classes(s):
        return s.classes > 2
    return has_classes(s) and s.data not in GENERATORS and not (s.positive or s.negative)


def has_two_classes(s: "Settings") -> bool:
    return has_classes(s) and not has_many_classes(s)


def has_columns(s: "Settings") -> bool:
    return on_data(s) and s.data not in GENERATORS


def has_target(s: "Settings") -> bool:
    """The data has a number to predict, and no classes."""
    return on_data(s) and bool(GENERATORS[s.data].target if s.data in GENERATORS else s.target.strip())


def projected(s: "Settings") -> bool:
    return has_columns(s) and bool(s.features) and not has_target(s)


def own_data(s: "Settings") -> bool:
    return on_data(s) and s.data in ("file", "drawn")


def from_file(s: "Settings") -> bool:
    return on_data(s) and s.data == "file"


def own_table(s: "Settings") -> bool:
    """Real measurements, and not points made up on a plane. A drawing keeps the names of its table, if any."""
    named = s.data == "drawn" and bool(s.features or s.x1 not in ("", Dataset.features[0]))
    return on_data(s) and (s.data in ("file", *BUILT_IN) or named)


def own_pair(s: "Settings") -> bool:
    return own_data(s) and not s.features.strip()


def own_classes(s: "Settings") -> bool:
    """Two classes can be named. Of a built-in table they choose the rows, even where a number is predicted."""
    if on_data(s) and s.data in BUILT_IN:
        return True
    return own_data(s) and has_classes(s) and not (s.data == "drawn" and has_many_classes(s))


def of_the_model(key: str) -> Applies:
    """A model's entry lists its own settings, and a kernel's formula says whether it has a degree."""

    def applies(s: "Settings") -> bool:
        keys = (*MODELS[s.model].keys, *MODELS[s.model].layer_keys)
        return (
            on_data(s)
            and key in keys
            and (key != "degree" or "kernel" not in keys or key in KERNELS[s.kernel].tree.names)
        )

    return applies


def weight_a_row(s: "Settings") -> bool:
    return on_data(s) and MODELS[s.model].weight_a_row


def has_layers(s: "Settings") -> bool:
    return on_data(s) and bool(MODELS[s.model].layer_keys)


def descending(s: "Settings") -> bool:
    return s.page != "compare" or s.compare != "sweep"


def one_eta(s: "Settings") -> bool:
    return (s.page != "compare" or racing(s) or restarting(s)) and "eta" in _schedule_reads(s)


def in_lesson(s: "Settings") -> bool:
    return bool(s.lesson)


def outside_lessons(s: "Settings") -> bool:
    return not s.lesson


def judgeable(s: "Settings") -> bool:
    """A map or a sweep has no one run to hold to a goal."""
    return not s.lesson and (s.page in ("fit", "surfaces") or racing(s))


def is_exercise(s: "Settings") -> bool:
    return outside_lessons(s) and bool(s.title or s.task or (s.goal and judgeable(s)))


def is_fixed(s: "Settings") -> bool:
    """An exercise that names its controls holds everything else still, so nothing is suited to a change."""
    return is_exercise(s) and bool(s.show)


def read_by_formulas(key: str) -> Applies:
    """A constant applies where the method's or the schedule's formula names it."""

    def applies(s: "Settings") -> bool:
        try:
            return descending(s) and key in method_named(s.method, s.rule).reads | _schedule_reads(s)
        except InputError:
            return descending(s) and key in METHOD_KEYS

    return applies


def _schedule_reads(s: "Settings") -> frozenset[str]:
    try:
        return schedule_named(s.schedule, s.rate).reads
    except InputError:
        return frozenset(["eta"])


def showing(name: str) -> Applies:
    return lambda s: on_surface(s) and (s.surface == name or (over_plane(s) and s.versus == name))


@dataclass(frozen=True)
class Settings:
    """The state of one page. Keys and their words are public: links and scripts depend on them."""

    page: str = "fit"
    # In a lesson, the keys that the student may change; the lesson fixes the rest.
    adjustable: tuple[str, ...] = ()
    # The keys that are left to the app, and those of them that still wait for a value. See defaults.py.
    auto: frozenset[str] = frozenset()
    pending: frozenset[str] = frozenset()

    data: str = setting("blobs", Choice(DATA_TITLES), "Data", on_data)
    n: int = setting(200, Number(2, MAX_ROWS, decades(1, 5), whole=True), "Points", generated)
    noise: float = setting(0.25, Number(0, 10, evenly(0, 1, 0.05)), "Noise", generated)
    classes: int = setting(2, Number(2, MOST_DRAWN_CLASSES, evenly(2, 6, 1), whole=True), "Classes", counts_classes)
    balance: float = setting(
        0.5, Number(0, 1, evenly(0.05, 0.95, 0.05)), "Share of class +1", lambda s: generated(s) and has_two_classes(s)
    )
    flip: float = setting(0.0, Number(0, 1, evenly(0, 0.5, 0.01)), "Share of labels flipped", generated_classes)
    seed: int = setting(0, Number(0, 2**32 - 1, whole=True), "Seed", always)
    test: float = setting(
        0.2,
        Number(0, 0.95, evenly(0, 0.9, 0.05)),
        "Share held out",
        lambda s: on_data(s) and s.data != "drawn",
    )
    scale: bool = setting(False, Switch(), "Standardise features", on_data)
    features: str = setting("", Text(20_000), "Features", has_columns)
    target: str = setting("", Text(), "Number to predict", has_columns)
    across: str = setting("", Text(), "Feature drawn across", projected)
    up: str = setting("", Text(), "Feature drawn upwards", projected)
    x1: str = setting("", Text(), "First feature", own_pair)
    x2: str = setting("", Text(), "Second feature", own_pair)
    label: str = setting("", Text(), "Label", lambda s: from_file(s) and own_classes(s))
    positive: str = setting("", Text(), "Positive class", own_classes)
    negative: str = setting("", Text(), "Negative class", own_classes)
    class_names: str = setting("", Text(20_000), "Names of the classes", lambda s: counts_classes(s) and own_data(s))
    decimal: str = setting(
        "auto", Choice({"auto": "As the file suggests", "point": "Point", "comma": "Comma"}), "Decimal mark", from_file
    )
    missing: str = setting("", Text(), "Values that mean “missing”", from_file, "Split by commas, such as `9999,-1`.")
    points: str = setting("", Drawing(), "Drawing", lambda s: on_data(s) and s.data == "drawn")

    model: str = setting(PLAINEST_MODEL, titled(MODELS), "Model", on_data)
    kernel: str = setting("rbf", titled(KERNELS), "Kernel", of_the_model("kernel"))
    gamma: float = setting(1.0, Number(1e-9, 1e9, decades(-2, 3)), "Kernel γ", of_the_model("gamma"))
    # None leaves it to the model.
    degree: int | None = setting(
        None,
        Number(1, 10, evenly(1, 10, 1), whole=True),
        "Degree",
        of_the_model("degree"),
        "The highest power of the features that the model is given.",
    )
    form: str = setting(
        "rkhs",
        Choice({"rkhs": "RKHS", "columns": "Columns"}),
        "Kernel form",
        of_the_model("form"),
        "RKHS penalises αᵀKα. Columns treats each column of K as a feature and penalises ‖v‖².",
    )
    hidden: tuple[int, ...] = setting(
        (8, 8),
        LayerSizes(),
        "Units in each hidden layer",
        of_the_model("hidden"),
        "`8,4` is a layer of 8, then one of 4.",
    )
    activation: str = setting(
        USUAL_ACTIVATION,
        Text(300),
        "Activation",
        of_the_model("activation"),
        f"One of {', '.join(ACTIVATIONS)}, or type a formula in z, such as `max(z, 0.1*z)`.",
    )
    bias: str = setting("free", Choice({"free": "Free", "penalised": "Penalised", "none": "None"}), "Bias", on_data)
    cost: str = setting(FOR_CLASSES, titled(COSTS), "Cost of a mistake", on_data)
    penalty: str = setting(USUAL_PENALTY, titled(PENALTIES), "Penalty on the weights", on_data)
    baselines: tuple[str, ...] = setting(
        (), Choices(titled(BASELINES).options), "Compare with", lambda s: s.page == "fit" and has_two_classes(s)
    )
    judge: bool = setting(False, Switch(), "Judge the classifier", lambda s: has_classes(s) and s.page != "check")
    threshold: float = setting(
        0.5,
        Number(1e-9, 1 - 1e-9, evenly(0.01, 0.99, 0.01)),
        "Threshold",
        lambda s: has_two_classes(s) and COSTS[s.cost].gives_probabilities and s.page != "check",
    )
    loss: str = setting("mean", Choice({"mean": "Mean", "sum": "Sum"}), "Loss over the rows", on_data)
    lam: float = setting(
        0.01,
        Number(1e-12, 1e9, (0, *decades(-6, 2)), or_zero=True),
        "Penalty λ",
        lambda s: on_data(s) and descending(s),
    )

    eta: float = setting(0.5, Number(1e-9, 1e9, decades(-4, 3, (1, 1.5, 2, 3, 5, 7))), "Step size η", one_eta)
    schedule: str = setting(CONSTANT, titled(SCHEDULES), "Schedule", descending)
    rate: str = setting(
        "eta",
        Lines(300),
        "Step size at step k",
        lambda s: descending(s) and s.schedule == TYPED_SCHEDULE,
        "A formula in eta, k (this step) and T (the last). To warm up over 20 steps: `eta*min(1, k/20)`.",
    )
    decay: float = setting(
        0.99,
        Number(1e-6, 1, (0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999, 1)),
        "Decay a step",
        read_by_formulas("decay"),
    )
    armijo: float = setting(
        1e-4, Number(1e-9, 0.99, (1e-4, 0.01, 0.1, 0.3, 0.5)), "Share of the promised fall", read_by_formulas("armijo")
    )
    shrink: float = setting(0.5, Number(0.01, 0.99, evenly(0.1, 0.9, 0.1)), "Shrink by", read_by_formulas("shrink"))
    eta_after: EtaChanges = setting(
        (),
        EtaSteps(MAX_STEPS),
        "Change η later",
        one_eta,
        "`120:0.1` makes η 0.1 after step 120. Split several with `;`.",
    )
    steps: int = setting(
        300, Number(1, MAX_STEPS, (*decades(0, 4, (1, 2, 3, 5)), MAX_STEPS), whole=True), "Steps", descending
    )
    tol: float = setting(
        1e-4,
        Number(1e-30, 1e9, (0, *decades(-10, -1, (1,))), or_zero=True),
        "Stop when ‖∇F‖ is below",
        descending,
    )
    start: tuple[float, ...] | str = setting(
        "zero",
        Numbers(
            range(1, MOST_TYPED_WEIGHTS + 1), "zero, random, positive, or weights such as 0,-3,3", tuple(START_WORDS)
        ),
        "Start",
        lambda s: descending(s) and not restarting(s),
    )
    restart: int = setting(
        0,
        Number(0, 2**32 - 1, whole=True),
        "Which random start",
        lambda s: on_data(s) and TABLE["start"].applies(s) and s.start in ("random", "positive"),
        "Another number draws other starting weights, and keeps the data.",
    )
    method: str = setting(PLAIN, titled(METHODS), "Method", descending)
    rule: str = setting(
        METHODS[PLAIN].formula,
        Lines(600),
        "Your rule",
        lambda s: descending(s) and s.method == TYPED_METHOD,
        "Lines run in order at each step. `w` is the weights, `g` the gradient, `eta` the step size and `k` the step. "
        "A name of your own starts at 0 and is remembered. Sign descent is `w = w - eta*sign(g)`.",
    )
    beta: float = setting(
        0.9,
        Number(0, 0.9999, (*evenly(0, 0.95, 0.05), 0.99)),
        "Momentum β",
        lambda s: read_by_formulas("beta")(s) and (s.page, s.compare) != ("compare", "beta"),
    )
    beta1: float = setting(
        0.9, Number(0, 0.9999, (*evenly(0, 0.9, 0.1), 0.95, 0.99)), "Gradient's memory β₁", read_by_formulas("beta1")
    )
    # None leaves it to the method.
    beta2: float | None = setting(
        None, Number(0, 0.999999, (0, 0.5, 0.9, 0.99, 0.999, 0.9999)), "Size's memory β₂", read_by_formulas("beta2")
    )
    jitter: float = setting(
        0.0, Number(0, 1e6, (0, *decades(-2, 1))), "Noise in the gradient σ", lambda s: on_surface(s) and descending(s)
    )
    batch: int = setting(
        0,
        Number(0, MAX_ROWS, (0, *(2**power for power in range(11))), whole=True),
        "Rows a step",
        lambda s: on_data(s) and descending(s),
    )

    surface: str = setting("bowl", Choice(TITLES), "Surface", on_surface)
    versus: str = setting("none", Choice({"none": "Nothing", **PLANES}), "Beside it", over_plane)
    formula: str = setting(
        "x^2 + 3sin(xy) + y^2",
        Text(2_000),
        "f(x, y) =",
        showing("custom"),
        "Type it as a textbook prints it. A formula in x alone, with one number as its start, is drawn as a curve.",
    )
    condition: float = setting(10.0, Number(1, 1e4, decades(0, 4)), "Condition number", showing("valley"))
    view: tuple[float, ...] = setting(
        (), Box(), "View: left, right, bottom, top", lambda s: on_surface(s) or s.data == "drawn"
    )
    look: str = setting("contour", Choice({"contour": "Contour", "3d": "3-D"}), "Look", over_plane)
    chord: bool = setting(
        False, Switch(), "Test convexity with a chord", lambda s: flat(s) or (s.page == "fit" and has_layers(s))
    )
    ends: tuple[float, ...] = setting(
        (),
        Numbers(range(0, 5, 4), "two points, such as -1,0,1,1"),
        "The two points: x, y, x, y",
        lambda s: (flat(s) and s.chord) or in_lesson(s),
    )
    hessian: bool = setting(False, Switch(), "Show the Hessian's axes", flat)
    everywhere: bool = setting(False, Switch(), "Start everywhere", flat)

    compare: str = setting(
        "race",
        Choice({"race": "Race", "map": "Every η", "beta": "Every η and β", "sweep": "Every λ", "seeds": "Many starts"}),
        "Compare",
        lambda s: s.page == "compare",
    )
    on: str = setting("data", Choice({"data": "Data", "surface": "A surface"}), "Run on", comparing_descents)
    folds: int = setting(
        5, Number(2, 20, (2, 3, 5, 10, 20), whole=True), "Folds of the cross-validation", lambda s: not descending(s)
    )
    runs: RaceChanges = setting((), RaceRuns(), "Runs", racing)

    lesson: int = setting(0, Number(1, 999, whole=True), "Lesson", in_lesson)
    screen: int = setting(1, Number(1, 9, whole=True), "Screen", in_lesson)
    steepness: float = setting(
        1.0, Number(0.01, 100, (0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8)), "Steepness ‖w‖", in_lesson
    )
    sigma: float = setting(3.0, Number(0.01, 100, decades(-1, 1, (1, 1.5, 2, 3, 5, 7))), "Prior σ", in_lesson)
    correlation: float = setting(0.0, Number(0, 0.95, evenly(0, 0.9, 0.1)), "Correlation ρ", in_lesson)
    shared: bool = setting(True, Switch(), "Classes share variances", in_lesson)

    title: str = setting("", Text(120), "Title", outside_lessons)
    task: str = setting("", Text(1_000), "Task", outside_lessons)
    goal: tuple[Condition, ...] = setting(
        (),
        Goal(),
        "Goal",
        judgeable,
        "Conditions split by `;`. Each is `converged`, or `steps`, `loss`, `train_accuracy`, `test_accuracy`, "
        "`precision`, `recall` or `auc` with `<=` or `>=` and a number.",
    )
    hints: bool = setting(
        True,
        Switch(),
        "Show hints",
        outside_lessons,
        "The advice, the marks on the optimum, and the limits on the step size.",
    )

    step: int | None = setting(None, Number(0, MAX_STEPS, whole=True), "Step", always)
    dial: int | None = setting(None, Number(0, MAX_STEPS, whole=True), "Dial", always)
    speed: float = setting(20.0, Number(0.1, 10_000), "Steps a second", always)
    classroom: bool = setting(False, Switch(), "Classroom mode", always)
    show: tuple[str, ...] = setting((), ControlKeys(), "Controls to show", always)


TABLE: dict[str, Setting] = {entry.name: entry.metadata["setting"] for entry in fields(Settings) if entry.metadata}
# These change how a run is shown, not the run.
VIEWING_KEYS = ("step", "dial", "speed", "classroom", "show", "title", "task", "goal")
# Nor do these change the run, though they change what is drawn.
LOOK_KEYS = (
    *VIEWING_KEYS,
    *PICTURE_KEYS,
    "hints",
    "view",
    "versus",
    "look",
    "chord",
    "ends",
    "hessian",
    "everywhere",
    "baselines",
    "judge",
)


def value_of(s: Settings, key: str) -> Any:
    """A setting's value, with the model's own degree and the method's own β₂ where none is given."""
    if key == "degree":
        return s.degree or MODELS[s.model].degree
    if key != "beta2" or s.beta2 is not None:
        return getattr(s, key)
    try:
        return method_named(s.method, s.rule).beta2
    except InputError:
        return METHODS[s.method].beta2


def with_implied(given: Mapping[str, Any]) -> dict[str, Any]:
    return {**dict(choice for key, choice in TYPED.items() if key in given), **given}


def race_settings(s: Settings) -> list[Settings]:
    return [replace(s, **dict(changes), auto=s.auto.difference(dict(changes))) for changes in s.runs]


def each_run(s: Settings) -> list[Settings]:
    return race_settings(s) if racing(s) and s.runs else [s]


def applies_to_any_run(s: Settings, key: str) -> bool:
    """A race's runs may switch on what the shared settings leave off, such as a kernel's γ."""
    return any(map(TABLE[key].applies, [s, *each_run(s)]))


def showable(s: Settings) -> list[str]:
    """The keys that `show` can usefully name on this page."""
    if s.lesson:
        return [key for key in s.adjustable if TABLE[key].applies(s)]
    elsewhere = (*VIEWING_KEYS, *COLUMN_KEYS, *PICTURE_KEYS, "class_names", "runs", "lesson", "screen", "hints")
    # Points are drawn on the plot, whatever the data.
    return [
        key
        for key, entry in TABLE.items()
        if key not in elsewhere and (entry.applies(s) or (key == "points" and s.page == "fit"))
    ]
