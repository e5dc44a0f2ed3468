"""The judgement: which reading of a file is meant, and which of its rows and columns are cards.

Start with `readings`, which ranks them. `tables` gives the `verdict` on each. It asks `headings`
for the headings, `sides` for the columns of each side, and `rows` for the rows that are no cards.
`columns` says what kind of thing a column holds.
"""
