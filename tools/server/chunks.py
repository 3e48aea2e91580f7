"""Pieces of an event stream that are compressed once, however many streams they go into.

Successive sheets are nearly alike, so this spares a crowd of readers most of its bytes.
"""

import zlib
from functools import cached_property

_ADLER_BASE = 65521


class Chunk:
    def __init__(self, text: bytes) -> None:
        self.text = text

    @cached_property
    def deflated(self) -> tuple[bytes, int]:
        """Whole blocks that refer to nothing before them, and the text's Adler-32."""
        compressor = zlib.compressobj(1, wbits=-zlib.MAX_WBITS)
        return compressor.compress(self.text) + compressor.flush(zlib.Z_SYNC_FLUSH), zlib.adler32(self.text)


class Encoding:
    """One stream's bytes, as they are."""

    name: bytes | None = None

    def encoded(self, chunk: Chunk) -> bytes:
        return chunk.text

    def sent(self, chunk: Chunk) -> None:
        return

    def ending(self) -> bytes:
        return b""


class Deflate(Encoding):
    """RFC 1950. Unlike gzip's, its checksum is cheaply put together from those of the chunks."""

    name = b"deflate"

    def __init__(self) -> None:
        self._header, self._low, self._high = b"\x78\x01", 1, 0

    def encoded(self, chunk: Chunk) -> bytes:
        return self._header + chunk.deflated[0]

    def sent(self, chunk: Chunk) -> None:
        high, low = divmod(chunk.deflated[1], 1 << 16)
        self._high = (self._high + high + len(chunk.text) * (self._low - 1)) % _ADLER_BASE
        self._low = (self._low + low - 1) % _ADLER_BASE
        self._header = b""

    def ending(self) -> bytes:
        """An empty last block, and the checksum."""
        return self._header + b"\x03\x00" + self._high.to_bytes(2) + self._low.to_bytes(2)


def encoding_for(accepted: str) -> Encoding:
    """The best for an Accept-Encoding header. Plain text is always right, so a weighted offer gets that."""
    return Deflate() if "deflate" in map(str.strip, accepted.lower().split(",")) else Encoding()
