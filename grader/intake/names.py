"""What a name says about a file, and how to make a name safe. Paths here are strings joined by "/"."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator

from grader.support.text import printable

UNITS = frozenset({".cpp", ".cc", ".cxx", ".c++", ".cp", ".c"})
HEADERS = frozenset({".h", ".hpp", ".hh", ".hxx", ".h++"})
SOURCES = UNITS | HEADERS | {".py"}
ARCHIVES = frozenset({".zip", ".zipx", ".7z", ".rar", ".tar", ".tgz", ".tbz2", ".txz", ".gz", ".bz2", ".xz"})

_LITTER = re.compile(
    r"\.(?! ).*|__macosx|thumbs\.db|desktop\.ini|\$recycle\.bin|~\$.*|__pycache__|cmakefiles|_deps"
    r"|node_modules|site-packages|vcpkg_installed|cmake(c|cxx)compilerid\.c(pp)?|.*\.dsym|.*_autogen",
    re.IGNORECASE | re.DOTALL,
)
_SIDE_FOLDER = re.compile(
    r"(cmake-)?build([-_].*)?|debug|release|x64|x86|out|bin|obj|ipch|deriveddata|v?env|tests?", re.IGNORECASE
)
_BACKUP = re.compile(r"(?<![a-z])(old|older|backups?|bak|copy|previous|archived?)(?![a-z])", re.IGNORECASE)
# What Canvas, a browser or a file manager adds to a name that is taken.
_COPY_MARK = re.compile(r"( ?\(\d{1,3}\))?(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|-[1-9]\d{0,2})?$")
_UNSAFE = re.compile("[\"'`\ufffd]")


def base(path: str) -> str:
    return path.rpartition("/")[2]


def folder(path: str) -> str:
    return path.rpartition("/")[0]


def join(*pieces: str) -> str:
    return "/".join(filter(None, pieces))


def steps(path: str) -> list[str]:
    return path.split("/") if path else []


def suffix(path: str) -> str:
    """The last extension, in lower case."""
    before, dot, after = base(path).rpartition(".")
    return dot + after.lower() if before else ""


def stem(path: str) -> str:
    """The file's name without its extension; ".tar.gz" is one extension."""
    name = base(path)
    name = name[: len(name) - len(suffix(name))]
    return name[:-4] if suffix(name) == ".tar" else name


def within(path: str, parent: str) -> bool:
    return not parent or path == parent or path.startswith(parent + "/")


def parents(path: str) -> Iterator[str]:
    """The folders on the way to `path`, innermost first."""
    while path := folder(path):
        yield path


def enclosing_archive(path: str) -> str:
    """The innermost opened archive on the way to `path`, or nothing."""
    return next((parent for parent in parents(path) if suffix(parent) in ARCHIVES), "")


def distance(one: str, other: str) -> tuple[int, int]:
    """How many steps up, and then down, lead from one folder to the other."""
    shared = len(steps(posixpath.commonpath((one, other))))
    return len(steps(one)) - shared, len(steps(other)) - shared


def is_litter(path: str) -> bool:
    """Made by an operating system or a tool, and never holding a student's work."""
    return any(name != ".." and _LITTER.fullmatch(name) for name in steps(path))


def sidedness(path: str) -> int:
    """How many of the folders in `path` are for build products or tests. The program is where it is least."""
    return sum(_SIDE_FOLDER.fullmatch(name) is not None for name in steps(path))


def is_backup(path: str) -> bool:
    return _BACKUP.search(path) is not None


def is_work(path: str) -> bool:
    """A source file, or an archive that may hold some."""
    return suffix(path) in SOURCES or suffix(path) in ARCHIVES


def without_copy_mark(name: str) -> str:
    """`Maze-1.h` and `Maze (2).h` give `Maze.h`; `lab-7-1.h` gives `lab-7.h`."""
    title = stem(name)
    return (_COPY_MARK.sub("", title) or title) + name[len(title) :]


def label(text: str) -> str:
    """One line of valid Unicode with no control characters."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", printable(text).replace("\t", " ").replace("\n", " "))


def tidy(raw: str) -> str:
    """An entry's name as a relative path. ".." stays, for the reader to refuse."""
    path = re.sub(r"^[A-Za-z]:/", "", label(raw).replace("\\", "/"))
    return join(*(name for name in path.split("/") if name != "."))


def safe(path: str) -> str:
    """A tidy path that no compiler takes for an option, and that needs no escaping in quotes."""
    return re.sub(r"(^|/)[-@]", r"\1_", _UNSAFE.sub("_", path))


def listing(paths: Iterable[str], most: int = 4) -> str:
    """A few names, for a message."""
    found = [path if len(path) <= 100 else "..." + path[-97:] for path in paths]
    if len(found) > most:
        found[most:] = [f"{len(found) - most:,} more"]
    return " and ".join(filter(None, [", ".join(found[:-1]), *found[-1:]]))
