"""`scvm run`, `serve`, `rebuild` and `export` are killed."""

import json
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Semaphore

import httpx
import pytest

from scvmledger import Ledger
from support.cli import SCVM, scvm
from support.faults import BLOW, PATIENCE, blows_in, child, lines, started
from support.writer import BATCH, copy_of, has_log, require_intact

CLIENTS = 3
BLOWS = 1100  # enough that a rebuild takes several transactions, and an export several writes


@contextmanager
def running(*arguments):
    with subprocess.Popen([SCVM, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def kill_soon(process, rng):
    time.sleep(rng.uniform(0, 0.005))
    process.kill()
    assert process.wait() == -signal.SIGKILL, "It ended by itself."


def killed_run(path, rng, *options):
    """The replies to blows that came whole. The input stays open, so the run cannot end by itself."""
    with running("run", "--ledger", path, *options) as process:
        process.stdin.write(lines([*[BLOW] * BATCH, {"query": "paused"}] * 10).encode())
        process.stdin.flush()
        heard = [process.stdout.readline() for _ in range(rng.randint(1, 2 * BATCH))]
        kill_soon(process, rng)
        replies = [json.loads(line) for line in (*heard, *process.stdout) if line.endswith(b"\n")]
    return [reply for reply in replies if "paused" not in reply]


def killed_batches(path, rng):
    return killed_run(path, rng, "--batch")


def killed_server(path, rng):
    """The replies that reached several clients, each of which sends blows until the server is gone."""
    replies, answered = [], Semaphore(0)

    def strike(url, token):
        headers = {"Authorization": f"Bearer {token}"}
        try:
            with (
                httpx.Client(headers=headers, timeout=PATIENCE, trust_env=False, verify=False) as client,
                suppress(httpx.NetworkError, httpx.RemoteProtocolError),
            ):
                while True:
                    replies.append(client.post(f"{url}/campaigns/rotblack/commands", json=BLOW).json())
                    answered.release()
        finally:
            answered.release(BATCH)  # nobody is left waiting for a client that has failed

    with (
        ThreadPoolExecutor(CLIENTS) as pool,
        running("serve", "--ledger", path, "--port=0", "--json") as server,
    ):
        link = json.loads(server.stdout.readline())
        clients = [pool.submit(strike, link["url"], link["token"]) for _ in range(CLIENTS)]
        for _ in range(rng.randint(1, BATCH)):
            answered.acquire()
        kill_soon(server, rng)
    for client in clients:
        client.result()
    return replies


@pytest.mark.parametrize("kills", [2, pytest.param(25, marks=pytest.mark.soak)])
@pytest.mark.parametrize(
    ("killed", "together", "in_flight"),
    [(killed_run, 1, 1), (killed_batches, BATCH, BATCH), (killed_server, 1, CLIENTS)],
    ids=["run", "run-batch", "serve"],
)
def test_every_reply_that_was_received_holds(tmp_path, killed, together, in_flight, kills):
    """Only copies are checked, so each process but the first starts on what the last one left."""
    path, rng, acknowledged, before = started(tmp_path / "crashed.scvm"), random.Random(kills), [], 0
    for _ in range(kills):
        replies = killed(path, rng)
        assert replies and all(reply["ok"] for reply in replies), replies
        acknowledged += replies
        with copy_of(path) as copy:
            blows = blows_in(copy, acknowledged)
            require_intact(copy)
        assert 0 <= blows - before - len(replies) <= in_flight
        assert blows % together == 0
        assert has_log(path)
        before = blows


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A ledger, the reply to its last entry, and its archive."""
    path = started(tmp_path_factory.mktemp("original") / "original.scvm", BLOWS - 1)
    with Ledger(path) as ledger:
        last = ledger.campaign().do(BLOW).to_dict()
    return path, last, scvm("export --format archive --ledger", path).out.encode()


def steps_of(*arguments, fatal=-1):
    """The steps that `scvm` began, if it is killed just before step number `fatal`."""
    command = [sys.executable, Path(__file__).with_name("doomed.py"), str(fatal), *arguments]
    done = subprocess.run(**{**child(""), "args": command}, capture_output=True, timeout=PATIENCE)
    assert done.returncode == (0 if fatal < 0 else -signal.SIGKILL), done
    return [json.loads(line) for line in done.stderr.splitlines() if line.startswith('"')]


def fatal_steps(steps, soak, quick):
    """The last 10 steps and 30 others for the soak. Otherwise, the last that starts with `quick`."""
    if soak:
        earlier, last = range(len(steps))[:-10], range(len(steps))[-10:]
        return [*random.Random(0).sample(earlier, min(len(earlier), 30)), *last]
    return [max(number for number, step in enumerate(steps) if step.startswith(quick))]


LENGTHS = pytest.mark.parametrize(
    "soak", [False, pytest.param(True, marks=pytest.mark.soak)], ids=["quick", "soak"]
)


@LENGTHS
def test_a_killed_rebuild_harms_nothing_and_can_be_run_again(tmp_path, original, soak):
    source, last, _ = original
    steps = steps_of("rebuild", "--ledger", shutil.copy(source, tmp_path / "spared.scvm"))
    for fatal in fatal_steps(steps, soak, "COMMIT"):
        path = shutil.copy(source, tmp_path / f"{fatal}.scvm")
        steps_of("rebuild", "--ledger", path, fatal=fatal)
        with copy_of(path) as copy:
            assert blows_in(copy, [last]) == BLOWS
            require_intact(copy)
        scvm("rebuild --ledger", path)
        assert blows_in(path, [last]) == BLOWS


@LENGTHS
@pytest.mark.parametrize("old", [None, b"An older export."], ids=["new", "replacing"])
def test_a_killed_export_leaves_its_target_whole_or_as_it_was(tmp_path, original, old, soak):
    source, last, whole = original
    path, half_written = shutil.copy(source, tmp_path / "crashed.scvm"), 0

    def export(fatal):
        (folder := tmp_path / str(fatal)).mkdir()
        target, force = folder / "archive.jsonl", ["--force"] if old else []
        if old:
            target.write_bytes(old)
        return target, steps_of("export", "--ledger", path, "-o", target, *force, fatal=fatal)

    target, steps = export(-1)
    assert target.read_bytes() == whole
    for fatal in fatal_steps(steps, soak, "SELECT"):
        target, _ = export(fatal)
        assert (target.read_bytes() if target.exists() else None) in (old, whole)
        half_written += any(
            len(old or "") < each.stat().st_size < len(whole) for each in target.parent.iterdir()
        )
        with copy_of(path) as copy:
            assert blows_in(copy, [last]) == BLOWS
            require_intact(copy)
    assert half_written, "Some kill should land while the file is being written."
