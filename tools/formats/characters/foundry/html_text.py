"""Foundry's descriptions are HTML, and our notes are plain text."""

import html
import re

_LINE_END = re.compile(r"<(?:br|/p|/div|/li|/tr|/h[1-6])\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")


def as_text(markup: str) -> str:
    lines = html.unescape(_TAG.sub("", _LINE_END.sub("\n", markup))).splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))


def as_html(text: str) -> str:
    """Safe to show: the text stays text."""
    return "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines() if line.strip())
