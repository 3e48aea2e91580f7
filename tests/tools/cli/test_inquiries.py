"""The inquiries as the terminal shows them. docs/disputes.md runs more of them."""

import json

import pytest

from scvmledger.tools.cli.inquiries.charts import skyline
from support.cli import scvm


@pytest.fixture(autouse=True)
def campaign(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    scvm("init Rotblack")
    scvm("add-character Vatan --hp 12 --pools omens=2 --items armor.medium,sword")
    scvm("defend vatan --damage d6 --dice 1,3,2")


def shown(line, *more):
    return " ".join(scvm(line, *more).out.split())


@pytest.mark.parametrize(
    ("line", "query"),
    [
        ("explain '#3'", {"query": "explain", "entry": 3}),
        ("why vatan medium armor", {"query": "why", "character": "vatan", "field": "medium armor"}),
        ("diff 2 --character vatan", {"query": "diff", "start": 2, "character": "vatan"}),
        ("stats vatan --sides 6", {"query": "stats", "character": "vatan", "sides": 6}),
        (
            "odds test vatan agility --omen",
            {
                "query": "odds",
                "command": {"action": "test", "character": "vatan", "ability": "agility", "omen": True},
            },
        ),
    ],
)
def test_json_is_what_run_gives(line, query):
    assert scvm(line, "--json").json == scvm("run", input=json.dumps(query).encode()).json


def test_an_explanation_leads_with_what_casts_doubt():
    scvm("undo --by Ash --note Cocked")
    scvm("defend vatan --damage d6 --dice 2 --ask choices")
    scvm("answer vatan --answers fate=reroll --dice 19")
    text = shown("explain")
    assert text.index("The same roll was undone in #3.") < text.index("Going in")
    assert "Parts #5" in text
    assert "fate reroll chosen, over keep" in text
    assert "57.75% to pass with its answers" in text
    assert "Undone by #4 (undo by Ash: “Cocked”)." in shown("explain 3")


def test_a_reveal_shows_its_seed():
    (seed,) = scvm("reveal --json").json["data"]["seeds"]
    assert f"revealed {seed}" in shown("explain")


def test_why_shows_steps_items_and_the_way_to_the_next_page():
    assert "#3 −4 → 8 Vatan defends" in shown("why vatan hp")
    assert "#2 + Medium armor" in (armor := shown("why vatan medium armor"))
    assert "#3 tiers_lost 0 → 1, tier 2 → 1" in armor
    assert shown("why vatan hp -n 1").endswith("use --before 3.")
    assert shown("why vatan hp --after 3") == "No entry changed it."


def test_a_diff_of_nothing_says_so():
    assert shown("diff 3") == "Nothing differs between #3 and now."


def test_stats_name_a_loaded_die():
    scvm("roll vatan 40d8 --dice", ",".join("8" * 40))
    scvm("take-damage vatan 20 --direct --cause fall")
    text = shown("stats")
    assert "allowing for 1 comparison: Vatan's typed d8." in text
    assert "suspect, p < 0.0001" in text
    assert "Deaths #5 day 1 Vatan fall" in text
    assert "1 1,000,000" in (scvm("roll 9d1000000") and shown("stats --sides 1000000"))


@pytest.mark.parametrize("line", ["explain 5", "why vatan hp", "diff 2", "stats"])
def test_names_and_notes_stay_text(line):
    scvm("rename vatan --name", "[red]A\x1b[2J")
    scvm("take-damage vatan d4 --direct --note", "\x1b]0;title\x07")
    out = scvm(line).out
    assert ("[red]A" in out, "\x1b" in out) == (True, False)


def test_only_nothing_is_blank_in_a_chart():
    assert skyline([0, 1, 50, 100]) == [" ▁▄█"]
    assert skyline([0, 1, 4], rows=2, width=2) == ["      ██", "   ▄▄ ██"]
