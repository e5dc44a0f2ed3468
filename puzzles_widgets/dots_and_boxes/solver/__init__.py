"""How the levels above `hard` think.

control.py     the theory of control, and the endgame formula
search.py      the exact solver, on the positions of encoding.py
deadline.py    the limits on a search
features.py    a position as a graph
network.py     judges that graph, by weights.bin and the arithmetic of vectors.py
lookahead.py   a short search by the network's judgement
"""
