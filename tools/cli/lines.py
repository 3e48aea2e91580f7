"""`scvm run`: commands and queries as JSON Lines, with one line out for each line in."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, BinaryIO, cast

import click
from pydantic_core import from_json, to_json

from ...domain.errors import Refused
from ...projections.outcome import Outcome
from ..game import Game
from .context import Context, examples, pass_context

MAX_LINE = 1024 * 1024  # bytes
MAX_NESTING = 32
BATCH = 10_000  # lines to a transaction

Request = dict[str, Any]
Line = tuple[int, Request | Refused]
Reply = Outcome | bytes | dict[str, Any] | Refused


@click.command(
    short_help="Carry out commands and queries given as JSON Lines.",
    help=f"""Carry out commands and queries given as JSON Lines, from FILE or standard input.

    Each line gets one line of JSON, flushed at once. A refusal does not stop the run, but makes its exit
    status 1, as a failed `verify` does. A line is UTF-8, of at most {MAX_LINE // 2**20} MiB
    and {MAX_NESTING} levels of nesting.
    """,
    epilog=examples(
        """echo '{"action": "roll", "expression": "2d6"}' | scvm run""", "scvm run --batch evening.jsonl"
    ),
)
@click.argument("file", type=click.File("rb"), default="-")
@click.option(
    "--batch", is_flag=True, help=f"Save up to {BATCH:,} lines, or those up to a query, in one transaction."
)
@pass_context
def run(cli: Context, file: BinaryIO, batch: bool) -> int:
    cli.json = True
    game, lines, failed = cli.game, _lines(file), False
    for group in _batches(lines) if batch else ([line] for line in lines):
        replies = _replies(game, [request for _, request in group], batch)
        failed = failed or any(map(_is_failure, replies))
        cli.print_json(*(_printed(reply, number) for reply, (number, _) in zip(replies, group, strict=True)))
    return int(failed)


def _lines(file: BinaryIO) -> Iterator[Line]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 2), b""), 1):
        if number == 1 and line.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise Refused("invalid", "The input is UTF-16 text.", "Save it as UTF-8.")
        if len(line.removesuffix(b"\n").removesuffix(b"\r")) > MAX_LINE:
            yield number, Refused("too-large", f"Line {number} is longer than {MAX_LINE:,} bytes.")
            while line and not line.endswith(b"\n"):
                line = file.readline(MAX_LINE)
        elif text := line.removeprefix(BOM_UTF8).strip():
            yield number, _request(text, number)


def _request(line: bytes, number: int) -> Request | Refused:
    too_deep = f"Line {number} is nested more than {MAX_NESTING} levels deep."
    try:
        request = from_json(line.decode(), allow_inf_nan=False)
    except UnicodeDecodeError:
        return Refused("invalid", f"Line {number} is not UTF-8 text.", "Save the input as UTF-8.")
    except ValueError as error:
        if "recursion limit" in str(error):
            return Refused("too-large", too_deep)
        cause = str(error).replace("at line 1 ", "at ")
        return Refused(
            "invalid", f"Line {number} is not JSON: {cause}.", "Write one whole object on each line."
        )
    if not isinstance(request, dict):
        return Refused(
            "invalid", f"Line {number} is not a JSON object.", "It needs an `action` or a `query`."
        )
    if line.count(b"[") + line.count(b"{") > MAX_NESTING and _depth(request) > MAX_NESTING:
        return Refused("too-large", too_deep)
    return cast(Request, request)


def _depth(value: Any) -> int:
    if not isinstance(value, dict | list):
        return 0
    inner = cast(Iterable[Any], value.values() if isinstance(value, dict) else value)
    return 1 + max(map(_depth, inner), default=0)


def _is_query(request: Request | Refused) -> bool:
    return isinstance(request, dict) and "query" in request


def _batches(lines: Iterator[Line]) -> Iterator[list[Line]]:
    """A query ends its batch, so that it sees the commands before it and none after."""
    while True:
        batch: list[Line] = []
        for line in islice(lines, BATCH):
            batch.append(line)
            if _is_query(line[1]):
                break
        if not batch:
            return
        yield batch


def _replies(game: Game, requests: list[Request | Refused], batch: bool) -> list[Reply]:
    commands = [each for each in requests if isinstance(each, dict) and not _is_query(each)]
    outcomes = iter(game.do_all_as(commands, to_json)) if batch and commands else None

    def reply(request: Request | Refused) -> Reply:
        if isinstance(request, Refused):
            return request
        try:
            if _is_query(request):
                return game.query(request)
            return next(outcomes) if outcomes else game.do(request)
        except Refused as refusal:
            return refusal

    return list(map(reply, requests))


def _is_failure(reply: Reply) -> bool:
    return isinstance(reply, Refused) or (
        isinstance(reply, dict) and "verify" in reply and not reply["verify"]["valid"]
    )


def _printed(reply: Reply, number: int) -> Any:
    if not isinstance(reply, Refused):
        return reply
    return Refused(reply.code, reply.message, reply.hint, **{"line": number, **reply.details}).to_dict()
