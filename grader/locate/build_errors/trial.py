"""Compiles a program with a hint's edits, to see whether they cure its first error."""

from collections.abc import Callable

from msgspec.structs import replace

from grader.compiler.driver import BuildError
from grader.locate.build_errors.messages import Error, errors_in
from grader.locate.build_errors.source import Edit, Hint
from grader.model.sources import Sources

MAX_TRIES = 6


class Trial:
    def __init__(self, failed: BuildError, sources: Sources, build: Callable[[Sources], None]) -> None:
        self.errors = errors_in(str(failed), sources)
        self.builds = False  # whether the last edits left no error at all
        self._unit, self._sources, self._build = failed.unit, sources, build
        self._tried: set[tuple[Edit, ...]] = set()

    def cures(self, hint: Hint) -> bool:
        """Whether the error is gone, and no new one comes at or before it. Later errors may remain."""
        if hint.edits in self._tried or len(self._tried) == MAX_TRIES:
            return False
        self._tried.add(hint.edits)
        changed = edited(self._sources, hint.edits)
        try:
            self._build(changed)
        except BuildError as failed:
            self.builds = False
            return self._is_progress(failed, errors_in(str(failed), changed), hint)
        self.builds = True
        return True

    def _is_progress(self, failed: BuildError, errors: list[Error], hint: Hint) -> bool:
        if failed.unit != self._unit:
            order = [*self._sources.units, None]  # the link comes last
            reached_by_edit = hint.strict and any(e.file.name == errors[0].file for e in hint.edits)
            return order.index(failed.unit) > order.index(self._unit) and not reached_by_edit
        old = [(error.file, _moved(error, hint.edits), error.gist) for error in self.errors]
        now = [(error.file, error.line, error.gist) for error in errors]
        new = [error for error in now if error not in old]
        if old[0] in now or (new and hint.strict):
            return False
        file, line, _ = old[0]
        return all(place and (place != file or number > line) for place, number, _ in new)


def edited(sources: Sources, edits: tuple[Edit, ...]) -> Sources:
    files = dict(sources.files)
    for edit in sorted(edits, key=lambda edit: -edit.start):
        text = files[edit.file.name]
        files[edit.file.name] = text[: edit.start] + edit.new + text[edit.end :]
    return replace(sources, files=files)


def _moved(error: Error, edits: tuple[Edit, ...]) -> int:
    """The error's line after the edits, which add whole lines or none."""
    above = (e for e in edits if e.file.name == error.file and e.file.line_of(e.start) <= error.line)
    return error.line + sum(edit.new.count("\n") for edit in above)
