"""Fails if a part of the sources includes a later part, or if a file belongs to no part."""
import re
import sys
from pathlib import Path

# For each folder of the repository, its parts from first to last. A name stands for a subfolder, or for a header with
# its source. The names in one list may include each other, and all in the lists before.
LAYERS = {
    "compiler": [
        ["description", "spelling", "version"],
        ["frontend"],
        ["analysis"],
        ["lower"],
        ["emit"],
        ["back_ends", "request"],
        ["passes"],
        ["driver"],
        ["main"],
    ],
    # The interpreter knows none of its observers.
    "compiler/analysis": [
        ["device_library", "facts", "meaning", "reached", "traffic", "uses"],
        ["interpreter"],
        ["observers", "paths"],
        ["footprints"],
    ],
    "runtime": [["fail"], ["device"], ["comm"], ["mesh"], ["halo"], ["field"], ["launch"], ["probes"], ["particles"],
                ["subcycle"], ["api"], ["io"], ["solver"]],
    # A launch that runs knows nothing of chains.
    "runtime/launch": [
        ["bindings", "checks", "reduction", "upper_points"],
        ["execute"],
        ["chain", "recording"],
        ["launch"],
    ],
}
SUFFIXES = {".hpp", ".cpp", ".cu"}
INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"')


def part_of(path: Path, folder: Path) -> str:
    return Path(path.relative_to(folder).parts[0]).stem


def find_faults(folder: Path, search_path: Path, layers: list[list[str]]) -> list[str]:
    """An included name is looked for beside the file that has it, and then under `search_path`."""
    rank = {name: number for number, names in enumerate(layers) for name in names}
    files = sorted(path for path in folder.rglob("*") if path.suffix in SUFFIXES)
    parts = {part_of(path, folder) for path in files}
    faults = [f"{folder}: '{name}' is in no layer" for name in sorted(parts - rank.keys())]
    faults += [f"{folder}: there is no '{name}'" for name in sorted(rank.keys() - parts)]
    for path in files:
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(line)
            if not match:
                continue
            beside = path.parent / match[1]
            included = (beside if beside.exists() else search_path / match[1]).resolve()
            if not included.is_relative_to(folder):
                continue
            own, other = part_of(path, folder), part_of(included, folder)
            if own in rank and other in rank and rank[other] > rank[own]:
                faults.append(f"{path}:{number}: '{own}' includes '{other}', which comes later")
    return faults


def main() -> None:
    root = Path(__file__).resolve().parents[2]
    faults = [fault for name, layers in LAYERS.items()
              for fault in find_faults(root / name, root / Path(name).parts[0], layers)]
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
