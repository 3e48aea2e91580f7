"""The browser's files: the table, the chronicle, and the parts that they share."""
