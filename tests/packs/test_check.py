import pytest

from scvmledger.domain.pack.checks import MOST_PROBLEMS
from scvmledger.packs.check import check_packs
from scvmledger.packs.loader import shipped
from support.packs import write, write_pack


def said(problems):
    return [(each.line, ".".join(map(str, each.path))) for each in problems]


def test_the_shipped_packs_have_no_mistake_or_warning():
    report = check_packs(shipped())
    assert ([pack.id for pack in report.packs], report.mistakes, report.warnings) == (shipped(), [], [])


def test_mistakes_of_form_and_of_reference_come_at_once_each_on_its_line(tmp_path):
    file = write_pack(
        tmp_path,
        """
        classes:
          ghoul:
            hit_dye: d6
            actions: [gnaww]
        actions:
          gnaw:
            steps:
              - {dmage: d4, as: bite}
              - {heal: $bite}
              - {give: weapons.swrod}
              - {damage: d6, too: self}
              - attack: {dr: 200}
              - apply:
                  name: Chill
                  modifiers:
                    - {value: 2}
                    - {to: dr, rolls: agilty}
        """,
    )
    report = check_packs([file])
    assert said(report.mistakes) == [
        (6, "classes.ghoul.hit_dye"),
        (7, "classes.ghoul.actions.0"),
        (11, "actions.gnaw.steps.0"),
        (13, "actions.gnaw.steps.2.give"),
        (14, "actions.gnaw.steps.3.too"),
        (15, "actions.gnaw.steps.4.attack.dr"),
        (19, "actions.gnaw.steps.5.apply.modifiers.0.to"),
        (20, "actions.gnaw.steps.5.apply.modifiers.1.rolls"),
    ]
    words = ("hit_die", "gnaw", "damage", "weapons.sword", "to", "DR", "What changes", "agility")
    assert all(word in each.hint for word, each in zip(words, report.mistakes, strict=True))
    assert ({each.file for each in report.mistakes}, report.packs) == ({str(file)}, [])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("classes: {a: {Hit-Die: d6}}", "Write it as hit_die."),
        ("classes: {Bone_Picker: {}}\nfeatures: {b: {class: bone-picker}}", "Write it as bone-picker."),
        ("classes: {a: {abilities: {Strength: 3d6}}}", "Write it as strength."),
        ("classes: {a: {silver: 2d6/3}}", "never divided"),
        ("classes: {a: {flags: [never-hungy]}}", "Did you mean never-hungry"),
        ("classes: {a: {flags: never-hungry}}", "should be a list"),
        ("classes: {a: {items: [weapons.sword]}}", "indentation"),
        ("classes: {a: 3}\nfeatures: {b: {class: a}}", "should be a mapping"),
        ("classes: [a]", "not a list"),
        ("features: {a: {notes: One, two three}}", "in quotes"),
        ("items: {a: {price:3}}", "space after the colon"),
        ("items: {a: {\xa0price: 3}}", "no-break space"),
        ("items: {a: {price: true}}", "whole number, not 'true'"),
        ("items: {a: {price: 2.5}}", "whole number"),
        ("items: {a: {type: weapon, damage: d0}}", "rolls nothing"),
        ("items: {a: {type: weapon}}", "needs `damage`"),
        ("items: {a: {use: [{heal: $luck}]}}", "with `as`"),
        ("items: {a: {use: [{roll: d6, as: My-Roll}]}}", "Write it as my_roll."),
        ("items: {a: {use: [{roll: d6, results: {1–3: []}}]}}", "plain hyphen"),
        ("items: {a: {use: [{damage: }]}}", "verb"),
        ("items: {weapons.sword: null}", "mork-borg-core uses it at tables.weapons"),
        ("effects: {a: {duration: a while}}", "not a duration"),
        ("text: {Swedish: {}}", "language code"),
        ("schema: 2", "upgrade scvmledger"),
    ],
)
def test_one_slip_is_one_mistake_with_its_cause(tmp_path, body, words):
    (mistake,) = check_packs([write_pack(tmp_path, body)]).mistakes
    assert mistake.line == 4
    assert words in str(mistake)


def test_a_pack_without_id_or_name_has_its_references_checked_too(tmp_path):
    file = write(tmp_path / "a.yaml", "features:\n  a: {class: nobody}")
    assert said(check_packs([file]).mistakes) == [(1, "id"), (1, "name"), (2, "features.a.class")]


def test_a_mistake_in_a_folder_names_its_own_file(tmp_path):
    write(tmp_path / "pack.yaml", "id: mine\nname: Mine\nitems: {a: {}}")
    gear = write(tmp_path / "gear.yaml", "items:\n  b: {}\n  c: {like: nothing}")
    text = write(tmp_path / "text" / "sv.yaml", "items.a: Yxa\nitems.b: [Båge]")
    assert [(each.file, each.line) for each in check_packs([tmp_path]).mistakes] == [
        (str(gear), 3),
        (str(text), 2),
    ]


def test_yaml_in_a_folder_that_is_not_read_is_a_warning(tmp_path):
    write_pack(tmp_path)
    write(tmp_path / "classes" / "ghoul.yml", "classes: {ghoul: {}}")
    write(tmp_path / "art" / "credits.txt", "")
    assert [each.file for each in check_packs([tmp_path]).warnings] == [str(tmp_path / "classes")]


def test_a_pack_sees_only_what_it_depends_on(tmp_path):
    base = write_pack(tmp_path, "classes: {ghoul: {}}", "base")
    body = "features: {claws: {class: ghoul}}"
    assert check_packs([write_pack(tmp_path, body, depends="base"), base]).mistakes == []
    (missing,) = check_packs([tmp_path / "mine.yaml"]).mistakes
    assert (missing.line, missing.message) == (3, "There is no pack 'base'.")
    (undeclared,) = check_packs([base, write_pack(tmp_path, body)]).mistakes
    assert "`depends`" in undeclared.hint


def test_packs_that_are_sound_apart_are_checked_together(tmp_path):
    one = write_pack(tmp_path, "items: {weapons.whip: null}", "one")
    two = write_pack(tmp_path, "features: {lash: {items: [weapons.whip]}}", "two")
    assert check_packs([one]).mistakes == check_packs([two]).mistakes == []
    assert said(check_packs([one, two]).mistakes) == [(4, "features.lash.items.0")]


def test_a_circle_of_dependencies_is_shown_beside_other_mistakes(tmp_path):
    one = write_pack(tmp_path, "features: {a: {class: nobody}}", "one", depends="two")
    two = write_pack(tmp_path, "", "two", depends="one")
    messages = [(each.line, each.message) for each in check_packs([one, two]).mistakes]
    assert (3, "These packs depend on each other: one → two → one.") in messages
    assert (4, "There is no class 'nobody'.") in messages


def test_two_packs_may_not_share_an_id(tmp_path):
    files = [write_pack(tmp_path / folder) for folder in "ab"]
    assert said(check_packs(files).mistakes) == [(1, "id")]


def test_the_report_is_bounded(tmp_path):
    body = "items:\n" + "".join(f"  i{number}: {{prise: 1}}\n" for number in range(1000))
    assert len(check_packs([write_pack(tmp_path, body)]).mistakes) == MOST_PROBLEMS


THORNS = """
effects:
  thorns: {triggers: [{when: wounded, steps: [{damage: 1, direct: %s}]}]}
  spite: {triggers: [{when: damaged, steps: [{roll: d2, results: {1: [{damage: 1, direct: %s}]}}]}]}
"""


def test_triggers_that_set_each_other_off_are_a_warning(tmp_path):
    report = check_packs([write_pack(tmp_path, THORNS % ("true", "false"))])
    assert (report.mistakes, said(report.warnings)) == ([], [(5, "effects.thorns.triggers.0")])
    assert "effects.spite.triggers.0" in report.warnings[0].message
    assert check_packs([write_pack(tmp_path, THORNS % ("true", "true"))]).warnings == []


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("actions: {howl: {}}", "Nothing grants"),
        ("items: {rope: }", "Write {}"),
        ("creatures: {bard: {aura: {modifiers: [{to: roll, value: 1}]}}}", "Only a companion"),
        ("items: {a: {use: [{roll: d6, results: {1-3: [], 3-6: []}}]}}", "overlaps 1-3"),
        ("tables: {a: {roll: d6, words: {6-1: Rain}}}", "Write 1-6."),
        ("text: {sv: {items.weapons.swrod: Svärd}}", "weapons.sword"),
        ("text: {sv: {sword: Svärd}}", "names nothing"),
    ],
)
def test_what_is_probably_not_meant_is_a_warning(tmp_path, body, words):
    report = check_packs([write_pack(tmp_path, body)])
    (warning,) = report.warnings
    assert (report.mistakes, warning.line) == ([], 4)
    assert words in str(warning)


def test_a_folders_main_file_named_alone_points_to_the_folder(tmp_path):
    (tmp_path / "pack.yaml").write_text("id: mine\nname: Mine\neveryone: {all: {actions: [zzyzx]}}")
    (tmp_path / "more.yaml").write_text("actions: {zzyzx: {steps: [{heal: 1}]}}")
    assert check_packs([tmp_path]).mistakes == []
    (mistake,) = check_packs([tmp_path / "pack.yaml"]).mistakes
    assert mistake.hint.endswith(f"name the folder {tmp_path}.")
