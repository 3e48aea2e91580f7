"""The write side: dice, events, the aggregates, the pack schema, the rules and the ledger."""
