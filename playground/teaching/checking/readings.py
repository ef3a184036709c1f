"""The ways in which right code may differ: its conventions, and the settings that its author did not give."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from playground.common.arrays import Array, Indices, Mask
from playground.common.errors import InputError
from playground.common.estimates import Effort
from playground.data.dataset import Dataset
from playground.maths.descent.methods import METHODS, TYPED_METHOD
from playground.maths.descent.optimiser import Optimiser
from playground.maths.descent.schedules import SCHEDULES
from playground.maths.models.costs import COSTS, PENALTIES
from playground.maths.models.layers import ACTIVATIONS
from playground.maths.models.model import Model, build_model
from playground.maths.models.objective import DataObjective
from playground.maths.models.problem import FitProblem
from playground.settings.table import Settings, value_of
from playground.studies.inputs.translation import build_optimiser, build_start, data_term, outputs_of
from playground.teaching.checking.iterates import Iterates

FIRST_ROWS = 7
# Parts of a method's rule, as others write them.
OTHER_FORMS = {
    "You add 1e-8 under the square root, which is fine.": ((") + 1e-8", " + 1e-8)"),),
    "Your velocity has η inside it, a usual form of momentum.": (("v + g;", "v + eta*g;"), ("w - eta*v", "w - v")),
    "Your velocity takes (1 − β) of each gradient, a usual form of momentum.": (("v + g;", "v + (1 - beta)*g;"),),
}
# From a layer's biases and its other weights, each with a row for a unit, to the two parts that are printed.
LAYOUTS: dict[str, Callable[[Indices, Indices], tuple[Indices, Indices]]] = {
    "Your bias is in the last column": lambda b, w: (np.hstack([w, b]), b[:0]),
    "Your biases come after the other weights": lambda b, w: (w, b),
    "Your biases come before the other weights": lambda b, w: (b, w),
    "Your weights go input by input": lambda b, w: (b, w.T),
    "Your weights go input by input, with the biases last": lambda b, w: (w.T, b),
}
RESCALINGS: dict[str, Callable[[Array], Array]] = {
    "(x − min)/(max − min)": lambda x: (x - x.min(axis=0)) / np.ptp(x, axis=0),
    "(x − mean)/(max − min)": lambda x: (x - x.mean(axis=0)) / np.ptp(x, axis=0),
    "x/max": lambda x: x / np.abs(x).max(axis=0),
}


@dataclass(frozen=True, eq=False)
class Reading:
    """One guess at what the code was meant to do. `problem` is as it was asked for, and `s` and `dataset` as guessed.

    `s.auto` holds the keys that were not given. `remarks` tell of conventions that no setting names.
    """

    problem: FitProblem
    s: Settings
    dataset: Dataset
    iterates: Iterates
    remarks: tuple[str, ...] = ()
    # In how many ways it differs from the plainest reading.
    deviations: int = 0

    # For each printed column, its place among the model's weights.
    order: tuple[int, ...] = ()
    own_units: bool = False
    sample_spread: bool = False
    # 2 for a square with no ½.
    doubling: int = 1
    # Whether the Hessian and a line search's loss share the gradient's mistakes.
    consistent: bool = True

    def but(self, remark: str = "", /, **settings: Any) -> "Reading":
        remarks = self.remarks + (remark,) * bool(remark)
        return replace(self, s=replace(self.s, **settings), remarks=remarks, deviations=self.deviations + 1)

    def gave(self, key: str) -> bool:
        return key not in self.s.auto

    @property
    def size(self) -> int:
        return len(self.problem.objective.lam)

    @property
    def n(self) -> int:
        return len(self.problem.objective.y)

    @cached_property
    def is_dense(self) -> bool:
        """Whether the first steps were all printed."""
        return bool(self.iterates.gaps[:2].max() == 1)

    @cached_property
    def first_rows(self) -> Iterates:
        """Enough for a first look."""
        first = self.iterates.first(FIRST_ROWS)
        return first.first(1 + int(np.append(first.gaps > 1, True).argmax())) if self.is_dense else first

    @property
    def penalised(self) -> bool:
        return self.s.lam > 0 or not self.gave("lam")

    @property
    def scale_is_known(self) -> bool:
        """Otherwise a factor on the gradient is only another η and λ."""
        return self.gave("eta") or (self.gave("lam") and self.s.lam > 0)

    @property
    def stretch(self) -> int:
        """How many times longer the steps are for a square with no ½."""
        return 1 if self.optimiser.method.ignores_scale or self.optimiser.method.uses_hessian else self.doubling

    @property
    def has_length(self) -> bool:
        """Whether the schedule depends on the number of steps."""
        return "T" in self.optimiser.schedule.reads

    @cached_property
    def objective(self) -> DataObjective:
        """Without the penalty."""
        objective = data_term(self.s, self.dataset)
        if self.sample_spread:
            is_constant = np.arange(objective.phi.shape[1]) < self.problem.features.bias
            objective = replace(objective, phi=objective.phi * np.where(is_constant, 1, np.sqrt(1 - 1 / self.n)))
        return replace(objective, c=objective.c * self.doubling, weight_cost=PENALTIES[self.s.penalty])

    @cached_property
    def optimiser(self) -> Optimiser:
        return build_optimiser(self.s, self.problem)

    @cached_property
    def effort(self) -> Effort:
        return self.optimiser.effort(1, convex=True)

    @cached_property
    def is_bias(self) -> Mask:
        return self.problem.model.layers.is_bias(self.problem.features.size)

    @property
    def is_network(self) -> bool:
        return bool(self.problem.model.layers.hidden)

    @property
    def model(self) -> Model:
        return build_model(self.dataset, replace(self.problem.choices, scale=self.s.scale))

    @cached_property
    def to_model(self) -> Array:
        """The matrix that takes a printed row to the model's weights."""
        matrix = np.eye(self.size)
        if self.own_units:
            matrix = np.linalg.inv(self.model.to_typed(matrix)).astype(float)
        return matrix[list(self.order)] if self.order else matrix

    @cached_property
    def to_printed(self) -> Array:
        return np.linalg.inv(self.to_model).astype(float) if self.own_units else self.to_model.T


def _layouts(r: Reading) -> Iterator[Reading]:
    """Each layer's weights may go unit by unit or input by input, with its biases first, last or apart."""
    layers = r.problem.model.layers.matrices(np.arange(r.size), r.problem.features.size)
    bias, orders = int(r.problem.features.bias), {}
    for words, arrange in LAYOUTS.items():
        orders[words] = np.concatenate([np.append(*arrange(layer[:, :bias], layer[:, bias:])) for layer in layers])
    for words, order in list(orders.items()):
        orders[f"{words}, and all biases follow all weights"] = order[np.argsort(r.is_bias[order], kind="stable")]
    seen = {tuple(range(r.size))}
    for words, order in orders.items():
        if (places := tuple(order.tolist())) not in seen:
            seen.add(places)
            yield replace(r.but(f"{words}, which is a convention and no mistake."), order=places)


def _units(r: Reading) -> Iterator[Reading]:
    if r.s.scale:
        yield replace(r.but("Your weights are in the data's own units."), own_units=True)


def _spread(r: Reading) -> Iterator[Reading]:
    if r.s.scale and not r.sample_spread:
        yield replace(r.but("You standardise with n − 1 in the standard deviation, which is fine."), sample_spread=True)


def _start(r: Reading) -> Iterator[Reading]:
    if r.is_network and not r.gave("start"):
        return
    start = build_start(r.s).weights(r.problem) @ r.to_printed
    if r.iterates.may_lack_start and (np.abs(start - r.iterates.rows[0]) > r.iterates.rounding[0]).any():
        later = r.but("Your first row comes after a step, so the start was added.")
        yield replace(later, iterates=r.iterates.after(start))


def _length(r: Reading) -> Iterator[Reading]:
    if r.has_length:
        yield r.but("The schedule's T was taken to be your last step.", steps=max(int(r.iterates.steps[-1]), 1))


def _positive_class(r: Reading) -> Iterator[Reading]:
    if not (r.dataset.target or r.dataset.has_many_classes or r.gave("positive")):
        negative, positive = r.dataset.classes
        swapped = replace(r.dataset, y=1 - r.dataset.y, classes=(positive, negative))
        yield replace(r.but(positive=negative, negative=r.s.negative and positive), dataset=swapped)


def _summed(r: Reading) -> Iterator[Reading]:
    if r.scale_is_known and not r.gave("loss"):
        yield r.but(loss="sum")


def _no_half(r: Reading) -> Iterator[Reading]:
    if r.scale_is_known and COSTS[r.s.cost].fits_numbers:
        yield replace(r.but(), doubling=2)


def _penalised_bias(r: Reading) -> Iterator[Reading]:
    if r.penalised and r.s.bias == "free" and not r.gave("bias"):
        yield r.but(bias="penalised")


def _forms(r: Reading) -> Iterator[Reading]:
    formula = r.optimiser.method.formula
    if r.optimiser.method.stability and r.optimiser.is_constant and not r.gave("eta"):
        # Every form of momentum is then the usual one, with another η.
        return
    for words, swaps in OTHER_FORMS.items():
        if all(old in formula for old, _ in swaps) and not (r.optimiser.schedule.search or r.s.method == TYPED_METHOD):
            rule = formula
            for old, new in swaps:
                rule = rule.replace(old, new)
            yield r.but(words, method=TYPED_METHOD, rule=rule, beta2=value_of(r.s, "beta2"))


def _consistency(r: Reading) -> Iterator[Reading]:
    if r.consistent and (r.optimiser.method.uses_hessian or r.optimiser.schedule.search):
        yield replace(r.but(), consistent=False)


Convention = Callable[[Reading], Iterator[Reading]]
# Each gives the alternatives to a reading, and they multiply. The slight ones are tried only on a likely loop.
CONVENTIONS: tuple[Convention, ...] = (_layouts, _units, _start, _length, _positive_class, _summed, _no_half, _forms)
SLIGHT_CONVENTIONS: tuple[Convention, ...] = (_spread, _penalised_bias, _consistency)


def with_conventions(plainest: Reading, conventions: tuple[Convention, ...] = CONVENTIONS) -> list[Reading]:
    readings = [plainest]
    for convention in conventions:
        readings += [other for each in readings for other in convention(each)]
    return readings


def other_settings(r: Reading) -> Iterator[Reading]:
    """With one less usual choice, of those that were left open."""
    outputs = r.problem.model.layers.units[-1]
    choices: dict[str, list[Any]] = {
        "scale": [True],
        # Newton's method is over in a few steps, so nobody skips any.
        "method": [name for name, each in METHODS.items() if each.formula and (r.is_dense or not each.uses_hessian)],
        "schedule": [name for name, each in SCHEDULES.items() if each.formula and not (each.search or each.leaps)],
        "cost": []
        if r.dataset.target
        else [name for name in COSTS if outputs_of(replace(r.s, cost=name), r.dataset) == outputs],
        "activation": [*ACTIVATIONS] * r.is_network,
        "penalty": [*PENALTIES] * r.penalised,
    }
    if not (r.gave("scale") or r.s.scale) and np.ptp(r.dataset.x, axis=0).all():
        for words, rescale in RESCALINGS.items():
            rescaled = r.but(f"Your code scales each feature as {words}.", auto=r.s.auto - {"scale"})
            yield replace(rescaled, dataset=replace(r.dataset, x=rescale(r.dataset.x)))
    for key, values in choices.items():
        for value in values if not r.gave(key) else ():
            # Such as Newton's method with a penalty that has corners.
            with suppress(InputError):
                if value != getattr(r.s, key) and (other := r.but(**{key: value})).optimiser:
                    yield other


def unusual_readings(plainest: Reading) -> list[Reading]:
    return [reading for other in other_settings(plainest) for reading in with_conventions(other)]
