"""Runs compare50's structure pass on a class: CLASS HANDOUT [PAGES]. It prints the pairs as JSON.

This runs in compare50's own environment. It uses the library, as the command checks for updates online.
"""

import json
import sys
from pathlib import Path

import compare50
from compare50 import _renderer
from compare50._data import Preprocessor

_WITH_CODE = 50  # as on the grader's page


def main(students: Path, handout: Path, pages: Path | None = None) -> None:
    structure = compare50.passes.structure

    def read(folder: Path) -> compare50.Submission:
        files = sorted(path.name for path in folder.iterdir())
        return compare50.Submission(folder, files, preprocessor=Preprocessor(structure.preprocessors))

    submissions, ignored = list(map(read, sorted(students.iterdir()))), set(read(handout).files)
    scores = compare50.rank(submissions, [], ignored, structure, n=len(submissions) ** 2)
    if pages:
        _renderer.render({structure: compare50.compare(scores[:_WITH_CODE], ignored, structure)}, dest=pages)
    pairs = [{"a": one.sub_a.path.name, "b": one.sub_b.path.name, "score": one.score} for one in scores]
    print(json.dumps({"pairs": pairs}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
