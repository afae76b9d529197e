"""Rewrites a solution as one student might have typed it, without changing what it answers.

A cache must gain no more here than in a real class, so every translation unit gets names of its own, and
the includes differ in choice, order and place.
"""

import random
import re

from bench import ROOT

Files = dict[str, str]

INTERFACE = "MazeInterface.h"

# The chance that a file includes the header although it does not need it.
_SPARE_HEADERS = {
    "iostream": 0.4,
    "string": 0.4,
    "sstream": 0.3,
    "fstream": 0.1,
    "cstdlib": 0.04,
    "iomanip": 0.03,
    "vector": 0.02,
    "algorithm": 0.02,
    "stdio.h": 0.02,
    "cmath": 0.01,
}
_SYNONYMS = {
    "height": ("mazeHeight", "hgt", "rowCount", "n_rows"),
    "width": ("mazeWidth", "wid", "colCount", "n_cols"),
    "layers": ("mazeLayers", "numLevels", "floors", "n_layers"),
    "value": ("cellValue", "val", "entry", "number_read"),
    "row": ("rowIndex", "curRow", "yPos"),
    "col": ("colIndex", "curCol", "xPos"),
    "layer": ("layerIndex", "curLayer", "zPos"),
}
_CRTDBG = """#ifdef _MSC_VER
#define _CRTDBG_MAP_ALLOC
#include <crtdbg.h>
#define VS_MEM_CHECK _CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF | _CRTDBG_LEAK_CHECK_DF);
#else
#define VS_MEM_CHECK
#endif
"""
_INCLUDE = re.compile(r"^#include (?!<crtdbg)(\S+)\n", re.MULTILINE)
_MAIN = re.compile(r"int main\([^)]*\)\s*\{")
# Includes, comments and literals are matched whole, so that no word inside them is renamed.
_TOKEN = re.compile(r"""#include.*|//.*|(?s:/\*.*?\*/|R"\(.*?\)")|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])+'|\w+""")


def personalise(solution: Files, number: int, dice: random.Random) -> Files:
    """`number` is unique to the student, and ends up in the name of the maze class."""
    files = {name: text for name, text in solution.items() if name != INTERFACE}
    main = next(name for name, text in files.items() if _MAIN.search(text))
    if sum(name.endswith(".cpp") for name in files) == 2 and dice.random() < 0.2:
        files |= _with_status_module(main, files[main], f"announce{number}")
    names = _new_names("".join(files.values()), number, dice)
    files = {name: _shuffle_includes(_rename(text, names), dice) for name, text in files.items()}
    if "crtdbg" not in files[main] and dice.random() < 0.5:
        files[main] = _with_crtdbg(files[main], dice)
    files[INTERFACE] = (ROOT / "grader" / "kinds" / "maze" / INTERFACE).read_text(encoding="utf-8")
    if dice.random() < 0.45:
        files[INTERFACE] = files[INTERFACE].replace("MAZE_INTERFACE_H", f"INTERFACE_{number}_H")
    if dice.random() < 0.5:
        files["Lab07.vcxproj"] = '<?xml version="1.0" encoding="utf-8"?>\n<Project/>\n'
    return files


def with_line_ends(files: Files, dice: random.Random) -> Files:
    ending = dice.choice(("\n", "\n", "\r\n"))
    return {name: text.replace("\n", ending) for name, text in files.items()}


def _new_names(source: str, number: int, dice: random.Random) -> dict[str, str]:
    names = {old: dice.choice((old, *others)) for old, others in _SYNONYMS.items()}
    (maze_class,) = re.findall(r"class (\w+)\s*:[\w\s]*MazeInterface", source)
    return names | {maze_class: f"{dice.choice(('Maze', 'MyMaze', 'Labyrinth', 'Grid'))}{number}"}


def _rename(text: str, names: dict[str, str]) -> str:
    return _TOKEN.sub(lambda token: names.get(token[0], token[0]), text)


def _shuffle_includes(text: str, dice: random.Random) -> str:
    first = _INCLUDE.search(text)
    if first is None:
        return text
    spare = [f"<{header}>" for header, chance in _SPARE_HEADERS.items() if dice.random() < chance]
    headers = list(dict.fromkeys(_INCLUDE.findall(text) + spare))
    dice.shuffle(headers)
    if leading := dice.choice(("<", "<", '"', "")):  # standard headers first, local ones first, or a mix
        headers.sort(key=lambda header: not header.startswith(leading))
    block = "".join(f"#include {header}\n" for header in headers)
    return text[: first.start()] + block + _INCLUDE.sub("", text[first.start() :])


def _with_crtdbg(main: str, dice: random.Random) -> str:
    ends = [include.end() for include in _INCLUDE.finditer(main)]
    place = 0 if dice.random() < 0.2 else ends[-1]
    return _begin_with("VS_MEM_CHECK", main[:place] + _CRTDBG + main[place:])


def _with_status_module(name: str, main: str, function: str) -> Files:
    signature = f"void {function}(const std::string& message)"
    return {
        name: '#include "Status.h"\n' + _begin_with(f'{function}("Starting");', main),
        "Status.h": f"#pragma once\n#include <string>\n\n{signature};\n",
        "Status.cpp": f'#include "Status.h"\n#include <iostream>\n\n{signature} {{\n'
        "    std::cout << message << std::endl;\n}\n",
    }


def _begin_with(statement: str, main: str) -> str:
    return _MAIN.sub(lambda opening: f"{opening[0]}\n    {statement}", main)
