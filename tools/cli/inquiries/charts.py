"""Small charts and aligned columns for the inquiries, drawn with text."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..context import Context, safe

RESULT_STYLES = {"crit": "bold green", "success": "green", "failure": "red", "fumble": "bold red"}
_LEVELS = " ▁▂▃▄▅▆▇█"
_BAR_WIDTH = 40

Cell = str | int | tuple[str, str] | Table


def cell(content: Cell) -> RenderableType:
    """Text, or `(text, style)`, on one line."""
    if isinstance(content, Table):
        return content
    return Text(safe(content[0]), content[1]) if isinstance(content, tuple) else Text(safe(content))


def columns(layout: str, rows: Iterable[Sequence[Cell]], headings: Sequence[str] = ()) -> Table:
    """`layout` has a sign for each column: `<` and `>` align it, and `~` lets it wrap."""
    table = Table(
        box=None, padding=(0, 2, 0, 0), pad_edge=False, show_header=bool(headings), header_style="dim"
    )
    for index, sign in enumerate(layout):
        heading = headings[index] if headings else ""
        table.add_column(
            heading, justify="right" if sign == ">" else "left", no_wrap=sign != "~", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(cell, row))
    return table


def percent(chance: Fraction) -> str:
    return f"{float(chance * 100):.4g}%"


def odds_chart(odds: Mapping[str, Fraction]) -> Table:
    passes = odds["crit"] + odds["success"]
    rows: list[Sequence[Cell]] = [
        (result, str(chance), percent(chance), ("█" * -(-chance * _BAR_WIDTH // 1), RESULT_STYLES[result]))
        for result, chance in odds.items()
    ]
    return columns("<>>~", [*rows, (("passes", "bold"), (str(passes), "bold"), (percent(passes), "bold"))])


def skyline(heights: Sequence[float], rows: int = 1, width: int = 1) -> list[str]:
    """Upright bars, top row first. Only a height of nothing is blank."""
    steps, highest = len(_LEVELS) - 1, max(heights) or 1
    levels = [max(1, round(height / highest * rows * steps)) if height else 0 for height in heights]
    gap = " " * (width > 1)
    return [
        gap.join(_LEVELS[max(0, min(steps, level - row * steps))] * width for level in levels)
        for row in reversed(range(rows))
    ]


def show_sections(cli: Context, sections: Mapping[str, Table]) -> None:
    for heading, table in sections.items():
        if table.row_count:
            cli.say()
            cli.say((heading, "bold"))
            cli.show(Padding.indent(table, 2))
