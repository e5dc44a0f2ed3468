"""A bot's own process, from both ends of its pipes.

Start with `protocol`, which has the messages.

- In the referee's process: `bot_process`, its subclasses in `confined_process`, and `watchdog`.
- In the bot's process: `bot_host`, and on Linux `forking`.
- `stopwatch` times a move at both ends.
"""
