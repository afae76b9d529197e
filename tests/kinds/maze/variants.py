"""Labs with a `[maze]`, and a real program that is right for each."""

from msgspec.structs import replace

from grader.kinds import load_lab
from grader.kinds.maze.formats import maze_of
from grader.kinds.maze.model import MARKS, STANDARD
from tests import corpus
from tests.lab.commands import command, new_lab
from tests.support import ROOT

_DIGITS = "left = 2, right = 2, up = 2, down = 2, out = 2, in = 2, exit = 3"
TABLES = {
    "no stars": 'marks = { visited = "_" }',
    "digits": f"marks = {{ {_DIGITS} }}",
    "digits, no stars": f'marks = {{ {_DIGITS}, visited = "_" }}',
    "order": 'order = "DIRULO"',
    "all new": 'order = "IODURL"\n'
    'marks = { open = ".", blocked = "#", visited = "X", exit = "@", left = "<", right = ">", up = "^", '
    'down = "v", out = "L", in = "{" }\n'
    'text = { before = "THE MAZE", layer = "Floor [{}]", solution = "Way out", unsolvable = "Stuck." }',
}
VARIANTS = {
    "no stars": replace(STANDARD, symbols="_X_ELRUDOI"),
    "digits": replace(STANDARD, symbols="_X*3222222"),
    "digits, no stars": replace(STANDARD, symbols="_X_3222222"),
    "order": replace(STANDARD, order="DIRULO"),
    "all new": type(STANDARD)("IODURL", ".#X@<>^vL{", "THE MAZE", "Floor [{}]", "Way out", "Stuck."),
}
_MOVES = {
    "L": ("LEFT", "h, w - 1, l"),
    "R": ("RIGHT", "h, w + 1, l"),
    "U": ("UP", "h - 1, w, l"),
    "D": ("DOWN", "h + 1, w, l"),
    "O": ("OUT", "h, w, l - 1"),
    "I": ("IN", "h, w, l + 1"),
}
_ENUM = ["OPEN", "BLOCKED", "VISITED", "EXIT", *(name for name, _ in _MOVES.values())]


def set_table(lab, table):
    config = (lab / "lab.toml").read_text().partition("\n[maze]")[0]
    (lab / "lab.toml").write_text(config if table is None else f"{config}\n[maze]\n{table}\n")


def lab_with(folder, table):
    set_table(lab := new_lab(folder), table)
    assert command("expected", "--lab", lab).returncode == 0
    return lab


def fixed_mazes(variant):
    return [replace(maze_of(case), variant=variant) for case in load_lab(ROOT).cases]


def program_for(variant, folder):
    def moves(order):
        lines = "\tmaze_[h][w][l] = {};\n\tif (find_maze_path({})) return true;\n"
        return "".join(lines.format(*_MOVES[move]) for move in order)

    word, _, ending = variant.layer.partition("{}")
    marks = zip(_ENUM, MARKS, variant.symbols, strict=True)
    edits = [
        ("Maze.cpp", moves(STANDARD.order), moves(variant.order)),
        ("Maze.cpp", '"Layer " << l + 1', f'"{word}" << l + 1 << "{ending}"'),
        *(("Maze.cpp", f'{name}: os << " {old}"', f'{name}: os << " {new}"') for name, old, new in marks),
        *(
            ("main.cpp", f'"{getattr(STANDARD, text)}"', f'"{getattr(variant, text)}"')
            for text in ("before", "solution", "unsolvable")
        ),
    ]
    changes = [{"file": file, "old": old, "new": new} for file, old, new in edits]
    return corpus.write({"style": "classic", "edits": changes}, folder)
