"""Benchmarks: `python -m scvmledger.tools.bench` prints each figure beside its baseline from the same run."""
