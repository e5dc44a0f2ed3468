"""The readers of Anki's text exports and packages."""
