"""Recording what a search does, and turning that into a tree that can be shown.

`trace` is the way in, and data goes forward from there:

- `recording` logs each play, and `transcript` writes a log as plain data.
- `tree` makes the log a tree, and `frontier` follows a path search through it.
- `outline` picks the `branches` that are open at one step, and `words` describes them.
- `picture` draws those as a still picture, and `board` draws a state.
"""
