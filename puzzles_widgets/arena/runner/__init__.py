"""Playing games between bots, each confined in a process of its own.

Read it in this order. First, what goes in and what comes out:

- `schedule`: a `Fixture` is a game to be played, with its bots and seeds.
- `programs`: a `Program` is a bot in a form that can be sent to another process.
- `limits`: the time, memory and moves that are allowed.
- `outcome` and `faults`: a finished game, and how a bot can forfeit one.

Then the way from the one to the other:

- `batches` shares the fixtures out among threads, or the workers of an executor.
- `referee` plays one batch. It holds each game's true state, and asks the bots for moves.
- `processes/` runs and times each bot in its own process. A browser uses `local_bot` instead.
- `confinement/` keeps a bot from a file to a copy of its own files.
- `checking` runs a lecturer's check on a student's functions. It reaches them through `calls`, and
  gets `answers` back.
- `checkpoint` stores the outcomes, so that a grading that was stopped can go on.

`pickling` and `installation` are helpers to these.
"""
