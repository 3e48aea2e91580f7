import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SAMPLES = {
    "test_plain.py": """
import pytest
def test_passes(): pass
@pytest.mark.soak
def test_long(): pass
def test_skips(): pytest.skip("no browser")
""",
    "test_optional.py": "import pytest\npytest.importorskip('no_such_module')",
}


@pytest.mark.parametrize(
    ("env", "summary"),
    [
        ({}, "1 passed, 2 skipped, 1 deselected"),
        ({"CI": "true", "SCVM_SOAK": "1"}, "1 failed, 2 passed, 1 error"),
    ],
)
def test_soak_tests_are_opted_into_and_ci_allows_no_skip(tmp_path, env, summary):
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    for name, text in SAMPLES.items():
        (tmp_path / name).write_text(text)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--continue-on-collection-errors"],
        cwd=tmp_path,
        env={**os.environ, "CI": "", "SCVM_SOAK": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **env},
        capture_output=True,
        text=True,
    )
    assert summary in done.stdout.splitlines()[-1]
