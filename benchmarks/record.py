"""Record what a checkout answers and shows for many links, so that a redesign can be held to it.

    python -m benchmarks.record FOLDER            record this checkout
    python -m benchmarks.record FOLDER EARLIER    record it, and list what differs from an earlier record

After those, names such as `fit` or `lesson-7` choose which links to record.

It uses only the command line and exported files, so a change of the code's layout does not affect it.
"""

import contextlib
import io
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from playwright.sync_api import Browser

from benchmarks.harness import PLAYER, ROOT, chromium
from playground.cli import main
from playground.lessons import all_lessons

FITS = (
    *(
        "start=0,-2.5,-3",
        "eta=16&steps=40",
        "eta=2.2&lam=0.5",
        "batch=8&eta_after=9:0.1",
        "data=stretched",
        "hints=off",
    ),
    *("data=separable&lam=0", "data=circles", "data=moons&model=kernel", "data=xor&model=poly&penalty=l1", "data=line"),
    *("data=wave&model=poly", "data=wave&model=kernel&form=columns&bias=none", "cost=hinge&baselines=bayes,gda"),
    *("data=iris&features=all", "data=iris&features=all&across=sepal+length+(cm)", "data=iris&features=petal_width"),
    *("data=iris&features=all&target=petal_width", "data=iris&features=petal_width&bias=none", "bias=none&method=adam"),
    *("model=kernel&kernel=laplace&start=random&method=adam&n=40", "method=newton&cost=exponential", "n=5000&loss=sum"),
)
SURFACES = (
    *("", "surface=himmelblau&everywhere=on", "surface=wells&chord=on&hessian=on", "surface=rosenbrock&look=3d"),
    *("surface=curve", "formula=x^4-3x^2%2Bx&method=newton", "surface=ripples&jitter=0.5&hints=off"),
)
COMPARISONS = (
    *("", "runs=cost:hinge;model:kernel;lam:1", "on=surface", "on=surface&surface=curve", "data=line", "compare=map"),
    *("compare=map&on=surface&surface=wells", "compare=beta", "compare=beta&on=surface", "compare=sweep"),
    *("compare=sweep&data=moons&model=kernel", "compare=sweep&data=iris&features=all&penalty=l1"),
)
# Of a picture's pixels, this share may differ, as they do where a line is drawn a hair apart.
SAME_PICTURE = 0.002


def commands() -> dict[str, list[str]]:
    found = {f"fit-{at}": ["fit", f"/?{query}"] for at, query in enumerate(FITS)}
    found |= {f"surface-{at}": ["surface", f"/surfaces?{query}"] for at, query in enumerate(SURFACES)}
    found["surface-0"].append("versus=saddle")
    found |= {f"compare-{at}": ["compare", f"/compare?{query}"] for at, query in enumerate(COMPARISONS)}
    for number, lesson in all_lessons().items():
        for screen in range(1, len(lesson.screens) + 1):
            found[f"lesson-{number}-{screen}"] = ["lesson", f"lesson={number}", f"screen={screen}"]
    return found | {"file": ["fit", str(ROOT / "tests/fixtures/released-table.csv")]}


def record(name: str, words: list[str], folder: Path, browser: Browser) -> None:
    stem, printed = str(folder / name), io.StringIO()
    script = [] if "sweep" in words[1] else ["--script", f"{stem}.py"]
    with contextlib.redirect_stdout(printed):
        assert main([*words, "--html", f"{stem}.html", "--png", f"{stem}-slide.png", *script]) == 0
    Path(f"{stem}.json").write_text(printed.getvalue())
    with browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce") as page:
        page.goto(Path(f"{stem}.html").resolve().as_uri())
        page.locator(PLAYER).wait_for()
        if (details := page.get_by_role("button", name="Details")).is_visible():
            details.click()
        page.wait_for_timeout(500)
        page.screenshot(path=f"{stem}-page.png", full_page=True)
        Path(f"{stem}.txt").write_text(page.locator(PLAYER).inner_text())
    Path(f"{stem}.html").unlink()


def _same(new: Any, old: Any) -> bool:
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and _same(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return isinstance(new, list) and len(new) == len(old) and all(map(_same, new, old))
    return new == old or (isinstance(old, float) and isinstance(new, float) and abs(new - old) <= 1e-9 * (1 + abs(old)))


def difference(new: Path, old: Path) -> str:
    if not old.exists():
        return "is new"
    if new.suffix == ".png":
        ours, theirs = (np.asarray(Image.open(file).convert("RGB"), dtype=int) for file in (new, old))
        share = (np.abs(ours - theirs).max(axis=2) > 24).mean() if ours.shape == theirs.shape else 1
        return f"{share:.2%} of the pixels" if share > SAME_PICTURE else ""
    ours_text, theirs_text = new.read_text(), old.read_text()
    same = _same(json.loads(ours_text), json.loads(theirs_text)) if new.suffix == ".json" else ours_text == theirs_text
    return "" if same else "differs"


if __name__ == "__main__":
    folder, *earlier = map(Path, sys.argv[1:3])
    folder.mkdir(parents=True, exist_ok=True)
    with chromium() as launched:
        for name, words in commands().items():
            if name.startswith(tuple(sys.argv[3:]) or ""):
                record(name, words, folder, launched)
    for before in earlier:
        changes = {file.name: difference(file, before / file.name) for file in sorted(folder.iterdir())}
        print(*(f"{name}: {change}" for name, change in changes.items() if change), sep="\n")
        print(f"{sum(map(bool, changes.values()))} of {len(changes)} files differ")
