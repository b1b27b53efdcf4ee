"""Puts the current ClickHouse engine, which chDB has as a library, behind as much of the HTTP interface as duan uses.

Usage: current.py FOLDER PORT
"""

import sys
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock
from urllib.parse import parse_qsl, urlsplit

import chdb

FOLDER = Path(sys.argv[1])
ENGINE = chdb.connect(str(FOLDER / "data"))
TURN = Lock()


def run(parameters: dict[str, str], body: bytes) -> bytes:
    insert = parameters.pop("query", None)
    parameters.pop("wait_end_of_query", None)
    settings = [f"{name} = '{value}'" for name, value in parameters.items()]
    with TURN:
        if settings:
            ENGINE.query(f"SET {', '.join(settings)}")
        if insert is None:
            statement, native, _ = body.decode().partition(" FORMAT Native")
            return bytes(ENGINE.query(statement, "Native" if native else "TSV").bytes())
        (FOLDER / "rows").write_bytes(body)
        ENGINE.query(insert.replace(" FORMAT ", f" FROM INFILE '{FOLDER / 'rows'}' FORMAT "))
        return b""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.answer(200, b"Ok.\n")

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            self.answer(200, run(dict(parse_qsl(urlsplit(self.path).query)), body))
        except RuntimeError as error:
            self.answer(500, str(error).encode())

    def answer(self, status: int, body: bytes) -> None:
        self.send_response_only(status)
        self.send_header("Content-Length", str(len(body)))
        # A test may have killed its server.
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever()
