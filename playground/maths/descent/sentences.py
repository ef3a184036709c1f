"""A verdict in words: a plain headline, the reason, and what to try."""

from collections.abc import Callable, Mapping
from typing import Any

from playground.common.errors import quoted
from playground.common.wording import count, number, percent
from playground.maths.descent.methods import METHODS
from playground.maths.descent.schedules import SCHEDULES
from playground.maths.descent.verdicts import ConstantGuess, Verdict

DESCENDING, CONVERGED = "Still descending {after}{gap}", "Converged {within}"
FLAT = "‖∇F‖ is only {slope}, but "
NO_MINIMUM = {
    "separable": "the training rows can be separated, so with λ = 0 the weights grow for ever",
    "partly_separable": "some of the training rows lie where only one class is found, so with λ = 0 the weights "
    "that pick them out grow for ever",
    "bottomless": "the surface falls without end this way, whatever η is",
    "levels_off": "this way the surface falls ever more gently, towards a height that it never reaches",
}
ADDED_PENALTY = (
    "Some or all of the training rows can be separated, so without a penalty there would be no minimum. "
    "λ = {} is scikit-learn's C = 1"
)
NOISE = {"batch_noise": "each mini-batch pulls its own way", "gradient_noise": "noise pushes each step its own way"}
AT_REST = "the gradient has all but vanished here, but another start may end lower"
# A network that cannot fit its rows, whether or not its gradient has vanished yet.
HALTED = {
    ("linear_activation", ""): (
        "No better than a straight line, {fit}",
        "with a linear activation, any number of layers adds up to one linear model",
    ),
    ("too_few_units", ""): ("Too few units, {fit}", "two other starts did not help much, and a larger network did"),
    ("strong_penalty", ""): ("Held back by the penalty, {fit}", "it keeps the weights too small to bend the model"),
}

# By status, then by cause and case: the headline and the reason.
SENTENCES: dict[str, dict[tuple[str, str], tuple[str, str]]] = {
    "converged": {
        ("minimum", ""): (CONVERGED, "on a convex loss a zero gradient is the global minimum"),
        ("minimum", "start"): (CONVERGED, "the start is already a minimum"),
        ("minimum", "in_view"): (CONVERGED, "this is a minimum, and none in view is lower"),
        ("minimum", "nearby"): (CONVERGED, "nothing nearby is lower, though somewhere further off may be"),
        ("minimum", "guaranteed"): (CONVERGED, "{eta} is below 2/L = {guaranteed_eta}, where every step goes downhill"),
        ("minimum", "stable"): (CONVERGED, "{eta} is below 2/h = {stable_eta}, where the minimum is stable"),
        ("minimum", "lucky"): (CONVERGED, "{eta} is not below 2/h = {stable_eta}, so this start was lucky"),
        ("local_minimum", ""): (
            CONVERGED + " to a local minimum only",
            "the loss is {loss} here and {elsewhere} elsewhere",
        ),
        ("corner", "height"): (
            CONVERGED + "{gap}",
            "this loss has corners, so it is judged by its height and not its slope",
        ),
        ("corner", ""): ("Converged to a corner", "the gradient is not 0 there, but every direction leads uphill"),
        ("at_rest", ""): ("Came to rest {within}, {fit}", AT_REST),
        ("at_rest_high", ""): ("Came to rest {within}, {fit}", AT_REST),
        **HALTED,
        ("tolerance", ""): (CONVERGED + ", but only by the tolerance", "‖∇F‖ is {slope}, and some fall is left"),
    },
    "descending": {
        ("corner", ""): (
            "Hovering {after}{gap}",
            "at a corner the slope stays steep, so steps hop around it, which is no fault",
        ),
        ("almost_there", ""): ("Almost there {after}{gap}", "what is left is too little to see"),
        ("tolerance", ""): ("Stopped too soon{gap}", "the tolerance is so wide that ‖∇F‖ = {slope} passes it"),
        ("plateau", ""): ("Stalled on a plateau {after}", FLAT + "this is no minimum: the ground is just very flat"),
        ("plateau", "network"): (
            "Levelled off {after}, {fit}",
            "the loss has hardly moved for a long stretch. That may be a plateau which the run would leave",
        ),
        ("fits", ""): ("Trained for {count}, {fit}", "more steps or another start may lower the loss further"),
        ("vanishing_gradients", ""): (
            "The gradient vanishes, {fit}",
            "each layer shrinks it on the way back, so the first layer's began at {layer_ratio} times the last's",
        ),
        **HALTED,
        ("flat_point", ""): (
            "Still moving {after}, but to no minimum",
            "the surface curves down here, and Newton's method seeks any flat point",
        ),
        ("search_stalled", ""): ("Stalled {after}{gap}", "no step tried along the last direction lowers the loss"),
        ("steps_faded", ""): ("Stalled {after}{gap}", "the step size has shrunk to {last_eta}, so the run has stopped"),
        ("feature_scales", ""): (
            DESCENDING,
            "the features' units make the loss a narrow valley, where a step that is safe across it crawls along it",
        ),
        ("momentum", ""): (DESCENDING, "momentum carries the path to and fro, and the swings fade slowly"),
        ("large_step", "beyond"): (DESCENDING, "{eta} is not below 2/h = {stable_eta}, too large to settle"),
        ("small_step", ""): ("Not moving {after}{gap}", "the steps are too short to have changed the loss at all"),
        ("small_step", "guaranteed"): (DESCENDING, "{eta} is far below 2/L = {guaranteed_eta}, so steps are short"),
        ("small_step", "stable"): (DESCENDING, "{eta} is far below 2/h = {stable_eta}, so steps are short"),
        ("few_steps", ""): (DESCENDING, "the steps ran out while the loss was still falling"),
        ("few_steps", "leaps"): (DESCENDING, "this schedule leaps on purpose, and the loss falls between its leaps"),
        **{
            (cause, ""): ("Settling slowly {after}{gap}", f"{why}, so the loss falls only on average")
            for cause, why in NOISE.items()
        },
    },
    "oscillating": {
        ("large_step", ""): ("Oscillating", "the steps are too large to settle"),
        ("large_step", "unstable"): (
            "Oscillating",
            "{eta} is not below 2/h = {stable_eta}, so steps overshoot the minimum",
        ),
        ("large_step", "unstable_nearby"): (
            "Oscillating",
            "{eta} is not below 2/h = {stable_eta}, so steps overshoot the nearest minimum",
        ),
        ("large_step", "earlier"): (
            "Overshot",
            "earlier steps were too large, and left the loss at {loss}, above its start at {first_loss}",
        ),
        ("momentum", ""): ("Oscillating", "with this momentum, the steps are too large to settle"),
        ("momentum", "fading"): (
            "Oscillating",
            "momentum swings the loss above its start, though the swings may yet fade",
        ),
        ("curvature", ""): ("Oscillating", "Newton's step trusts the curvature too far"),
        **{
            (cause, ""): ("Hovering {after}{gap}", f"{why}, and steps of this size never average that out")
            for cause, why in NOISE.items()
        },
    },
    "diverged": {
        ("large_step", ""): ("Diverged {within}", "the steps overshoot and land ever higher, up to a loss of {loss}"),
        ("large_step", "first"): ("Diverged {within}", "the very first step overshoots, to a loss of {loss}"),
        ("large_step", "unseen"): ("Diverged", "the very first step is too large to show"),
        ("large_step", "penalty"): (
            "Diverged {within}",
            "with ηλ = {eta_lam} above 1, the penalty's own step overshoots and grows, up to a loss of {loss}",
        ),
        ("uphill", ""): ("Climbing", "every step goes up the slope and not down it, so check the rule's signs"),
        ("no_curvature", ""): (
            "Diverged",
            "Newton's method jumped to a loss of {loss}, where no curvature is left to guide it back",
        ),
        ("left_domain", ""): (
            "Stopped {after}",
            "the next step leaves the function's domain, where it or its derivatives are undefined",
        ),
        ("undefined_step", ""): (
            "Stopped {after}",
            "the rule gives no number for the next step, as with 0/0 or the root of a negative number",
        ),
    },
    "no_minimum": {
        ("bottomless", "overshot"): (
            "No minimum",
            "the loss fell to {loss} {within}, and falls without bound this way",
        ),
        **{(cause, ""): ("No minimum", why) for cause, why in NO_MINIMUM.items()},
        **{(cause, "flat"): ("No minimum", FLAT + why) for cause, why in NO_MINIMUM.items()},
    },
    "saddle": {
        ("symmetric_start", ""): (
            "Stuck by a symmetric start, {fit}",
            "units that start equal get equal gradients, so they stay equal and act as one",
        ),
        ("dead_units", ""): (
            "Stuck with {dead} of {units} units dead",
            "a unit that is off for every row gets no gradient from the data, so it cannot come back",
        ),
        ("flat_point", ""): ("Stuck {after}", "the gradient vanishes here, but flat is not lowest"),
        ("flat_point", "hessian"): ("Stuck {after}", "this is no minimum, but Newton's method seeks any flat point"),
    },
}
# The reasons that quote a limit on η, as they read without it.
WITHOUT_LIMITS = {
    ("minimum", "guaranteed"): "{eta} is in the range where every step goes downhill",
    ("minimum", "stable"): "{eta} is in the range where the minimum is stable",
    ("minimum", "lucky"): "{eta} is too large, so this start was lucky",
    ("large_step", "beyond"): "{eta} is too large to settle",
    ("large_step", "unstable"): "{eta} is too large, so steps overshoot the minimum",
    ("large_step", "unstable_nearby"): "{eta} is too large, so steps overshoot the nearest minimum",
    **dict.fromkeys(
        (("small_step", "guaranteed"), ("small_step", "stable")), "{eta} is very small, so steps are short"
    ),
}
CHANGES: dict[str, Callable[[Any], str]] = {
    "model": lambda name: f"a curved model ({name})",
    "hidden": lambda units: f"{' and '.join(map(str, units))} hidden units",
    "activation": lambda name: f"the {name} activation",
    "restart": lambda which: "another random start",
    "scale": lambda on: "standardised features",
    "method": lambda name: METHODS[name].title.lower(),
    "schedule": lambda name: f"the {SCHEDULES[name].title.lower()} schedule",
    "batch": lambda rows: f"a batch of {rows:,}" if rows else "all the rows at each step",
    "jitter": lambda sigma: "no noise",
    "eta_after": lambda changes: "one η for the whole run",
    "steps": lambda steps: count(steps, "step"),
    "start": lambda start: (
        f"a {start} start" if isinstance(start, str) else f"starting at {', '.join(map(number, start))}"
    ),
    "tol": lambda tol: f"a tolerance of {number(tol)}",
    "lam": lambda lam: f"a penalty of λ = {number(lam)}",
    "beta": lambda beta: f"β = {number(beta)}",
    "eta": lambda eta: f"η = {number(eta)}",
}


def headline_and_reason(verdict: Verdict) -> tuple[str, str]:
    figures = verdict.figures
    steps, gap, eta = figures["steps"], figures["gap"], number(figures["eta"])
    words = {name: number(value) for name, value in figures.items() if value is not None} | {
        "after": f"after {count(steps, 'step')}" if steps else "at the start",
        "within": f"in {count(steps, 'step')}" if steps else "at once",
        "gap": f", {number(gap, 2)} above the minimum" if gap else "",
        "eta": f"{'η' if figures['constant'] else 'the last ηₖ'} = {eta}",
        "count": count(steps, "step"),
        "fit": _fit_in_words(figures),
        "last_eta": eta,
        "eta_lam": number(figures["eta_lam"], 5),
    }
    headline, reason = SENTENCES[verdict.status][key := (verdict.cause, verdict.case)]
    reason = reason if verdict.quotes_limits else WITHOUT_LIMITS.get(key, reason)
    headline, reason = headline.format_map(words), reason.format_map(words)
    if verdict.added_penalty:
        headline += ", with a penalty added"
        reason += f". {ADDED_PENALTY.format(number(verdict.added_penalty))}"
    if verdict.baseline:
        headline, reason = _against_baseline(verdict.baseline, f"{headline}: {reason}")
    if figures.get("moved_threshold") and "%" in headline + reason:
        reason += ". These shares are for a threshold of one half"
    return headline, reason


def _fit_in_words(figures: Mapping[str, Any]) -> str:
    if "explained" in figures:
        return f"explaining {percent(max(figures['explained'], 0))} of the target's variance"
    usual = " at the usual threshold" if figures.get("moved_threshold") else ""
    return f"with {percent(figures.get('right', 0))} of the training rows right{usual}"


def _against_baseline(baseline: ConstantGuess, descent: str) -> tuple[str, str]:
    guess, own, score, ranks_rows = baseline
    headline = f"{'Hardly' if (own > score if guess else own < 0.9995 * score) else 'No'} better than always saying "
    if not guess:
        errors = f"the mean squared error is {number(own)}, and that of the mean is {number(score)}"
        return headline + "the mean", f"{errors}. The descent is not at fault. {descent}"
    reason = f"{percent(own)} of the training rows are right, and that one answer gets {percent(score)}. "
    reason += "The probabilities do tell the rows apart, but few of them pass one half. " * ranks_rows
    return f"{headline}the commonest class, {quoted(guess)}", f"{reason}The descent is not at fault. {descent}"


def what_to_try(advice: Mapping[str, Any]) -> str:
    return "Try " + " and ".join(CHANGES[key](value) for key, value in advice.items())


def sentence(verdict: Verdict) -> str:
    return "{}: {}.".format(*headline_and_reason(verdict)) + (
        f" {what_to_try(verdict.advice)}." if verdict.advice else ""
    )
