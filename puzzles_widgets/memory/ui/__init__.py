"""The Memory widget, with its fields in the New Game dialog."""
