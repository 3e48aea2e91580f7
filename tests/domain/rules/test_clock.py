from support.playing import Table, add_on, types


def slowed(rounds: int) -> dict:
    return {"name": "Slowed", "duration": f"{rounds} rounds"}


def fight() -> Table:
    table = Table().add("Ash").add("Bo").add("Outsider").foe()
    table.do("start-combat", order=["ash", "ogre", "bo"])
    return table


def test_initiative_orders_a_fight_and_sides_go_together():
    table = Table().add("Ash", abilities={"agility": 2}).add("Bo").foe()
    table.do("start-combat", None, [3, 4, 6], combatants=["ash", "bo", "ogre"])
    assert table.game.party().order == ("ogre", "ash", "bo")
    table.do("end-combat")
    assert table.do("start-combat", None, [4, 1, 4, 6], sides=True).result == "characters"
    assert table.game.party().order == ("bo", "ash", "ogre")
    assert table.do("initiative", "ash", [3]).data["total"] == 5
    assert table.do("side-initiative", None, [3]).result == "enemies"


def test_ten_rounds_are_a_minute_and_the_clock_cannot_be_advanced_meanwhile():
    table = fight()
    for _ in range(10):
        table.do("turn-boundary", round=True)
    assert table.game.party().clock.model_dump() == {"day": 1, "minutes": 1, "round": 11, "turn": "ash"}
    table.refuses("unavailable", "advance", minutes=1)
    table.refuses("unavailable", "new-day")


def test_a_dead_or_departed_appliers_place_still_counts():
    table = fight()
    table.do("apply", "ash", effect=slowed(1), applier="ogre")
    table.do("apply", "ash", effect=slowed(2), applier="bo")
    table.do("take-damage", "ogre", amount=30)
    table.do("leave-combat", "bo")
    table.turns(1)
    assert (table.effects("ash"), table.game.party().clock.round) == ([("slowed", 1, "rounds")], 2)


def test_an_applier_outside_the_order_counts_at_the_start_of_each_round():
    table = fight()
    table.do("apply", "bo", effect=slowed(1), applier="outsider")
    table.turns(2)
    assert table.effects("bo") == [("slowed", 1, "rounds")]
    table.turns(1)
    assert table.effects("bo") == []


def test_joining_takes_a_place_in_the_order():
    table = fight()
    table.do("join-combat", "outsider", after="ash")
    table.turns(1)
    assert (table.game.party().order, table.game.party().clock.turn) == (
        ("ash", "outsider", "ogre", "bo"),
        "outsider",
    )
    table.refuses("unavailable", "join-combat", "outsider")


def test_with_nobody_left_standing_a_turn_is_just_a_round():
    table = Table().foe()
    table.do("start-combat", order=["ogre"])
    table.do("take-damage", "ogre", amount=30)
    table.turns(2)
    assert (table.game.party().clock.round, table.game.party().clock.turn) == (3, None)


def test_dead_creatures_leave_the_party_when_the_fight_ends_and_keep_their_sheet():
    table = fight()
    table.do("take-damage", "ogre", amount=30)
    table.do("end-combat")
    assert [each.id for each in table.game.party().characters] == ["ash", "bo", "outsider"]
    table.do("edit", "ogre", set={"hp.current": 1})
    assert table.game.party().characters[-1].id == "ogre"


def test_an_untreated_hemorrhage_kills_on_the_way_to_dawn():
    table = Table().add("Ash", conditions={"hemorrhage": 2})
    told = [type for type in types(table.do("new-day")) if type != "TimePassed"]
    assert told == ["HemorrhageTicked", "HemorrhageTicked", "Died", "DayDawned"]


def test_dawn_rolls_in_order_and_replaces_unspent_omens():
    conditions = {"infected": True, "hungry_days": 2, "starving": True}
    table = Table().add(
        "Ash", "esoteric-hermit", pools={"omens": 4}, conditions=conditions, items=["armor.heavy"]
    )
    outcome = table.do("new-day", None, [1, 2, 3, 4], fed=False)
    rolled = [(roll.name, roll.sides) for roll in outcome.rolls]
    assert rolled == [("omens", (4,)), ("powers", (4,)), ("infection", (6,)), ("hunger", (4,))]
    assert (table.hp("ash"), table.pool("ash")) == (3, (1, 1))


def test_rations_are_eaten_until_they_run_out_and_a_meal_ends_hunger():
    table = Table().add("Ash", items=[{"item": "food", "quantity": 2}])
    table.play("advance", days=3, fed="rations")
    table.play("new-day")
    assert (table.items("ash"), table["ash"].conditions.hungry_days) == ([("food", 0)], 1)
    table.play("new-day", fed={"Ash": True})
    assert (table["ash"].conditions.starving, table["ash"].conditions.hungry_days) == (False, 0)


def test_the_retired_are_off_the_clock():
    table = Table().add("Ash", conditions={"hemorrhage": 1})
    table.do("advance", minutes=30)
    table.do("retire", "ash")
    table.do("advance", days=2)
    table.refuses("unavailable", "rest", "ash")
    table.do("return", "ash")
    table.do("advance", minutes=29)
    assert table["ash"].status == "alive"
    table.do("advance", minutes=1)
    assert table["ash"].status == "dead"


def test_a_wait_costs_only_what_falls_due_and_has_a_limit():
    table = Table().foe()
    table.do("apply", "ogre", effect=slowed(500))
    assert types(table.do("advance", hours=23)) == ["TimePassed", "EffectEnded", "TimePassed"]
    table.refuses("too-large", "advance", days=367)
    table.refuses("invalid", "advance")


def test_seven_miseries_end_the_world_and_none_comes_twice():
    table = Table()
    table.do("new-day")
    table.do("configure", misery_die="d2")
    table.do("new-day", None, [2])
    table.do("new-day", None, [1, 3, 5])
    table.do("new-day", None, [1, 3, 5, 3, 6])
    table.do("advance", None, [1, 1, 1, 1, 1, 2, 1, 1, 3, 1, 1, 4, 1], days=9)
    party = table.game.party()
    assert (party.miseries, party.world_ended) == (("3:5", "3:6", "1:1", "1:2", "1:3", "1:4", "7:7"), True)


def test_paralysis_stops_everything_but_a_test_until_dispelled():
    table = Table().add("Ash", items=["sword"])
    table.do("apply", "ash", [2], effect="paralysis", duration="d4 hours")
    assert table.effects("ash") == [("paralysis", 2, "hours")]
    table.refuses("unavailable", "attack", "ash")
    table.do("test", "ash", [14], ability="presence")
    table.do("dispel", "ash", effect="Paralysis")
    assert table.can("ash", "attack")


def test_triggers_that_set_each_other_off_come_to_an_end():
    thorns = {"triggers": [{"when": "wounded", "steps": [{"damage": 1}]}]}
    table = Table(add_on(effects={"thorns": thorns}))
    table.add("Ash", effects=[{"effect": "thorns"}], items=["sword"]).add(
        "Bo", effects=[{"effect": "thorns"}]
    )
    table.do("attack", "ash", [12, 3], target="bo")
    assert (table.hp("ash"), table.hp("bo")) == (9, 6)


def test_a_wait_that_stops_early_says_so_and_can_be_finished(monkeypatch):
    monkeypatch.setattr("scvmledger.domain.rules.clock._MOST_EVENTS", 5)
    table = Table().add("Vatan")
    outcome = table.do("advance", None, [1, 1] * 2, days=5)
    assert (outcome.result, outcome.data) == ("stopped-early", {"seconds_left": 3 * 24 * 60 * 60})
    for game in (table.game, table.game.remote(player=True)):
        assert list(game.entries())[-1].text.startswith(
            "The clock moves only 2 days, and stops 3 days short:"
        )
    assert table.do("advance", None, [1, 1] * 2, days=2).result is None
    assert table.game.party().clock.day == 5


def test_an_effect_past_the_hundredth_is_refused_or_reported():
    table = (
        Table()
        .add("Urm", powers=1, items=["aegis-of-sorrow"])
        .add("Vatan", effects=[{"effect": "blind"}] * 100)
    )
    table.refuses("too-large", "apply", "vatan", effect="clarity")
    outcome = table.do("use-power", "urm", [15, 3, 4], targets=["vatan"])
    assert outcome.data["no_room"] == ["vatan"]
    assert outcome.text.endswith("No more effects fit on Vatan, so one was not applied.")
    assert (len(table.effects("vatan")), table["vatan"].hp.temporary) == (100, 0)
