"""The ledger between clones."""

import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from interlore_ci.bot.remote import token_env
from interlore_ci.ladder import ledger
from tests.support.git_http import authorization, serve_git
from tests.support.ledger import add_raw_line, bare_remote, git_of, note, record, recorded, sync
from tests.support.repo import INTERLORE


@pytest.fixture
def remote(tmp_path):
    return bare_remote(tmp_path)


@pytest.fixture
def clone(remote, tmp_path):
    return lambda name, *flags: remote.clone(tmp_path / name, *flags)


def publish(repo, *names):
    record(repo, *names)
    return sync(repo)


def install(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_unrelated_ledgers_merge_and_then_nothing_more_is_written(remote, clone):
    one, two = clone("one"), clone("two")
    assert sync(one) == (0, 0, 0, 0)
    assert "notes" not in remote.git("for-each-ref")

    assert publish(one, "a") == (0, 1, 0, 1)
    assert publish(two, "b", "c") == (1, 2, 0, 3)
    tip = remote.git("rev-parse", ledger.LEDGER_REF)

    assert (sync(one), sync(two)) == ((2, 0, 0, 3), (0, 0, 0, 3))
    assert {repo.git("rev-parse", ledger.LEDGER_REF) for repo in (one, two, remote)} == {tip}


def test_fetching_keeps_unpushed_events_and_sends_nothing(remote, clone):
    one, two = clone("one"), clone("two")
    publish(one, "a")
    record(two, "b")

    ledger.fetch(git_of(two))

    assert recorded(two) == ["a", "b"]
    assert record(two, "a") == 0
    assert sync(two, push=False).unsent == 1
    assert recorded(remote) == ["a"]


def test_any_clone_that_fetched_it_restores_a_deleted_ledger(remote, clone):
    publish(clone("one"), "a")
    two = clone("two")
    ledger.fetch(git_of(two))
    remote.git("update-ref", "-d", ledger.LEDGER_REF)

    sync(two)

    assert recorded(remote) == ["a"]


def test_it_leaves_tags_and_fetch_head_alone_and_skips_the_pre_push_hook(remote, clone):
    one = clone("one")
    one.git("config", "fetch.pruneTags", "true")
    one.git("tag", "-m", "Mine", "mine")
    install(one.root / ".git/hooks/pre-push", "exit 1")

    publish(one, "a")

    assert (recorded(remote), one.git("tag"), remote.git("tag")) == (["a"], "mine", "")
    assert not (one.root / ".git/FETCH_HEAD").exists()


@pytest.mark.parametrize("flags", [["--depth=1"], ["--filter=blob:none"], ["--depth=1", "--filter=tree:0"]], ids=str)
def test_shallow_and_partial_clones(remote, clone, flags):
    publish(clone("one"), "a")
    small = clone("small", *flags)

    publish(small, "b")

    assert recorded(small) == recorded(remote) == ["a", "b"]
    assert small.git("rev-parse", "--is-shallow-repository") == str("--depth=1" in flags).lower()


@pytest.mark.parametrize("filter_", ["blob:none", "tree:0"])
def test_a_note_that_a_partial_clone_lacks_is_fetched_by_sync_but_not_by_reading(remote, clone, filter_):
    publish(clone("one"), "a")
    partial = clone("partial", f"--filter={filter_}")
    partial.git("fetch", "origin", ledger.FETCH_REFSPEC)

    assert recorded(partial) == []
    publish(partial, "b")

    assert recorded(remote) == ["a", "b"]


def test_eight_concurrent_writers_lose_nothing(remote, clone):
    clones = [clone(name) for name in "abcdefgh"]

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda repo: publish(repo, repo.root.name), clones))

    assert recorded(remote) == list("abcdefgh")


@pytest.mark.parametrize("seed", range(3))
def test_merges_commute(tmp_path, seed):
    chance = random.Random(seed)
    shares = [chance.sample("abcdefgh", chance.randint(1, 4)) for _ in range(3)]
    notes = set()
    for attempt in "xy":
        remote = bare_remote(tmp_path / attempt)
        clones = [remote.clone(tmp_path / attempt / str(number)) for number in range(3)]
        add_raw_line(clones[0], "a damaged line")
        steps = [(repo, name) for repo, share in zip(clones, shares, strict=True) for name in share]
        chance.shuffle(steps)
        for repo, name in steps:
            record(repo, name)
            if chance.random() < 0.4:
                sync(repo, push=chance.random() < 0.7)
        for repo in chance.sample(clones, 3) * 2:
            sync(repo)
        notes |= {note(repo) for repo in (remote, *clones)}
        assert recorded(remote) == sorted({name for _, name in steps})

    assert len(notes) == 1
    assert "a damaged line" in notes.pop()


def test_a_refused_push_is_a_named_error_after_few_tries(remote, clone):
    install(remote.root / "hooks/pre-receive", "echo try >>tries; echo notes are not welcome; exit 1")
    one = clone("one")

    with pytest.raises(ledger.PushRefusedError, match=r"notes are not welcome.*contents: write"):
        publish(one, "a")

    assert len(remote.read("tries").split()) == ledger.REFUSALS
    assert recorded(one) == ["a"]


def test_a_writer_that_loses_every_race_gives_up_without_blaming_permissions(clone, monkeypatch):
    rival, loser = clone("rival"), clone("loser")
    record(loser, "mine")
    git, names = git_of(loser), iter("abc")
    run = git.run

    def run_after_the_rival(*args, **options):
        if args[0] == "push":
            publish(rival, next(names))
        return run(*args, **options)

    monkeypatch.setattr(git, "run", run_after_the_rival)
    monkeypatch.setattr(ledger, "ATTEMPTS", 3)
    monkeypatch.setattr(ledger, "LONGEST_PAUSE", 0)

    with pytest.raises(ledger.PushRefusedError, match="other writers"):
        ledger.sync(git)

    assert recorded(loser) == ["a", "b", "mine"]


@pytest.mark.skipif(sys.platform == "win32", reason="kills through a shell script")
def test_a_kill_after_any_change_loses_nothing(remote, clone, tmp_path):
    """Each run is killed after one more of the git commands that change something."""
    publish(clone("other"), "theirs")
    install(
        tmp_path / "bin/git",
        f'case " $* " in *" fetch "*|*" push "*|*" update-ref "*) ;; *) exec {shutil.which("git")} "$@";; esac\n'
        f'{shutil.which("git")} "$@"; echo >>"$CALLS"; [ "$(wc -l <"$CALLS")" -lt "$LAST" ] || kill -9 $PPID',
    )
    expected = ["theirs"]
    for last in "1234":
        victim = clone(last)
        record(victim, last)
        expected.insert(-1, last)
        env = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "LAST": last, "CALLS": f"{victim.root}.calls"}

        assert subprocess.run([*INTERLORE, "sync"], cwd=victim.root, env=os.environ | env).returncode == -9

        assert last in recorded(victim)
        sync(victim)
        assert recorded(victim) == recorded(remote) == expected


@pytest.fixture
def served(remote, clone, tmp_path):
    """A clone as actions/checkout leaves it, with a header of its own, and the server's URL."""
    with serve_git(tmp_path, "write-secret", "read-secret") as url:
        repo = clone("served")
        repo.git("remote", "set-url", "origin", f"{url}/remote.git")
        repo.git("config", f"http.{url}/.extraheader", f"Authorization: {authorization('expired')}")
        record(repo, "a")
        yield repo, url


def test_the_token_replaces_checkouts_header_and_reaches_no_command_line(remote, served, tmp_path, monkeypatch):
    repo, url = served
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "commands"))

    sync(repo, env=token_env(url, "write-secret"))

    assert recorded(remote) == ["a"]
    written = (tmp_path / "commands").read_text() + repo.read(".git/config")
    assert "git push" in written
    assert "write-secret" not in written
    assert authorization("write-secret").split()[1] not in written


@pytest.mark.parametrize(
    ("token", "error"), [("read-secret", ledger.PushRefusedError), ("wrong-secret", ledger.LedgerFetchError)]
)
def test_a_token_that_is_not_enough_gives_a_named_error_without_it(served, token, error):
    repo, url = served

    with pytest.raises(error) as raised:
        sync(repo, env=token_env(url, token))

    assert token not in str(raised.value)
    assert authorization(token).split()[1] not in str(raised.value)


def test_the_token_is_for_one_server_and_keeps_inherited_settings(repo, monkeypatch):
    for name, value in {"COUNT": "1", "KEY_0": "user.name", "VALUE_0": "Inherited"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)

    settings = repo.git("config", "--list", **token_env("https://git.example.com/", "secret")).splitlines()

    assert "user.name=Inherited" in settings
    assert {line.split("=")[0] for line in settings if "extraheader" in line} == {
        "http.https://git.example.com/.extraheader"
    }
