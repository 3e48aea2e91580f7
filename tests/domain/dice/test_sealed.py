import hashlib
import hmac
from collections import Counter

import pytest

from scvmledger.domain.dice.sealed import sealed_faces

SEED = bytes(range(32))
LABEL = {"entry": 7, "previous": "ab" * 32, "action": 7, "character": "vatan", "name": "test"}
ROLL = {**LABEL, "sides": [10**6], "position": 0, "nonce": "\n"}


def test_a_face_is_the_digest_modulo_the_sides():
    message = f"7\n{'ab' * 32}\n7\nvatan\ntest\n1000000\n0\n\n".encode()
    assert sealed_faces(SEED, **ROLL) == (
        int(hmac.new(SEED, message, hashlib.sha256).hexdigest(), 16) % 10**6 + 1,
    )


@pytest.mark.parametrize(
    "change",
    [{"entry": 8}, {"previous": "cd" * 32}, {"action": 3}, {"character": "urm"}, {"name": "damage"},
     {"position": 1}, {"nonce": "\nmine"}],
)  # fmt: skip
def test_every_part_of_the_label_changes_the_face(change):
    assert sealed_faces(SEED, **{**ROLL, **change}) != sealed_faces(SEED, **ROLL)


def test_the_faces_of_a_d20_are_even():
    counts = Counter(sealed_faces(SEED, **{**ROLL, "sides": [20] * 20_000}))
    assert sorted(counts) == list(range(1, 21))
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 43.8  # chi-squared at 0.1%
