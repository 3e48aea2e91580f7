"""The ways in: the Python API, the CLI, the HTTP server, file formats and benchmarks."""
