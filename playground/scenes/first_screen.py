"""The plain words and the few numbers that a visitor sees before opening anything."""

from playground.engine.trace import Trace
from playground.runs.scores import Scores
from playground.scenes.model import Readout, by_step, following, track_of

FIT = "The dot is the model: each step downhill on the loss moves the boundary between the two classes."
SURFACES = "Each map is a landscape seen from above, and its dot walks downhill one step at a time."
SURFACES_3D = "Each picture is a landscape, and its dot walks downhill one step at a time."
CURVE = "The dot feels only the slope where it stands, and steps downhill."
RACE = "Each colour is one run: they all leave the same start, and race downhill."
STEP_MAP = "The same descent at many step sizes: drag along η to pick one, and watch its run."
MOMENTUM_MAP = "The same descent at many step sizes, with more and less momentum: click a square to watch its run."
SWEEP = "The best model at each penalty: as the penalty weakens, it follows the training points more closely."


def fit_gauges(path: Trace, scores: Scores) -> list[Readout]:
    gauges = [
        Readout("loss", track_of(path, "losses")),
        Readout("accuracy", by_step(scores.train_accuracy, following(path, "train_accuracy")), "percent"),
    ]
    if scores.test_accuracy is not None:
        gauges.append(
            Readout("test accuracy", by_step(scores.test_accuracy, following(path, "test_accuracy")), "percent")
        )
    return gauges
