"""Runs the benchmarks and prints each figure beside its baseline and its target."""

import os
import platform
import sqlite3
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from . import actions, lengths

_MOST_MEGABYTES = 200


def _row(work: str, figure: str, target: str, met: bool) -> str:
    return f"{work:<34}{figure:<66}{target:<26}{'met' if met else 'MISSED'}"


def _rate(work: str, ours: float, baseline: float, times: int) -> str:
    figure = f"{1 / ours:,.0f}/s, baseline {1 / baseline:,.0f}/s: {baseline / ours:.2f}x"
    return _row(work, figure, f"{times}x the baseline", baseline / ours >= times)


def _within(work: str, ours: float, other: float, rival: str, times: float) -> str:
    figure = f"{ours * 1000:.3f} ms, {rival} {other * 1000:.3f} ms: {ours / other:.2f}x"
    return _row(work, figure, f"at most {times}x", ours / other <= times)


def _rates(folder: Path) -> Iterator[str]:
    durable = actions.durable(folder)
    yield _rate("a durable defend", durable["defend"], durable["baseline"], 2)
    yield _within("  or, if the commit forbids that", durable["defend"], durable["bare"], "bare commit", 2)
    yield _within("  each unlike any before it", durable["fresh"], durable["bare"], "bare commit", 2)
    extras = actions.with_extras(folder)
    for work, name in (("with a key", "keyed"), ("marking the end", "marked")):
        ours, usual = extras[name], extras["run"]
        yield f"  {work:<32}{ours * 1000:.3f} ms, without {usual * 1000:.3f} ms: {ours / usual:.2f}x"
    parts = (f"{part} {seconds * 1e6:.0f}" for part, seconds in actions.profile(folder).items())
    yield f"  its profile, in µs: {', '.join(parts)}"
    batched = actions.batched(folder)
    yield _rate("a batch in Python", batched["python"], batched["baseline"], 4)
    yield _rate("a batch in scvm run", batched["cli"], batched["baseline"], 4)
    replayed = actions.replayed(folder)
    yield _rate("events replayed", replayed["ours"], replayed["baseline"], 5)
    if find_spec("fastapi") and find_spec("uvicorn"):
        from . import http

        yield from _http(http.measure(folder))


def _http(seconds: dict[str, float]) -> Iterator[str]:
    yield _rate("a batch over HTTP", seconds["batch"], seconds["baseline"], 4)
    yield _within(
        "a command over HTTP", seconds["http"], seconds["bare"] + seconds["python"], "bare + Python", 2
    )
    yield _within("  with 200 open streams", seconds["streams"], seconds["http"], "without", 2)


def _postgres(url: str) -> Iterator[str]:
    seconds = actions.on_postgres(url)
    yield _rate("a defend on PostgreSQL", seconds["defend"], seconds["baseline"], 2)
    yield _rate("a batch on PostgreSQL", seconds["batch"], seconds["baseline"], 4)


def _scaling(folder: Path, sizes: list[int]) -> Iterator[str]:
    files = {size: lengths.played(folder, size) for size in sizes}
    short, long = sizes[0], sizes[-1]
    yield f"\nAt {', '.join(f'{size:,}' for size in sizes)} entries:"
    for work, seconds in lengths.lookups(files).items():
        growth = seconds[long] / seconds[short]
        figure = f"{', '.join(f'{each * 1000:.2f}' for each in seconds.values())} ms: {growth:.2f}x"
        yield _row(work, figure, "at most 1.5x", growth <= 1.5)
    back = [lengths.reaching_back(file) for file in files.values()]
    for work in ("undo", "amend"):
        figure = ", ".join(f"{each[work] * 1000:.0f} of {each['play'] * 1000:.0f}" for each in back) + " ms"
        met = all(each[work] < each["play"] for each in back)
        yield _row(f"{work} {lengths.REACH:,} back", figure, "less than playing them", met)
    whole = [lengths.whole_campaign(file) for file in files.values()]
    for work in whole[0]:
        figure = ", ".join(f"{each[work][0]:.1f} s {each[work][1] / 1e6:.0f} MB" for each in whole)
        yield _row(
            f"scvm {work}", figure, f"under {_MOST_MEGABYTES} MB", whole[-1][work][1] < _MOST_MEGABYTES * 1e6
        )
    process = lengths.start_up(files[long])
    yield _within("scvm sheet, whole process", process["sheet"], process["imports"], "imports", 2)


@click.command()
@click.option("--entries", "sizes", type=click.IntRange(200), multiple=True, default=(1000, 10_000, 100_000))
@click.option("--only", type=click.Choice(["rates", "scaling"]), help="Run one half.")
@click.option(
    "--postgres", metavar="URL", help="Also time commands in this empty database, and leave them there."
)
def main(sizes: tuple[int, ...], only: str | None, postgres: str | None) -> None:
    """Measure scvmledger beside its baselines. Scratch files go in the working folder."""
    versions = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    click.echo(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {versions}\n")
    # Not the system's temporary folder, which may be held in memory and so never wait for a disk.
    with TemporaryDirectory(prefix="bench-", dir=".") as name:
        halves = {"rates": _rates(Path(name)), "scaling": _scaling(Path(name), sorted(sizes))}
        for half in [only] if only else halves:
            for line in halves[half]:
                click.echo(line)
    for line in _postgres(postgres) if postgres else ():
        click.echo(line)


if __name__ == "__main__":
    main()
