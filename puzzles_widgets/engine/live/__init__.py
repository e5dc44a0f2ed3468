"""A game in progress, with its people, bots and pauses."""
