"""Memory with every card showing, which tests words and not places. Read rules.py first."""
