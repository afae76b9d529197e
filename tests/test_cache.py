"""The cache by itself."""

import os
from pathlib import Path

from grader.support.cache import Cache


def test_the_cache_drops_what_was_used_longest_ago(tmp_path):
    cache = Cache(tmp_path)
    for age, key in enumerate("abcd", 1):
        cache.put(key, bytes(10_000))
        os.utime(tmp_path / key, (age, age))
    assert cache.get("a", bytes) == bytes(10_000)
    cache.prune(25_000)
    assert sorted(os.listdir(tmp_path)) == ["a", "d"]


def test_a_damaged_entry_reads_as_a_missing_one(tmp_path):
    cache = Cache(tmp_path)
    cache.put("key", b"value")
    (tmp_path / "key").write_bytes((tmp_path / "key").read_bytes()[:-1] + b"?")
    assert cache.get("key", bytes) is None
    Cache(Path("/dev/null/nowhere")).put("key", b"value")
