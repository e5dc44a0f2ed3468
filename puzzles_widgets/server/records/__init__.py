"""What a server keeps: games, rooms and, for a class, its pupils and lessons.

records.py   Records, which the server calls
games.py     the writing and reading of games
writer.py    a change goes into the journal at once, and into the database a little later
journal.py   the journal
database.py  the statements, which run on the writer's thread
schema.py    the tables, and the upgrade of older ones
entries.py   a game as it is on record
tokens.py    the made-up tokens
folders.py   where the records are
"""

from .entries import Batch, Entry, Lesson
from .folders import passing_records, records_in
from .records import Records
from .schema import FILE_NAME, VERSION
from .tokens import tokens_in

__all__ = [
    "FILE_NAME",
    "VERSION",
    "Batch",
    "Entry",
    "Lesson",
    "Records",
    "passing_records",
    "records_in",
    "tokens_in",
]
