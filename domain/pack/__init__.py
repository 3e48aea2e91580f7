"""The pack schema."""
