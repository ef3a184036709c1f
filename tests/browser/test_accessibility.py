import os

import pytest

from benchmarks.harness import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
OURS = ".dp, .app-alert, .app-note, .app-name, .app-table"


@pytest.mark.skipif(not AXE.exists() and not os.environ.get("CI"), reason="axe-core needs `npm install`")
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault_in_our_markup(new_tab, scheme):
    tab = new_tab(color_scheme=scheme)
    for path in ["?eta=x", "?data=drawn", "surfaces?chord=on", "compare", "compare?compare=map", "lessons?lesson=10"]:
        tab.open(path)
        tab.page.add_script_tag(path=AXE)
        found = tab.page.evaluate("ours => axe.run(ours).then((result) => result.violations)", OURS)
        serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in serious] == [], path
