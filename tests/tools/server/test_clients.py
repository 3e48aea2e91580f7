"""Clients that know only the OpenAPI document: a fuzzer, and the guide's TypeScript."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from scvmledger import Ledger
from support.browser import chromium
from support.server import serving
from support.steps import add, do

GUIDE = (Path(__file__).parents[3] / "docs" / "integration.md").read_text(encoding="utf-8")
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
SETTINGS = """
[parameters]
"path.campaign" = "rotblack"
"path.character" = "vatan"
"path.entry" = 2
"""


def run(*command, cwd, **env):
    done = subprocess.run(
        command, cwd=cwd, env={**os.environ, **env}, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-3000:]
    return done.stdout


@pytest.mark.parametrize(
    ("role", "examples"),
    [("admin", 8), *(pytest.param(role, 100, marks=pytest.mark.soak) for role in ("admin", "player"))],
)
def test_schemathesis_finds_no_fault(location, tmp_path, role, examples):
    pytest.importorskip("schemathesis")
    with Ledger(location) as ledger:
        add(ledger.campaign(), "Urm", items=["sword"])
        do(ledger.campaign(), "add-creature", creature="goblin")
    with serving(location) as server:
        spare = server.tokens.grant_of(server.token("player")).id  # so that it does not revoke its own
        (tmp_path / "schemathesis.toml").write_text(f'{SETTINGS}"path.id" = "{spare}"')
        token = server.token(role, characters=["vatan"] if role == "player" else [])
        report = run(
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"),
            *("--header", f"Authorization: Bearer {token}", "--checks", CHECKS, "--phases", "fuzzing"),
            *("--max-examples", str(examples), "--seed", "1", "--generation-database", "none"),
            *("--exclude-operation-id", "stream", "--suppress-health-check", "all"),  # a stream never ends
            cwd=tmp_path,
            NO_PROXY="127.0.0.1",
        )
        assert int(re.search(r"(\d+) generated", report)[1]) > 10 * examples, report
        assert "Traceback" not in server.log() and server.tokens.grant_of(token)


@pytest.mark.skipif(
    not (shutil.which("node") and shutil.which("npm")), reason="Node and npm are not installed"
)
def test_the_guides_typescript_client_type_checks_and_plays_a_fight(tmp_path):
    client, shown = re.search(
        r"```ts file=fight.mts\n(.*?)```\s+```text\n(.*?)```", GUIDE, re.DOTALL
    ).groups()
    install, generate, check_and_play = re.findall(r"^np[mx] .*", GUIDE, re.MULTILINE)
    wrong = (
        '{ action: "defend", character: "vatan", damge: 1 }',
        '{ action: "nap" }',
        '{ action: "attack" }',
    )
    mistakes = "".join(
        f"// @ts-expect-error\nconst wrong{n}: Schemas['Command'] = {w};\n" for n, w in enumerate(wrong)
    )
    narrowing = (
        "const lost = (event: Schemas['Event']): number => (event.type === 'DamageTaken' ? event.lost : 0);\n"
    )
    (tmp_path / "fight.mts").write_text(client + mistakes + narrowing)
    (tmp_path / "package.json").write_text("{}")
    run("sh", "-c", f"{install} --no-package-lock --no-audit --no-fund --prefer-offline", cwd=tmp_path)
    with Ledger(tmp_path / "game.scvm") as ledger:
        ledger.create("Rotblack")
    with serving(tmp_path / "game.scvm") as server:
        env = {"SCVM_URL": server.url, "SCVM_TOKEN": server.token("gm")}
        run("sh", "-c", generate, cwd=tmp_path, **env)
        assert run("sh", "-c", check_and_play, cwd=tmp_path, **env) == shown


FOLLOWING = """([campaignUrl, token]) => {
  const post = { method: "POST", headers: { Authorization: `Bearer ${token}` } };
  const newTicket = async () => (await (await fetch(`${campaignUrl}/tickets`, post)).json()).ticket;
  const retry = (again) => setTimeout(() => again().catch(() => retry(again)), 200);
  const show = ({ entry }) => { document.title += ` ${entry}`; };
  document.title = "Seen";
  GUIDE
  return follow(1);
}"""


def test_the_guides_browser_code_follows_across_a_restart(location):
    follow = re.search(r"```js\n(.*?)```", GUIDE, re.DOTALL)[1]
    with chromium() as browser, Ledger(location) as ledger:
        page = browser.new_page()
        with serving(location) as first:
            page.goto(first.url)
            page.evaluate(FOLLOWING.replace("GUIDE", follow), ["/campaigns/rotblack", first.token("viewer")])
            do(ledger.campaign(), "note")
            expect(page).to_have_title("Seen 2 3")
        do(ledger.campaign(), "note")
        with serving(location, "--port", first.url.rpartition(":")[2]):
            do(ledger.campaign(), "note")
            expect(page).to_have_title("Seen 2 3 4 5")
