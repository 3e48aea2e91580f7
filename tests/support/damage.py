"""A ledger with every kind of row, the ways in which a disk harms a page, and all that a user could ask."""

import random

from scvmledger import Ledger, Refused
from scvmledger.tools.server.tokens import NewToken, Tokens
from support.archives import eventful, exported, imported, seeded
from support.faults import sql
from support.steps import add, do

PAGE = 4096
MAIN, SHARED = "rotblack", "shared"
KEYED = [{"action": "take-damage", "character": "vatan", "amount": 1, "key": f"k{n}"} for n in range(45)]
DEPARTED = ("rat", "rat-2", "rat-3", "tansy")


def lived_in(path):
    """Fills a ledger. Gives its bytes as they were at a few times, the last of which is the end."""
    times = []

    def close(ledger):
        ledger.close()
        times.append(path.read_bytes())

    with seeded(1):
        ledger = Ledger(path)
        do(eventful(ledger), "answer", "odon", dice=[12])
        close(ledger)
        imported(ledger, _copy_for_players())
        game, tokens = ledger.campaign(MAIN), Tokens(ledger)
        for _ in range(3):
            issued = tokens.create(NewToken(role="player", campaign=MAIN, characters=["vatan"]))
            rat = do(game, "add-creature", name="Rat", hp=9).character
            for amount in (1, 2, 6):
                do(game, "take-damage", rat, amount=amount)
        close(ledger)
        game = ledger.campaign(MAIN)
        add(game, "Tansy")
        do(game, "gain", "tansy", silver=7)
        do(game, "retire", "tansy")
        for n, blow in enumerate(KEYED):
            game.do(blow)
            if n % 3 == 0:
                game.undo()
        Tokens(ledger).revoke(issued.id)
        close(ledger)
        for _ in range(3):
            do(ledger.campaign(MAIN), "roll", expression="d20")  # so that the last entries have no events
        close(ledger)
    return times


def _copy_for_players():
    game = Ledger(":memory:").create("Shared")
    do(game, "add-creature", name="Goblin", hp=9)
    do(game, "take-damage", "goblin", amount=2)
    return exported(game, redact=["gm"])


def flipped(rng, page, times, start):
    damaged = bytearray(page)
    for _ in range(rng.choice((1, 1, 4, 16))):
        damaged[rng.randrange(rng.choice((16, 64, PAGE, PAGE)))] ^= 1 << rng.randrange(8)
    return damaged


def zeroed(rng, page, times, start):
    return bytes(PAGE)


def noise(rng, page, times, start):
    return rng.randbytes(PAGE)


def torn(rng, page, times, start):
    """One sector is blank."""
    sector = rng.randrange(0, PAGE, 512)
    return page[:sector] + bytes(512) + page[sector + 512 :]


def stale(rng, page, times, start):
    """A write was lost, and the page is as it was."""
    return rng.choice(times[:-1])[start : start + PAGE] or bytes(PAGE)


def misplaced(rng, page, times, start):
    """A write went to the wrong page."""
    other = rng.randrange(0, len(times[-1]), PAGE)
    return times[-1][other : other + PAGE]


HARMS = (flipped, zeroed, noise, torn, stale, misplaced)


def harmed(times, harm, seed, start=None):
    rng, content = random.Random(seed), times[-1]
    start = rng.randrange(0, len(content), PAGE) if start is None else start
    return content[:start] + harm(rng, content[start : start + PAGE], times, start) + content[start + PAGE :]


def pages_of(path, *trees):
    """Where the pages of some tables or indexes start, without their overflow pages. The root is first."""
    content, roots = path.read_bytes(), dict(sql(path, "SELECT name, rootpage FROM sqlite_master"))

    def number(at, size):
        return int.from_bytes(content[at : at + size])

    starts = [(roots[tree] - 1) * PAGE for tree in trees]
    for start in starts:
        if content[start] in (2, 5):  # the kinds of page that point to others
            cells = [start + number(start + 12 + 2 * cell, 2) for cell in range(number(start + 3, 2))]
            starts += [(number(at, 4) - 1) * PAGE for at in (*cells, start + 8)]
    return starts


def _dumped(models):
    return [each.model_dump(mode="json") for each in models]


def _sheets(game, at=None):
    party = game.party(at)
    return _dumped([party, *(game.sheet(each.id, at) for each in party.characters)])


def _sent(game, commands):
    with seeded(2):
        return [game.do(command).to_dict() for command in commands]


def _refusal_of(game, command):
    try:
        return game.do(command).to_dict()
    except Refused as refusal:
        if refusal.code == "storage":
            raise
        return refusal.message


READS = {
    "head": lambda game: game.head,
    "sheets": _sheets,
    "sheets in the past": lambda game: [_sheets(game, at) for at in (8, 40, 90)],
    "the departed": lambda game: _dumped(map(game.sheet, DEPARTED)),
    "log": lambda game: _dumped(game.entries()),
    "a player's log": lambda game: _dumped(game.remote(player=True).entries()),
    "what is undone": lambda game: _dumped(game.log(undone=True)),
    "what befell a rat": lambda game: _dumped(game.log(character="rat-2")),
    "proofs": lambda game: _dumped(game.explain(entry) for entry in (8, 18, game.head)),
    "why": lambda game: _dumped([*game.why("vatan", "hp"), *game.why("rat-3", "hp")]),
    "an archive for players": lambda game: exported(game, redact=["gm"]),
}
WRITES = {
    "repeated keys": KEYED,
    "a roll": [{"action": "roll", "expression": "9d100"}],
    "another rat": [{"action": "add-creature", "name": "Rat", "hp": 9}],
    "undos": [{"action": "undo"}] * 5 + [{"action": "undo", "entry": 60}],
    "a reveal": [{"action": "reveal"}],
}
OF_THE_LEDGER = {
    "campaigns": lambda ledger: ledger.campaigns(),
    "tokens": lambda ledger: Tokens(ledger).grants(),
    "the players' copy": lambda ledger: _sheets(ledger.campaign(SHARED)),
    "playing on that": lambda ledger: _refusal_of(ledger.campaign(SHARED), {"action": "start-session"}),
}


def answers(path, content):
    """What each question gets from a ledger with these bytes. One that is refused as damage is left out."""
    questions = {
        **OF_THE_LEDGER,
        **{name: lambda ledger, ask=ask: ask(ledger.campaign(MAIN)) for name, ask in READS.items()},
        **{
            name: lambda ledger, sent=sent: _sent(ledger.campaign(MAIN), sent)
            for name, sent in WRITES.items()
        },
    }
    found = {}
    for name, ask in questions.items():
        for leftover in path.parent.glob(f"{path.name}*"):
            leftover.unlink()
        path.write_bytes(content)
        with Ledger(path) as ledger:
            try:
                found[name] = ask(ledger)
            except Refused as refusal:
                if refusal.code != "storage":
                    found[name] = refusal.message
    path.write_bytes(content)
    return found
