"""The HTTP server. `limits` and `tokens` must import without the `server` extra."""
