"""The player's engine under Node. This is the parity test's only contact with the player and its wire."""

import base64
import json
import subprocess
from contextlib import contextmanager

import numpy as np

from playground import player
from playground.scenes.recipes import recipe_of
from playground.scenes.scene import Live, Scene
from playground.scenes.wire import encode

# A line in and a line out. Numbers go as text, since JSON has no NaN.
SCRIPT = """
const lines = require("node:readline").createInterface({input: process.stdin});
let asked;
const worker = {postMessage({runs: [{stop, eta, quantities}]}) {
  if (stop === "unfinished") return worker.onmessage({data: {edits: asked}});
  const numbers = Object.entries(quantities).map(([name, {data}]) => [name, data.join()]);
  console.log(JSON.stringify({stop, eta, numbers}));
}};
process.on("uncaughtException", (error) => console.log(JSON.stringify({error: error.stack})));
let decode;
(async () => {
  for await (const line of lines) {
    const {code, scene, edits} = JSON.parse(line);
    if (code) {
      decode = new Function(`${code.wire}; return decode`)();
      new Function("self", code.worker)(worker);
      continue;
    }
    const {live} = await decode(Buffer.from(scene, "base64"));
    asked = edits;
    worker.onmessage({data: {setup: {recipes: live.recipes, grids: [], planes: [], hessians: false}, edits}});
  }
})();
"""


@contextmanager
def engine():
    """Gives a function that redoes a run with a drag's edits: slider `values`, or the drawing's `rows`."""
    command = ["node", "--input-type=commonjs", "--eval", SCRIPT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as node:

        def send(**message):
            print(json.dumps(message), file=node.stdin, flush=True)

        def redo(s, run, values=None, **moved):
            scene = encode(Scene([], runs=[run], live=Live([], [recipe_of(run)], ())))
            send(scene=base64.b64encode(scene).decode(), edits={"runs": [{"values": values or {}}], **moved})
            answer = json.loads(node.stdout.readline())
            assert "error" not in answer, answer["error"]
            return answer | {
                name: np.array(text.split(",") if text else [], dtype=float) for name, text in answer["numbers"]
            }

        send(code={"wire": player.joined("wire.js"), "worker": player.joined("engine/worker.js")})
        yield redo
