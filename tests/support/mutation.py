"""Seeded mutation of bytes and of JSON-like values."""

import copy
import re


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


HOSTILE = (
    *(None, True, False, 0, -1, 1, 2, 101, 10**6, -(10**6), 2**31, 2**63, -(2**63), 10**400),
    *(1.5, 1e308, float("inf"), float("nan")),
    *(
        "",
        " ",
        "0",
        "-1",
        "9" * 5000,
        "²",
        "٣",
        "ß",
        "💀",
        "\0",
        "a\0b",
        "\ud800",
        "\x1b[2J",
        "a\nb",
        "x" * 30_000,
    ),
    *("%s", "{0}", "$a", "*", "a.b.c", "a@b", "a@", "__class__", "this", "sha256:" + "0" * 64),
    *("d0", "d1", "1000d1000000", "-1000d1000000", "999999999999999", "d6/2", "presence", "999999 days"),
    *("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00", "vatan", "goblin", "sword"),
    *(
        [],
        [None],
        [[]],
        [0],
        [-1],
        [10**30],
        [""],
        ["\ud800"],
        ["vatan", "vatan"],
        [1] * 5000,
        [{}],
        nested(300),
    ),
    *({}, {"": ""}, {"\ud800": 1}, {"name": "\0"}, {"test": []}, {"test": [10**30]}, {"vatan": None}),
    {"a": nested(300)},
)
SIGNS = (
    *(bytes([each]) for each in b"\0\t\n\r \"'\\{}[]:,&*!%#-?|>$0\xff\xc3"),
    *(
        b"\xef\xbb\xbf",
        b"\\ud800",
        b"1e999",
        b"9" * 5000,
        b"null",
        b"<<: ",
        b"---\n",
        b"&a ",
        b"*a",
        b"!%ff ",
    ),
    *(b"[" * 500, b"? ", b"%YAML 9.9\n", b"\\U7fffffff"),
)

# What only YAML can say: its own scalars, tags, anchors, merges and blocks.
YAML_VALUES = (
    *(b"~", b"yes", b"off", b".inf", b".nan", b"0x1F", b"0o17", b"017", b"1_000", b"=", b"<<", b"|", b">-"),
    *(b"1" + b":59" * 3000, b"0x" + b"f" * 5000, b"2026-03-01", b"2026-13-45", b"2026-03-01 19:00:00+99"),
    *(b"!!binary /w==", b"!!set {a, b}", b"!!omap [a: 1]", b"!!int x", b"!!float ''", b"!!bool maybe"),
    *(b"!!timestamp x", b"!!str 1", b"!!python/tuple [1]", b"!mine 1", b'"\\ud800"', b'"\\0"'),
    *(b"&a 1", b"*a", b"&a [*a]", b"[&a {b: 1}, {<<: *a}]", b"{<<: 1}", b"{1: 2}", b"{~: 1}", b"{[a]: 1}"),
    b"[&a0 [x], %b]" % b", ".join(b"&a%d [*a%d, *a%d]" % (n + 1, n, n) for n in range(40)),  # 2**40 items
)


def mutated_yaml(rng, content):
    """Block-style YAML with a value replaced, or a line dropped, repeated or indented."""
    if rng.random() < 0.7:
        start, end = rng.choice([found.span(1) for found in re.finditer(rb": (.+)", content)])
        return content[:start] + rng.choice(YAML_VALUES) + content[end:]
    lines = content.splitlines(keepends=True)
    number = rng.randrange(len(lines))
    lines[number] = rng.choice((b"", lines[number] * 2, b"  " + lines[number], lines[number].lstrip()))
    return b"".join(lines)


def mutated_bytes(rng, content, signs=SIGNS):
    content = bytearray(content)
    for _ in range(rng.choice((1, 1, 2, 5))):
        start = rng.randint(0, len(content))
        end, elsewhere = start + rng.choice((0, 1, 1, 4, 40, len(content))), rng.randint(0, len(content))
        content[start:end] = rng.choice(
            (b"", rng.choice(signs), rng.choice(signs), rng.randbytes(1), content[elsewhere : elsewhere + 30])
        )
    return bytes(content)


def places(value, depth=0):
    """Every holder and key inside a value."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys if depth < 30 and len(keys) < 2000 else ():
        yield value, key
        yield from places(value[key], depth + 1)


def mutated(rng, value):
    """A copy with a few parts removed, renamed, made hostile, or swapped for others from the same value."""
    value = copy.deepcopy(value)
    found = list(places(value))
    parts = [(key, copy.deepcopy(holder[key])) for holder, key in rng.sample(found, min(len(found), 30))]
    for holder, key in rng.sample(found, min(len(found), rng.choice((1, 1, 1, 2, 3)))):
        if key not in (holder if isinstance(holder, dict) else range(len(holder))):
            continue
        name, part = copy.deepcopy(rng.choice(parts))
        alike = [each for _, each in parts if type(each) is type(holder[key])]
        match rng.randrange(7):
            case 0:
                del holder[key]
            case 1 if isinstance(holder, dict):
                holder[rng.choice((str(name), key.upper(), ""))] = holder.pop(key)
            case 2 if isinstance(holder, dict):
                holder[str(name)] = part
            case 1 | 2:
                holder.append(holder[key])
            case 3:
                holder[key] = copy.deepcopy(rng.choice(alike or [part]))
            case _:
                holder[key] = rng.choice(HOSTILE)
    return value
