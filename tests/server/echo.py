"""A websocket that repeats what it is told, run as the server is. It prints its port."""

import signal
import sys

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application
from tornado.websocket import WebSocketHandler

from puzzles_widgets.server.process import run_until_stopped


class Echo(WebSocketHandler):
    def on_message(self, message):
        self.write_message(message)


async def serve(stop):
    (listening,) = bind_sockets(0, "127.0.0.1")
    HTTPServer(Application([("/", Echo)])).add_socket(listening)
    print(listening.getsockname()[1], flush=True)
    await stop.wait()


if __name__ == "__main__":
    run_until_stopped(serve, most_sockets=int(sys.argv[1]))
    signal.raise_signal(signal.SIGINT)  # an impatient second Ctrl-C
    print("Tidied up")
