"""Checking packs without a campaign: each on the core pack and its own dependencies, then all together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..domain.errors import Refused
from ..domain.names import did_you_mean
from ..domain.pack import Pack, Ruleset
from ..domain.pack.checks import MOST_PROBLEMS
from ..domain.pack.manifest import SECTIONS
from .advice import advice
from .draft import Draft
from .problems import Problem, in_order
from .sources import CORE, SHIPPED, Spec, read_source

MOST_CHECKED = 49  # with the core pack, as many as a campaign may have


@dataclass(frozen=True)
class Report:
    packs: list[Pack]  # those without a mistake
    mistakes: list[Problem]
    warnings: list[Problem]


def check_packs(specs: Sequence[Spec], *, paths: bool = True) -> Report:
    """Every mistake in some packs. A dependency is looked for among them, then among the shipped ones."""
    if len(specs) > MOST_CHECKED:
        raise Refused("too-large", f"{MOST_CHECKED} packs at most can be checked at once.")
    return check_drafts([Draft(read_source(spec, paths)) for spec in specs])


def check_drafts(drafts: Sequence[Draft], *, complete: bool = True) -> Report:
    """Unless the drafts are `complete`, a dependency that is not among them may be in the campaign."""
    checking = _Checking(drafts, complete)
    for draft in drafts:
        checking.check([draft])
    if len(drafts) > 1 and not checking.mistakes:
        checking.check(drafts)
    faulty = {each.pack for each in checking.mistakes}
    sound = [draft.pack for draft in drafts if draft.pack and draft.id not in faulty]
    return Report(sound, in_order(checking.mistakes), in_order(checking.warnings))


def placed(found: Iterable[Mapping[str, Any]], drafts: Sequence[Draft]) -> list[Problem]:
    """A ruleset's problems, each at its file and line if that is in one of the drafts."""
    by_id = {draft.pack.id: draft for draft in drafts if draft.pack}
    removals = {
        repr(id): (draft, (section, id))
        for draft in by_id.values()
        for section in SECTIONS
        for id, definition in getattr(draft.pack, section).items()
        if definition is None
    }
    problems: list[Problem] = []
    for each in islice(found, MOST_PROBLEMS):
        pack, path, message, hint = each["pack"], tuple(each["path"]), each["message"], each["hint"]
        if any(draft.explains(None, message) for draft in drafts):
            continue
        if draft := by_id.get(pack):
            path = draft.written_path(path)
            if not draft.explains(path, message):
                problems.append(draft.problem(path, message, hint or _where_to_define(message, draft)))
        elif removal := removals.get(message.rstrip(".").rpartition(" ")[2]):
            message = f"This is removed, but {pack} uses it at {'.'.join(map(str, path))}."
            problems.append(removal[0].problem(removal[1], message, "Change or remove that too."))
        else:
            problems.append(Problem(message, hint, pack=pack, path=path))
    return problems


def _where_to_define(message: str, draft: Draft) -> str | None:
    if message.startswith("There is no earlier roll"):
        return "Name a roll with `as` in a step before this one."
    if message.startswith("There is no roll tag"):
        return "Use an ability, attack, defense, combat, power, an action's id, or a step's own `tags`."
    if not message.startswith("There is no"):
        return None
    if draft.torn_from:
        return f"Only this file was read. To read those beside it too, name the folder {draft.torn_from}."
    return "Define it, or list its pack in `depends`."


class _Checking:
    def __init__(self, drafts: Sequence[Draft], complete: bool) -> None:
        self.drafts = drafts
        self.complete = complete
        self.mistakes = [problem for draft in drafts for problem in draft.problems]
        self.warnings = [warning for draft in drafts for warning in draft.warnings]
        self.by_id: dict[str, Draft] = {}
        for draft in drafts:
            if draft.id and self.by_id.setdefault(draft.id, draft) is not draft:
                message = f"Another of these packs has the id {draft.id}."
                self.mistakes.append(draft.problem(("id",), message, "Rename one, or check them apart."))

    def named(self, id: str) -> Draft | None:
        if id in SHIPPED and id not in self.by_id:
            self.by_id[id] = Draft(read_source(id, paths=False))
        return self.by_id.get(id)

    def check(self, chosen: Sequence[Draft]) -> None:
        ordered: dict[Draft, bool] = {}
        for draft in filter(None, (self.named(CORE), *chosen)):
            self.add(draft, ordered, ())
        if not all(ordered.values()):
            return
        try:
            rules = Ruleset([draft.pack for draft in ordered if draft.pack])
        except Refused as refusal:
            found = refusal.details.get("problems")
            given = [draft for draft in ordered if draft in self.drafts]
            self.mistakes += placed(found, given) if found else [chosen[0].problem((), refusal.message)]
            return
        for draft in chosen:
            if draft.pack and not draft.problems:
                found = islice(advice(draft.pack, rules), MOST_PROBLEMS)
                self.warnings += [draft.problem(*each, code="warning") for each in found]

    def add(self, draft: Draft, ordered: dict[Draft, bool], needed_by: tuple[Draft, ...]) -> bool:
        """Put a draft after all that it depends on. Gives whether all of that is at hand."""
        if draft in ordered:
            return ordered[draft]
        whole, chain = draft.pack is not None, (*needed_by, draft)
        for index, id in enumerate(draft.pack.depends if draft.pack else ()):
            path, needed = draft.written_path(("depends", index)), self.named(id)
            if needed in chain:
                circle = " → ".join(each.id or "" for each in (*chain[chain.index(needed) :], needed))
                message = f"These packs depend on each other: {circle}."
                self.mistakes.append(
                    draft.problem(path, message, "Move what they share into a pack of its own.")
                )
            elif needed:
                whole &= self.add(needed, ordered, chain)
            else:
                near = did_you_mean(id, {*SHIPPED, *self.by_id} - {draft.id or ""})
                whole &= self.complete and bool(near)
                if self.complete:
                    hint = near or "Give its path too, and this pack's references can be checked."
                    self.mistakes.append(
                        draft.problem(path, f"There is no pack {id!r}.", hint, code="not-found")
                    )
        ordered[draft] = whole
        return whole
