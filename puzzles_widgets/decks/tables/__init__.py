"""Finding the cards in rows of cells, whichever reader made the rows."""
