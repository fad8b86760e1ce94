import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.headers.append(self.headers)
        answer = self.server.answer(body)
        if answer is None:
            return
        if isinstance(answer, str):
            answer = {"choices": [{"message": {"content": answer}, "finish_reason": "stop"}]}
        status, payload = answer if isinstance(answer, tuple) else (200, answer)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        if status == 307:
            self.send_header("Location", payload)
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(payload if isinstance(payload, bytes) else json.dumps(payload).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    """A server on loopback. Its `answer(body)` gives a chat reply's text, a JSON object, raw bytes,
    (status, payload), or None to hang up."""
    pytest.importorskip("openai")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.url = f"http://127.0.0.1:{httpd.server_port}/v1"
        httpd.requests, httpd.headers = [], []
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.shutdown()


@pytest.fixture
def tiny_qwen3(tiny_embedder, tmp_path):
    """A copy of the tiny model, which a test may change."""
    return shutil.copytree(tiny_embedder, tmp_path / "tiny qwen3")
