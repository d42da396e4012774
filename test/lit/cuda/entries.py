"""Assembles PTX files for sm_90, and prints a line for each kernel, from its text and from what ptxas says of it.

It takes the path of ptxas, and then files or folders. A frame is amrcc's unless the kernel calls CUDA's reduction of
large angles, whose 40 bytes come with `sin` and `cos` of doubles.
"""

import re
import subprocess
import sys
from pathlib import Path

ANGLES = "__internal_trig_reduction_slowpathd"


def describe(ptxas, path):
    report = subprocess.run([ptxas, "-arch=sm_90", "-v", path, "-o", "/dev/null"], check=True, capture_output=True,
                            text=True).stderr
    for symbol, body in re.findall(r"\.entry (\w+)\((.*?)^\}", path.read_text(), re.DOTALL | re.MULTILINE):
        generated = re.search(r"amr_user\d+amr_(\w+?)_[0-9a-f]{12}\d+(?:cells)?(\d|jobs)", symbol)
        said = rf"properties for {symbol}\s+(\d+) bytes stack frame, (\d+).*?Used (\d+) registers"
        stack, spills, registers = map(int, re.search(said, report, re.DOTALL).groups())
        counts = {
            "stores": r"\t(st|atom|red)\.(global|[fub]\d)",
            "divisions": r"\b(div|rem)\.[su]",
            "wide": r"ld\.global\.(v4\.[fb]32|v2\.[fb]64)",
            "staged": r"ld\.shared\.[fb]",
            "indirect": r"\.callprototype|\.calltargets",
        }
        figures = " ".join(f"{what}={len(re.findall(pattern, body))}" for what, pattern in counts.items())
        name = f"{generated[1]}<{generated[2]}>" if generated else symbol
        yield f"{name} {figures} stack={stack - (40 if ANGLES in body else 0)} spills={spills} registers={registers}"


files = [file for given in map(Path, sys.argv[2:]) for file in (given.rglob("*.ptx") if given.is_dir() else [given])]
print("\n".join(sorted(line for file in files for line in describe(sys.argv[1], file))))
