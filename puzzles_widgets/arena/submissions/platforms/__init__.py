"""The names that course platforms give to what students hand in, read to find whose each file is.

Start with `attempts`. It asks each platform's module for the `owners` of some files, and keeps each
student's latest attempt. `records` has what they all return.
"""
