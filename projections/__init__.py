"""The read side: sheets, history, explanations, provenance and statistics."""
