"""Open Character Format files, to and from portable sheets."""
