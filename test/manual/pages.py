"""Reads the manual. As a program, it writes the code blocks to a folder, and fails if one would go untested."""

import re
import sys
from collections import Counter
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SUFFIXES = {"cpp": "cpp", "python": "py", "cmake": "cmake", "make": "mk"}
PIECE = re.compile(r"^```(?P<language>\w*)\n(?P<code>.*?)^```$|^#+ (?P<heading>[^\n]*)", re.MULTILINE | re.DOTALL)


def anchor(heading):
    return re.sub(r"[^\w -]", "", re.sub(r"\]\(.*?\)", "", heading).lower()).replace(" ", "-")


def anchors(page):
    return {anchor(piece["heading"]) for piece in PIECE.finditer(page.read_text()) if piece["heading"]}


def blocks(page):
    """Yields a name such as host-regions-1.cpp, and the code."""
    counts = Counter()
    for piece in PIECE.finditer(page.read_text()):
        if piece["heading"]:
            section = anchor(piece["heading"])
        elif piece["language"] not in ("", "sh"):
            counts[section] += 1
            yield f"{page.stem}-{section}-{counts[section]}.{SUFFIXES[piece['language']]}", piece["code"]


def unindented(text):
    return re.sub(r"^ +", "", text, flags=re.MULTILINE)


def text_of(*folders):
    return unindented("".join(path.read_text() for folder in folders for path in folder.iterdir() if path.is_file()))


def main():
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    built_elsewhere = text_of(ROOT / "starter", ROOT / "test/package/project", HERE / "spot",
                              ROOT / "tools/benchmarks/amrex")
    tests = text_of(HERE)
    wanted = {name: code for page in PAGES for name, code in blocks(page) if unindented(code) not in built_elsewhere}
    for path in folder.iterdir():
        if path.read_text() != wanted.get(path.name):
            path.unlink()
    for name, code in wanted.items():
        if name not in tests:
            sys.exit(f"The manual's block {name} is not quoted from the starter, and nothing in {HERE} uses it.")
        if not (folder / name).exists():
            (folder / name).write_text(code)


if __name__ == "__main__":
    main()
