"""The run that the Fit page opens on, and its one-click examples."""

from dataclasses import dataclass

from playground.engine.verdicts import Status

# A start on the wrong side, so that the boundary has somewhere to travel from.
START = "start=0,-2.5,-3"
OPENING_ETA = 0.3
OPENING = f"{START}&eta={OPENING_ETA}"


@dataclass(frozen=True)
class Example:
    """`query` is a link's; `status` is the verdict that the name promises."""

    query: str
    status: Status


EXAMPLES = {
    "Just right": Example(OPENING, "converged"),
    "Tiny steps": Example(f"{START}&eta=0.01", "descending"),
    "Huge steps": Example(f"{START}&eta=16&steps=100&speed=5", "oscillating"),
    "Rescued": Example(f"{START}&eta=16&schedule=sqrt&speed=5", "converged"),
    "Blow-up": Example(f"{START}&eta=2.2&lam=0.5&speed=5", "diverged"),
    "Momentum": Example(f"{START}&method=momentum&eta=0.2", "converged"),
    "Noisy steps": Example(f"{START}&batch=2&eta=0.7", "oscillating"),
    "No minimum": Example(f"{START}&data=separable&lam=0&eta=2&steps=1000&speed=60", "no_minimum"),
    "Curved": Example("data=circles&model=kernel&lam=0.001&gamma=2&eta=6&start=random", "converged"),
    "Overfit": Example(
        "data=moons&flip=0.15&test=0.5&model=kernel&gamma=20&lam=0.00001&eta=30&steps=3000&speed=240",
        "converged",
    ),
}
