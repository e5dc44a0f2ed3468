"""Where a teacher sees a deck and corrects it. An exported page has none of this.

table/                the table widget, which shows any draft and knows nothing of dialogs
notebook.py           shows a Deck as that table, and `still.py` as plain HTML
source.py             a list that was uploaded or pasted, and how to read it
kept_deck.py          the table alone, for a deck that is edited again
own_deck.py           the part of the New Game dialog that takes such a list. Its parts are
                      `upload_list.py`, `reading_controls.py` and `refusals.py`.
"""
