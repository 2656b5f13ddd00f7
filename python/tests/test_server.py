"""`nltp serve` over real sockets, and its queueing with a model that waits for the test."""

import asyncio
import base64
import hashlib
import http.client
import json
import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import httpx
import pytest
from manual_pages import examples, run_shell
from nltp import batching
from nltp.command import main
from nltp.serve import app, create_app, schemas
from serving import serving

TEXT = "他叫汤姆去拿外衣。𠮷😀"
LIMIT = 100_000


@pytest.fixture(scope="module")
def url():
    with serving("--max-body", str(LIMIT), "--allow-host", "Mine.example") as (_, url):
        yield url


def connect(url):
    return closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=120))


def call(url, body=None, path="/analyze"):
    with connect(url) as connection:
        content = json.dumps(body).encode() if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, content, {"Connection": "close"})
        response = connection.getresponse()
        assert response.headers["Content-Type"] == "application/json"
        return response.status, json.loads(response.read())


def test_answers_are_the_librarys(url, ltp):
    assert call(url, {"text": TEXT}) == (200, ltp.analyze(TEXT).to_dict())
    expected = [document.to_dict() for document in ltp.analyze([TEXT, ""], ["ner"], split=False)]
    assert call(url, {"texts": [TEXT, ""], "tasks": ["ner"], "split": False}) == (200, expected)
    assert call(url, {"texts": []}) == (200, [])
    assert call(url, '\ufeff{"text": ""}\r\n'.encode()) == (200, {"text": "", "sentences": []})


def test_health_and_a_description_that_fits_the_answers(url, ltp):
    status, health = call(url, path="/health")
    assert (status, health["status"], health["tasks"]) == (200, "ok", ltp.tasks)
    operation = call(url, path="/openapi.json")[1]["paths"]["/analyze"]["post"]
    assert "texts" in operation["requestBody"]["content"]["application/json"]["schema"]["properties"]
    assert {"200", "413", "422", "503"} <= operation["responses"].keys() and str(LIMIT) in operation["description"]
    document = call(url, {"text": TEXT})[1]
    assert schemas.Document(**document).model_dump(mode="json", exclude_unset=True) == document


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "must be JSON"),
        ('{"text": "你好"}'.encode("gbk"), 400, "UTF-8"),
        (b"[" * 50_000, 400, "must be JSON"),
        (b'["a"]', 422, "the body: Input should be an object"),
        ({}, 422, "either text"),
        ({"text": "", "texts": []}, 422, "either text"),
        ({"text": 5}, 422, "text: Input should be a valid string"),
        ({"texts": ["好", None]}, 422, "texts.1"),
        ({"text": "好", "task": []}, 422, "unknown field 'task'"),
        ({"text": "好", "tasks": ["tags"]}, 422, 'unknown task "tags"'),
        (b" " * (LIMIT + 1), 413, str(LIMIT)),
        (b" " * (100 * LIMIT), 413, str(LIMIT)),
        ([b" " * 10_000] * 11, 413, str(LIMIT)),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_request_names_its_cause(url, body, status, cause):
    code, answer = call(url, body)
    assert code == status and cause in answer["detail"]


def test_the_limit_is_exact_and_needs_no_body_to_apply(url):
    assert call(url, b'{"text": ""}'.ljust(LIMIT))[0] == 200
    with connect(url) as connection:
        connection.request("POST", "/analyze", headers={"Content-Length": str(10**12)})
        assert connection.getresponse().status == 413


def test_64_clients_each_get_their_own_answers(url, ltp):
    bodies = [{"text": f"第{n}位客人到了。", "tasks": [["pos"], None, ["bad"]][n % 3]} for n in range(256)]
    with ThreadPoolExecutor(64) as clients:
        answers = list(clients.map(lambda body: call(url, body), bodies))
    for start, tasks in enumerate([["pos"], None]):
        expected = ltp.analyze([body["text"] for body in bodies[start::3]], tasks)
        assert answers[start::3] == [(200, document.to_dict()) for document in expected]
    assert {status for status, _ in answers[2::3]} == {422}


def test_sigterm_drains_and_nothing_is_logged():
    body = json.dumps({"text": TEXT}).encode()
    with serving() as (process, url), connect(url) as busy, connect(url) as idle:
        busy.request("POST", "/analyze?secret", body[:5], {"Content-Length": str(len(body))})
        assert call(url, {"text": TEXT, "tasks": ["secret"]})[0] == 422
        idle.request("GET", "/health")
        idle.getresponse().read()
        process.terminate()
        assert idle.sock.recv(1) == b""  # it has begun to stop
        busy.send(body[5:])
        assert json.load(busy.getresponse())["text"] == TEXT
        assert (process.wait(120), process.stdout.read()) == (0, "")


def ask_without_reading(url):
    """A connection whose answer has begun, and is far larger than the system's buffers."""
    body = json.dumps({"texts": [""] * 300_000}, separators=(",", ":")).encode()
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.settimeout(120)
    client.connect(("127.0.0.1", urlsplit(url).port))
    client.sendall(b"POST /analyze HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))
    assert client.recv(12) == b"HTTP/1.1 200"
    return client


def test_a_client_that_does_not_read_keeps_its_place_but_does_not_block_sigterm():
    with serving("--max-waiting", "500000") as (process, url):
        with ask_without_reading(url):
            assert call(url, {"text": "好"})[0] == 503
        assert any(call(url, {"text": "好"})[0] == 200 for _ in range(1000))
        with ask_without_reading(url):
            process.terminate()
            assert (process.wait(25), process.stdout.read()) == (0, "")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:PORT", "Origin": "http://localhost:PORT"}, 200),
        ({"Host": "[::1]:PORT"}, 200),
        ({"Host": "mine.example", "Origin": "https://mine.example"}, 200),
        ({"Origin": "https://MINE.example:8443"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example:PORT"}, 403),
        ({"Host": "other.example:PORT", "Origin": "http://other.example:PORT", "X-Forwarded-For": "::1"}, 403),
        ({"Origin": "https://other.example", "Content-Type": "application/json"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://["}, 403),
        # Proxies that keep Host, and then those that rewrite it.
        ({"Host": "nlp.example", "Origin": "https://nlp.example:8443", "X-Forwarded-For": "::1"}, 200),
        ({"Host": "nlp.example", "Origin": "https://other.example", "X-Forwarded-For": "::1"}, 403),
        ({"Origin": "https://nlp.example", "X-Forwarded-Host": "nlp.example"}, 200),
        ({"Origin": "https://nlp.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://nlp.example", "X-Requested-With": "nltp"}, 200),
    ],
    ids=str,
)
def test_on_loopback_a_foreign_host_or_origin_is_refused(url, headers, status):
    with connect(url) as connection:
        headers = {name: value.replace("PORT", str(urlsplit(url).port)) for name, value in headers.items()}
        connection.request("POST", "/analyze", b'{"text": ""}', headers)
        response = connection.getresponse()
        assert response.status == status and (b"--allow-host" in response.read()) == (status == 403)


def test_the_scripts_digest_is_the_browsers_after_a_crlf_checkout(monkeypatch):
    fill = app.with_drawing_code
    monkeypatch.setattr(app, "with_drawing_code", lambda template: fill(template).replace("\n", "\r\n"))
    page, headers = app._page("ltp")
    script = page.decode().replace("\r\n", "\n").partition("<script>")[2].rpartition("</script>")[0]
    assert base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() in headers["Content-Security-Policy"]


def test_a_taken_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 1
    assert "--port" in capsys.readouterr().err


class HeldModel:
    """Notes its batches, and holds those that start with 等 until it is released."""

    threads, scheme = 1, "ltp"

    def __init__(self, ltp):
        self.ltp, self.batches, self.released = ltp, [], threading.Event()

    def analyze(self, texts, tasks, split, now):
        self.batches.append(texts)
        assert not texts[0].startswith("等") or self.released.wait(60)
        return self.ltp.analyze(texts, tasks, split=split, now=now)


def client_of(application):
    return httpx.AsyncClient(transport=httpx.ASGITransport(application), base_url="http://in-process")


def test_waiting_requests_share_batches_and_the_excess_is_refused_at_once(ltp):
    async def scenario():
        async with client_of(create_app(model, max_waiting=20 * 1100)) as client:
            posts = [asyncio.create_task(client.post("/analyze", json={"text": f"等{n}"})) for n in range(30)]
            for _, post in zip(range(9), asyncio.as_completed(posts, timeout=60), strict=False):
                refusal = await post
                assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "1")
            model.released.set()
            assert [answer.status_code for answer in await asyncio.gather(*posts)].count(200) == 21
            assert len(model.batches) <= 3
            assert (await client.post("/analyze", content=b'{"text": ""}'.ljust(30_000))).status_code == 200

    model = HeldModel(ltp)
    asyncio.run(scenario())


def test_long_requests_do_not_hold_up_a_short_one(ltp):
    async def scenario():
        async with client_of(create_app(model)) as client:
            long = asyncio.gather(*(client.post("/analyze", json={"text": "等" + " " * 5000}) for _ in range(3)))
            short = await asyncio.create_task(client.post("/analyze", json={"text": "好"}))
            assert short.status_code == 200 and not long.done()
            model.released.set()
            assert [answer.status_code for answer in await long] == [200] * 3

    model = HeldModel(ltp)
    asyncio.run(scenario())


async def exchange(application, body, gone, send=None):
    """A request whose client disconnects once `gone` is set."""
    messages = [{"type": "http.request", "body": json.dumps(body).encode()}]

    async def receive():
        return messages.pop() if messages else await gone.wait() and {"type": "http.disconnect"}

    scope = {"type": "http", "method": "POST", "path": "/analyze", "headers": [], "query_string": b""}
    await application(scope, receive, send or (lambda _: asyncio.sleep(0)))


def test_abandoned_requests_are_not_analysed(ltp, monkeypatch):
    async def scenario():
        application, gone = create_app(model), asyncio.Event()
        bodies = [{"texts": [first, "后" * 5000]}, {"text": "排" * 5000}]
        requests = asyncio.gather(*(exchange(application, body, gone) for body in bodies))
        while not model.batches:
            await asyncio.sleep(0.01)
        gone.set()
        await asyncio.wait_for(requests, 30)
        model.released.set()
        async with client_of(application) as client:
            assert (await client.post("/analyze", json={"text": last})).status_code == 200

    monkeypatch.setattr(batching, "STREAM_BYTES_PER_WORKER", 100)
    model, first, last = HeldModel(ltp), "等" + " " * 100, " " * 5000
    asyncio.run(scenario())
    assert model.batches == [[first], [last]]


def test_under_any_server_an_unread_answer_gives_up_its_place(ltp, monkeypatch):
    async def scenario():
        application, never = create_app(ltp, max_waiting=1), asyncio.Event()
        await asyncio.wait_for(exchange(application, {"text": ""}, never, lambda _: never.wait()), 30)
        async with client_of(application) as client:
            assert (await client.post("/analyze", json={"text": ""})).status_code == 200

    monkeypatch.setattr(app, "STALL_SECONDS", 0.05)
    asyncio.run(scenario())


def test_a_stalled_upload_gives_up_its_place(ltp, monkeypatch):
    async def stalled():
        yield b"{"
        await asyncio.Event().wait()

    async def scenario():
        async with client_of(create_app(ltp, max_waiting=1)) as client:
            assert (await client.post("/analyze", content=stalled())).status_code == 408
            assert (await client.post("/analyze", json={"text": ""})).status_code == 200

    monkeypatch.setattr(app, "_UPLOAD_SECONDS", 0.01)
    asyncio.run(scenario())


@pytest.mark.skipif(not shutil.which("curl"), reason="the manual's examples need curl")
def test_the_manuals_requests(url, tmp_path):
    out = run_shell(examples("server.md", "sh").replace("http://127.0.0.1:8000/", url), tmp_path)
    assert out.startswith('{"text":"他叫') and '[{"text":"你好。"' in out and '"status":"ok"' in out


def test_the_manuals_programs(tmp_path, monkeypatch):
    async def scenario():
        async with client_of(names["app"]) as client:
            assert (await client.post("/nltp/analyze", json={"text": "好"})).json()["text"] == "好"

    monkeypatch.chdir(tmp_path)
    exec(examples("server.md", "python"), names := {})
    asyncio.run(scenario())
    assert "他叫汤姆" in (tmp_path / "page.html").read_text("utf-8")
