"""How a run ended, as a verdict and in a first-year student's words."""

import re
import signal

from msgspec.structs import replace

from grader.model.results import Mistake, Verdict
from grader.model.runs import Run
from grader.model.sources import Sources
from grader.run.runner import RawRun
from grader.sandbox.job import MAX_FILES, MAX_THREADS, Budget, ProcessResult
from grader.support.files import MB
from grader.support.text import excerpt

ENDLESS_RECURSION = Mistake(
    "endless_recursion",
    "A function calls itself without end, until the stack is full.",
    advice="Check the cases in which it stops, and whether it can come back to where it has already been.",
)
_SIGNALS = {
    signal.SIGSEGV: "it used memory that is not its own (segmentation fault)",
    signal.SIGBUS: "it used memory that is not its own (bus error)",
    signal.SIGFPE: "it divided by zero (arithmetic error)",
    signal.SIGABRT: "it was aborted",
    signal.SIGILL: "it reached code that cannot be run (illegal instruction)",
    signal.SIGTRAP: "it reached code that cannot be run (trap)",
}


def run_of(raw: RawRun, budget: Budget, sources: Sources) -> Run:
    process = raw.process
    stdout, stderr = (data.decode(errors="replace") for data in (process.stdout, process.stderr[-8192:]))
    failure: Verdict | None = None
    reason = None
    if process.exceeded:
        failure, summary = _limit(process, budget)
        reason = Mistake(failure, summary)
    elif process.status and re.search(r"instance of 'std::bad_alloc|^MemoryError", stderr, re.MULTILINE):
        failure = "memory_limit"
        reason = Mistake(failure, "The program asked for more memory than it can have.")
    elif process.status < 0:
        failure, reason = "crash", _signalled(-process.status, stderr)
    elif (
        process.status
        and sources.language == "python"
        and "Traceback (most" in process.stderr.decode("latin-1")
    ):
        failure, reason = "crash", _raised(stderr, sources)
    elif not raw.output.strip():
        reason = _silent(raw, stderr or stdout)
    return Run(raw.output, stdout, failure, reason, raw.input_unread)


def _limit(process: ProcessResult, budget: Budget) -> tuple[Verdict, str]:
    if process.exceeded == "cpu" and process.flooded:
        return "output_limit", "The program printed to the screen without end, until its time was up."
    summaries: dict[str | None, tuple[Verdict, str]] = {
        "cpu": ("timeout", f"The program was still working after {budget.cpu_seconds:g} s of CPU time."),
        "wall": ("timeout", f"The program slept or waited for more than {budget.wall_seconds:g} s."),
        "memory": ("memory_limit", f"The program used more than {budget.memory_bytes // MB} MB of memory."),
        "threads": ("memory_limit", f"The program started more than {MAX_THREADS} threads."),
        "disk": (
            "output_limit",
            f"The program wrote more than {budget.output_bytes // MB} MB, or over {MAX_FILES} files.",
        ),
    }
    return summaries[process.exceeded]


def _signalled(number: int, stderr: str) -> Mistake:
    if thrown := re.search(r"throwing an instance of '(.*)'(?:\s+what\(\): +(.*))?", stderr):
        summary = f"The program crashed: it threw {excerpt(thrown[1])} and nothing caught it."
        return Mistake("crash", summary, f'It said: "{excerpt(thrown[2], 120)}".' if thrown[2] else "")
    words = {int(known): text for known, text in _SIGNALS.items()}.get(
        number, f"it was ended by signal {number}"
    )
    return Mistake("crash", f"The program crashed: {words}.", _last_words(stderr))


def _raised(stderr: str, sources: Sources) -> Mistake:
    frames = re.findall(r'File ".*/src/(.*)", line (\d{1,9})\b', stderr)
    places = [sources.place(file, int(line)) for file, line in frames[::-1] if file in sources.files]
    place = next(iter(places), None)
    error = stderr.strip().rpartition("\n")[2]
    if error.startswith("RecursionError"):  # the last straw may have been any helper
        return replace(ENDLESS_RECURSION, place=max(places, key=places.count, default=None))
    name = excerpt(error.partition(":")[0])
    return Mistake("crash", f"The program crashed with {name}.", excerpt(error, 120), place=place)


def _silent(raw: RawRun, console: str) -> Mistake:
    advice = "The answer belongs in the file named by the second argument (argv[2])."
    if raw.other_files:
        summary = f'The program wrote a file "{excerpt(raw.other_files[0], 40)}" instead of the output file.'
        return Mistake("no_output", summary, advice=advice)
    return Mistake("no_output", "The program left the output file empty.", _last_words(console), advice)


def _last_words(console: str) -> str:
    last = console.strip().rpartition("\n")[2]
    return f'Its last words: "{excerpt(last, 120)}".' if last else ""
