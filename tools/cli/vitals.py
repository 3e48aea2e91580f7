"""The few words for each number that both a sheet and the party's list show."""

from ...projections.party import Summary
from ...projections.sheet import Armor, Conditions, Hp, Sheet

STATUS_STYLES = {"alive": "green", "broken": "bold yellow", "dead": "bold red"}


def hit_points(hp: Hp) -> tuple[str, str]:
    colour = "red" if hp.current <= 0 else "yellow" if 2 * hp.current < hp.max else "green"
    return f"HP {hp.current}/{hp.max}" + f" +{hp.temporary}" * bool(hp.temporary), f"bold {colour}"


def gauges(who: Sheet | Summary) -> list[str]:
    pools = [
        f"{pool.name} {pool.current}/{pool.max}"
        for pool in who.pools.values()
        if pool.max or who.kind == "character"
    ]
    return (
        [*pools, f"Powers {who.powers.current}/{who.powers.max}"] if who.powers and who.powers.max else pools
    )


def armor(worn: Armor | None) -> list[str]:
    if worn is None:
        return []
    tier = f"tier {worn.tier}" + f" of {worn.base_tier}" * (worn.tier != worn.base_tier)
    parts = [tier] * bool(worn.base_tier) + [f"−{worn.die}"] * bool(worn.die)
    return [f"Armor {', '.join(parts)}"] * bool(parts) + ["Shield"] * worn.shield


def afflictions(conditions: Conditions | None) -> list[str]:
    if conditions is None:
        return []
    named = {
        f"hemorrhage ({conditions.hemorrhage} h to live)": conditions.hemorrhage,
        f"down ({conditions.down} rounds)": conditions.down,
        "infected": conditions.infected,
        "starving": conditions.starving,
        f"unfed ({conditions.hungry_days} d)": conditions.hungry_days,
        "has cheated death": conditions.death_prevented,
    }
    return [*(name for name, holds in named.items() if holds), *conditions.injuries]
