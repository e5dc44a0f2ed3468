"""The teacher's page, and what it adds to the pupils'. It is served only with `--records`.

Its parts run in three processes, so nothing is imported here:

- the server has the classroom and the routes;
- the reporter, at low priority, works out results and draws boards;
- a kernel is the desk, where a game is set or replayed.
"""
