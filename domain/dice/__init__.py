"""Dice: notation, the record of a roll, and sealed faces."""
