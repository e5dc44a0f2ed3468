"""The teacher's live page and the CSV. Workers make them, so that no pupil's click waits.

A finished game is replayed once, and its outcome is stored. One worker keeps the lessons that the
teacher is looking at, and is sent only the games that have changed.

    outcomes.py      what one game came to
    word_keys.py     when two pairs are the same word
    results.py       what a lesson's games come to
    spreadsheet.py   the CSV
    live_page.py     the HTML of the live page
    worker.py        the worker's end
    client.py        the server's end
"""
