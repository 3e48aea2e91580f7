import re
from pathlib import Path

import pytest

from support.pages import run_page

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@each_page
def test_the_examples_run_as_shown(page):
    text = page.read_text(encoding="utf-8")
    assert bool(run_page(text, str(page))) == bool(re.search(r"^ *(```python$|\$ scvm )", text, re.MULTILINE))


@each_page
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!\w+:)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```console\n$ scvm init Rot\n#1 The campaign … ends.\n```", "'ends.' is not in the output"),
        ("```console\n$ scvm party\n```", "exit status 1"),
        ("```console\n$ scvm init Rot\nRefused: …\n```", "exit status 0"),
        (
            "```text file=a/b.txt\nhi\n```\n```python\nimport os\nassert not os.listdir('a'), 'there'\n```",
            "there",
        ),
    ],
)
def test_a_wrong_example_is_caught(page, complaint):
    with pytest.raises(AssertionError, match=complaint):
        run_page(page)
