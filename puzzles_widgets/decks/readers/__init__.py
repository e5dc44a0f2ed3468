"""One reader for each format of deck. `files` chooses among them."""
