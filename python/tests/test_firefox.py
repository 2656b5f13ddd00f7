"""The page's main path in Firefox, over its own Marionette protocol: Playwright drives only its patched builds."""

import json
import shutil
import socket
import subprocess
import time

import pytest
from browsing import FIND_COLLISIONS
from serving import serving

TEXT = "王芳请李明去杭州参加会议。"
TAB, RIGHT = "\ue004", "\ue014"
PREFERENCES = {
    "marionette.port": 0,
    "browser.download.folderList": 2,
    # Without these, Firefox calls its maker's servers.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}


def eventually(probe):
    deadline = time.monotonic() + 120
    while not (found := probe()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self.receive()
        self.call("NewSession")

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)) not in (b":", b""):
            length += byte
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None
        return result.get("value")

    def act(self, command, selector, **parameters):
        (element,) = self.call("FindElement", using="css selector", value=selector).values()
        return self.call(command, id=element, **parameters)

    def each(self, selector, function="(node) => node.textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map({function})"
        return self.call("ExecuteScript", script=script, args=[selector])

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])


@pytest.fixture
def firefox(tmp_path):
    executable = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("Firefox is not on PATH")
    preferences = PREFERENCES | {"browser.download.dir": str(tmp_path)}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (tmp_path / "user.js").write_text("".join(lines))
    command = [executable, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = eventually(lambda: "".join(path.read_text() for path in tmp_path.glob("MarionetteActivePort")))
            with socket.create_connection(("127.0.0.1", int(port)), 120) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.kill()


def test_the_main_path(firefox, ltp, tmp_path):
    with serving() as (_, url):
        firefox.call("Navigate", url=url)
        firefox.act("ElementSendKeys", "#text", text=TEXT)
        firefox.act("ElementClick", "#submit")
        assert eventually(lambda: firefox.each(".nltp-word")) == ltp.cut(TEXT)
    assert firefox.each(".nltp-drawing", FIND_COLLISIONS) == [[]]

    firefox.act("ElementClick", '[data-label="SBV"] text')
    assert firefox.each(".nltp-tip:not([hidden]) .nltp-english") == ["subject"]
    firefox.act("ElementSendKeys", ".nltp-heading button:last-child", text=TAB)
    firefox.press(RIGHT)
    assert firefox.each(".nltp-tip:not([hidden]) .nltp-english") == ["root of the sentence"]

    firefox.act("ElementClick", "button.nltp-dep")
    assert firefox.each("g.nltp-dep") == []
    width = "(drawing) => drawing.getBoundingClientRect().width"
    (before,) = firefox.each(".nltp-drawing", width)
    firefox.act("ElementClick", ".nltp-zoom button:last-child")
    assert firefox.each(".nltp-drawing", width) == [pytest.approx(1.25 * before, abs=1)]

    firefox.act("ElementClick", ".nltp-heading button:last-child")
    picture = tmp_path / "sentence-1.png"
    assert eventually(lambda: picture.exists() and picture.read_bytes()).startswith(b"\x89PNG")
