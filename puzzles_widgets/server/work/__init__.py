"""How one event loop serves every game.

tasks.py      quick work runs on the event loop, in order for each table
watchdog.py   interrupts a task that holds the event loop for too long
workers.py    slow work goes to pools of worker processes
slices.py     what runs inside a worker
"""
