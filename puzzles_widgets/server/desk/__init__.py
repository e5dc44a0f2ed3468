"""The teacher's desk: all her classes in one server, which `puzzles-widgets` alone starts.

folder.py    what is kept in her user folder
classes.py   her classes, each a site of its own under a short path
phones.py    listens on the network while she allows it
routes.py    the routes that the desk adds to each class
desk.py      puts these together, and leads each request to its class
"""
