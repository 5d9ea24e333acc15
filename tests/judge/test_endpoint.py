"""Judges that are reached over HTTP: an OpenAI-compatible endpoint, and Ollama."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from interlore_ci.judge import http
from interlore_ci.judge.backend import JudgeError, JudgeTimeoutError
from interlore_ci.judge.endpoint import Endpoint
from interlore_ci.judge.naming import read_naming
from interlore_ci.judge.ollama import ollama_url
from interlore_ci.judge.reply import TEXT, list_of, object_schema
from interlore_ci.model.errors import UsageError
from tests.support.judge import completion
from tests.support.texts import TELEMETRY, plan

SCHEMA = object_schema(verdicts=list_of(TEXT) | {"maxItems": 3})
LONG_PROMPT = "Every release is kept small, and ships alone. " * 2500  # about 25,000 tokens
REFUSED = (400, {}, {"error": "not supported"})


@pytest.fixture
def endpoint(judge):
    return Endpoint(judge.url, "m", "sk-secret")


@pytest.fixture
def ollama(judge):
    environ = {"INTERLORE_JUDGE": "ollama:qwen3:8b", "OLLAMA_HOST": f"127.0.0.1:{judge.server_port}"}
    return read_naming(environ, {}).backend()


def ollama_chat(request, most_context=131_072):
    """As Ollama does: a prompt beyond the context, which is 4,096 tokens unless asked for, is cut to half of it."""
    context = min(request["options"].get("num_ctx", 4096), most_context)
    tokens = len(request["messages"][0]["content"]) // 4
    read = tokens if tokens <= context else context // 2
    return 200, {}, {"message": {"content": "fine"}, "done_reason": "stop", "prompt_eval_count": read}


@pytest.mark.parametrize("word", ["temperature", "maxItems", "response_format"])
def test_only_what_the_endpoint_refuses_is_given_up_and_it_is_not_tried_again(judge, endpoint, word):
    judge.replies = [lambda request: REFUSED if word in str(request) else completion("fine")]
    assert endpoint.ask("Hello", SCHEMA, 60) == "fine"
    assert ("response_format" in judge.requests[-1]) == (word != "response_format")
    assert ("maxItems" in str(judge.requests[-1])) == (word == "temperature")
    judge.requests.clear()
    assert endpoint.ask("Hello", SCHEMA, 60) == "fine" and len(judge.requests) == 1


@pytest.mark.parametrize(
    ("reply", "cause", "calls"),
    [
        ((401, {}, {"error": "bad key sk-secret"}), "check INTERLORE_JUDGE_KEY", 1),
        ((404, {}, {"error": "no model for sk-secret"}), "check its URL and model", 1),
        ((302, {"Location": "/elsewhere"}, {}), "answered 302", 1),
        ((307, {"Location": "/elsewhere"}, {}), "answered 307", 1),
        ((429, {"Retry-After": 0}, {}), "keeps answering 429", 3),
        ((429, {"Retry-After": 3600}, {}), "keeps answering 429", 1),
        ((429, {}, {"error": {"details": [{"retryDelay": "0s"}]}}), "keeps answering 429", 3),
        ((429, {}, {"error": "Please retry in 23.5s."}), "keeps answering 429", 1),
        (REFUSED, "answered 400", 4),
        ((200, {}, {"choices": []}), "not a chat completion", 1),
        (completion('{"verdicts": [{"decision_quo', "length"), "cut off", 1),
    ],
)
def test_a_failure_names_its_cause_and_never_the_key(judge, endpoint, reply, cause, calls):
    judge.replies = [reply]
    with pytest.raises(JudgeError, match=cause) as raised:
        endpoint.ask("Hello", SCHEMA, 20)
    assert "sk-secret" not in str(raised.value) and len(judge.requests) == calls


def test_a_quota_that_names_no_wait_is_given_most_of_a_minute(judge, endpoint, monkeypatch):
    pauses = []
    real_wait = http.wait

    def wait(futures, seconds, *until):
        return real_wait(futures, seconds, *until) if until else pauses.append(seconds)

    monkeypatch.setattr(http, "wait", wait)
    judge.replies = [(429, {}, {}), (429, {}, {}), completion("fine")]
    assert endpoint.ask("Hello", SCHEMA, 120) == "fine" and pauses == [10, 30]


def test_a_server_that_never_answers_is_given_up_on(judge, endpoint):
    release = threading.Event()
    judge.replies = [lambda request: release.wait() and completion("late")]
    with pytest.raises(JudgeTimeoutError, match="no reply in 1 s"):
        endpoint.ask("Hello", SCHEMA, 0.2)
    release.set()


def test_cancelling_ends_running_and_later_requests(judge, endpoint):
    arrived, release = threading.Barrier(3), threading.Event()

    def hang(request):
        arrived.wait()
        release.wait()
        return completion("late")

    judge.replies = [hang]
    with ThreadPoolExecutor() as pool:
        running = [pool.submit(endpoint.ask, "Hello", SCHEMA, 60) for _ in range(2)]
        arrived.wait(60)
        endpoint.cancel()
        running.append(pool.submit(endpoint.ask, "Hello", SCHEMA, 60))
    release.set()
    assert [str(each.exception()) for each in running] == ["the request was cancelled"] * 3
    assert len(judge.requests) == 2


def test_an_endpoint_that_cut_the_prompt_is_not_believed(judge, endpoint):
    status, headers, body = completion("fine")
    judge.replies = [(status, headers, body | {"usage": {"prompt_tokens": count}}) for count in (25_000, 2054)]
    assert endpoint.ask(LONG_PROMPT, SCHEMA, 60) == "fine"
    with pytest.raises(JudgeError, match=r"read only 2054 tokens.*OLLAMA_CONTEXT_LENGTH"):
        endpoint.ask(LONG_PROMPT, SCHEMA, 60)


def test_an_azure_deployment_gets_its_own_header_and_keeps_its_query(judge):
    url = f"http://127.0.0.1:{judge.server_port}/openai/deployments/m?api-version=1"
    Endpoint(url, "", "sk-secret").ask("Hello", SCHEMA, 60)
    assert judge.requests[0]["path"] == "/openai/deployments/m/chat/completions?api-version=1"
    assert judge.headers["api-key"] == "sk-secret"


def test_a_model_on_this_machine_is_not_reached_through_a_proxy(judge, monkeypatch):
    monkeypatch.setenv("http_proxy", judge.url)
    monkeypatch.setenv("no_proxy", "")
    Endpoint(judge.url, "m", "").ask("Hello", SCHEMA, 60)
    assert judge.requests[0]["path"] == "/v1/chat/completions"  # a proxy is given the whole URL


def test_ollama_is_asked_for_a_context_that_holds_the_request(judge, ollama):
    judge.replies = [ollama_chat]
    assert ollama.ask(LONG_PROMPT, SCHEMA, 60) == ollama.ask("Hello", SCHEMA, 60) == "fine"
    first, second = judge.requests
    assert (first["path"], first["model"], first["format"]) == ("/api/chat", "qwen3:8b", SCHEMA)
    assert first["options"] == second["options"] and first["truncate"] is False


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (lambda request: ollama_chat(request, most_context=8192), "read only 4096 tokens"),
        ((404, {}, {"error": "model not found"}), "ollama pull qwen3:8b"),
        ((200, {}, {"message": {"content": "{"}, "done_reason": "length"}), "cut off"),
        ((200, {}, []), "not a chat message"),
    ],
)
def test_what_goes_wrong_with_ollama_is_said(judge, ollama, reply, cause):
    judge.replies = [reply]
    with pytest.raises(JudgeError, match=cause):
        ollama.ask(LONG_PROMPT, SCHEMA, 60)


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":8000", "http://127.0.0.1:8000"),
        ("[::]:8000", "http://[::1]:8000"),
        ('"box"', "http://box:11434"),
        ("https://box.example/ollama/", "https://box.example/ollama"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(host, url):
    assert ollama_url(host) == url


@pytest.mark.parametrize("host", ["box:port", "ftp://box"])
def test_a_wrong_ollama_host_is_a_usage_error(host):
    with pytest.raises(UsageError, match="OLLAMA_HOST"):
        ollama_url(host)


@pytest.mark.parametrize("reply", [(401, {}, {"error": "bad key sk-secret"}), completion("I see no problem.")])
def test_when_the_judge_fails_the_offline_result_stands(project, judge, reply):
    project.stage({"docs/plans/release.md": plan(TELEMETRY)})
    judge.replies = [reply]
    done = project.run("check", **judge.env)
    (line,) = done.stderr.splitlines()
    assert TELEMETRY in done.stdout and "offline result stands" in line and "sk-secret" not in line
