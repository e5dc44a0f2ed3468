"""What the outcomes of games come to: standings, marks, tables and replays.

- A tournament: `results` and `standings` do the sums, and `tournament_tables` writes them out.
- A grading: `marks` does the sums, `grade_tables` writes them out, and `grades` is what users get.
  `returns` writes the files that go back to a course platform.
- Both: `formats` has the pieces of text and HTML, `replay_page` a student's web page, and
  `outputs` the files that a later run may replace.
"""
