"""A program that reads a prompt on stdin and prints the reply."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from interlore_ci.judge.backend import (
    MAX_REPLY_BYTES,
    JudgeCancelledError,
    JudgeError,
    JudgeTimeoutError,
    JudgeUnavailableError,
)
from interlore_ci.model.errors import UsageError
from interlore_ci.text.secrets import mask_secrets

SCHEMA_FILE = "reply.schema.json"
# Our token, the runner's tokens and files, and whatever leads to the repository.
_WITHHELD = ("GITHUB_", "GH_", "ACTIONS_", "RUNNER_", "INPUT_", "GIT_", "INTERLORE_", "PRE_COMMIT", "PWD", "OLDPWD")
_SIGNED_OUT = ("not logged in", "/login", "unauthorized", "authenticat", "auth method", "invalid api key")


class Program(NamedTuple):
    argv: tuple[str, ...]
    install: str  # what to do if it is missing
    sign_in: str = ""  # what to do if it says that nobody is signed in
    files: Mapping[str, str] = {}  # written into its working folder


class Command:
    def __init__(self, name: str, program: Program, environment: Mapping[str, str]) -> None:
        self.name = name
        self._program = program
        self._environment = environment
        self._cancelled = threading.Event()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()

    def ask(self, prompt: str, schema: Mapping[str, Any], seconds: float) -> str:
        files = dict(self._program.files)
        if SCHEMA_FILE in self._program.argv:
            files[SCHEMA_FILE] = json.dumps(schema)
        # Files, not pipes: a child that the program leaves behind cannot keep us waiting.
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            tempfile.TemporaryFile() as stdin,
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
        ):
            for name, text in files.items():
                Path(folder, name).parent.mkdir(exist_ok=True)
                Path(folder, name).write_text(text, encoding="utf-8")
            stdin.write(prompt.encode("utf-8", "replace"))
            stdin.seek(0)
            with self._lock:
                process = self._start(folder, stdin, stdout, stderr)
                self._running.add(process)
            code = self._wait(process, seconds)
            reply, complaint = _text(stdout), _text(stderr)
        if code:
            # Some programs echo the prompt, whose words are neither the cause nor ours to print.
            raise self._failure(code, f"{complaint}\n{reply}".replace(prompt.strip(), ""))
        if "\x1b[K" in reply:
            raise JudgeUnavailableError(
                "the command wrapped its reply for a terminal; name the judge ollama:MODEL, or add --nowordwrap"
            )
        return reply

    def cancel(self) -> None:
        """The programs are dead when this returns: in sessions of their own, Ctrl-C does not reach them."""
        with self._lock:
            self._cancelled.set()
            for process in self._running:
                _kill_group(process)

    def _start(self, folder: str, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]) -> subprocess.Popen[bytes]:
        if self._cancelled.is_set():
            raise JudgeCancelledError
        name, *arguments = self._program.argv
        path = shutil.which(name, path=self._environment.get("PATH"))
        if not path:
            raise JudgeUnavailableError(f"there is no program '{name}'; {self._program.install}")
        try:
            return subprocess.Popen(
                [os.path.abspath(path), *arguments],
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env=self._environment,
                start_new_session=True,
            )
        except OSError as error:
            raise JudgeUnavailableError(f"cannot run {name}: {error.strerror}") from None

    def _wait(self, process: subprocess.Popen[bytes], seconds: float) -> int:
        """The exit code. A program that is given up on is killed, with all that it started."""
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise JudgeTimeoutError(seconds) from None
        finally:
            with self._lock:
                self._running.remove(process)
                _kill_group(process)
        if self._cancelled.is_set():
            raise JudgeCancelledError
        return process.returncode

    def _failure(self, code: int, output: str) -> JudgeError:
        name, sign_in = self._program.argv[0], self._program.sign_in
        said = " ".join(mask_secrets(output).split())
        if sign_in and any(sign in said[-1000:].lower() for sign in _SIGNED_OUT):
            return JudgeUnavailableError(f"{name} is not signed in, or was refused; {sign_in}")
        return JudgeError(f"{name} exited with {code}: {said[-200:]}")


def from_command_line(line: str, environ: Mapping[str, str]) -> Command:
    try:
        words = shlex.split(line, posix=os.name != "nt")
    except ValueError as error:
        raise UsageError(f"INTERLORE_JUDGE_COMMAND: {error}") from None
    if os.name == "nt":
        words = [word.strip('"') for word in words]
    return Command(line, Program(tuple(words), "check INTERLORE_JUDGE_COMMAND"), safe_environment(environ))


def safe_environment(environ: Mapping[str, str]) -> dict[str, str]:
    """The variables that a judge may see."""
    token = environ.get("GITHUB_TOKEN", "").strip()
    allowed = {}
    for name, value in environ.items():
        holds_token = bool(token) and token in value
        if not name.startswith(_WITHHELD) and not holds_token:
            allowed[name] = value
    return allowed


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is not None:
        return
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MAX_REPLY_BYTES).decode(errors="replace")
