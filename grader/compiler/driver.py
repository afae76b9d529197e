"""Calling the compiler and its companions inside the sandbox, for one set of sources."""

import errno
import os
import re
import shutil
from pathlib import Path

from grader.compiler.toolchain import INSTALL, Tool
from grader.lab.config import CompilerConfig
from grader.sandbox.execute import execute
from grader.sandbox.job import Budget, Job, ProcessResult
from grader.sandbox.workspace import Workspace
from grader.support.errors import GraderError
from grader.support.files import MB
from grader.support.text import excerpt

_MACHINE_ERRORS = (
    *(errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO),
    *(errno.EMFILE, errno.ENFILE, errno.EAGAIN),
)
# Lines that quote the student's source, or an #error of theirs, do not match.
_OUR_FAULT = re.compile(
    r"^(?:[\w+./-]+: (?:fatal |internal compiler )?error: (?:cannot execute|unable to execute command"
    r"|(?:Killed|Terminated|Hangup|Interrupt) signal|.*terminated with signal)"
    rf"|(?!.*#\s*error)\S.*: '?(?:{'|'.join(map(os.strerror, _MACHINE_ERRORS))})'?$)",
    re.MULTILINE,
)


class BuildError(Exception):
    """The compiler rejected the sources. The message is its own text."""

    unit: str | None = None  # the file that did not compile; None if it was the link that failed


class Compiler:
    def __init__(
        self, tool: Tool, config: CompilerConfig, space: Workspace, hidden: tuple[Path, ...]
    ) -> None:
        self.tool, self.config, self.space, self._hidden = tool, config, space, hidden
        self.sources, self.products = space.folder("src"), space.folder("out")

    def call(self, *arguments: str, cached: tuple[Path, ...] = (), shared: bool = False) -> str:
        """Returns the warnings. What is `shared` between students is made without their sources."""
        process = self._execute(
            (self.tool.command, *arguments), self.products if shared else self.sources, cached
        )
        messages = process.stderr.decode(errors="replace")
        if process.status == 0:
            return messages
        self._refuse_if_our_fault(process, messages)
        if process.exceeded == "cpu":
            messages = f"error: the compiler ran past its time limit\n{messages}"
        raise BuildError(messages.replace(f"{self.products}/", "").replace(f"{self.sources}/", ""))

    def own_file(self, source: Path, *flags: str) -> bytes:
        """What these flags make of one of the grader's own C++ files."""
        folder = self.space.write("out", {source.name: source.read_bytes()})
        self.call(source.name, *flags, "-w", "-o", f"{source.name}.out", shared=True)
        return (folder / f"{source.name}.out").read_bytes()

    def lines_of(self, program: Path, addresses: list[int]) -> list[str]:
        """`file:line` for each address."""
        own = f"{Path(self.tool.command).parent}:/usr/bin:/usr/local/bin"
        tool = shutil.which("addr2line", path=own) or shutil.which("llvm-addr2line", path=own)
        if tool is None:
            raise GraderError("addr2line was not found. Install it: sudo apt install binutils.")
        process = self._execute((tool, "-e", str(program), *map(hex, addresses)), self.products, ())
        lines = process.stdout.decode(errors="replace").splitlines()
        if len(lines) != len(addresses):
            raise GraderError(f"addr2line failed ({excerpt(str(process.stderr))}). Reinstall binutils.")
        return lines

    def _execute(self, argv: tuple[str, ...], cwd: Path, cached: tuple[Path, ...]) -> ProcessResult:
        seconds, memory = self.config.cpu_seconds, self.config.memory_mb * MB
        job = Job(
            argv=argv,
            # The driver sleeps while its children work, so its wall limit is a real one.
            budget=Budget(seconds, max(300, 10 * seconds), memory, 64 * MB, 128 * MB, MB // 4),
            space=self.space,
            cwd=cwd,
            writable=self.products,
            readable=(cwd,),
            cached=cached,
            tools=self.tool.folders,
            hidden=self._hidden,
            may_fork=True,
        )
        return execute(job)

    def _refuse_if_our_fault(self, process: ProcessResult, messages: str) -> None:
        if process.exceeded == "wall":  # no source makes a compiler wait; a busy machine does
            raise GraderError("The machine is too busy to compile. Grade again when it is free.")
        if process.exceeded:
            return
        fault = _OUR_FAULT.search(messages)
        if fault or process.status < 0 or not messages:
            cause = excerpt(fault[0] if fault else messages or f"status {process.status}", 200)
            raise GraderError(f"The compiler broke down ({cause}). Free some memory and disk, or: {INSTALL}.")
