"""Print the results of the named benchmarks, or of all, as a Markdown table."""

import argparse

from benchmarks import classroom, dragging, engine, latency, marking, memory, playback

BENCHMARKS = {
    "engine": engine.measure,
    "playback": playback.measure,
    "latency": latency.measure,
    "dragging": dragging.measure,
    "marking": marking.measure,
    "memory": memory.measure,
    "classroom": classroom.measure,
    "dragging-class": lambda: classroom.dragging_class(options.visitors),
}

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="name", help=", ".join(BENCHMARKS))
parser.add_argument("--visitors", type=int, default=300, help="the size of the dragging class")
options = parser.parse_args()
names = options.names or BENCHMARKS
if unknown := set(names) - set(BENCHMARKS):
    parser.error(f"no benchmark is called {unknown.pop()}")
print("| What | Measured | Target | |\n|---|---|---|---|")
for name in names:
    for row in BENCHMARKS[name]():
        print(row, flush=True)
