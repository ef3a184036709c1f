"""Watch gradient descent train a classifier. These names are public; the submodules are not."""

from playground.api import FitResult, Result, fit, surface
from playground.errors import InputError

__all__ = ["FitResult", "InputError", "Result", "fit", "surface"]
