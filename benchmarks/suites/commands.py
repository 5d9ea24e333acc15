"""The other commands, with a warm cache, at each size."""

from benchmarks.bench import GIVEN, LARGE, Bench
from benchmarks.processes import Job
from benchmarks.repositories import DRIFTING, PRINCIPLES, git, write
from benchmarks.suites.hooks import commit_hook, new_document

SEARCH = ["decisions", "--search", "retry failed uploads"]
WHOLE_REPOSITORY = {
    "status": ["status"],
    "principles": ["principles"],
    "decisions": ["decisions"],
    "rules prompt": ["rules", "prompt"],
    "rules check": ["rules", "check"],
    "lore extract": ["lore", "extract"],
    "patterns": ["patterns", "."],
    "replay": ["replay", "--commits", "20"],
}
ANSWERS = ("waive", "reject", "accept", "reopen")


def about_one_document(path: str) -> dict[str, list[str]]:
    return {"check PATH": ["check", path], "context": ["context", path], "explain": ["explain", f"{path}:1"]}


def time_one_document(bench: Bench) -> None:
    """What a person asks about one document or topic, beside the hook."""
    jobs: dict[str, Job] = {}
    for size in bench.sizes:
        commands = about_one_document(bench.sample(size)) | {"search": SEARCH}
        repo = bench.repo(size)
        jobs |= {name + size: Job(["interlore", *arguments], repo) for name, arguments in commands.items()}
    # In a clone of its own, since a staged document would be new work for each of the others.
    jobs["hook"] = commit_hook(bench.new_clone("beside"), *new_document(bench))
    bench.time(jobs, 3 * bench.rounds)
    largest = LARGE if LARGE in bench.sizes else GIVEN
    for name in commands:
        bench.ratio(name + largest, "hook", 3)
        bench.growth(name)


def time_commands(bench: Bench) -> None:
    repos = {size: bench.repo(size) for size in bench.sizes}
    for name, arguments in WHOLE_REPOSITORY.items():
        codes = (0, 1) if name == "rules check" else (0,)  # it may find a noisy rule
        jobs = {name + size: Job(["interlore", *arguments], repo, codes=codes) for size, repo in repos.items()}
        bench.time(jobs, bench.rounds)
        bench.growth(name)


def time_answers(bench: Bench) -> None:
    """To a finding that the hook has just shown. Its folder brings its own principles."""
    jobs: dict[str, Job] = {}
    for size in bench.sizes:
        repo = bench.repo(size)
        write(repo, "answered/PHILOSOPHY.md", PRINCIPLES)
        write(repo, "answered/docs/plans/usage.md", DRIFTING)
        git(repo, "add", "answered")
        jobs |= {verb + size: Job(["interlore", verb, "answered/docs/plans/usage.md:3"], repo) for verb in ANSWERS}
    bench.time(jobs, bench.rounds)
    for verb in ANSWERS:
        bench.growth(verb)
