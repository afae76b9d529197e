"""The lines that are read from the source, against the lines that the corpus's edits changed."""

import difflib
import posixpath

import pytest

from grader.kinds import load_lab
from grader.model.results import Assessment
from tests.analysis.support import preprocess, reviewed
from tests.kinds.sampling import quick_first
from tests.support import ROOT
from tools.recordings import PROGRAMS, replay

KIND = load_lab(ROOT).kind
# One for each way to find a line.
FOUND = [
    "wrong/in_before_out",
    "wrong/counterclockwise",
    "wrong/toward_the_exit_first",
    "wrong/down_before_up",
    "wrong/layers_first",
    "wrong/move_loop_runs_backwards",
    "wrong/never_tries_out",
    "wrong/visited_printed_as_open",
    "wrong/dead_ends_keep_last_arrow",
    "wrong/exit_never_marked",
    "wrong/number_added_to_the_layer_literal",
    "wrong/width_read_before_height",
    "wrong/printed_transposed",
    "wrong/result_of_the_search_ignored",
    "wrong/solved_before_first_print",
    "wrong/exit_test_ignores_the_layer",
    "wrong/solves_twice",
    "wrong/dead_ends_reopened",
    "wrong/unsolvable_message_reworded",
    "wrong/first_heading_missing",
    "wrong/missing_else_gives_both_verdicts",
    "wrong/wrapper_always_returns_true",
    "wrong/wrapper_never_starts_the_search",
    "wrong/constructor_gets_width_first",
    "messy/inverted",
    "messy/exit_off_by_one",
    "messy/out_copy",
    "messy/up_copy",
    "messy/no_backtrack",
    "messy/solution_is_before",
]
# A suspect here is another line that would mend the mistake, or that it shows at.
ELSEWHERE = {"wrong/x_holds_the_row", "wrong/missing_return_gives_both_verdicts", "messy/enum_order"}


def suspects_and_changes(name):
    program = PROGRAMS[name]
    parsed = preprocess(program)
    suspects = KIND.suspects(reviewed(*parsed).outline, Assessment(status="graded", tests=replay(name)))
    before, changed = preprocess({"style": program["style"]})[2].files, set()
    for file, text in parsed[2].files.items():
        matcher = difflib.SequenceMatcher(None, before[file].split("\n"), text.split("\n"), autojunk=False)
        for tag, _, _, start, end in matcher.get_opcodes():
            if tag != "equal":  # for code that was taken out, the lines on either side count
                is_gone = not "".join(text.split("\n")[start:end]).strip()
                lines = range(start - 1, end + 1) if is_gone else range(start, end)
                changed |= {(posixpath.basename(file), line + 1) for line in lines}
    return [(posixpath.basename(suspect.file), suspect.line) for suspect in suspects], changed


@pytest.mark.parametrize("name", quick_first(16, FOUND))
def test_the_changed_line_is_the_first_suspect(name):
    suspects, changed = suspects_and_changes(name)
    assert suspects and suspects[0] in changed


@pytest.mark.matrix
@pytest.mark.parametrize("name", sorted(PROGRAMS.keys() - ELSEWHERE))
def test_no_other_line_is_suspected(name):
    suspects, changed = suspects_and_changes(name)
    assert set(suspects) <= (changed if PROGRAMS[name]["mistakes"] else set())
