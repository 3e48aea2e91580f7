"""What one server process accepts at most, and the meter that holds a client to its rate."""

import threading
import time

from pydantic import Field

from ...domain.model import Model

SECONDS_OF_BURST = 10
_MOST_CLIENTS_METERED = 10_000


class Limits(Model):
    body: int = Field(default=4 * 2**20, ge=1, description="Bytes in a request's body.")
    upload: int = Field(default=2**30, ge=1, description="Bytes in an archive to import.")
    batch: int = Field(default=1000, ge=1, description="Commands in a batch.")
    rate: int = Field(default=500, ge=1, description="Requests a second for each token.")
    streams: int = Field(default=900, ge=1, description="Open streams in all.")
    token_streams: int = Field(default=250, ge=1, description="Open streams for each token.")
    ticket_seconds: int = Field(default=60, ge=1, description="How long a ticket can open a stream.")


class Meter:
    """Lets each client make `rate` requests a second, and ten seconds' worth at once."""

    def __init__(self, rate: int) -> None:
        self._step = 1 / rate
        self._paid_until: dict[str, float] = {}
        self._lock = threading.Lock()

    def wait(self, client: str) -> float:
        """Count a request and give 0, or give the seconds until one would be let through."""
        now = time.monotonic()
        with self._lock:
            until = max(self._paid_until.get(client, now), now) + self._step
            if until > now + SECONDS_OF_BURST:
                return until - now - SECONDS_OF_BURST
            self._paid_until.pop(client, None)
            self._paid_until[client] = until
            if len(self._paid_until) > _MOST_CLIENTS_METERED:
                del self._paid_until[next(iter(self._paid_until))]  # the longest silent
        return 0
