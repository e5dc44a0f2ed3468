"""Sending marks back to Moodle or Canvas, in files that they take as they are.

`tables` reads a sheet's cells, and `moodle` or `canvas` makes a `Gradebook` of them, as `reading`
decides. `matching` finds each student's rows, and `filling` writes their marks there. `feedback`
packs the reports.
"""
