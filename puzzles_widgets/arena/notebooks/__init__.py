"""Taking the bot out of a notebook without running it, by static analysis.

A student's notebook has a bot, the tables that it needs, and much else: plots, widgets, trial games
and mistakes. We want the *program slice* for the name `bot`: only the statements on which its final
value depends. The names that a statement reads and binds give most of those dependencies. But after
`row = table[0]`, the statement `row.append(1)` changes `table` without naming it: `row` is an
*alias*. So a *points-to analysis* works out which objects each name may refer to, and from that
which names each statement may change. A statement that surely matters is kept. One that only may
matter is kept inside a `try`. One that only tries the bot out is dropped, even if it fills a cache.

Read the modules in this order. The first five are enough to see the whole idea.

1. `extract`: from a notebook's JSON to the code of its bot, by way of all the rest.
2. `cells`: from a cell's text, with its magics, to statements.
3. `statements`: the names that a statement reads and binds.
4. `references`: which definitions refer to which, and so what is part of the bot.
5. `slicing`: the statements to keep, found by following dependencies back from `bot`.
6. `changes`: the names that each statement changes, summed up from the points-to analysis.
7. `heap`, `records` and `scopes`: that analysis's model of objects, writes and variables.
8. `interpreter`, `calls` and `libraries`: its rules for Python's syntax, calls and libraries.
"""
