"""One formula, from LaTeX to outlines: tokens, then MathML, which ziamath lays out.

The parser is our own because a card must never show something false. It refuses what it does not
understand, where converters guess, and it writes only the MathML that ziamath gets right.
"""
