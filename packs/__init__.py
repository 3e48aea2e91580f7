"""The shipped packs and their loader."""
