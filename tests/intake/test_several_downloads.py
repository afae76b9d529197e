"""A folder that holds more than one download, and the order of one student's uploads."""

import pytest

from grader.intake import open_class, read_sources
from grader.support.errors import InputError
from tests import downloads
from tests.downloads import OTHER_PROGRAM, PROGRAM, Attempt, under, write_folder, write_zip, zipped

ANN, BO = Attempt("Ann Lee", "101", OTHER_PROGRAM), Attempt("Bo Ray", "102", PROGRAM)
ANN_AGAIN = Attempt("Ann Lee", "101", PROGRAM, day=2)
FORMS = {
    "zip": lambda name, files: {f"{name}.zip": zipped(files)},
    "folder": lambda name, files: under(f"{name}/", files),
    "zip in a folder": lambda name, files: {f"{name}/submissions.zip": zipped(files)},
    "loose": lambda name, files: files,
}


def download(platform, attempts):
    if platform != "canvas":
        return getattr(downloads, platform)(attempts)
    return {
        f"{one.name.replace(' ', '').lower()}_{one.user}_{one.day}{one.user}{index}_{name}": text
        for one in attempts
        for index, (name, text) in enumerate(one.files.items())
    }


@pytest.fixture
def uploads_in(tmp_path):
    scratch = write_folder(tmp_path / "scratch", {})
    return lambda files: open_class(write_folder(tmp_path / "class", files), scratch).uploads


def programs(uploads):
    return [read_sources(upload, ("c++",), {}).files for upload in uploads]


@pytest.mark.parametrize("platform", ["canvas", "blackboard", "brightspace", "gradescope"])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("others", [[BO], []])
def test_the_later_upload_counts_whatever_its_download_is_called(platform, form, others, uploads_in):
    later = FORMS[form]("a", download(platform, [*others, ANN_AGAIN]))
    uploads = uploads_in({**later, "b.zip": zipped(download(platform, [BO, ANN]))})
    assert [upload.student.lms_id for upload in uploads] == ["101", "102"]
    assert programs(uploads) == [PROGRAM] * 2 and not any(upload.concerns for upload in uploads)
    assert uploads[0].when > uploads[1].when > ()


def test_two_downloads_in_one_zip(tmp_path):
    weeks = {"1.zip": zipped(download("canvas", [ANN, BO])), "2.zip": zipped(download("canvas", [ANN_AGAIN]))}
    assert programs(open_class(write_zip(tmp_path / "all.zip", weeks), tmp_path).uploads) == [PROGRAM] * 2


def test_a_student_whose_name_changed_stays_one(uploads_in):
    weeks = {"1.zip": [ANN, BO], "2.zip": [Attempt("Ann Kim", "101", PROGRAM, day=2), BO]}
    uploads = uploads_in({name: zipped(download("canvas", week)) for name, week in weeks.items()})
    assert [upload.student.id for upload in uploads] == ["annkim_101", "boray_102"]


@pytest.mark.parametrize("form", FORMS)
def test_moodle_downloads_that_agree_are_merged(form, uploads_in):
    first = FORMS[form]("a", downloads.moodle([ANN, BO]))
    uploads = uploads_in({**first, "b.zip": zipped(downloads.moodle([BO, Attempt("Cy Wu", "103", PROGRAM)]))})
    assert programs(uploads) == [OTHER_PROGRAM, PROGRAM, PROGRAM] and uploads[0].when == ()


@pytest.mark.parametrize("form", FORMS)
def test_moodle_downloads_that_differ_are_refused(form, uploads_in):
    first = FORMS[form]("a", downloads.moodle([ANN, BO]))
    with pytest.raises(InputError, match=r"b\.zip .*different work of annlee_101.*one download at a time"):
        uploads_in({**first, "b.zip": zipped(downloads.moodle([ANN_AGAIN, BO]))})


def test_downloads_of_two_assignments_are_refused(uploads_in):
    with pytest.raises(InputError, match="two assignments"):
        uploads_in({f"{lab}.zip": zipped(downloads.blackboard([ANN, BO], lab)) for lab in ("Lab6", "Lab7")})


def test_a_student_who_was_added_to_both_downloads_by_hand(uploads_in):
    def week(program):
        return zipped({**download("canvas", [ANN, BO]), **under("zed/", program)})

    assert len(uploads_in({"1.zip": week(PROGRAM), "2.zip": week(PROGRAM)})) == 3
    with pytest.raises(InputError, match="different work of zed"):
        uploads_in({"2.zip": week(OTHER_PROGRAM)})


@pytest.mark.parametrize("beside", [True, False])
def test_a_download_that_is_cut_short_is_no_student(beside, uploads_in):
    whole = zipped(download("canvas", [ANN, BO]))
    with pytest.raises(InputError, match=r"2\.zip is damaged.*Download it again"):
        uploads_in({"2.zip": whole[:400], **({"1.zip": whole} if beside else {})})
