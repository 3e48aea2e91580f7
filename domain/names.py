"""Names as people type them: any letter case, with or without accents, and sometimes misspelt."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

_UNACCENTED = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "þ": "th", "ł": "l"})
_DROPPED = re.compile(r"[\u0300-\u036f'’]")
_WORDS = re.compile(r"[^\W_]+")
_ASCII_WORDS = re.compile(r"[a-z0-9]+")
_SLUG_LENGTH = 60


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """The form in which names are compared: `Sigûrd's Old Hat` is `sigurds-old-hat`."""
    plain = _DROPPED.sub("", unicodedata.normalize("NFKD", name).casefold()).translate(_UNACCENTED)
    return "-".join(_WORDS.findall(plain)) or plain.strip()


def slug(name: str, fallback: str) -> str:
    """An ASCII id for a name; `fallback` where the name has no Latin letter or digit."""
    return "-".join(_ASCII_WORDS.findall(folded(name)))[:_SLUG_LENGTH].rstrip("-") or fallback


def inline_id(name: str, fallback: str) -> str:
    """An id that only this name has. Where a slug loses letters, a checksum and a dot go before it."""
    short = slug(name, fallback)
    return short if short == folded(name) else f"{crc32(folded(name).encode()):08x}.{short}"


def did_you_mean(typed: str, known: Iterable[str]) -> str | None:
    """A hint that names the nearest of `known`, if any is near."""
    from difflib import SequenceMatcher, get_close_matches

    by_form = {folded(name): name for name in known}
    form = folded(typed[:200])
    likeness = {each: SequenceMatcher(None, each, form).ratio() for each in get_close_matches(form, by_form)}
    near = [each for each, ratio in likeness.items() if ratio > max(likeness.values()) - 0.1]
    return f"Did you mean {listed([by_form[each] for each in near], 'or')}?" if near else None


def listed(words: Iterable[str], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    *most, final = list(words) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final
