"""A lab folder, read and checked: `lab.toml`, `fixtures/`, `expected/` and an optional `provided/`."""

from difflib import get_close_matches
from pathlib import Path

from msgspec.structs import replace

from grader.cache import PACKAGE, digest_of
from grader.config import Config, RowConfig, read_config
from grader.errors import InputError
from grader.files import MAX_FIXTURE_MB, MB, read_text
from grader.keys import STAMPS, Stamps, read_key
from grader.results import Value
from grader.rules import Case, Rules

_PACKAGED = PACKAGE / "default_lab"


class Lab(Value, frozen=True):
    folder: Path
    config: Config
    rules: Rules
    cases: tuple[Case, ...]
    provided: dict[str, str]
    digest: str = ""  # of all that can change an assessment, which points cannot

    @property
    def provided_in(self) -> list[Path]:
        """The folders that hold the `provided` files."""
        return list(filter(Path.is_dir, (self.folder / "provided", *self.rules.provided_in)))

    @property
    def comparison(self) -> str:
        return self.config.comparison or ("course" if self.config.kind == "maze" else "lines")


def find_lab(choice: Path | None) -> Path:
    """The folder asked for, else the current one if it is a lab, else the maze lab that we ship."""
    if choice is None:
        return next(path for path in (Path.cwd(), _PACKAGED, PACKAGE.parent) if (path / "lab.toml").is_file())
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


def open_lab(folder: Path) -> Lab:
    """The lab without its cases, for making its expected files."""
    config = read_config(folder / "lab.toml")
    rules = _rules_for(config)
    for name in config.review:
        if name not in rules.review_rows and (
            guess := get_close_matches(name.lower(), rules.review_rows, 1, 0.8)
        ):
            raise InputError(
                f"{folder / 'lab.toml'}: unknown key `{name}` in review. Did you mean `{guess[0]}`?"
            )
    own = {path.name: read_text(path, 1) for path in sorted(folder.glob("provided/[!.]*")) if path.is_file()}
    return Lab(folder, config, rules, (), {**rules.provided, **own})


def load_lab(folder: Path) -> Lab:
    lab = open_lab(folder)
    config = lab.config
    cases = tuple(_checked_case(lab, row) for row in config.rows)
    rubric = (
        config.kind,
        lab.comparison,
        [row.id for row in config.rows],
        list(config.review),
        config.deduction.kinds,
    )
    # An exact answer may hold bytes that are not UTF-8.
    texts = [replace(c, expected=c.expected.encode(errors="backslashreplace").decode()) for c in cases]
    return replace(
        lab, cases=cases, digest=digest_of(rubric, config.limits, config.compiler, texts, lab.provided)
    )


def read_fixture(lab: Lab, row: RowConfig) -> tuple[str, Case | None]:
    path = lab.folder / "fixtures" / row.input
    if not path.is_file():
        raise InputError(f"{path} is missing; row {row.id} of lab.toml names it.")
    fixture = read_text(path, MAX_FIXTURE_MB)
    return fixture, lab.rules.case(fixture, str(path))


def reference_text(lab: Lab) -> str | None:
    """None in a lab folder that was handed out without its reference program."""
    from grader.intake import read_sources, single

    path = lab.folder / lab.config.reference
    return read_sources(single(path), ("c++", "python"), lab.provided).digest() if path.exists() else None


def _checked_case(lab: Lab, row: RowConfig) -> Case:
    fixture, case = read_fixture(lab, row)
    path = lab.folder / "expected" / row.expected
    cure = f"Run `grader expected --lab {lab.folder}`."
    if not path.is_file():
        raise InputError(f"{path} is missing. {cure}")
    key = read_key(path)
    if case:
        case = case if key.text == case.expected or key.text.split() == case.expected.split() else None
    else:
        stamps = Stamps.read(path.with_name(STAMPS))
        expected = stamps.exact_answer(row, key) if lab.comparison == "exact" else key.text
        if expected is not None and stamps.fit(row, fixture, key, reference_text(lab)):
            case = Case(row.input, fixture, expected)
    if case is None:
        raise InputError(f"{path} is not the reference's answer to fixtures/{row.input}. {cure}")
    if len(case.expected) * 2 > lab.config.limits.output_mb * MB:
        raise InputError(
            f"{path} leaves no room under limits.output_mb. Raise that to twice the file's size."
        )
    return replace(case, title=row.title or case.title)


def _rules_for(config: Config) -> Rules:
    if config.kind == "lines":
        from grader.lines import LineRules

        return LineRules()
    from grader.maze.rules import MazeRules

    return MazeRules()
