"""Reading CSV: every cell as it is, whatever wrote it."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.classroom.sheet import read_sheet
from grader.support.errors import InputError


def cells_of(path, text):
    path.write_bytes(text.encode())
    return [cells for _, cells in read_sheet(path, lambda cells, _: cells[0] == "id", "id").rows]


@given(st.lists(st.lists(st.text(' -a",;\t\r\n'), min_size=2, max_size=2)), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_comes_back_unchanged(tmp_path_factory, pairs, separator):
    rows, buffer = [["7", *pair] for pair in pairs], io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([["id", "a", "b"], *rows])
    assert cells_of(tmp_path_factory.getbasetemp() / "sheet.csv", buffer.getvalue()) == rows


def test_a_cell_may_be_as_large_as_the_file(tmp_path):
    assert cells_of(tmp_path / "a.csv", f'id,text\n1,"{"x," * 500_000}"') == [["1", "x," * 500_000]]


def test_an_open_quotation_mark_is_refused_by_its_line(tmp_path):
    with pytest.raises(InputError, match="line 4: a quotation mark"):
        cells_of(tmp_path / "a.csv", 'id,text\r\n1,"two\r\nlines"\r\n2,"open\r\n3,"closed"\r\n')
