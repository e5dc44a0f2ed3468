"""The reader of Markdown. Start with `reader`, and then `styles`."""
