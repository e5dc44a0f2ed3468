"""Checks of a student's search, which see only the moves that it plays and what it returns.

`check` is the way in. It tries small cases first, each made to catch one usual mistake, so the
first that fails says what is wrong. Then it tries random ones, and shrinks any that fails.

- For games, `trees` has the states, `game_cases` the cases, and `game_search` judges.
- For paths, `maps` has the states, `path_cases` the cases, and `path_search` judges.
- `heuristics` checks a heuristic on one of the `regions` of a real puzzle.
- `attempts` runs the student's function, and `failure` is what is raised.
"""
