"""Keeping a bot to a copy of its own files. docs/confinement.md says what holds, and where."""
