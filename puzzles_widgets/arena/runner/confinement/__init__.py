"""Keeping a bot to a copy of its own files.

Start with `entering`, which takes the steps in order.

- `copy` is the folder that the bot plays in, and `access` lists what else it may read.
- `linux` and `macos` have the operating system enforce that, and `audit` has Python do so too.
- `guards` names the means, so that a result can say which were in force.
"""
