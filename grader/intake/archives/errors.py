"""Why an archive, or a file in it, cannot be read."""

from grader.support.errors import UnreadableError


class ArchiveError(UnreadableError):
    """The advice is for a student. Of a class's download, an instructor is told only the `cause`."""

    def __init__(self, cause: str, advice: str = "Make a new zip and hand that in.") -> None:
        super().__init__(f"{cause} {advice}")
        self.cause = cause


def damaged(name: str) -> ArchiveError:
    return ArchiveError(f"{name} is damaged or truncated, perhaps by an interrupted upload.")


def encrypted(name: str) -> ArchiveError:
    return ArchiveError(f"{name} is encrypted.", "Hand in a zip made without a password.")
