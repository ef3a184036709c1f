from dataclasses import replace

from playground.common.wording import number
from playground.lessons.declaration import Lesson, Screen, fit_of, only_panels
from playground.lessons.lesson_107_hidden_layer import QUERY, XOR
from playground.scenes.scene import Scene
from playground.settings.table import Settings, has_layers
from playground.studies.networks import chord_to_mirror
from playground.studies.solving import kept_study


def chord_figure(s: Settings) -> Scene:
    scene = only_panels(s, "network", "chord0", "chord1", "regions")
    return replace(scene, intro="A network with two hidden units, trained on xor.")


def explain_chord(s: Settings) -> str:
    run = fit_of(s)
    chord = chord_to_mirror(run.problem, run.path.weights[-1])
    assert chord, "two units can always be swapped"
    end, middle = chord.losses[0], chord.losses[len(chord.losses) // 2]
    verdict = (
        "A convex loss never rises above the chord between two points, so this one is not convex."
        if middle > 1.001 * end
        else "This start shows no hill there, but one start that does is enough. Try another."
    )
    return (
        f"The network and its mirror image both have a loss of {number(end)}. Half-way, it is **{number(middle)}**. "
        f"There the two units have the same weights, and one unit twice cannot solve xor. {verdict}"
    )


def explain_starts(s: Settings) -> str:
    ends = [run.path.losses[-1] for run in kept_study(s, None).runs]
    why = (
        "A network's loss has many valleys, and descent stays in the one that it falls into. So people try several "
        "starts, or use more units than they need."
        if has_layers(s)
        else "This model's loss is convex, so all are heading for the same lowest loss."
    )
    return f"The {len(ends)} starts end with losses from **{number(min(ends), 2)} to {number(max(ends), 2)}**. {why}"


LESSON = Lesson(
    "Why a network's loss is not convex",
    (
        Screen(
            idea="Swap this network's two hidden units, each with all its weights. The result is its **mirror "
            "image**: other weights that give the same answers, and so the same loss, F.",
            formula=r"\begin{gathered} \text{If } F \text{ is convex and } F(A) = F(B), \\"
            r"F\big(\tfrac{A + B}{2}\big) \le F(A) \end{gathered}",
            question="Average the weights of the network and its mirror image. What is the loss there?",
            options=("Lower", "The same", "Higher"),
            answer=2,
            explain=explain_chord,
            query=QUERY,
            controls=("chord", "restart"),
            reveal="chord=on",
            opens_finished=True,
            figure=chord_figure,
        ),
        Screen(
            idea="First, a kernel model is trained on xor several times, each from other random weights. Its loss is "
            "convex, so every start ends at the same lowest loss.",
            formula=r"\begin{gathered} \text{If } F \text{ is convex and } \nabla F(w) = 0, \\"
            r"\text{no point is lower than } w \end{gathered}",
            question="Switch to the network with two hidden units. Where do its starts end?",
            options=("All solve xor, with the same loss", "Some solve xor, and some get stuck", "All get stuck"),
            answer=1,
            explain=explain_starts,
            page="compare",
            query=f"{XOR}&model=kernel&compare=seeds&steps=1000&speed=200",
            controls=("model",),
            reveal="model=network",
            opens_finished=True,
            figure=lambda s: replace(only_panels(s, "ends", "regions"), opens=""),
        ),
    ),
    topic="Networks",
)
