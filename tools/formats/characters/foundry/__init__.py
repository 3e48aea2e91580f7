"""Foundry VTT actors, to and from portable sheets."""
