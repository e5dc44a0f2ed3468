"""Cards: what they show, and which match. The game and the decks both build on this."""
