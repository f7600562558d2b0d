"""A course's web site, on loopback."""

import contextlib
import functools
import http.server
import threading


@contextlib.contextmanager
def serve(folder):
    """Gives the address at which the folder is posted."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
