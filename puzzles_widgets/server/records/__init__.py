"""The records: a server's games and rooms and, for a class, its pupils and lessons.

No move may be lost, and no click may wait for the disk. So a change is written twice. At once it
becomes a numbered line in a journal, which takes microseconds and outlasts a killed process. Every
few seconds a thread commits the waiting changes to an SQLite database. Until then, a read joins
the database's answer with the games that are still waiting. After a crash, the journal is replayed.

Erasing a lesson or a pupil is slow, so it is done a little at a time. Meanwhile each game that is
read has the erasures applied to it, and so has a merge of two pupils until it is committed.

Read in this order:

    schema.py        the database's tables, and the upgrade of older ones
    entries.py       a game, a pupil and a lesson as they are on record
    journal.py       the journal
    database.py      the SQL statements
    writer.py        takes each change through the journal to the database
    games.py         writes and reads games
    pupils.py        writes and reads pupils, and who uses each browser
    records.py       Records, which the rest of the server calls
    typed_names.py   keeps players' names off the disk, outside a class
    tokens.py        the tokens in the server's links
    folders.py       where the records are, and opening them
"""

from .entries import Batch, Entry, Lesson, Pupil, Scope
from .folders import records_in, temporary_records
from .records import Records
from .schema import FILE_NAME, VERSION
from .tokens import tokens_in

__all__ = [
    "FILE_NAME",
    "VERSION",
    "Batch",
    "Entry",
    "Lesson",
    "Pupil",
    "Records",
    "Scope",
    "records_in",
    "temporary_records",
    "tokens_in",
]
