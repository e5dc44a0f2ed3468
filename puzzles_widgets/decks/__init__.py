"""Decks: from the lists, photos and sounds that people have to the pairs on a board.

Reading runs forward, as `reader` shows in a line:

1. `readers` turns a file's bytes into a `table`. It may offer a few, such as one for each sheet.
2. `judgement` takes the likeliest, and finds its headings, sides and titles.
3. `draft` makes the faces of each row, and takes a teacher's corrections.
4. `deck` holds the pairs, and `dealing` chooses those that can share a board.

Each step may put one of the `remarks` on a row. Where nobody sees those in a table, `unseen` makes
warnings and errors of them. Users get the public names from `puzzles_widgets.memory`.
"""
