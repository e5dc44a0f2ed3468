"""Exercises: positions that say whether a move was right, and the course of puzzles.

task.py has the question, and judges.py what knows its answer. live.py plays one attempt at it, and
widget.py and puzzles.py show it. Their public names are in `puzzles_widgets`. hand_in.py keeps an
answer in the notebook, in the format of answer_cell.py.
"""
