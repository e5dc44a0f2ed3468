"""Memory's own fields in the New Game dialog: the deck, and reading aloud."""
