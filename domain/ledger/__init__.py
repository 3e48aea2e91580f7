"""The one impure part of the domain: storing entries, running commands, correcting and verifying."""
