"""Whose score, lateness or need for manual review changed between two runs, and why."""

from grader.judge.score import before_lateness, charged, maxima_of
from grader.model.results import Results, Submission
from grader.report import feedback


def changes(before: Results, after: Results) -> list[str]:
    earlier = {submission.id: submission for submission in before.submissions}
    lines = []
    for now in after.submissions:
        then = earlier.pop(now.id, None)
        if then is None:
            lines.append(f"{now.id}: new, {feedback.out_of(now.score, now.max_score)}")
        elif then.score != now.score:
            moved = " -> ".join("no score" if s.score is None else str(s.score) for s in (then, now))
            lines.append(f"{now.id}: {moved} ({_cause(then, now)}). {_what_differs(then, now)}")
        elif news := _other_news(then, now):
            lines.append(f"{now.id}: still {feedback.out_of(now.score, now.max_score)} ({', '.join(news)})")
    return lines + [f"{name}: no longer in the class" for name in earlier]


def _other_news(then: Submission, now: Submission) -> list[str]:
    asked, asks = ({question.row for question in one.needs_person} for one in (then, now))
    was_held, held = ({q.row for q in one.needs_person if q.held} for one in (then, now))
    days = [one.lateness.days if one.lateness else 0 for one in (then, now)]
    news = {
        "the submission changed": then.fingerprint not in ("", now.fingerprint),
        f"days late: {days[0]} -> {days[1]}": days[0] != days[1],
        f"now needs manual review: {', '.join(sorted(asks - asked))}": asks - asked,
        f"settled: {', '.join(sorted(asked - asks))}": asked - asks,
        "a mark is held": held - was_held,
    }
    return [text for text, holds in news.items() if holds]


def _cause(then: Submission, now: Submission) -> str:
    held = any(question.held for question in now.needs_person)
    differs = before_lateness(then).score != before_lateness(now).score
    causes = {
        "lateness": _percent_off(then) != _percent_off(now),
        "the submission changed": then.fingerprint != now.fingerprint,
        "the lab changed": "" != then.lab_fingerprint != now.lab_fingerprint != "",
        "the points changed": maxima_of(then) != maxima_of(now),
        "the prices of mistakes changed": then.prices != now.prices,
        f"the compiler changed from {then.compiler} to {now.compiler}": (
            then.language == now.language and "" != then.compiler != now.compiler != ""
        ),
        "a mark is held": held,
        "your marks": (then.adjusted or now.adjusted) and not held and differs,
    }
    return (
        ", ".join(cause for cause, holds in causes.items() if holds) or "the toolchain or the grader changed"
    )


def _percent_off(submission: Submission) -> float:
    return submission.lateness.percent if submission.lateness else 0


def _what_differs(then: Submission, now: Submission) -> str:
    old, new = (
        {"late": f"{_percent_off(s)}% off", "priced mistakes": str(charged(s))}
        | {line.name: f"{line.result} {line.points}" for line in feedback.rubric(s)}
        for s in (then, now)
    )
    return "; ".join(
        f"{name}: {old[name]} -> {line}" for name, line in new.items() if old.get(name, line) != line
    )
