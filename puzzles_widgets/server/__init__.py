"""The class server. Its workers import this package, so it imports nothing here."""
