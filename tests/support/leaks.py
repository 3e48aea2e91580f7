"""Looking for secrets in a text, without finding them by chance in its random parts."""

import re

# Hashes, salts, tags, ids and packed blocks; UUIDs; and the fractions of timestamps.
_RANDOM = re.compile(
    r"[0-9A-Za-z+/]{40,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{12,}|:\d\d\.\d+"
)


def leaked(secrets, text):
    """Those of `secrets` that are in the text."""
    said = _RANDOM.sub("…", text)
    return [secret for secret in secrets if secret in said]
