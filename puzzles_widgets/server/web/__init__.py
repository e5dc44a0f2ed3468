"""The server's HTTP side: its routes, websockets and pages, and who may have them."""
