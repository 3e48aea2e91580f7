"""Every event there is. A stored event is found here by its `type`, never by a class path."""

from functools import cache
from typing import Annotated, Any, get_args

from pydantic import Field

from . import corrections, effects, gear, lives, points, table, time, wounds

AnyEvent = Annotated[
    table.CampaignStarted
    | table.PacksChanged
    | table.SettingsChanged
    | table.SessionStarted
    | table.RosterJoined
    | table.RosterRenamed
    | table.RosterLeft
    | time.TimePassed
    | time.DayDawned
    | time.MiseryFell
    | time.CombatStarted
    | time.CombatJoined
    | time.CombatLeft
    | time.TurnStarted
    | time.CombatEnded
    | lives.CharacterCreated
    | lives.CharacterRenamed
    | lives.CharacterRetired
    | lives.CharacterReturned
    | lives.CompanionLinked
    | lives.FeatureGained
    | lives.AbilityChanged
    | lives.MaxHpChanged
    | lives.SheetEdited
    | wounds.DamageTaken
    | wounds.Healed
    | wounds.BrokenRollOwed
    | wounds.BrokenRolled
    | wounds.Maimed
    | wounds.KnockedDown
    | wounds.StayedDown
    | wounds.Recovered
    | wounds.HemorrhageStarted
    | wounds.HemorrhageTicked
    | wounds.HemorrhageStopped
    | wounds.Died
    | wounds.DeathPrevented
    | wounds.Revived
    | wounds.Infected
    | wounds.InfectionCured
    | wounds.HungerEnded
    | wounds.WentHungry
    | points.OmenSpent
    | points.PowerSpent
    | points.PoolRenewed
    | points.PoolChanged
    | points.PoolRemoved
    | points.CounterChanged
    | points.UseCounted
    | points.UsesRenewed
    | points.FollowUpOffered
    | points.FollowUpClosed
    | gear.ItemGained
    | gear.ItemLost
    | gear.ItemUsed
    | gear.AmmoSpent
    | gear.ChargesChanged
    | gear.ItemEquipped
    | gear.ItemUnequipped
    | gear.WeaponBroken
    | gear.ShieldSacrificed
    | gear.ArmorTierLost
    | gear.ItemRepaired
    | gear.LampLit
    | gear.LampWentOut
    | gear.LampFilled
    | gear.SilverGained
    | gear.SilverLost
    | effects.EffectApplied
    | effects.EffectTicked
    | effects.TemporaryHpLost
    | effects.EffectEnded
    | corrections.SheetCorrected
    | corrections.CampaignCorrected,
    Field(discriminator="type"),
]


@cache
def event_types() -> dict[str, Any]:
    """Each event's class, by the name under which it is stored."""
    return {kind.model_fields["type"].default: kind for kind in get_args(get_args(AnyEvent)[0])}
