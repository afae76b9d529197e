"""Reading who handed in what from a Gradescope export's `submission_metadata.yml`."""

import re
from typing import Any

from grader.intake import names
from grader.intake.archives import parts
from grader.intake.limits import MAX_METADATA
from grader.intake.lms import times
from grader.intake.lms.attempts import Claim
from grader.intake.lms.items import Item
from grader.support.errors import InputError

METADATA = "submission_metadata.yml"


def gradescope(items: list[Item]) -> list[Claim]:
    """A claim for each member of each group, and for each submission that the metadata leaves out."""
    by_name = {item.name: item for item in items}
    folders = [item.name for item in items if re.fullmatch(r"submission_\d+(\.zip)?", item.name)]
    if METADATA not in by_name or not folders:
        return []
    claims = []
    for key, record in _records(by_name[METADATA]).items():
        item = by_name.get(key) or by_name.get(key + ".zip")
        when = tuple(map(int, re.findall(r"\d{1,9}", _field(record, ":created_at"))[:6]))
        handed_in = times.from_timestamp(_field(record, ":created_at"))
        people = record.get(":submitters") if isinstance(record, dict) else None
        for student in people if isinstance(people, list) else ():
            email, name = _field(student, ":email"), _field(student, ":name")
            user = _field(student, ":sid") or email
            found = item.under("") if item else ()
            source = item.name if item else key
            account = email or user or key + name
            claims.append(Claim(source, user, name, found, when, key, handed_in, account))
    claimed = {claim.source for claim in claims}
    return claims + [
        Claim(name, "", name, by_name[name].under(""), account=name)
        for name in folders
        if name not in claimed
    ]


def _records(metadata: Item) -> dict[str, Any]:
    import yaml  # slow to load, and only Gradescope needs it

    # The base loader keeps every value a string, so that a sid keeps its leading zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    advice = "Export the submissions from Gradescope again."
    try:
        records = yaml.load(parts.read(metadata.parts[0], MAX_METADATA), loader)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{METADATA} is damaged. {advice}") from error
    if not isinstance(records, dict):
        raise InputError(f"{METADATA} lists no submissions. {advice}")
    return records


def _field(record: object, key: str) -> str:
    value = record.get(key) if isinstance(record, dict) else None
    return names.label(value).strip() if isinstance(value, str) and value not in ("~", "null") else ""
