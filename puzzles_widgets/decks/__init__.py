"""Decks: from the lists, photos and sounds that people have to the pairs on a board.

Reading is a pipeline:

1. `readers.files` finds the list in a folder, a zip or an upload (`media`), and finds its format.
2. A reader cuts it into rows of cells. Those for Anki and Markdown cut it into notes, which
   `markup` turns into cards.
3. `tables` finds the cards among the rows. Its `verdict` chooses between rival readings.
4. `faces` makes a face of each cell or Python value, and `maths` draws any formulas.
5. `deck` holds the pairs, and `dealing` chooses those that can share a board.

`reading` has the types that pass between the steps, and `problems` the errors and warnings.
Users get the public names from `puzzles_widgets.memory`.
"""
