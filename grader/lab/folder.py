"""A lab folder, read and checked: `lab.toml`, `fixtures/`, `expected/` and an optional `provided/`."""

import shlex
from pathlib import Path

from msgspec.structs import replace

from grader.lab.answer_keys import read_key
from grader.lab.bad_values import bad_value, did_you_mean
from grader.lab.config import Config, RowConfig, read_tables
from grader.lab.key_lines import Keys
from grader.lab.kind import Kind, Lab
from grader.model.runs import Case
from grader.support.cache import PACKAGE, digest_of
from grader.support.errors import InputError
from grader.support.files import MAX_FIXTURE_MB, MB, read_text

_PACKAGED = PACKAGE / "default_lab"


def shipped_lab() -> Path:
    return _PACKAGED if _PACKAGED.is_dir() else PACKAGE.parent


def find_lab(choice: Path | None) -> Path:
    """The folder asked for, else the current one if it is a lab, else the maze lab that we ship."""
    if choice is None:
        return Path.cwd() if Path("lab.toml").is_file() else shipped_lab()
    folder = choice.parent if choice.name == "lab.toml" else choice
    if not (folder / "lab.toml").is_file():
        raise InputError(f"{folder} holds no lab.toml. `grader init DIR` makes a lab folder.")
    return folder.resolve()


def lab_files(folder: Path) -> list[Path]:
    """All that grading needs, which leaves out a reference program."""
    inside = (
        path for part in ("fixtures", "expected", "provided") for path in sorted(folder.glob(f"{part}/[!.]*"))
    )
    return [folder / "lab.toml", *filter(Path.is_file, inside)]


def without_cases(folder: Path, config: Config, kind: Kind) -> Lab:
    for name in config.review:
        if name not in kind.review_rows and (guess := did_you_mean(name, kind.review_rows, 0.8)):
            raise bad_value(folder / "lab.toml", ("review", name), f"unknown key `{name}` in review.{guess}")
    for name in config.mistakes:
        if name not in kind.priceable:
            problem = f"`{name}` in mistakes cannot be priced.{did_you_mean(name, kind.priceable, 0.8)}"
            known = ", ".join(kind.priceable) or f"none, in a {config.kind} lab"
            raise bad_value(folder / "lab.toml", ("mistakes", name), f"{problem} Those that can: {known}.")
    own = {path.name: read_text(path, 1) for path in sorted(folder.glob("provided/[!.]*")) if path.is_file()}
    rows, withheld = (tuple(row for row in config.rows if bool(row.input) == here) for here in (True, False))
    return Lab(folder, replace(config, rows=rows), kind, (), {**kind.provided, **own}, withheld=withheld)


def with_cases(lab: Lab) -> Lab:
    return _with_digest(replace(lab, cases=tuple(_checked_case(lab, row) for row in lab.config.rows)))


def without_hidden(lab: Lab) -> Lab:
    """The lab as students have it."""
    rows = lab.config.rows
    shown = replace(
        lab,
        config=replace(lab.config, rows=tuple(row for row in rows if not row.hidden)),
        cases=tuple(case for row, case in zip(rows, lab.cases, strict=True) if not row.hidden),
        withheld=tuple(row for row in lab.rubric.rows if row.hidden),
    )
    return _with_digest(shown)


def _with_digest(lab: Lab) -> Lab:
    config, cases = lab.config, lab.cases
    ids = [row.id for row in config.rows]
    rubric = (config.kind, lab.comparison, ids, list(config.review), config.deduction.kinds)
    # An exact answer may hold bytes that are not UTF-8.
    texts = [Case(c.title, c.input, c.expected.encode(errors="backslashreplace").decode()) for c in cases]
    optional = {
        "hidden": [row.id for row in lab.rubric.rows if row.hidden],
        "bonus": [row.id for row in config.rows if row.bonus],
        "allow": sorted(set(config.deduction.allow)),
        "settings": lab.kind.settings,
    }
    # Only where they are set, so that a lab without them keeps its digest.
    newer = [item for item in optional.items() if item[1]]
    return replace(lab, digest=digest_of(rubric, config.limits, config.compiler, texts, lab.provided, *newer))


def read_fixture(lab: Lab, row: RowConfig) -> str:
    path = lab.folder / "fixtures" / row.input
    if not path.is_file():
        raise lab.bad_value(_keys(lab, row, "input"), f"{path} is missing; test {row.id} names it.")
    return read_text(path, MAX_FIXTURE_MB)


def _keys(lab: Lab, row: RowConfig, key: str) -> Keys:
    written = [other["id"] for other in read_tables(lab.folder / "lab.toml")["rows"]]
    return "rows", written.index(row.id), key


def _checked_case(lab: Lab, row: RowConfig) -> Case:
    fixture, path = read_fixture(lab, row), lab.folder / "expected" / row.expected
    command = f"grader expected --lab {shlex.quote(str(lab.folder))}"
    if not path.is_file():
        cure = "Write the answer there, or name a `reference`" if lab.has_written_keys else f"Run `{command}`"
        raise lab.bad_value(_keys(lab, row, "expected"), f"{path} is missing. {cure}.")
    case = lab.kind.case(lab, row, fixture, read_key(path))
    if case is None:
        maker = "lab.toml" if lab.kind.has_solver else "the reference"
        raise InputError(
            f"{path} does not fit fixtures/{row.input} and {maker} as they are now. Run `{command}`. "
            "If you edited the answer yourself, undo the edit, or add --force to replace it."
        )
    if len(case.expected) * 2 > lab.config.limits.output_mb * MB:
        raise InputError(
            f"{path} leaves no room under limits.output_mb. Raise that to twice the file's size."
        )
    return replace(case, title=row.title or case.title)
