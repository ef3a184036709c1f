"""A visitor without a browser: the same downloads, and Streamlit's own messages on a real websocket."""

import asyncio
import json
import time
from collections.abc import Sequence
from urllib.parse import parse_qsl, urlsplit

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.harness import PLAYER, chromium

CONNECTIONS = 6


class RefusedError(Exception):
    """The page showed a message or an exception in place of a run."""


def first_visit_paths(url: str) -> list[str]:
    """What Chromium fetches on a first visit."""
    with chromium() as browser:
        page, requests = browser.new_page(), list[str]()
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        page.wait_for_selector(PLAYER)
        page.wait_for_timeout(1000)
    return [urlsplit(each).path for each in requests if each.startswith(url)]


async def _download(url: str, paths: Sequence[str]) -> None:
    address = urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port, limit=1 << 20)
    for path in paths:
        writer.write(f"GET {path} HTTP/1.1\r\nHost: {address.netloc}\r\nAccept-Encoding: gzip\r\n\r\n".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        if not head.startswith(b"http/1.1 200"):
            raise RefusedError(f"{path}: {head[:30]!r}")
        await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
    writer.close()


class Visitor:
    socket: ClientConnection

    def __init__(self, url: str, query: str) -> None:
        self.url, self.query = url, query
        self.post, self.page = "", 0

    async def arrive(self, paths: Sequence[str] = ()) -> float:
        began = time.perf_counter()
        await asyncio.gather(*(_download(self.url, paths[lane::CONNECTIONS]) for lane in range(CONNECTIONS)))
        address = f"{self.url.replace('http', 'ws', 1)}/_stcore/stream"
        self.socket = await connect(address, subprotocols=[Subprotocol("streamlit")], max_size=None, proxy=None)
        await self.rerun()
        return time.perf_counter() - began

    async def rerun(self, key: str = "", value: float = 0) -> float:
        """Release a slider at a value, if one is given, and wait until the page is whole."""
        message = BackMsg()
        message.rerun_script.query_string = self.query
        if key:
            slid = [{"set": {key: f"{value:.6g}"}}]
            event = {"event": "event", "value": {"slid": slid, "number": time.time(), "page": self.page}}
            message.rerun_script.widget_states.widgets.add(id=self.post, json_value="{}")
            trigger = _make_trigger_id(self.post, "events")
            message.rerun_script.widget_states.widgets.add(id=trigger, json_trigger_value=json.dumps([event]))
        began, faults, played = time.perf_counter(), [], False
        await self.socket.send(message.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(await self.socket.recv(decode=False))
            element = answer.delta.new_element
            if answer.HasField("script_finished") and answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                break
            if answer.HasField("page_info_changed"):
                self.query = answer.page_info_changed.query_string
            if element.HasField("exception") or 'role="alert"' in element.html.body:
                faults.append(element.exception.message or element.html.body)
            played |= element.bidi_component.component_name == "player"
            if element.bidi_component.component_name == "post":
                self.post, self.page = element.bidi_component.id, json.loads(element.bidi_component.json)["page"]
        if faults or not played:
            raise RefusedError(*faults)
        if key and float(dict(parse_qsl(self.query))[key]) != float(f"{value:.6g}"):
            raise RefusedError(f"The release of {key} did not reach the address.")
        return time.perf_counter() - began
