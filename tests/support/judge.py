"""A scripted OpenAI-compatible endpoint on loopback."""

import json

from tests.support.loopback import LoopbackServer, QuietHandler


def completion(content, finish_reason="stop"):
    text = content if isinstance(content, str) else json.dumps(content)
    return 200, {}, {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}]}


def verdict(decision_quote, against_quote, conflict=True, reason="It does.", sure=False):
    entry = {"decision_quote": decision_quote, "against_quote": against_quote, "reason": reason, "conflict": conflict}
    return {"verdicts": [entry | {"sure": sure}]}


class ScriptedJudge(LoopbackServer):
    """Gives `replies` in turn and then repeats the last. A reply is (status, headers, body), or makes one."""

    def __init__(self):
        super().__init__(_Handler)
        self.replies, self.requests = [completion({"verdicts": []})], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.env = {"INTERLORE_JUDGE_URL": self.url, "INTERLORE_JUDGE_MODEL": "m", "INTERLORE_JUDGE_KEY": "sk-secret"}

    @property
    def prompts(self):
        return [request["messages"][0]["content"] for request in self.requests]


class _Handler(QuietHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"path": self.path, "authorization": self.headers["Authorization"]})
        self.server.headers = self.headers
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        status, headers, body = reply(request) if callable(reply) else reply
        self.reply(status, headers, json.dumps(body))
