"""The HTTP server. Only `limits` and `tokens` can be imported without the `server` extra."""
