"""Taking the bot out of a notebook without running it.

`extract` splits the cells into `statements`. The `tracer` follows each through the `things` that it
may touch, `changes` sums that up by name, and `dependencies` picks the statements to run.
"""
