"""The project as it is installed: from a wheel, and from a git URL."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ("domain", "packs", "projections", "tools")


def run(*words, cwd):
    done = subprocess.run(words, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the sources, so that a build leaves nothing in the checkout."""
    copy = tmp_path_factory.mktemp("source")
    for name in LAYERS:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("__init__.py", "py.typed", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    return copy


def assert_installs_and_plays(requirement, folder):
    """Into an environment of its own, with the declared dependencies and no extra."""
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=folder)
    pip = sys.executable, "-m", "pip", "--python", folder / "env" / "bin" / "python"
    run(*pip, "install", "--quiet", "--no-compile", requirement, cwd=folder)
    (elsewhere := folder / "elsewhere").mkdir()
    assert "Verified" in run(folder / "env" / "bin" / "scvm", "demo", cwd=elsewhere)
    assert "serve" in run(folder / "env" / "bin" / "scvm", "--help", cwd=elsewhere)


def test_a_wheel_holds_every_file_and_runs_the_demo(source, tmp_path):
    files = {path.relative_to(source).as_posix() for name in LAYERS for path in (source / name).rglob("*.*")}
    run(sys.executable, "-m", "build", "--outdir", tmp_path, source, cwd=tmp_path)  # by way of the sdist
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {f"scvmledger/{name}" for name in (*files, "__init__.py", "py.typed")}
    assert_installs_and_plays(wheel, tmp_path)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_git_url_installs_and_runs_the_demo(source, tmp_path):
    clone = shutil.copytree(source, tmp_path / "scvm-ledger", ignore=shutil.ignore_patterns("*.egg-info"))
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"
    for words in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Add the sources"]):
        run(*git, *words, cwd=clone)
    assert_installs_and_plays(f"git+{clone.as_uri()}", tmp_path)
