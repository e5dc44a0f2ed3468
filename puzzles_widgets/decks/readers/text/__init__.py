"""The reader of CSV and typed lists. Start with `delimited`."""
