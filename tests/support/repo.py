"""A scratch git repository, and the real command run in it."""

import json
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import BytesIO, TextIOWrapper
from pathlib import Path
from unittest.mock import patch

from interlore_ci.cli.main import main

PROJECT = Path(__file__).resolve().parents[2]
INTERLORE = [sys.executable, "-m", "interlore_ci"]


class Repo:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root, *init_flags):
        repo = cls(root)
        repo.root.mkdir(parents=True)
        repo.git("init", "-q", "-b", "main", *init_flags)
        return repo

    def clone(self, root, *flags):
        self.git("clone", "-q", *flags, self.root.as_uri(), str(root))
        return Repo(root)

    def git(self, *args, **env):
        done = subprocess.run(["git", *args], cwd=self.root, env=os.environ | env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def stage(self, files):
        self.write(files)
        self.git("add", "-A")

    def commit(self, files=None, day="2026-01-05"):
        self.stage(files or {})
        when = f"{day}T12:00:00Z"
        self.git("commit", "-q", "--allow-empty", "-m", "Change", GIT_AUTHOR_DATE=when, GIT_COMMITTER_DATE=when)
        return self.git("rev-parse", "HEAD")

    def run(self, *args, code=0, stdin="", cwd=".", **env):
        """Run `interlore` in this process, and assert its exit code."""
        stdout, stderr = _stream(), _stream()
        with (
            patch.dict(os.environ, env),
            patch.object(sys, "stdin", _stream(stdin)),
            chdir(self.root / cwd),
            redirect_stdout(stdout),
            redirect_stderr(stderr),
        ):
            returncode = main([os.fspath(argument) for argument in args])
        return _checked(subprocess.CompletedProcess(args, returncode, _text(stdout), _text(stderr)), code)

    def spawn(self, *args, code=0, stdin="", cwd=".", **env):
        """As `run`, in a process of its own: for tests of start-up, signals and parallel runs."""
        done = subprocess.run(
            [*INTERLORE, *args],
            cwd=self.root / cwd,
            env=os.environ | env,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        return _checked(done, code)

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--format", "json", **options).stdout)

    def shown(self, *args, **options):
        """The findings that a person would see."""
        return [f for f in self.json(*(args or ["check"]), **options)["findings"] if f["rung"] != "silent"]


def _stream(text=""):
    return TextIOWrapper(BytesIO(text.encode()), encoding="utf-8", write_through=True)


def _text(stream):
    return stream.buffer.getvalue().decode()


def _checked(done, code):
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done
