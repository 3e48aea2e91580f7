"""Shell completion: of characters, items and choices, from the ledger that the command would use."""

from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Any

import click

from ...domain.errors import Refused
from ...domain.names import folded
from ...domain.pack.ruleset import stem
from ..game import Game
from .context import Context, examples

if TYPE_CHECKING:
    from .parameters import Declared

_SECTIONS = {"class": "classes", "follow-up": "actions"}
_FROM_THE_PACKS = ("gain", "buy", "apply")  # the other actions name what a character already has
_TYPES = {"weapon": "weapon", "scroll": "scroll", "decoction": "decoction"}


@click.command(
    epilog=examples(
        'eval "$(scvm completion bash)"',
        'eval "$(scvm completion zsh)"',
        "scvm completion fish | source",
    )
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes actions, characters, items and choices."""
    from click.shell_completion import shell_complete

    shell_complete(ctx.find_root().command, {}, "scvm", "_SCVM_COMPLETE", f"{shell}_source")


def characters(ctx: click.Context, _: click.Parameter, incomplete: str) -> list[str]:
    """A `shell_complete` for any parameter that names a character."""
    return _matching(_named(ctx, "character", "character"), incomplete)


def candidates(option: "Declared", ctx: click.Context, _: click.Parameter, incomplete: str) -> list[str]:
    shape = option.shape.item if option.shape.list else option.shape
    return _matching(shape.words or _named(ctx, option.kind, option.key), incomplete)


def _matching(names: Iterable[str], incomplete: str) -> list[str]:
    earlier, comma, last = incomplete.rpartition(",")
    return [earlier + comma + name for name in dict.fromkeys(names) if name.startswith(folded(last))]


def _named(ctx: click.Context, kind: str | None, key: str) -> list[str]:
    """Ids only, which no shell reads as anything but a word."""
    typed: dict[str, Any] = ctx.params
    owner = next(iter(typed.get("character") or typed.get("words") or ctx.args), None)
    with closing(ctx.ensure_object(Context)) as cli:
        try:
            return _ids(cli.game, ctx.command.name, kind, key, owner)
        except Refused:
            return []


def _ids(game: Game, action: str | None, kind: str | None, key: str, owner: str | None) -> list[str]:
    if kind == "character" or key == "character":
        party = game.party()
        return list(party.retired) if action == "return" else [each.id for each in party.characters]
    if owner and action not in _FROM_THE_PACKS and (kind in ("item", "effect", "follow-up") or key == "with"):
        sheet = game.sheet(owner)
        held = {
            "item": [stem(each.item) for each in sheet.inventory if _TYPES.get(key, each.type) == each.type],
            "effect": [stem(each.effect) for each in sheet.effects],
            "follow-up": sheet.follow_ups,
        }
        return [folded(name) for name in held.get(kind or "", sheet.opt_ins)]
    rules = game.rules()
    if key in ("use", "action"):
        return list(rules.pools_by_use) if key == "use" else [each.name for each in game.actions()]
    return [stem(id) for id in rules.sections.get(_SECTIONS.get(kind or "", f"{kind}s" if kind else key), ())]
