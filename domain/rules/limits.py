"""Things that may be done only so often in a day or a fight."""

from ..character import Character
from ..errors import Refused
from ..events.points import UseCounted, UsesRenewed
from ..pack.content import Limit, Period
from ..scene import Scene


def require_use_left(who: Character, id: str, name: str | None) -> None:
    if (tally := who.tallies.get(id)) and tally.used >= tally.of:
        until = "dawn" if tally.per == "day" else "the next fight"
        raise Refused("unavailable", f"{who.name} cannot use {name} again until {until}.")


def count_use(scene: Scene, who: Character, id: str, limit: Limit | None, failed: bool = False) -> None:
    if limit is None or (limit.counts == "failures" and not failed):
        return
    if limit.per == "fight" and not scene.campaign.combat:
        return
    tally = who.tallies.get(id)
    allowed = tally.of if tally else max(1, scene.roll("uses", str(limit.uses), who))
    used = tally.used + 1 if tally else 1
    scene.emit(UseCounted(character=who.id, limit=id, used=used, of=allowed, per=limit.per))


def renew_uses(scene: Scene, who: Character, per: Period) -> None:
    if any(tally.per == per for tally in who.tallies.values()):
        scene.emit(UsesRenewed(character=who.id, per=per))
