"""Which suspects are shown, and in what order."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from grader.model.results import MEMORY_FAULTS, Assessment, Suspect
from grader.sandbox.features import missing_support

MOST = 3
TESTS_PASS = "tests pass"  # how the message of an edit ends that mends every test


def is_worth_searching(found: Assessment) -> bool:
    wrong = not found.passes_every_test or any(finding.kind in MEMORY_FAULTS for finding in found.findings)
    return found.status == "graded" and found.language == "c++" and wrong and not missing_support()


def likeliest(suspects: Iterable[Suspect]) -> tuple[Suspect, ...]:
    """The first few, with each line once."""
    by_line: dict[tuple[str, int], Suspect] = {}
    for suspect in suspects:
        by_line.setdefault((suspect.file, suspect.line), suspect)
    return tuple(by_line.values())[:MOST]


def with_verified(verified: Sequence[Suspect], found: Assessment) -> tuple[Suspect, ...]:
    """Proof goes first. A guess at what it has explained stays, but no longer blames its line."""
    if not verified:
        return found.suspects
    best, guesses = verified[0], {(guess.file, guess.line): guess for guess in found.suspects}
    proven = [_with_reason(one, guesses.pop((one.file, one.line), None)) for one in verified]
    explained = _explained(best, found)
    rest = [
        _doubted(guess, best, found) if guess.evidence in explained and not _changes(best, guess) else guess
        for guess in guesses.values()
    ]
    if "checker" in explained and _adds_a_delete(best):
        # Any line near the gap would do, so the only other one is the destructor or the `new`.
        others = [one for one in rest if one.evidence != "checker"]
        return likeliest([proven[0], *[one for one in rest if one not in others][-1:], *others])
    return likeliest([*proven, *rest])


def _explained(best: Suspect, found: Assessment) -> set[str]:
    """The kinds of evidence whose guesses can only be about the mistake that the edit mends."""
    faults = {finding.kind for finding in found.findings} & MEMORY_FAULTS
    if best.message.endswith(f"{TESTS_PASS}."):
        # A trial ends at an overrun, but a leak or a bad delete may be a second mistake.
        return {"reading", "checker"} if faults <= {"out_of_bounds"} else {"reading"}
    # A larger array hides an overrun as well as the right index mends it, so the checker has to agree.
    agreed = any((guess.file, guess.line) == (best.file, best.line) for guess in found.suspects)
    is_settled = faults == {"leak"} or (agreed and len(faults) == 1)
    return {"checker"} if found.passes_every_test and is_settled else set()


def _with_reason(proven: Suspect, guess: Suspect | None) -> Suspect:
    """The edit shows that the line matters, and the guess may say why."""
    return replace(proven, message=f"{guess.message} {proven.message}") if guess else proven


def _adds_a_delete(best: Suspect) -> bool:
    lines = best.fix.splitlines()
    return sum(line.count("delete") * (1 if line.startswith("+") else -1) for line in lines) > 0


def _changes(best: Suspect, guess: Suspect) -> bool:
    return best.file == guess.file and f"- {guess.source}" in best.fix.splitlines()


def _doubted(guess: Suspect, best: Suspect, found: Assessment) -> Suspect:
    mistakes = (mistake for row in found.tests if row.diagnosis for mistake in row.diagnosis.mistakes)
    seen = {(place.file, place.line) for place in (*(m.place for m in mistakes), *found.findings) if place}
    likelier = f"{best.file}:{best.line}"
    if (guess.file, guess.line) in seen:
        message = f"The fault shows on this line, but its cause is more likely at {likelier}."
    else:
        message = f"This line is less likely. Come back to it only if you find nothing wrong at {likelier}."
    return replace(guess, message=message, fix="")
