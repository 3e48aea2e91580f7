import pytest
from hypothesis import given
from hypothesis import strategies as st

from scvmledger import Refused
from scvmledger.domain.dice.notation import parse


@pytest.mark.parametrize(
    ("expression", "sides", "faces", "total"),
    [
        ("D6", (6,), [4], 4),
        ("2d6 × 10", (6, 6), [3, 4], 70),
        ("2d6x10", (6, 6), [3, 4], 70),
        ("10*d6", (6,), [2], 20),
        ("2 + 1d6", (6,), [3], 5),
        ("d8 − 2", (8,), [1], -1),
        ("d8+-2", (8,), [5], 3),
        ("-d4", (4,), [3], -3),
        ("4d6kh3", (6,) * 4, [1, 6, 5, 4], 15),
        ("4d6k3", (6,) * 4, [1, 6, 5, 4], 15),
        ("4d6dl1", (6,) * 4, [1, 6, 5, 4], 15),
        ("2d20kl", (20, 20), [17, 3], 3),
        ("3d6dh1", (6,) * 3, [2, 6, 3], 5),
        ("d66", (6, 6), [3, 5], 35),
        ("d666", (6, 6, 6), [6, 1, 2], 612),
        ("2d66", (6,) * 4, [1, 1, 2, 3], 34),
        ("d%", (100,), [77], 77),
        ("(d4+1)x2+d2", (4, 2), [3, 2], 10),
        ("Presence+d4", (4,), [3], 5),
        ("pre x 2", (), [], 4),
        ("7", (), [], 7),
    ],
)
def test_dice_as_people_write_them(expression, sides, faces, total):
    dice = parse(expression)
    assert (dice.sides, dice.total(faces, {"presence": 2})) == (sides, total)
    assert parse(dice.text).total(faces, {"presence": 2}) == total


@pytest.mark.parametrize(("expression", "most"), [("2d6+1", 13), ("d8-d4", 7), ("4d6kh3", 18), ("d66", 66)])
def test_the_maximum(expression, most):
    assert parse(expression).maximum() == most


@pytest.mark.parametrize(
    ("expression", "code", "cause"),
    [
        ("d4/d6", "invalid", "never divided (column 3)"),
        ("d0", "invalid", "rolls nothing"),
        ("", "invalid", "ends too soon"),
        ("(d6", "invalid", "ends too soon"),
        ("d6 d6", "invalid", "unexpected"),
        ("2d6kh3", "invalid", "cannot keep 3 of 2"),
        ("presense+d4", "invalid", "no die or ability"),
        ("1001d6", "too-large", "1,000 dice"),
        ("600d6+600d6", "too-large", "1,000 dice"),
        ("d1000001", "too-large", "1,000,000 sides"),
        ("(" * 30 + "1" + ")" * 30, "too-large", "nested"),
        ("999999999x999999999", "too-large", "could total"),
        ("1+" * 200 + "1", "too-large", "200 characters"),
    ],
)
def test_what_is_not_dice_is_refused_with_its_cause(expression, code, cause):
    with pytest.raises(Refused) as refusal:
        parse(expression)
    assert refusal.value.code == code
    assert cause in refusal.value.message


@given(st.integers(1, 20), st.integers(1, 60), st.integers(-9, 9), st.randoms())
def test_a_total_is_the_faces_plus_the_flat_part(count, sides, flat, rng):
    faces = [rng.randint(1, sides) for _ in range(count)]
    assert parse(f"{count}D{sides} {flat:+}").total(faces) == sum(faces) + flat
