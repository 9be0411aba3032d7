"""A stand-in for the model hub on this machine, for faults that the real one does not offer."""

import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextmanager
def serving(content):
    """Answers every path with `content`. Set the attributes of what it yields to cause faults."""
    hub = SimpleNamespace(content=content, status=None, honours_ranges=True, cut_at=None, asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start, last = map(int, re.findall(r"\d+", self.headers["Range"]))
            hub.asked.append((start, last + 1))
            if hub.status:
                self.send_error(hub.status)
                return
            body = hub.content[start : last + 1] if hub.honours_ranges else hub.content
            self.send_response(206 if hub.honours_ranges else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: hub.cut_at])

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client that hangs up early is expected
        hub.address = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield hub
        finally:
            server.shutdown()
            thread.join()
