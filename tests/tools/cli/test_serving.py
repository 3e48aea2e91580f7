import socket
import subprocess
import sys

import pytest

from scvmledger import Ledger
from support.cli import scvm
from support.server import serving
from support.steps import add


@pytest.fixture(autouse=True)
def location(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Ledger("campaign.scvm") as ledger:
        add(game := ledger.create("Rotblack")), add(game, "Urm")
    return tmp_path / "campaign.scvm"


def names():
    return [grant["name"] for grant in scvm("token list --json").json["tokens"]]


def test_tokens_are_made_listed_reassigned_and_revoked():
    made = scvm("token create --role Player --character Vatan --name Ada --json").json
    assert (made["role"], made["campaign"], made["characters"]) == ("player", "rotblack", ["vatan"])
    bot = scvm("token create --role admin --name bot").out.strip()
    assert "playing urm" in scvm(f"token assign {made['id']} --character urm").out
    listing = scvm("token list").out
    assert "bot: admin of every campaign" in listing and made["token"] not in listing
    scvm(f"token revoke {made['id']}")
    assert names() == ["bot"]
    scvm(f"token revoke {bot}")
    assert names() == []
    assert bot not in scvm(f"token revoke {bot}", status=1).err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("token create --role player --character vatn", "Did you mean Vatan?"),
        ("token create --role gm --character vatan", "Only a player's"),
        ("token create --role admin --ledger none.scvm", "no ledger"),
        ("serve --port 0 --ledger none.scvm", "no ledger"),
        ("serve --port 0 --campaign other", "no campaign"),
        ("serve --port 0 --origin vtt.example", "not an origin"),
        ("serve --port 0 --limit bdy=3", "Did you mean body?"),
        ("serve --port 0 --limit rate=0", "`rate`"),
    ],
)
def test_mistakes_are_named(line, cause, tmp_path):
    assert cause in scvm(line, status=1).err
    assert names() == [] and not (tmp_path / "none.scvm").exists()


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is taken" in scvm(f"serve --port {port}", status=1).err
    assert names() == []


def test_without_the_extra_tokens_work_and_serve_says_what_to_install():
    without = "import sys; sys.modules.update(fastapi=None, starlette=None, uvicorn=None); "
    command = [sys.executable, "-c", without + "from scvmledger.tools.cli import main; main()"]
    assert subprocess.run([*command, "token", "list"], capture_output=True).returncode == 0
    ran = subprocess.run([*command, "serve", "--port", "0"], capture_output=True, text=True)
    assert ran.returncode == 1 and "`server` extra" in ran.stderr


def test_the_link_lets_the_gm_in_for_as_long_as_the_server_runs(location):
    with serving(location) as crashed:
        assert crashed.link == f"{crashed.url}/#token={crashed.first_token}"
        assert crashed.url.startswith("http://127.0.0.1:")
        assert crashed.client(crashed.first_token).get("/me").json()["role"] == "gm"
        crashed.process.kill()
    with serving(location, "--port", crashed.url.rpartition(":")[2]) as server:
        assert server.client(crashed.first_token).get("/me").status_code == 401
        assert names() == ["GM"]
    assert names() == []
