"""Prints a line for each kernel of PTX files, from its text and from the cubin that nvcc has left beside it.

It takes the path of ptxas, for files that have no cubin for sm_90, and then files or folders. A stack frame holds the
spills too. It is amrcc's unless the kernel calls CUDA's reduction of large angles, whose 40 bytes come with `sin` and
`cos` of doubles.
"""

import re
import struct
import subprocess
import sys
from pathlib import Path

ANGLES = "__internal_trig_reduction_slowpathd"
FRAME_SIZE, REGISTER_COUNT = 0x11, 0x2f


def attributes(cubin):
    """The numbers in the ELF section .nv.info, by the function's name and the attribute."""
    start, = struct.unpack_from("<Q", cubin, 0x28)
    count, names = struct.unpack_from("<HH", cubin, 0x3c)
    headers = [struct.unpack_from("<I20xQQ", cubin, start + 64 * number) for number in range(count)]

    def text(table, at):
        return table[at:table.index(0, at)].decode()

    contents = [cubin[offset:offset + size] for _, offset, size in headers]
    sections = {text(contents[names], name): content for (name, _, _), content in zip(headers, contents)}
    found, info = {}, sections.get(".nv.info", b"")
    while info:
        form, attribute, size = struct.unpack_from("<BBH", info)
        if attribute in (FRAME_SIZE, REGISTER_COUNT):
            symbol, value = struct.unpack_from("<II", info, 4)
            name, = struct.unpack_from("<I", sections[".symtab"], 24 * symbol)
            found[text(sections[".strtab"], name), attribute] = value
        info = info[4 + (size if form == 4 else 0):]
    return found


def describe(ptxas, path):
    cubin = path.with_suffix(".sm_90.cubin")
    if not cubin.exists():
        subprocess.run([ptxas, "-arch=sm_90", path, "-o", cubin], check=True)
    known = attributes(cubin.read_bytes())
    for symbol, body in re.findall(r"\.entry (\w+)\((.*?)^\}", path.read_text(), re.DOTALL | re.MULTILINE):
        generated = re.search(r"amr_user\d+amr_(\w+?)_[0-9a-f]{12}\d+(?:cells)?(\d|jobs)", symbol)
        stack, registers = known[symbol, FRAME_SIZE], known[symbol, REGISTER_COUNT]
        counts = {
            "stores": r"\t(st|atom|red)\.(global|[fub]\d)",
            "divisions": r"\b(div|rem)\.[su]",
            "wide": r"ld\.global\.(v4\.[fb]32|v2\.[fb]64)",
            "staged": r"ld\.shared\.[fb]",
            "indirect": r"\.callprototype|\.calltargets",
        }
        figures = " ".join(f"{what}={len(re.findall(pattern, body))}" for what, pattern in counts.items())
        name = f"{generated[1]}<{generated[2]}>" if generated else symbol
        yield f"{name} {figures} stack={stack - (40 if ANGLES in body else 0)} registers={registers}"


files = [file for given in map(Path, sys.argv[2:]) for file in (given.rglob("*.ptx") if given.is_dir() else [given])]
print("\n".join(sorted(line for file in files for line in describe(sys.argv[1], file))))
