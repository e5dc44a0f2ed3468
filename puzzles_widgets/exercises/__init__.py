"""Exercises: positions that say whether a move was right, and the course of puzzles.

A `Task` (`_task`) is the question, and a judge (`_judges`) knows its answer. `_live` plays one
attempt at it, and `_widget` and `_puzzles` show it. Their public names are in `puzzles_widgets`.
"""
