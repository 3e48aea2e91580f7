"""Short ways to send commands and to expect refusals."""

import pytest

from scvmledger import Refused


def do(game, action, character=None, **parameters):
    return game.do({"action": action, **({"character": character} if character else {}), **parameters})


def add(game, name="Vatan", hp=10, **sheet):
    return game.do({"action": "add-character", "name": name, "hp": hp, **sheet})


def hurt(game, amount, character="vatan", **options):
    return do(game, "take-damage", character, amount=amount, **options)


def hp(game, character="vatan"):
    return game.sheet(character).hp.current


def refused(game, code, action, character=None, **parameters):
    """The refusal, having checked its code and that nothing was appended."""
    head = game.head
    with pytest.raises(Refused) as caught:
        do(game, action, character, **parameters)
    assert (caught.value.code, game.head) == (code, head), caught.value.message
    return caught.value
