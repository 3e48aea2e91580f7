"""Loading a pack: a shipped one, one written inline, or a YAML file or folder. A pack never runs code."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from ..domain.errors import Refused
from ..domain.pack import Pack, Ruleset
from .check import check_drafts, placed
from .draft import Draft
from .nodes import Budget
from .problems import Problem, Unreadable, in_order, refusal
from .sources import CORE, SHIPPED, Spec, read_source, shipped_id

__all__ = ["CORE", "core_rules", "load_pack", "located", "parse_yaml", "shipped"]


def shipped() -> list[str]:
    return list(SHIPPED)


def load_pack(spec: Spec | Pack, *, paths: bool = True) -> Pack:
    """Only if `paths` is a file or folder read. References are checked later, beside the campaign's packs."""
    if isinstance(spec, Pack):
        return spec
    return _shipped_pack(id) if (id := shipped_id(spec)) else _loaded(spec, paths)


@cache
def core_rules() -> Ruleset:
    """The core pack as shipped."""
    return Ruleset([load_pack(CORE)])


def located(error: Refused, specs: Iterable[Spec | Pack], *, paths: bool = True) -> Refused:
    """A ruleset's refusal of some packs, with each mistake's file and line. Any other is left as it is."""
    found = error.details.get("problems", ())
    if not found or "line" in found[0] or not found[0]["pack"]:
        return error
    own = (spec for spec in specs if not isinstance(spec, Pack) and not shipped_id(spec))
    problems = placed(found, [Draft(read_source(spec, paths)) for spec in own])
    return refusal(in_order(problems)) if problems else error


def parse_yaml(content: bytes, source: str) -> Any:
    """Plain data from YAML, within the limits in `nodes`. Keys are text, and `source` names the file."""
    from .yaml_reader import read_yaml

    problems: list[Problem] = []
    try:
        root = read_yaml(content, source, problems, Budget())
    except Unreadable as stop:
        raise refusal([stop.problem]) from None
    if problems:
        raise refusal(problems)
    return root.plain()


@cache
def _shipped_pack(id: str) -> Pack:
    return _loaded(id, paths=False)


def _loaded(spec: Spec, paths: bool) -> Pack:
    draft = Draft(read_source(spec, paths))
    if draft.pack is None or draft.problems:
        raise refusal(check_drafts([draft], complete=False).mistakes)
    return draft.pack
