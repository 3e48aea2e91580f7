"""An event-sourced character ledger for MÖRK BORG."""
