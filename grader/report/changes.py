"""Whose score moved between two runs, and why."""

from grader.report import story
from grader.results import Results, Submission


def changes(before: Results, after: Results) -> list[str]:
    earlier = {submission.id: submission for submission in before.submissions}
    lines = []
    for now in after.submissions:
        then = earlier.pop(now.id, None)
        if then is None:
            lines.append(f"{now.id}: new, {story.out_of(now.score, now.max_score)}")
        elif then.score != now.score:
            moved = " -> ".join("no score" if s.score is None else str(s.score) for s in (then, now))
            lines.append(f"{now.id}: {moved} ({_cause(then, now)}). {_what_differs(then, now)}")
        if then and then.adjusted and now.adjusted and _basis(then) != _basis(now):
            lines.append(f"{now.id}: your marks still apply, but the work or the points changed. Look again.")
    return lines + [f"{name}: no longer in the class" for name in earlier]


def _cause(then: Submission, now: Submission) -> str:
    causes = {
        "the submission changed": then.fingerprint != now.fingerprint,
        "the lab changed": then.lab_fingerprint != now.lab_fingerprint,
        "the points changed": _worth(then) != _worth(now),
        "a person's marks": then.adjusted or now.adjusted,
    }
    return (
        ", ".join(cause for cause, holds in causes.items() if holds) or "the toolchain or the grader changed"
    )


def _basis(submission: Submission) -> object:
    return submission.fingerprint, _worth(submission)


def _worth(submission: Submission) -> object:
    return [row.max_points for row in submission.tests], submission.max_score, submission.max_deduction


def _what_differs(then: Submission, now: Submission) -> str:
    old, new = ({line.name: f"{line.result} {line.points}" for line in story.rubric(s)} for s in (then, now))
    from deepdiff import DeepDiff

    levels = DeepDiff(old, new, view="tree", threshold_to_diff_deeper=0).get("values_changed", [])
    return "; ".join(f"{level.path(output_format='list')[0]}: {level.t1} -> {level.t2}" for level in levels)
