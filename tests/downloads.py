"""Builders for messy uploads and for each LMS's download. Every student here is made up.

`Files` maps a path to its content. The LMS builders return `Files`, to pass to `write_folder` or `zipped`.
"""

import io
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import inflate64
import py7zr

Files = Mapping[str, str | bytes]

PROGRAM = {
    "Maze.cpp": '#include "Maze.h"\nint Maze::size() const { return 4; }\n',
    "Maze.h": "#pragma once\n// Größe\nstruct Maze { int size() const; };\n",
    "main.cpp": '#include "Maze.h"\nint main(int argc, char* argv[]) { return Maze().size() - 4; }\n',
}
OTHER_PROGRAM = {**PROGRAM, "Maze.cpp": PROGRAM["Maze.cpp"].replace("4", "5")}
RAR = b"Rar!\x1a\x07\x01\x00" + bytes(64)


def _bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def read_folder(folder: Path) -> dict[str, str]:
    found = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in found}


def write_folder(folder: Path, files: Files) -> Path:
    """A name that ends in "/" is an empty folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (folder / name).mkdir(exist_ok=True)
        else:
            (folder / name).write_bytes(_bytes(content))
    return folder


def write_zip(path: Path, files: Files) -> Path:
    path.write_bytes(zipped(files))
    return path


def under(prefix: str, files: Files) -> Files:
    return {prefix + name: content for name, content in files.items()}


def encoded(files: Files, encoding: str, newline: str = "\n") -> Files:
    return {
        name: _bytes(text).decode().replace("\n", newline).encode(encoding) for name, text in files.items()
    }


def zipped(files: Files, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def raw_zip(files: Files, *, method=0, flags=0, pack=bytes, size: int | None = None, mode=0o100644) -> bytes:
    """A zip with fields that zipfile would not write. `size` is what each entry claims to unpack to."""
    body = index = b""
    for name, content in files.items():
        data, title = _bytes(content), name.encode()
        packed = pack(data)
        sizes = (len(packed), len(data) if size is None else size)
        shared = struct.pack("<5H3I2H", 21, flags, method, 0, 33, zlib.crc32(data), *sizes, len(title), 0)
        index += b"PK\1\2\x15\3" + shared + struct.pack("<3H2I", 0, 0, 0, mode << 16, len(body)) + title
        body += b"PK\3\4" + shared + title + packed
    end = struct.pack("<4H2IH", 0, 0, len(files), len(files), len(index), len(body), 0)
    return body + index + b"PK\5\6" + end


def deflate64_zipped(files: Files) -> bytes:
    def pack(data: bytes) -> bytes:
        deflater = inflate64.Deflater()
        return deflater.deflate(data) + deflater.flush()

    return raw_zip(files, method=9, pack=pack)


def encrypted_zip(files: Files) -> bytes:
    """Marked as encrypted, which is all that a reader without the password can tell."""
    return raw_zip(files, flags=1, pack=lambda data: bytes(12) + data[::-1])


def tarred(files: Files, compression: str = "gz") -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(_bytes(content))
            archive.addfile(info, io.BytesIO(_bytes(content)))
    return buffer.getvalue()


def seven_zipped(files: Files, password: str | None = None, *, hide_names: bool = False) -> bytes:
    buffer = io.BytesIO()
    with py7zr.SevenZipFile(buffer, "w", password=password, header_encryption=hide_names) as archive:
        for name, content in files.items():
            archive.writestr(_bytes(content), name)
    return buffer.getvalue()


_STRAY_MAIN = "int main(int argc, char* argv[]) { return 1; }\n"

# Each turns a clean program into an upload that must give the same sources.
MESSES: dict[str, Callable[[Files], Files]] = {
    "clean": lambda files: files,
    "zip": lambda files: {"lab7.zip": zipped(files)},
    "wrapped": lambda files: under("My Lab/Lab 7/", files),
    "macos": lambda files: {
        "Archive.zip": zipped(
            {**under("lab/", files), **under("__MACOSX/lab/._", dict.fromkeys(files, b"\0\5"))}
        )
    },
    "backslashes": lambda files: {"lab7.zip": zipped(under("Lab7\\Lab7\\", files))},
    "clion": lambda files: {
        **files,
        ".idea/workspace.xml": "<project/>",
        "cmake-build-debug/CMakeFiles/3.27/CompilerIdCXX/CMakeCXXCompilerId.cpp": _STRAY_MAIN,
        "cmake-build-debug/generated.cpp": _STRAY_MAIN,
    },
    "visual_studio": lambda files: {
        "Lab7.sln": "",
        ".vs/Lab7/v17/Browse.VC.db": bytes(1000),
        "x64/Debug/Lab7.exe": b"MZ" + bytes(1000),
        **under("Lab7/", encoded(files, "utf-8-sig", "\r\n")),
    },
    "only_in_debug": lambda files: under("Debug/", files),
    "deeper_copy": lambda files: {**files, **under("week1/", OTHER_PROGRAM)},
    "old_zip": lambda files: {**files, "old.zip": zipped(OTHER_PROGRAM)},
    "zip_in_zip": lambda files: {"outer.zip": zipped({"inner.zip": zipped(under("lab/", files))})},
    "identical_twins": lambda files: {"a.zip": zipped(files), "b.zip": zipped(under("lab/", files))},
    "deflate64": lambda files: {"lab7.zip": deflate64_zipped(files)},
    "bzip2_zip": lambda files: {"lab7.zip": zipped(files, zipfile.ZIP_BZIP2)},
    "lzma_zip": lambda files: {"lab7.ZIP": zipped(files, zipfile.ZIP_LZMA)},
    "tar": lambda files: {"lab7.tar": tarred(under("./", files), "")},
    "tar_gz": lambda files: {"lab7.tar.gz": tarred(under("lab/", files))},
    "tar_xz_named_zip": lambda files: {"lab7.zip": tarred(files, "xz")},
    "7z": lambda files: {"lab7.7z": seven_zipped({"lab/empty.txt": "", **under("lab/", files)})},
    "utf16": lambda files: encoded(files, "utf-16", "\r\n"),
    "windows_1252": lambda files: encoded(files, "cp1252", "\r\n"),
}


@dataclass(frozen=True)
class Attempt:
    """`user` is the LMS's id. A higher `day` is a later attempt. No files means a text entry."""

    name: str
    user: str
    files: Files
    late: bool = False
    day: int = 1


def canvas(attempts: Iterable[Attempt]) -> Files:
    download = {}
    for attempt in sorted(attempts, key=lambda attempt: attempt.day):
        first, _, last = attempt.name.lower().partition(" ")
        prefix = f"{last.replace(' ', '')}{first}{'_LATE' * attempt.late}_{attempt.user}"
        for name, content in attempt.files.items():
            download[f"{prefix}_{9_000_000 + len(download)}_{name}"] = content
        if not attempt.files:
            download[f"{prefix}_text.html"] = "<p>See my repository.</p>"
    return download


def moodle(attempts: Iterable[Attempt], separator: str = "_/") -> Files:
    """`separator` is "_/" or "/" for a folder per student, and "_" for a flat download."""
    download = {}
    for attempt in attempts:
        plugin = "file" if attempt.files else "onlinetext"
        prefix = f"{attempt.name}_{attempt.user}_assignsubmission_{plugin}{separator}"
        download.update(under(prefix, attempt.files or {"onlinetext.html": "<p>See my repository.</p>"}))
    return download


def blackboard(attempts: Iterable[Attempt], assignment: str = "Lab_07 3D Maze") -> Files:
    download = {}
    for attempt in attempts:
        prefix = f"{assignment}_{attempt.user}_attempt_2024-09-{attempt.day:02}-21-26-05"
        download[f"{prefix}.txt"] = f"Name: {attempt.name} ({attempt.user})\r\nAssignment: {assignment}\r\n"
        download.update(under(f"{prefix}_", attempt.files))
    return download


def brightspace(attempts: Iterable[Attempt]) -> Files:
    download = {"index.html": "<html></html>"}
    for attempt in attempts:
        prefix = f"{attempt.user}-5678 - {attempt.name} - Sep {attempt.day}, 2024 926 PM/"
        download.update(under(prefix, attempt.files or {"text.html": "<p>See my repository.</p>"}))
    return download


def gradescope(groups: Iterable[Attempt | list[Attempt]]) -> Files:
    """A list is a group, which hands in its first member's files. A `user` with "@" has no sid."""
    download, lines = {}, ["---"]
    for number, group in enumerate(groups, 1001):
        members = group if isinstance(group, list) else [group]
        download.update(under(f"submission_{number}/", members[0].files))
        lines += [f"submission_{number}:", "  :submitters:"]
        for member in members:
            sid, email = (
                ("", member.user) if "@" in member.user else (member.user, f"{member.user}@example.edu")
            )
            lines += [f"  - :name: {member.name}", f"    :sid: {sid}", f"    :email: {email}"]
        lines.append(f"  :created_at: 2024-09-{members[0].day:02} 21:26:05.000000000 Z")
    download["submission_metadata.yml"] = "\n".join(lines) + "\n"
    return under("assignment_77_export/", download)
