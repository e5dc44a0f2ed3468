"""What `--records` adds to a server: pupils, lessons and the teacher's page.

    classroom.py         the lobby of a class
    counting.py          which games count
    pairing.py           pairing off the pupils
    names.py             pupils' names
    class_list.py        reads the list that the teacher pastes
    badges.py            each pupil's picture and colour
    pupil_routes.py      the pupils' routes
    teacher_routes.py    the teacher's routes
    teacher_session.py   her websocket, for a replay or for lesson_form.py
    report_routes.py     her live page and CSV, which reports/ makes
    word_routes.py       her grid of words and a pupil's page, which words/ makes
    next_deck.py         stores missed pairs as a deck, and gives its link
    roll_routes.py       her page of pupils
    homework_routes.py   her page of homework
    upload_route.py      the base of the routes that take a list or a file
    homework/            the files that pupils hand in
    service.py           plugs all this into the server

Worker processes import this package, so nothing is imported here.
"""
