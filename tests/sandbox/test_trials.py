"""What a program can and cannot do in a trial. Each runaway has a bound of its own."""

import contextlib
import os
import signal
import threading
from pathlib import Path

import pytest

from grader.sandbox.trials import Trial
from grader.support.errors import GraderError
from tests.support import processes_in, switchboard, wait_for

SNIPPETS = {
    "clean": "delete[] new int[3];",
    "leaks": "new int;",
    "overruns": "int* p = new int[3]; out << p[3]; delete[] p;",
    "underruns": "int* p = new int[3]; out << p[-1]; delete[] p;",
    "uses freed": "int* p = new int[3]; delete[] p; out << p[0];",
    "wrong delete": "delete new int[3];",
    "takes steps": "for (int i = 0; i < 1000000; i++) grader_at(0);",
    "forks": "int child = fork(); if (!child) _exit(0); out << child;",
    "reads": 'out << !!std::ifstream("/etc/passwd");',
    "sleeps": "sleep(20); out << 1;",
    "waits": 'alarm(0); std::ofstream("waiting"); poll(0, 0, 20000);',
    "switched": "out << grader_at(1);",
    "fills the disk": "for (int i = 0; i < 400; i++) std::ofstream(std::to_string(i)) << i;",
}
TOP = '#include <poll.h>\n#include <unistd.h>\nextern "C" __attribute__((weak)) int grader_at(int);'


@pytest.fixture(scope="module")
def trial():
    with contextlib.ExitStack() as stack:
        program = stack.enter_context(switchboard(SNIPPETS.values(), TOP, "std::ofstream out(argv[2]);"))
        inputs = [str(number) for number in range(len(SNIPPETS)) for _ in range(2)]
        trials = program.trials(program.library(program.sources.files), 2, inputs)

        def run(name, side=0, variants=None):
            return trials.run([Trial(2 * list(SNIPPETS).index(name) + side, variants or {}, trace=True)])[0]

        run.folder = program.binary.path.parents[1]
        yield run


def test_memory_faults_and_endless_loops_end_a_trial(trial):
    assert [trial(name).ending for name in ("clean", "leaks")] == ["clean", "leaked"]
    for name in ("overruns", "uses freed", "wrong delete", "takes steps"):
        assert trial(name).ending == "failed", name
    assert trial("underruns", side=1).ending == "failed"


def test_a_trial_neither_forks_nor_reads_nor_sleeps(trial):
    assert [trial(name).output for name in ("forks", "reads", "sleeps")] == ["-1", "0", "1"]


def test_a_site_tells_its_variant_and_that_it_was_reached(trial):
    result = trial("switched", variants={1: 7})
    assert (result.output, result.reached) == ("7", {1})


def test_a_trial_has_a_limit_on_files(trial):
    with pytest.raises(GraderError):
        trial("fills the disk")


def test_a_trial_does_not_outlive_its_launcher(trial):
    def parent_of(pid):
        return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])

    def run():
        with contextlib.suppress(GraderError):
            trial("waits")

    # Our own clean-up would end the whole group, so it is held off, as if the grader had been killed.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("grader.sandbox.execute._kill", lambda pid: None)
        (thread := threading.Thread(target=run)).start()
        wait_for(lambda: list(trial.folder.glob("*/waiting")))
        launcher = next(pid for pid in processes_in(trial.folder) if parent_of(pid) == os.getpid())
        os.kill(launcher, signal.SIGKILL)
        thread.join()
        wait_for(lambda: not processes_in(trial.folder), 10)
