"""Recording what a search does, and turning that into a tree that can be shown.

Data goes forward: `recording` logs each play, `tree` makes the log a tree, `outline` picks the
branches that are open at one step, and `picture` lays them out. `trace` is the way in.
"""
