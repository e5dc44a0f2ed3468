"""Delays and slow work: on threads, in a browser, in a server's workers, or by a test's clock."""
