"""The page that checks a student's own descent."""

import hashlib
from dataclasses import dataclass, field, replace

import streamlit as st

from playground.export.tables import data_csv
from playground.maths.models.model import MODELS, PLAINEST_MODEL
from playground.scenes.pages.check import check_scene, waiting_scene
from playground.scenes.scene import Scene
from playground.settings.defaults import AUTO
from playground.settings.table import METHOD_KEYS, SCHEDULE_KEYS, TABLE, Settings, has_layers
from playground.studies.inputs.sources import Upload, load_dataset
from playground.studies.single import run_fit
from playground.teaching.checking.example import example_printout
from playground.teaching.checking.printout import MOST_CHARACTERS, as_text
from playground.teaching.checking.report import check_descent, checked_problem
from playground.ui.pages.frame import Page, run_page
from playground.ui.visitor import tab_storage
from playground.ui.visitor.state import Visitor, acknowledge, action, current
from playground.ui.widgets import text
from playground.ui.widgets.controls import Controls
from playground.ui.widgets.files import column_pickers, file_controls

# Streamlit forgets a widget's value on another page, so the weights are kept apart from their box.
KEPT, BOX, FILE, GIVEN = "check-weights", "check-box", "check-file", "check-given"
SLOT = "weights"
LONGEST_IN_BOX = 200_000
HOW = (
    "Paste the weights that your code printed, a row for the start and for each step. "
    "Choose its data in the sidebar. The rest is worked out."
)
# What can be worked out, each with the controls that give it.
GIVABLE = {
    "eta": ("Step size η", ("eta", "eta_after")),
    "lam": ("Penalty λ", ("lam", "penalty")),
    "loss": ("Sum or mean", ("loss",)),
    "bias": ("Bias", ("bias",)),
    "cost": ("Cost", ("cost",)),
    "activation": ("Activation", ("activation",)),
    "scale": ("Scaling", ("scale",)),
    "method": ("Method", METHOD_KEYS),
    "schedule": ("Schedule", SCHEDULE_KEYS),
}
ROOM_FOR_THE_FINDING = "<style>.st-key-stage .dp { --screen-height: clamp(440px, 100dvh - 290px, 800px); }</style>"
PLACEHOLDER = "[0. 0. 0.]\n[0.0012 0.0481 0.0467]\n[0.0023 0.0917 0.0891]"


@dataclass(frozen=True)
class Printout:
    """Builds the page's scene. A cache knows it by its digest."""

    content: str = field(default="", compare=False)
    digest: str = ""

    def __call__(self, s: Settings, upload: Upload) -> Scene:
        dataset = load_dataset(s, upload)
        if self.content.strip():
            return check_scene(check_descent(s, dataset, self.content))
        checked_problem(s, dataset)
        return waiting_scene(run_fit(s, dataset))


def check_page() -> None:
    if kept := tab_storage.recall(SLOT):
        st.session_state[KEPT] = _printout(kept.content.decode(errors="replace"))
    printout = st.session_state.get(KEPT, Printout())
    run_page(Page("check", _sidebar, _inputs, lambda s: ("eta", "lam"), build=printout))


def _sidebar(visitor: Visitor) -> None:
    controls = Controls(visitor.settings, prefix="check", in_player=())
    with st.container():
        controls.show("data")
        file_controls(visitor)
    s = visitor.settings
    titles = {key: title for key, (title, _) in GIVABLE.items() if key != "activation" or has_layers(s)}
    given = [key for key in titles if key not in s.auto]
    if set(st.session_state.get(GIVEN, [None])) != set(given):
        st.session_state[GIVEN] = given
    label = "Hold my code to (optional)"
    st.pills(label, list(titles), format_func=titles.__getitem__, selection_mode="multi", key=GIVEN, on_change=_give)
    with st.container():
        controls.show(*(key for name in given for key in GIVABLE[name][1]))
    with st.container():
        # Only a link can choose a kernel, and the page then says why it cannot be checked.
        chosen = visitor.settings.model
        controls.choose(
            "model", {name: kind.title for name, kind in MODELS.items() if not kind.weight_a_row or name == chosen}
        )
        controls.show("hidden", "degree")
    column_pickers(visitor)
    controls.fold("More on the data", "classes", "n", "noise", "balance", "flip", "test", "seed")
    controls.fold("More on the descent", "steps", "start")


def _inputs(visitor: Visitor) -> None:
    s, content = visitor.settings, st.session_state.get(KEPT, Printout()).content
    visitor.on_page.update(TABLE)
    shown = content if len(content) <= LONGEST_IN_BOX else ""
    if st.session_state.get(BOX) != shown:
        st.session_state[BOX] = shown
    st.html(ROOM_FOR_THE_FINDING)
    st.subheader("Check my descent", anchor=False)
    text.note(HOW)
    box, side = st.columns([3, 2])
    box.text_area(
        "Your weights", key=BOX, height=124, placeholder=PLACEHOLDER, on_change=_paste, label_visibility="collapsed"
    )
    side.file_uploader(
        "A file of your weights",
        key=FILE,
        max_upload_size=MOST_CHARACTERS >> 20,
        on_change=_upload,
        label_visibility="collapsed",
    )
    with side, st.container(horizontal=True):
        # Leaving the box is what sends it, and this gives a place to leave it for.
        st.button("Check", type="primary", on_click=acknowledge)
        if s.data != "file" or visitor.upload:
            st.button("Try an example", on_click=_example)
        if s.data != "file":
            st.download_button("Get the data", lambda: _data(s), "data.csv", "text/csv", on_click="ignore")


def _data(s: Settings) -> bytes:
    """The rows that the student's code should train on."""
    split = checked_problem(replace(s, model=PLAINEST_MODEL, batch=0), load_dataset(s)).split
    return data_csv(split.dataset, split.held_out).encode()


def _printout(content: str) -> Printout:
    return Printout(content, hashlib.sha256(content.encode(errors="replace")).hexdigest())


def _keep(content: str) -> None:
    visitor, printout = current(), _printout(content)
    if printout != st.session_state.get(KEPT):
        st.session_state[KEPT] = printout
        tab_storage.keep(SLOT, content.encode(errors="replace"))
        visitor.restart()


@action
def _give() -> None:
    visitor, given = current(), st.session_state[GIVEN]
    toggled = [key for key in GIVABLE if (key in given) == (key in visitor.settings.auto)]
    visitor.change({key: getattr(visitor.settings, key) if key in given else AUTO for key in toggled})


@action
def _paste() -> None:
    _keep(as_text(st.session_state[BOX]))


@action
def _upload() -> None:
    if file := st.session_state[FILE]:
        _keep(as_text(file.getvalue()))


@action
def _example() -> None:
    visitor = current()
    _keep(example_printout(visitor.settings, load_dataset(visitor.settings, visitor.upload)))
