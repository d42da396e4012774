"""Fails if a kernel for an AMD GPU spills vector registers to memory. It takes folders with object files.

Each kernel's description lies in its code object as a MessagePack map, whose keys are sorted."""

import re
import sys
from pathlib import Path

NUMBER = rb"([\x00-\x7f]|\xcc.|\xcd..|\xce....)"
KERNEL = re.compile(rb"\.symbol.{1,3}?(_Z\w+)\.kd.*?\.vgpr_count" + NUMBER + rb".\.vgpr_spill_count" + NUMBER,
                    re.DOTALL)


def value(packed):
    return int.from_bytes(packed[len(packed) > 1:], "big")


kernels = [(name.decode(), value(registers), value(spills)) for folder in sys.argv[1:]
           for path in Path(folder).rglob("*.cu.o") for name, registers, spills in KERNEL.findall(path.read_bytes())]
print(f"{len(kernels)} kernels, with up to {max(registers for _, registers, _ in kernels)} vector registers")
sys.exit("\n".join(f"{name} spills {spills}" for name, _, spills in kernels if spills > 0) or None)
