"""Which judge a person has named, in the environment or in the local git config. No tracked file can name one."""

from collections.abc import Mapping
from typing import NamedTuple

from interlore_ci.judge.backend import Backend, Limits, read_limits
from interlore_ci.model.errors import UsageError

AGENTS = ("claude", "codex", "copilot", "gemini")
OLLAMA = "ollama:"
CHOICES = f"{', '.join(AGENTS)}, {OLLAMA}MODEL or a URL"

JUDGE_SETTING = "interlore.judge"
MODEL_SETTING = "interlore.judgemodel"
AT_COMMIT_SETTING = "interlore.judgeatcommit"

_URL_VARIABLE = "INTERLORE_JUDGE_URL"
_COMMAND_VARIABLE = "INTERLORE_JUDGE_COMMAND"
_NAMING_VARIABLES = (_URL_VARIABLE, _COMMAND_VARIABLE, "INTERLORE_JUDGE")


class Naming(NamedTuple):
    judge: str  # a preset, a URL or a command line
    model: str
    source: str  # the variable, setting or flag that named it
    at_commit: bool  # whether commits may wait for it
    environ: Mapping[str, str]

    @property
    def label(self) -> str:
        """The judge's name, fit to print: without a command's arguments, or a URL's password and query."""
        if self.source == _COMMAND_VARIABLE:
            return "a command"
        scheme, separator, rest = self.judge.rpartition("://")
        return scheme + separator + rest.partition("?")[0].rpartition("@")[2]

    def limits(self) -> Limits:
        if self.judge.startswith(OLLAMA):  # it answers one call at a time, and the wait counts against the timeout
            return read_limits(self.environ, parallel=4)
        return read_limits(self.environ)

    def backend(self) -> Backend:
        """Raises UsageError if the naming is wrong. Nothing is sent or started yet."""
        variables = _naming_variables(self.environ)
        if self.source in variables and len(variables) > 1:
            raise UsageError(f"set {variables[0]} or {variables[1]}, not both")
        if self.source == _COMMAND_VARIABLE:
            from interlore_ci.judge.command import from_command_line

            return from_command_line(self.judge, self.environ)
        if self.source == _URL_VARIABLE or "://" in self.judge:
            from interlore_ci.judge.endpoint import Endpoint

            return Endpoint(self.judge, self.model, _variable(self.environ, "INTERLORE_JUDGE_KEY"))
        if self.judge in AGENTS:
            from interlore_ci.judge.presets import agent_command

            return agent_command(self.judge, self.model, self.environ)
        if self.judge.startswith(OLLAMA) and self.judge != OLLAMA:
            from interlore_ci.judge.ollama import Ollama

            return Ollama(self.judge.removeprefix(OLLAMA), _variable(self.environ, "OLLAMA_HOST"))
        raise UsageError(f"{self.source}: '{self.label}' is not a judge; name {CHOICES}")


def read_naming(environ: Mapping[str, str], git_config: Mapping[str, str]) -> Naming | None:
    """The variables win over `git_config`, which holds the local `interlore.*` settings. It never fails."""
    model = _variable(environ, "INTERLORE_JUDGE_MODEL")
    variables = _naming_variables(environ)
    if variables:
        return Naming(_variable(environ, variables[0]), model, variables[0], False, environ)
    stored = git_config.get(JUDGE_SETTING, "").strip()
    if not stored:
        return None
    at_commit = git_config.get(AT_COMMIT_SETTING, "").lower() in ("true", "yes", "on", "1")
    return Naming(stored, model or git_config.get(MODEL_SETTING, ""), f"git config {JUDGE_SETTING}", at_commit, environ)


def _naming_variables(environ: Mapping[str, str]) -> list[str]:
    return [name for name in _NAMING_VARIABLES if _variable(environ, name)]


def _variable(environ: Mapping[str, str], name: str) -> str:
    return environ.get(name, "").strip()
