"""A small lab whose answers are written by hand."""


def written_lab(folder, rows, top=""):
    """Each row is (input, answer, more keys). Their ids are 01, 02 and so on, and each is worth 10."""
    text = f'kind = "lines"\n{top}\n'
    for part in ("fixtures", "expected"):
        (folder / part).mkdir(parents=True)
    for number, (fixture, answer, keys) in enumerate(rows, 1):
        name = f"{number:02}"
        text += (
            f'[[rows]]\nid = "{name}"\npoints = 10\ninput = "{name}.txt"\nexpected = "{name}.txt"\n{keys}\n'
        )
        (folder / "fixtures" / f"{name}.txt").write_text(fixture)
        (folder / "expected" / f"{name}.txt").write_text(answer)
    (folder / "lab.toml").write_text(text)
    return folder


def script(path, body):
    """A Python program that has its input in `text`, and its output file in `out`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"import sys\ntext = open(sys.argv[1]).read()\nout = open(sys.argv[2], 'w')\n{body}\n")
    return path
