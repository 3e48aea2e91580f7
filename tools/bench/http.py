"""A command over HTTP, beside a bare endpoint on the same stack and the same command in Python.

The kinds of request take turns, so that a busy machine slows them all alike.
"""

import json
import multiprocessing
import os
import selectors
import statistics
import subprocess
import threading
import time
import zlib
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, HTTPResponse
from itertools import cycle, islice
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from ..ledger import Ledger
from ..server.tokens import NewToken, Tokens
from .actions import DEFEND, new_game
from .baseline import Recipe
from .timing import SCVM

STREAMS = 200
_ROUNDS, _REQUESTS, _BATCHES, _BATCH = 5, 1000, 5, 1000
_HOST = "127.0.0.1"
_SECONDS_TO_WAIT = 120
_processes = multiprocessing.get_context("spawn")


def _serve_bare(parent: Connection) -> None:
    from fastapi import FastAPI

    from ..server.running import listen, run

    async def bare(command: dict[str, Any]) -> dict[str, Any]:
        return command

    app, listening = FastAPI(), listen(_HOST, 0)
    app.post("/")(bare)
    parent.send(listening.getsockname()[1])
    run(app, listening)


def _follow(parent: Connection, port: int, tokens: list[str], last: int) -> None:
    """Open the streams as a browser does and say so, then say when entry `last` has been sent.

    Unpacking is a reader's work on its own machine, so only the last stream of each token is unpacked.
    """
    streams, unpackers = selectors.DefaultSelector(), dict[str, tuple[HTTPResponse, Any]]()
    for token in islice(cycle(tokens), STREAMS):
        connection = HTTPConnection(_HOST, port)
        headers = {"Authorization": f"Bearer {token}", "Accept-Encoding": "gzip, deflate"}
        connection.request("GET", "/campaigns/bench/stream", headers=headers)
        if (response := connection.getresponse()).status != 200:
            raise RuntimeError(f"A stream was refused: {response.read()!r}")
        if earlier := unpackers.get(token):
            streams.register(earlier[0], selectors.EVENT_READ)
        unpackers[token] = response, zlib.decompressobj()

    def drain() -> None:
        while True:
            for key, _ in streams.select():
                if not os.read(key.fd, 1 << 20):
                    os._exit(1)  # a stream ended early

    def until_the_last(response: HTTPResponse, unpacker: Any) -> None:
        text = b""
        while b"id: %d\n" % last not in text:
            text = text[-20:] + unpacker.decompress(response.read1(1 << 20) or b"cut short")

    threading.Thread(target=drain, daemon=True).start()
    parent.send(None)
    with ThreadPoolExecutor() as threads:
        list(threads.map(until_the_last, *zip(*unpackers.values(), strict=True)))
    parent.send(None)


@contextmanager
def _child(work: Callable[..., None], *arguments: object) -> Generator[Callable[[], Any]]:
    """Gives a function that waits for the child's next message."""
    ours, theirs = _processes.Pipe()
    process = _processes.Process(target=work, args=(theirs, *arguments))
    process.start()
    theirs.close()

    def hear() -> Any:
        if not ours.poll(_SECONDS_TO_WAIT):
            raise TimeoutError(f"{work.__name__} did not answer.")
        return ours.recv()

    try:
        yield hear
    finally:
        process.kill()
        process.join()


@contextmanager
def _server(ledger: Path) -> Generator[tuple[int, str]]:
    options = ["--ledger", str(ledger), "--port", "0", "--limit", "rate=1000000", "--json"]
    with subprocess.Popen([*SCVM, "serve", *options], stdout=subprocess.PIPE) as process:
        try:
            started = json.loads(process.stdout.readline() if process.stdout else "")
            yield int(started["url"].rpartition(":")[2]), started["token"]
        finally:
            process.terminate()


def _poster(connection: HTTPConnection, path: str, sent: object, token: str = "") -> Callable[[], bytes]:
    body = json.dumps(sent).encode()
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}

    def post() -> bytes:
        connection.request("POST", path, body, headers)
        response = connection.getresponse()
        reply = response.read()
        if response.status != 200 or b'"ok":false' in reply:
            raise RuntimeError(f"{path} was refused: {reply[:500]!r}")
        return reply

    return post


def _seconds_each(work: Callable[[], object], count: int, then: Callable[[], object] = lambda: None) -> float:
    start = time.perf_counter()
    for _ in range(count):
        work()
    then()
    return (time.perf_counter() - start) / count


def measure(folder: Path) -> dict[str, float]:
    """Seconds for each request, or each command of a batch: the median of several rounds' means.

    Half of the streams are a GM's and half a viewer's, and the clock runs until the last entry has arrived.
    """
    recipe = Recipe.on_sqlite(folder / "http.db")
    id = recipe.create()
    with ExitStack() as stack:
        game = new_game(stack.enter_context(Ledger(folder / "python.scvm")))
        served = new_game(ledger := stack.enter_context(Ledger(folder / "served.scvm")))
        viewer = Tokens(ledger).create(NewToken(role="viewer")).token
        port, token = stack.enter_context(_server(folder / "served.scvm"))
        bare_port = stack.enter_context(_child(_serve_bare))()
        to_bare, to_server = (
            stack.enter_context(closing(HTTPConnection(_HOST, p))) for p in (bare_port, port)
        )
        bare = _poster(to_bare, "/", DEFEND)
        command = _poster(to_server, "/campaigns/bench/commands", DEFEND, token)
        batch = _poster(to_server, "/campaigns/bench/batch", {"commands": [DEFEND] * _BATCH}, token)

        def with_streams() -> float:
            with _child(_follow, port, [token, viewer], served.head + _REQUESTS) as hear:
                hear()
                return _seconds_each(command, _REQUESTS, then=hear)

        kinds: dict[str, Callable[[], float]] = {
            "bare": lambda: _seconds_each(bare, _REQUESTS),
            "python": lambda: _seconds_each(lambda: game.do(DEFEND), _REQUESTS),
            "baseline": lambda: _seconds_each(lambda: recipe.act(id), _REQUESTS),
            "batch": lambda: _seconds_each(batch, _BATCHES) / _BATCH,
            "http": lambda: _seconds_each(command, _REQUESTS),
            "streams": with_streams,
        }
        for first in (bare, command, lambda: game.do(DEFEND)):  # it builds the schemas
            first()
        rounds = [{name: timed() for name, timed in kinds.items()} for _ in range(_ROUNDS)]
    return {name: statistics.median(each[name] for each in rounds) for name in kinds}
