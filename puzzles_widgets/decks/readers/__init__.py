"""The readers. Each makes tables of one format's bytes, and leaves all else to the judgement.

Start with `files`, which finds the list and its reader. `markup` is what several of them share.
"""
