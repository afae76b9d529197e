"""Uploads that cannot be graded: each gets its cause, and none raises anything else."""

import contextlib
import gzip
import os
import random
import tarfile
import zlib

import pytest

from grader.intake import limits, open_class, read_sources, single
from grader.intake.sources.scan import scan
from grader.support.errors import GraderError, UnreadableError
from grader.support.files import MB
from tests import downloads
from tests.downloads import PROGRAM, raw_zip, seven_zipped, tarred, write_folder, zipped


def read(path):
    return read_sources(single(path), ("c++", "python"), {})


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth else PROGRAM)


def tar_header(size, kind=tarfile.REGTYPE):
    info = tarfile.TarInfo("main.cpp")
    info.size, info.type = size, kind
    return gzip.compress(info.tobuf(tarfile.GNU_FORMAT))


def deflate(data):
    return zlib.compress(data, wbits=-zlib.MAX_WBITS)


REFUSED = {
    "no bytes": (lambda: b"", "empty"),
    "no entries": (lambda: zipped({}), "empty"),
    "blank source": (lambda: zipped({"main.cpp": "\n"}), "main.cpp is empty"),
    "renamed source": (lambda: PROGRAM["main.cpp"].encode(), "not a zip"),
    "cut zip": (lambda: zipped(PROGRAM)[:-40], "truncated"),
    "cut tar": (lambda: tarred(PROGRAM, "")[:2048], "truncated"),
    "cut 7z": (lambda: seven_zipped(PROGRAM)[:-20], "truncated"),
    "flipped byte": (lambda: raw_zip(PROGRAM).replace(b"return 4", b"return 5"), "Maze.cpp is damaged"),
    "encrypted zip": (lambda: downloads.encrypted_zip(PROGRAM), "encrypted"),
    "encrypted 7z": (lambda: seven_zipped(PROGRAM, "secret"), "encrypted"),
    "encrypted 7z index": (lambda: seven_zipped(PROGRAM, "secret", hide_names=True), "encrypted"),
    "rar": (lambda: downloads.RAR, "RAR"),
    "unknown method": (lambda: raw_zip(PROGRAM, method=98), "unusual method"),
    "no sources": (lambda: zipped({"Lab7.sln": "", "Maze.h": ""}), "only Lab7.sln and Maze.h"),
    "binary": (lambda: zipped({"main.cpp": zipped(PROGRAM)}), "not plain text"),
    "rich text": (lambda: zipped({"main.cpp": "{\\rtf1 int main() {}}"}), "not plain text"),
    "escaping zip": (lambda: zipped({**PROGRAM, "..\\x.h": ""}), "outside"),
    "escaping tar": (lambda: tarred({**PROGRAM, "a/../../x.h": ""}), "outside"),
    "link": (lambda: raw_zip({"main.cpp": "elsewhere.cpp"}, mode=0o120777), "link"),
    "file and folder": (lambda: zipped({"a.cpp": '#include "a.cpp/b.h"', "a.cpp/b.h": ""}), "same name"),
    "long name": (lambda: zipped({"m" * 300 + ".cpp": "int x;"}), "limit"),
    "deep folders": (lambda: zipped({"a/" * 50 + "main.cpp": "int x;"}), "limit"),
    "deep archives": (lambda: nested(limits.MAX_NESTING), "limit"),
    "many archives": (lambda: zipped({f"{n}.zip": zipped({}) for n in range(30)}), "limit"),
    "many programs": (lambda: zipped({f"{n}/a.cpp": "int main() {}" for n in range(51)}), "limit"),
    "many sources": (lambda: zipped({f"{n}.cpp": "" for n in range(1001)}), "limit"),
    "large source": (lambda: zipped({"main.cpp": " " * 5 * MB}), "limit of 4 MB"),
    "declared bomb": (lambda: raw_zip(PROGRAM, size=1000 * MB), "limit of 1,024 MB"),
    "lying bomb": (lambda: raw_zip({"main.cpp": bytes(8 * MB)}, method=8, pack=deflate, size=9), "damaged"),
    "tar bomb": (lambda: tar_header(2000 * MB), "limit"),
    "tar header bomb": (lambda: tar_header(100 * MB, tarfile.GNUTYPE_LONGNAME), "limit"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_the_cause_is_named(case, tmp_path):
    build, cause = REFUSED[case]
    with pytest.raises(UnreadableError, match=cause):
        read(write_folder(tmp_path, {"lab.zip": build()}) / "lab.zip")


def test_too_many_entries():
    budget = limits.Budget(entries=1)
    budget.admit()
    with pytest.raises(UnreadableError, match="limit of 1 files"):
        budget.admit()


@pytest.mark.parametrize("make", [lambda path: path.symlink_to("../outside/Maze.h"), os.mkfifo])
def test_a_needed_link_or_pipe_is_refused_and_an_idle_one_ignored(make, tmp_path):
    write_folder(tmp_path / "outside", PROGRAM)
    folder = write_folder(tmp_path / "upload", PROGRAM)
    (folder / "loop").symlink_to(tmp_path)
    make(folder / "Unused.h")
    assert read(folder).files == PROGRAM
    (folder / "Unused.h").replace(folder / "Maze.h")
    with pytest.raises(UnreadableError, match=r"Maze\.h is (a link|not an ordinary)"):
        read(folder)


def test_build_products_are_never_unpacked(tmp_path):
    archive = raw_zip({**PROGRAM, "x64/Debug/Lab7.pdb": "product"}).replace(b"product", b"damaged")
    assert read(write_folder(tmp_path, {"lab.zip": archive})).files == PROGRAM


def test_an_unopened_archive_beside_a_good_one_needs_manual_review(tmp_path):
    sources = read(write_folder(tmp_path, {"a.zip": zipped(PROGRAM), "b.rar": downloads.RAR}))
    assert sources.files == PROGRAM
    assert "b.rar" in sources.concerns[0]


def test_temporary_files_go_and_their_failure_is_ours(tmp_path):
    scratch = write_folder(tmp_path / "scratch", {})
    folder = write_folder(tmp_path / "class", {"a.zip": nested(1), "b.zip": nested(1)})
    upload = open_class(folder, scratch).uploads[0]
    assert read_sources(upload, ("c++",), {}).files == PROGRAM
    scratch.rmdir()
    with pytest.raises(GraderError, match="temporary folder"):
        read_sources(upload, ("c++",), {})


@pytest.mark.parametrize("pack", [zipped, downloads.deflate64_zipped, tarred, seven_zipped])
def test_damage_never_changes_a_files_text(pack, tmp_path):
    generator, whole, refused = random.Random(7), pack(PROGRAM), 150
    for _ in range(refused):
        data = bytearray(whole)
        data[generator.randrange(len(data))] ^= generator.randrange(1, 256)
        with contextlib.suppress(UnreadableError):
            sources = read(write_folder(tmp_path, {"lab.zip": bytes(data)}))
            assert set(sources.files.values()) <= set(PROGRAM.values())
            refused -= 1
    assert refused > 50


@pytest.mark.parametrize(
    "piece", ['R"(', "/*", "main(", "main() ", "#include <", "'\\", '"\\', " ", "#if 1\n"]
)
def test_the_scanner_gets_through_long_repeats(piece):
    assert not scan(piece * 50_000).main
