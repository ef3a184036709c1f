"""What the descent loop needs from the function that it minimises."""

from typing import Protocol

from playground.arrays import Array


class Objective(Protocol):
    """A function of p weights, evaluated at m points at once: `w` is always (m, p).

    Outside the function's domain the results are NaN or infinite; nothing raises or warns.
    """

    def value(self, w: Array) -> Array:
        """F, of shape (m,)."""

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        """F and ∇F, of shapes (m,) and (m, p)."""

    def hessian(self, w: Array) -> Array:
        """∇²F, of shape (m, p, p)."""
