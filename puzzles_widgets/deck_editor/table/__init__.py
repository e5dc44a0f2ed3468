"""The table in which a draft is seen and corrected. Start with `widget.py`.

The page gets an `overview` after each change, and asks for the `rows` that are in sight. All work
on the draft goes through `in_worker`, and on a server the draft is `sealed` in between.
"""
