"""A scripted OpenAI-compatible endpoint on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop"):
    text = content if isinstance(content, str) else json.dumps(content)
    return 200, {}, {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}]}


def verdict(decision_quote, against_quote, conflict=True, reason="It does."):
    entry = {"decision_quote": decision_quote, "against_quote": against_quote, "reason": reason, "conflict": conflict}
    return {"verdicts": [entry]}


class ScriptedJudge(ThreadingHTTPServer):
    """Gives `replies` in turn and then repeats the last. A reply is (status, headers, body), or makes one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies, self.requests = [completion({"verdicts": []})], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.env = {"INTERLORE_JUDGE_URL": self.url, "INTERLORE_JUDGE_MODEL": "m", "INTERLORE_JUDGE_KEY": "sk-secret"}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that timed out has hung up."""

    @property
    def prompts(self):
        return [request["messages"][0]["content"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"path": self.path, "authorization": self.headers["Authorization"]})
        self.server.headers = self.headers
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        status, headers, body = reply(request) if callable(reply) else reply
        data = json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
