"""A scripted model on loopback that streams as Anthropic's messages and OpenAI's responses and chat completions do."""

import json
from typing import NamedTuple
from urllib.parse import urlsplit

from tests.support.loopback import LoopbackServer, QuietHandler


class ToolCall(NamedTuple):
    name: str
    input: dict | str  # text for a free-form tool, such as Codex's apply_patch


class ScriptedModel(LoopbackServer):
    """Gives `turns` in order and then repeats the last.

    A turn is text, a ToolCall, an HTTP status to fail with, or a function from the request to one of these.
    """

    def __init__(self):
        super().__init__(_Handler)
        self.turns = ["Done."]
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    @property
    def tools(self):
        """The names of all the tools that any request offered."""
        offered = [tool for request in self.requests for tool in request.get("tools") or []]
        return {tool.get("function", tool).get("name") or tool["type"] for tool in offered}

    def was_sent(self, text):
        return json.dumps(text)[1:-1] in json.dumps(self.requests)

    def next_turn(self, request):
        self.requests.append(request)
        turn = self.turns.pop(0) if len(self.turns) > 1 else self.turns[0]
        return turn(request) if callable(turn) else turn


def _messages(turn, number):
    if isinstance(turn, ToolCall):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": turn.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn.input)}
        stop_reason = "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": turn}
        stop_reason = "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "m", "content": []}
    return _named_events(
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    )


def _responses(turn, number):
    if not isinstance(turn, ToolCall):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": turn}]}
    elif isinstance(turn.input, str):
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": turn.name, "input": turn.input}
    else:
        arguments = json.dumps(turn.input)
        item = {"type": "function_call", "call_id": f"call_{number}", "name": turn.name, "arguments": arguments}
    response = {"id": f"resp_{number}"}
    return _named_events(
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    )


def _chat_completions(turn, number):
    if isinstance(turn, ToolCall):
        function = {"name": turn.name, "arguments": json.dumps(turn.input)}
        call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
        choice = {"delta": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}
    else:
        choice = {"delta": {"role": "assistant", "content": turn}, "finish_reason": "stop"}
    chunk = {"id": f"chat_{number}", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    return f"data: {json.dumps(chunk | {'choices': [choice | {'index': 0}]})}\n\ndata: [DONE]\n\n"


def _named_events(*events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


_STREAMS = {"/v1/messages": _messages, "/v1/responses": _responses, "/v1/chat/completions": _chat_completions}


class _Handler(QuietHandler):
    """It refuses every other method, so a program that has it as its proxy reaches no other host."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        stream = _STREAMS.get(urlsplit(self.path).path)
        turn = self.server.next_turn(json.loads(body)) if stream else 404
        if isinstance(turn, int):
            self.reply(
                turn, {"Content-Type": "application/json"}, json.dumps({"error": {"message": self.responses[turn][0]}})
            )
        else:
            self.reply(200, {"Content-Type": "text/event-stream"}, stream(turn, len(self.server.requests)))
