"""Check that requirements.txt alone runs every page: `python -m benchmarks.fresh_install python3.11 …`."""

import subprocess
import sys
import tempfile

from benchmarks.harness import PLAYER, ROOT, chromium, serve


def check(interpreter: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([interpreter, "-m", "venv", folder], check=True)
        python = f"{folder}/bin/python"
        subprocess.run([python, "-m", "pip", "install", "-q", "-r", ROOT / "requirements.txt"], check=True)
        with serve([python, "-m", "streamlit", "run", "app.py"]) as server, chromium() as browser:
            page = browser.new_page()
            for path in ("surfaces", "compare", "lessons?lesson=10", "?data=iris&model=kernel"):
                page.goto(f"{server.url}/{path}")
                page.wait_for_selector(PLAYER, timeout=60_000)
            page.get_by_role("button", name="Share").click()
            with page.expect_download(timeout=60_000):
                page.get_by_role("button", name="Animated GIF").click()
            if "Traceback" in (log := server.log.read_text()) or "Warning" in log:
                raise RuntimeError(log)
        return subprocess.check_output([python, "--version"], text=True).strip()


if __name__ == "__main__":
    for name in sys.argv[1:] or [sys.executable]:
        print(f"{check(name)}: every page plays, and a GIF downloads")
