"""Prints a line for each kernel of a PTX file, from its text and from what `ptxas -v` said of it."""

import re
import sys
from pathlib import Path

ptx, report = (Path(name).read_text() for name in sys.argv[1:3])
lines = []
for symbol, body in re.findall(r"\.entry (\w+)\((.*?)^\}", ptx, re.DOTALL | re.MULTILINE):
    name = re.search(r"amr_user\d+amr_([a-z_0-9]+?)_[0-9a-f]{12}", symbol)[1]
    variant = re.search(r"cellsILi(\d+)|(rims|jobs)", symbol)
    stack, spills = re.search(rf"properties for {symbol}\s+(\d+) bytes stack frame, (\d+)", report).groups()
    counts = {
        "stores": r"\tst\.(global|[fub]\d)",
        "divisions": r"\b(div|rem)\.[su]",
        "staged": r"ld\.shared\.f",
        "calls": r"\tcall",
    }
    figures = " ".join(f"{what}={len(re.findall(pattern, body))}" for what, pattern in counts.items())
    lines.append(f"{name}<{variant[1] or variant[2]}> {figures} stack={stack} spills={spills}")
print("\n".join(sorted(lines)))
