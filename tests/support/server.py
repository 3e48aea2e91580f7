"""A real `scvm serve` process on a free loopback port, and clients for it."""

import json
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager

import httpx

from scvmledger import Ledger
from scvmledger.tools.server.tokens import NewToken, Tokens
from support.cli import SCVM

PATIENCE = 60  # seconds


class Server:
    def __init__(self, location, process, errors, stack):
        self.location, self.process, self._errors, self._stack = location, process, errors, stack
        line = process.stdout.readline()
        assert '"link"' in line, f"The server did not start: {line}{self.log()}"
        started = json.loads(line)
        self.url, self.link, self.first_token = started["url"], started["link"], started["token"]
        self.tokens = Tokens(stack.enter_context(Ledger(location)))

    def log(self):
        self._errors.seek(0)
        return self._errors.read()

    def token(self, role, **about):
        """Made in the store, as `scvm token create` does. `about` is name, campaign and characters."""
        return self.tokens.create(NewToken(role=role, **about)).token

    def client(self, token=None, path=""):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        client = httpx.Client(
            base_url=self.url + path, headers=headers, timeout=PATIENCE, trust_env=False, verify=False
        )  # plain HTTP, so loading certificates would only cost time
        self._stack.callback(client.close)
        return client

    def stop(self):
        """Its exit status."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()


@contextmanager
def serving(location, *options):
    """`location` is a ledger that holds a campaign. `options` are more of `scvm serve`'s."""
    command = [SCVM, "serve", "--ledger", str(location), "--port", "0", "--json", *options]
    with (
        tempfile.TemporaryFile("a+") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            with ExitStack() as stack:
                server = Server(str(location), process, errors, stack)
                yield server
            server.stop()
        finally:
            process.kill()


def events(response):
    """The updates in an open stream, each checked against its event's id."""
    assert response.status_code == 200, response.read()
    id = None
    for line in response.iter_lines():
        field, _, value = line.partition(": ")
        if field == "id":
            id = int(value)
        elif field == "data":
            update = json.loads(value)
            assert update["entry"] == id
            yield update
