"""Homework that comes back as files, which an exported page's Hand In saves.

An assignment is a lesson that is never set in class, and each file is one of its games. So the
reports treat homework as they treat any other game.

    reading.py     the file's format, and a zip of such files
    marking.py     puts a file's game on record, under its pupil
    stand_ins.py   what is shown for a photo or a sound that only the pupil's page had
"""
