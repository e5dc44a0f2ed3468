"""The server's HTTP side.

access.py      the base of every route: who may ask
routes.py      the visitors' routes
offers.py      the games that a visitor can go on with
sockets.py     a session's websocket
pages.py       the templates and scripts, which are in static/ and in hosting/static/
listener.py    takes the connections
addresses.py   where the server listens
"""
