"""Who knows which words: the grid, a pupil's page, and the decks of missed words.

All of it comes from the first tries in the games' outcomes. Workers boil the games down, a batch at
a time, and then one makes the report. They keep nothing, so no report can be out of date.

    sittings.py      each pupil's part in each game
    grid.py          pupils against words
    faces.py         a word's faces, for a page, a spreadsheet or a deck
    pages.py         the HTML of the grid and of a pupil's page
    spreadsheet.py   the grid as a CSV
    practice.py      chooses the next deck's words
    client.py        the server's end
"""
