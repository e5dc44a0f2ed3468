"""What the server and its kernels agree on."""

STAGE_ID = "stage"
"""The model id of the widget that every page shows."""

ORDER, ORDER_REPLY = "order_request", "order_reply"
"""The server's own message: a link's game and options. The first brings the decks and the key."""

PAGE_MESSAGES = ("comm_open", "comm_msg", "comm_close", "comm_info_request", "kernel_info_request")
"""All that a page may send to its kernel."""
