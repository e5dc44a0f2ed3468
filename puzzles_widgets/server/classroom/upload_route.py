"""The base of the teacher's routes that take more than the server's usual few kilobytes."""

from typing import cast

from tornado.http1connection import HTTP1Connection
from tornado.web import HTTPError, stream_request_body

from .teacher_routes import TeacherHandler

_UPLOAD_SECONDS = 120


@stream_request_body
class UploadHandler(TeacherHandler):
    """Gathers a request's `body`. The limit is raised only once her token has been checked."""

    most_bytes: int

    def prepare(self) -> None:
        super().prepare()
        length = self.request.headers.get("Content-Length", "")
        if length.isdecimal() and float(length) > self.most_bytes:
            raise HTTPError(413)
        connection = cast(HTTP1Connection, self.request.connection)
        connection.set_max_body_size(self.most_bytes)
        connection.set_body_timeout(_UPLOAD_SECONDS)
        self.body = bytearray()

    def data_received(self, chunk: bytes) -> None:
        self.body += chunk

    def refuse(self, message: str) -> None:
        self.set_status(400)
        self.finish({"message": message})
