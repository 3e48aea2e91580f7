"""Sealed dice: each face is fixed by a secret seed whose hash was recorded before it was used."""

import hashlib
import hmac
from collections.abc import Sequence
from functools import lru_cache


def seal_of(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


@lru_cache(maxsize=64)
def _keyed(seed: bytes) -> hmac.HMAC:
    return hmac.new(seed, digestmod="sha256")


def sealed_faces(
    seed: bytes,
    *,
    entry: int,
    previous: str,
    action: int,
    character: str | None,
    name: str,
    sides: Sequence[int],
    position: int,
    nonce: str,
) -> tuple[int, ...]:
    """The faces of one roll, first recorded in `entry` for the ruling of entry `action`.

    `position` counts the ruling's earlier faces under the same character and name. The digest is a 256-bit
    number, so no face of an allowed die is likelier than another by as much as one part in 2**236.
    """
    label = f"{entry}\n{previous}\n{action}\n{character or ''}\n{name}"
    faces: list[int] = []
    for size in sides:
        keyed = _keyed(seed).copy()
        keyed.update(f"{label}\n{size}\n{position + len(faces)}\n{nonce}".encode())
        faces.append(int.from_bytes(keyed.digest()) % size + 1)
    return tuple(faces)


def draw_nonce(nonce: str | None, salt: str | None, hidden: bool) -> str:
    """A hidden roll also depends on the GM's salt, so revealing the seed does not expose it."""
    return f"{salt if hidden else ''}\n{nonce or ''}"
