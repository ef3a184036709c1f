"""A preset step size, shortened where the problem is too steep for it."""

from playground.engine.methods import METHODS
from playground.runs.compare import rounded
from playground.runs.sources import Upload, load_dataset
from playground.runs.translation import build_problem
from playground.settings.presets import presets
from playground.settings.table import Settings

# Choices that make another problem of it, where λ or the noise only adjusts it.
RESHAPING_KEYS = frozenset(["data", "model", "kernel", "form", "degree", "cost", "loss", "scale", "method"])


def stable_preset(s: Settings, upload: Upload) -> float:
    eta = presets(s)["eta"]
    if METHODS[s.method].stability is None:
        return eta
    problem = build_problem(s, load_dataset(s, upload))
    return min(eta, rounded(0.7 * (problem.stable_eta or 2 * problem.classic_eta), 2))
