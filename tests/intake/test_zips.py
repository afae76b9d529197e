"""Reading a zip's members: little memory for a bomb, and one look at a download's index."""

import bz2
import tracemalloc
import zipfile

import pytest

from grader.intake import open_class, read_sources, single
from grader.support.errors import UnreadableError
from grader.support.files import MB
from tests import downloads
from tests.downloads import PROGRAM, Attempt, raw_zip, under, write_folder, write_zip, zipped


def test_a_bzip2_bomb_is_not_unpacked_at_once(tmp_path):
    packer = bz2.BZ2Compressor(1)
    packed = b"".join(packer.compress(bytes(MB)) for _ in range(40)) + packer.flush()
    write_folder(tmp_path, {"lab.zip": raw_zip({"main.cpp": "int x;"}, method=12, pack=lambda _: packed)})
    tracemalloc.start()
    try:
        with pytest.raises(UnreadableError, match="damaged"):
            read_sources(single(tmp_path / "lab.zip"), ("c++",), {})
        assert tracemalloc.get_traced_memory()[1] < 30 * MB
    finally:
        tracemalloc.stop()


def test_a_zip_that_spells_its_paths_in_two_ways(tmp_path):
    write_folder(tmp_path, {"lab.zip": zipped(under("lab/", PROGRAM)).replace(b"lab/", b"lab\\", 3)})
    assert read_sources(single(tmp_path / "lab.zip"), ("c++",), {}).files == PROGRAM


def test_reading_an_upload_needs_no_look_at_the_downloads_index(tmp_path, monkeypatch):
    download = write_zip(tmp_path / "all.zip", downloads.moodle([Attempt("A B", "1", PROGRAM)]))
    (upload,) = open_class(download, tmp_path).uploads
    monkeypatch.delattr(zipfile, "ZipFile")
    assert read_sources(upload, ("c++",), {}).files == PROGRAM
