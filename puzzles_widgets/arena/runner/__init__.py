"""Playing games between bots, each confined in a process of its own."""
