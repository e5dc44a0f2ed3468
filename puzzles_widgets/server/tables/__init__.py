"""The games in play, each with the tabs that show it."""
