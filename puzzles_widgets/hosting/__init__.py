"""What the class server and exported pages share: the table of games, links and the page."""
