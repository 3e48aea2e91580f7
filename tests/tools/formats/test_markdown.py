from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from scvmledger import Ledger
from support.archives import eventful, exported
from support.steps import add, do


class Page(HTMLParser):
    """What a Markdown renderer makes of an export."""

    def __init__(self, game, **options):
        super().__init__()
        self.source, self.tags, self.text = exported(game, "markdown", **options).decode(), [], ""
        self.feed(MarkdownIt().enable(["strikethrough", "table"]).render(self.source))

    def handle_starttag(self, tag, _):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data

    def item(self, number):
        return self.source.partition(f"\n- **#{number}")[2].partition("\n- **")[0]


@pytest.fixture(scope="module")
def game():
    return eventful(Ledger(":memory:"))


def test_the_story_goes_by_evening_day_and_fight(game):
    headings = [line.partition(" (")[0] for line in Page(game).source.splitlines() if line.startswith("#")]
    assert headings == [
        "# Rötblack 💀",
        "## The beginning",
        "### Day 1",
        "## Evening 1: Into the Åmark",
        "### Day 1",
        "#### Fight 1: Vatan, Goblin and Ödön",
        "#### After the fight",
        "## Evening 2: Dawn",
        "### Day 1",
        "### Day 2",
    ]


def test_every_entry_is_told_but_answered_pauses_and_the_secret_ones(game):
    page = Page(game, secrets=True)
    assert [line.entry for line in game.entries() if line.text not in page.text] == [9, 10]
    assert [number for number in range(1, game.head + 1) if not Page(game).item(number)] == [6, 9, 10, 15]


def test_corrections_are_shown_as_corrections(game):
    page, amend = Page(game), game.log(action="amend")[0]
    amended = game.log(after=amend.command["entry"] - 1, limit=1)[0]
    assert page.item(amend.entry).startswith(" Correction:**")
    assert f"in #{amend.entry} by Ash (It was a 2.). At first: ~~{amended.first_text}~~" in page.item(
        amended.entry
    )
    undone = game.log(action="gain")[0]
    assert page.item(undone.entry) == f"** ~~{undone.text}~~\n  - Undone in #{undone.entry + 1}."


@pytest.mark.parametrize(
    "typed",
    [
        "<script>alert(1)</script>",
        "![x](x.png) [y](javascript:z) <a@b.c>",
        "**a** _b_ `c` ~~d~~ &amp; \\",
        "a\n\n# b\n- c\n    d\n| e |\n|---|",
        "1. a ##",
    ],
)
def test_what_people_type_stays_text(typed):
    def page(words):
        game = Ledger(":memory:").create(words)
        do(game, "start-session", title=words)
        add(game, words, id="vatan", by=words, note=words)
        do(game, "start-combat", order=["vatan"])
        do(game, "note", text=words)
        game.undo(by=words, note=words)
        return Page(game)

    hostile, plain = page(typed), page("Xyzzy")
    assert hostile.tags == plain.tags
    assert hostile.text.count(" ".join(typed.split())) == plain.text.count("Xyzzy")
