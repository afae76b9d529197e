"""Why a program did not read its input, or did not write its answer where it belongs."""

import operator
from collections.abc import Sequence

from grader.analysis.blocks import quoted
from grader.analysis.openings import FileUse, Opening
from grader.analysis.outline import Outline
from grader.model.results import Mistake, Suspect
from grader.model.runs import Case, Run
from grader.support.text import excerpt, squeeze

UNREAD = Mistake(
    "input_not_read",
    "The program never read the input file.",
    advice="The input is in the file named by the first argument (argv[1]).",
)
_ARGUMENT, _WORD = {"in": 1, "out": 2}, {"in": "input", "out": "output"}
_COMPARISONS = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"==": operator.eq, "!=": operator.ne},
}
_ARGC = 3


def wrongly_opened(use: FileUse, direction: str) -> list[Suspect]:
    """Nothing, if any opening may be the right one."""
    argument, word = _ARGUMENT[direction], _WORD[direction]
    openings = [opening for opening in use.openings if _may_go(opening, direction)]
    if any(not o.names or any(name.argument == argument for name in o.names) for o in openings):
        return []
    fix, right = f"Open argv[{argument}].", f"The {word} file's name is in argv[{argument}]."
    for opening in use.unopened:
        if opening.direction == direction:
            message = f"This stream is never opened. {right}"
            return [Suspect.at(opening.place, message, "reading", fix)]
    for opening in openings[:1]:
        name = min(opening.names, key=lambda name: (name.text is not None, name.argument is not None))
        if name.argument is not None:
            what = f"argv[{name.argument}]"
        elif name.text is None:
            what = "a name from the keyboard, where nobody types during a test"
        else:
            what = f'the fixed name "{excerpt(name.text, 40)}"'
        message = f"The {word} file is opened by {what}. {right}"
        places = (opening.place, name.place) if name.text else (name.place, opening.place)
        return [Suspect.at(place, message, "reading", fix) for place in places]
    return []


def refused_arguments(outline: Outline) -> list[Suspect]:
    """An `if` on argc that ends main, although both arguments are there."""
    for main in (main for main in outline.main if main.parameters):
        for statement in (child for child in main.body.children if child.type == "if_statement"):
            test, then = statement.part("condition").last, statement.part("consequence")
            ends = then.find("return_statement") or "exit" in map(
                outline.library_call, then.find("call_expression")
            )
            compare = _COMPARISONS.get(test.operator)
            on_argc = test.first.text == main.parameters[0].name and test.last.text.isdecimal()
            if ends and compare and on_argc and compare(_ARGC, int(test.last.text)):
                message = (
                    f"{quoted(test)} is true in every test, so the program stops here. "
                    f"With its own name and the two files, the count is {_ARGC}."
                )
                return [
                    Suspect.at(outline.place(statement), message, "reading", f"Test for fewer than {_ARGC}.")
                ]
    return []


def reads_keyboard(use: FileUse) -> list[Suspect]:
    """Not where the keyboard only holds the window open, after the answer is written."""
    last = max((opening.place.line for opening in use.openings), default=0)
    reads = [
        place
        for place in use.keyboard
        if not any(word in place.source for word in (".get()", "getchar()", ".ignore("))
    ]
    message = "This reads from the keyboard, where nobody types during a test, and not from the input file."
    reads.sort(key=lambda place: place.line < last)
    return [Suspect.at(place, message, "reading", "Read from the file argv[1].") for place in reads[:1]]


def printed_to_screen(use: FileUse, case: Case, run: Run) -> list[Suspect]:
    """The lines that print a part of the answer, as opposed to a progress message."""
    expected, written, shown = map(squeeze, (case.expected, run.output, run.stdout))

    def is_missing(text: str) -> bool:
        text = squeeze(text.partition("%")[0])
        return len(text) > 3 and text in expected and text in shown and text not in written

    def is_chatter(texts: Sequence[str]) -> bool:
        return any(squeeze(text.partition("%")[0]) not in expected for text in texts)

    found = [printing for printing in use.printings if printing.handed_on]
    found += [printing for printing in use.printings if any(map(is_missing, printing.texts))]
    found += [printing for printing in use.printings if printing.computed and not is_chatter(printing.texts)]
    message = "This goes to the screen. Only what is in the output file counts."
    places = list(dict.fromkeys(printing.place for printing in found))
    return [Suspect.at(place, message, "reading", "Write to the file argv[2].") for place in places[:2]]


def _may_go(opening: Opening, direction: str) -> bool:
    """A stream for both ways that is opened by the other file's argument is meant for that file."""
    for_other = any(name.argument == 3 - _ARGUMENT[direction] for name in opening.names)
    return opening.direction == direction or not (opening.direction or for_other)
