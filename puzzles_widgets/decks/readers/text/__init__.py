"""The reader of plain text: its encoding, its separator and the habits of those who type it."""
