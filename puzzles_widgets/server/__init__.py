"""The class server: one process and one event loop, which hold every game.

To follow a click from the page to the disk, read in this order:

    messages.py          what a page and the server say to each other
    web/sockets.py       a tab's websocket
    sessions.py          a tab's widgets
    lobby.py             finds the table that a link leads to
    tables/table.py      one live game, and the tabs that show it
    work/tasks.py        how a table's work is run, without holding up the others
    tables/recorder.py   saves each change before any page shows it
    records/             games, rooms, pupils and lessons on the disk
    library/             decks, pictures and sounds on the disk
    classroom/           what `--records` adds: lessons, and the teacher's page
    application.py       puts the parts together

Worker processes import this package, so nothing is imported here.
"""
