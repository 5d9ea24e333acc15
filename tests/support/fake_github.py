"""A stateful GitHub on loopback, for the real PyGithub to talk to."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from tests.support.fake_github_api import Api, RefusalError
from tests.support.fake_github_schema import load_schema


class FakeGitHub(Api):
    """Use it in a `with`. Leaving it fails if a request or a reply broke GitHub's OpenAPI description."""

    token = "dummy-token-of-the-fake"

    def __init__(self, prefix="", checks_schema=True):
        super().__init__()
        self.prefix = prefix  # "/api/v3" on an Enterprise Server
        self.calls = []  # "METHOD /path"
        self.violations = []
        self._faults = []
        self._schema = load_schema() if checks_schema else None
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}{prefix}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        assert not self.violations, self.violations[:5]

    @property
    def writes(self):
        return [call for call in self.calls if not call.startswith("GET")]

    def fail(self, call, status, message="Server Error", times=1, after=None, headers=None):
        """Answer the next calls that match with `status`. With `after`, do the work first and then call it."""
        self._faults += [(re.compile(call), RefusalError(status, message), after, headers or {})] * times

    def answer(self, method, target, authorization, body):
        url = urlsplit(target)
        path, query = unquote(url.path).removeprefix(self.prefix), dict(parse_qsl(url.query))
        with self._lock:
            self.calls.append(f"{method} {path}")
            try:
                if authorization not in (f"token {self.token}", f"Bearer {self.token}"):
                    raise RefusalError(401, "Bad credentials")
                if not url.path.startswith(self.prefix):
                    raise RefusalError(404, "Not Found")
                return self._serve(method, path, query, body)
            except RefusalError as refusal:
                return refusal.status, self._checked(method, path, refusal.status, refusal.reply), {}

    def _serve(self, method, path, query, body):
        if self._schema:
            self.violations += self._schema.request_errors(method, path, query, body)
        if fault := next((fault for fault in self._faults if fault[0].search(f"{method} {path}")), None):
            self._faults.remove(fault)
            _, refusal, after, headers = fault
            if after:
                self.dispatch(method, path, body or query)
                after()
            return refusal.status, refusal.reply, headers
        status, reply = self.dispatch(method, path, body or query)
        headers = {}
        if isinstance(reply, list):
            size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
            if reply[size * page :]:
                headers["Link"] = f'<{self.url}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
            reply = reply[size * (page - 1) : size * page]
        return status, self._checked(method, path, status, reply), headers

    def _checked(self, method, path, status, reply):
        if self._schema:
            reply = self._schema.completed(method, path, status, reply)
            self.violations += self._schema.reply_errors(method, path, status, reply)
        return reply


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        fake = self.server.fake
        try:
            status, reply, headers = fake.answer(
                self.command, self.path, self.headers.get("Authorization"), json.loads(sent or "null")
            )
        except Exception as error:
            fake.violations.append(f"the fake broke on {self.command} {self.path}: {error!r}")
            raise
        data = b"" if reply is None else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_DELETE = serve

    def log_message(self, *_):
        pass
