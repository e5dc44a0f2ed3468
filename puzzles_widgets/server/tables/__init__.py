"""The games in play, each with the tabs that show it.

table.py        a table: one live game and its tabs
recorder.py     saves each change of a table's game
storage.py      where it is saved
live_games.py   the engine's LiveGame, adapted to many tabs and to many devices
rooms.py        a room: a game that several devices share, under a code
room_table.py   the table of a room
"""
