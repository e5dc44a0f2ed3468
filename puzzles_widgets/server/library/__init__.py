"""The library: the server's decks, pictures and sounds.

Thirty pupils may play one deck of photos at once. So each picture and sound is scaled once, stored
once, and held in memory once. Its file is named by a digest of its bytes, which is its key. A
stored deck or game holds only references to such files, and a file is erased once nothing refers
to it. Slow work goes to a worker or a thread, so on the event loop the library is used in a task.

Each module needs only those above it. For an overview, start with the last.

    references.py      what takes a picture's or a sound's place in a stored deck or game
    packing.py         a deck as it is sent to or from a worker
    files.py           reads and writes the folder
    locks.py           stops two tables from doing the same slow work
    disk.py            the folder with its locks, and which files are in use
    media.py           the pictures and sounds in memory
    served_deck.py     a deck that many tables share
    decks.py           saves and loads such decks
    teacher_decks.py   the decks of a class's lessons, by name
    shelf.py           the decks that a teacher keeps for all her classes, in another folder
    uploads.py         the files and lists that players bring, and the limits on them
    library.py         Library, which the rest of the server calls
"""

from .library import Library, replayed
from .references import keys_in

__all__ = ["Library", "keys_in", "replayed"]
