from dataclasses import replace

from playground.common.wording import count, percent
from playground.lessons.declaration import Lesson, Screen, fit_of, only_panels
from playground.scenes.scene import Scene
from playground.settings.table import Settings
from playground.studies.evaluation import evaluate

QUERY = "n=1000&balance=0.03&noise=0.4&test=0&eta=2"
INTRO = "Each point is a person, placed by two measurements: −1 is healthy, and +1 is ill."


def figure(s: Settings, *panels: str) -> Scene:
    """With no verdict, which goes by accuracy alone."""
    scene = only_panels(s, "regions", "confusion", *panels)
    return replace(scene, stage=[replace(panel, short=False) for panel in scene.stage], lines=(), intro=INTRO)


def counts(s: Settings) -> list[int]:
    """The healthy who are cleared, the false alarms, the ill who are missed, and the ill who are found."""
    run = fit_of(s)
    judged = evaluate(run.problem, run.path.weights[-1])["train"]
    assert judged
    return list(judged.confusion.ravel())


def explain_accuracy(s: Settings) -> str:
    cleared, alarms, missed, found = counts(s)
    return (
        f"The model has an accuracy of {percent((cleared + found) / s.n)}, and finds **{found} of the "
        f"{missed + found}** who are ill. Calling everyone healthy would score {percent((cleared + alarms) / s.n)}. "
        "The rarer a class is, the less it counts in accuracy. So also ask what share of it is found: the **recall**."
    )


def explain_threshold(s: Settings) -> str:
    (cleared, alarms, missed, found), usual = counts(s), counts(replace(s, threshold=0.5))
    called = found + alarms
    precision = (
        f" Of those it calls ill, {percent(found / called, 0)} really are: that is its **precision**." if called else ""
    )
    return (
        f"At your threshold of {s.threshold:g}, the model finds **{found} of the {missed + found}** ill people and "
        f"raises {count(alarms, 'false alarm')}. Accuracy is {percent((cleared + found) / s.n)}, against "
        f"{percent((usual[0] + usual[3]) / s.n)} at 0.5.{precision} Choose the threshold by what each mistake costs."
    )


LESSON = Lesson(
    "Rare classes",
    (
        Screen(
            idea="Of these 1,000 people, 30 have a rare illness: they are class +1. **Accuracy** is the share of all "
            "people whom the model gets right. It has not been trained yet.",
            formula=r"\text{accuracy} = \frac{\text{right answers}}{\text{all answers}}",
            question="Training will raise accuracy to 97%. How many of the 30 will the model then find?",
            options=("About 29", "About half", "None"),
            answer=2,
            explain=explain_accuracy,
            query=f"{QUERY}&start=0,1,-1",
            controls=("balance", "judge"),
            reveal="judge=on",
            figure=figure,
        ),
        Screen(
            idea="The model gives each person a probability of being ill, and calls them ill if it is above a "
            "**threshold**. So far that was 0.5. The ROC curve shows what every other threshold would do.",
            formula=r"\text{recall} = \frac{\text{ill people found}}{\text{all ill people}}",
            question="Lower the threshold to 0.05, with the same weights. What happens?",
            options=("Recall and accuracy both rise", "Recall rises, and accuracy falls", "Nothing, until we retrain"),
            answer=1,
            explain=explain_threshold,
            query=f"{QUERY}&judge=on",
            controls=("threshold",),
            reveal="threshold=0.05",
            opens_finished=True,
            figure=lambda s: figure(s, "roc"),
        ),
    ),
    topic="Classifiers",
)
