"""The archive: a whole campaign as JSON Lines, which docs/archive.md specifies."""
