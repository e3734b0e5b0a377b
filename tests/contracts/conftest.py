"""A fake HTTP endpoint, and an environment in which the libraries reach nothing else."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture(autouse=True)
def _sealed_environment(monkeypatch, tmp_path):
    # Some clients read credentials from the home folder even when they are given an address.
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("OTEL_SDK_DISABLED", "true")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")


class Endpoint(ThreadingHTTPServer):
    """Answers every request with status 200 and the same chunks."""

    def __init__(self, chunks, headers):
        super().__init__(("127.0.0.1", 0), _Reply)
        self.chunks, self.reply_headers = chunks, headers
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}"
        self.requests = 0


class _Reply(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.requests += 1
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        for name, value in {**self.server.reply_headers, "Transfer-Encoding": "chunked"}.items():
            self.send_header(name, value)
        self.end_headers()
        chunks = [chunk.encode() for chunk in (*self.server.chunks, "")]
        self.wfile.write(b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks))

    do_POST = do_PUT = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    """Starts an `Endpoint` on loopback for the length of the test."""
    started = []

    def start(chunks, content_type="application/json", headers=()):
        endpoint = Endpoint(chunks, {"Content-Type": content_type, **dict(headers)})
        threading.Thread(target=endpoint.serve_forever, args=(0.01,), daemon=True).start()
        started.append(endpoint)
        return endpoint

    yield start
    for endpoint in started:
        endpoint.shutdown()
        endpoint.server_close()
