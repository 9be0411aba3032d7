"""A stand-in for the model hub on this machine, for faults that the real one does not offer."""

import re
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextmanager
def serving(content, certificate=None):
    """Answers every path with `content`. Set the attributes of what it yields to cause faults.

    Each of `refusals`, a status with its headers, answers one request. `certificate` is a file
    that also holds the key.
    """
    hub = SimpleNamespace(content=content, status=None, honours_ranges=True, cut_at=None, asked=[])
    hub.refusals, hub.redirect = [], None

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start, last = map(int, re.findall(r"\d+", self.headers["Range"]))
            hub.asked.append((start, last + 1))
            if hub.refusals:
                self.answer(*hub.refusals.pop(0))
            elif hub.redirect:
                self.answer(302, {"Location": f"{hub.redirect}/file?signature=secret"})
            elif hub.status:
                self.answer(hub.status, {})
            elif hub.honours_ranges:
                self.answer(206, {}, hub.content[start : last + 1])
            else:
                self.answer(200, {}, hub.content)

        def answer(self, status, headers, body=b""):
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body[: hub.cut_at])

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client that hangs up early is expected
        hub.host = f"127.0.0.1:{server.server_port}"
        hub.address = f"{'https' if certificate else 'http'}://{hub.host}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield hub
        finally:
            server.shutdown()
            thread.join()
