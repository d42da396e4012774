"""Checks amrcc on random kernels. A kernel's name holds its seed, so `--first SEED --count 1` repeats it alone.

footprints  what `amrcc --report` shows must hold all that the plain function really reads and writes
results     the generated code must agree to the bit with the plain function, called point by point on the model
"""
import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from generator import PRELUDE, Kernel

TESTS = Path(__file__).resolve().parent.parent
HEADERS = "".join(f"#include <{name}>\n" for name in "algorithm array bit cmath cstdint cstring utility".split())


def run(*command, allowed=(0,)):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode not in allowed:
        errors = [line for line in done.stderr.splitlines() if "error" in line]
        sys.exit(f"{command[0]} ended with status {done.returncode}:\n" + ("\n".join(errors[:20]) or done.stderr))
    return done


def write_kernels(folder, kernels):
    """Saves the product's file, and returns the plain functions."""
    text = PRELUDE + "".join(kernel.text for kernel in kernels)
    names = "".join(f"using amr::{name};\n" for name in ["In", "Out", "InOut", "Point"])
    (folder / "kernels.cpp").write_text(f"{HEADERS}#include <amr/kernel.hpp>\nnamespace product {{\n{names}{text}}}\n")
    return f"{HEADERS}namespace plain {{\n{text}}}\n"


def compile_command(options):
    return [options.cxx, "-std=c++20", "-w", "-fwrapv", "-ffp-contract=off", f"-I{TESTS}", f"-I{TESTS.parent}/include"]


def at_point(kernel):
    return f"[](plain::Call& call) {{ plain::run(plain::{kernel.name}::run, call); }}"


def offsets_in(picture):
    """Reads a picture of the report back."""
    rows = picture.splitlines()
    planes = {match.start(): int(match[1]) for match in re.finditer(r"z = (-?\d)", rows[0])} or {4: 0}
    centre_row, centre_column = next((y, found.start()) for y, row in enumerate(rows)
                                     if (found := re.search("[@o]", row)))

    def plane_and_column(column):
        start = max(start for start in planes if start <= column)
        return planes[start], (column - start) // 2
    offsets = set()
    for y, row in enumerate(rows):
        for mark in re.finditer("[@#]", row):
            z, x = plane_and_column(mark.start())
            offsets.add((x - plane_and_column(centre_column)[1], centre_row - y, z))
    return offsets


def reported_uses(report):
    """As trace.hpp prints them."""
    uses = set()
    for part in report.split("\n\n"):
        name = part.split("::")[1]
        entries = re.findall(r"^  (\w)(?:\[(\d)(?:\.\.(\d))?\])?: (.*)\n((?:    .*\n)*)", part, re.MULTILINE)
        for field, first, last, use, picture in entries:
            if use == "unused" or (field == "w" and use == "reads the point"):
                continue
            components = range(int(first), int(last or first) + 1) if first else range(3)
            offsets = offsets_in(picture) if picture else [(0, 0, 0)]
            uses |= {f"{name} {field} {component} {x} {y} {z}" for component in components for x, y, z in offsets}
    return uses


def check_footprints(options, kernels):
    folder = options.output
    plain = write_kernels(folder, kernels)
    reported = reported_uses(run(options.amrcc, "--report", folder / "kernels.cpp", "--", "-w").stdout)
    calls = "".join(f'plain::trace("{kernel.name}", {at_point(kernel)});\n' for kernel in kernels)
    (folder / "main.cpp").write_text(f'#include "random/trace.hpp"\n{plain}int main() {{\n{calls}}}\n')
    run(*compile_command(options), folder / "main.cpp", "-o", folder / "trace")
    real = set(run(folder / "trace").stdout.splitlines())
    if not real:
        return ["no kernel read or wrote anything"]
    return [f"the footprint lacks (kernel, field, component, offset): {use}" for use in sorted(real - reported)]


def subject(kernel):
    types = [f"<{element}, {kernel.dimensions}>" for element in kernel.elements]
    fields = ", ".join(f"property::real{type}(f[{number}])" for number, type in enumerate(types))
    described = ", ".join(f"property::field_type{type}()" for type in types)
    return (f'{{"{kernel.name}", {kernel.seed}, {{{described}}}, {at_point(kernel)}, '
            f"[](plain::Twins& f, int n, unsigned m) -> std::int64_t {{ "
            f"return product::{kernel.name}::run({fields}, n, m){'' if kernel.sums else ', 0'}; }}}}")


def check_results(options, kernels):
    folder = options.output
    plain = write_kernels(folder, kernels)
    run(options.amrcc, folder / "kernels.cpp", "--output", folder, "--", "-w")
    run(*compile_command(options), *options.flags.split(), "-c", folder / "kernels.amr.cpp", "-o", folder / "kernels.o")
    calls = "".join(f"same &= plain::agrees({subject(kernel)});\n" for kernel in kernels)
    (folder / "main.cpp").write_text(f'#include "random/compare.hpp"\n#include "kernels.amr.hpp"\n{plain}'
                                     f"int main() {{\nbool same = true;\n{calls}return same ? 0 : 1;\n}}\n")
    run(*compile_command(options), folder / "main.cpp", folder / "kernels.o", *options.libraries, "-fopenmp", "-o",
        folder / "compare")
    done = run(folder / "compare", allowed=(0, 1))
    return done.stdout.splitlines() or ([done.stderr or "it failed in silence"] if done.returncode else [])


def main():
    checks = {"footprints": check_footprints, "results": check_results}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--amrcc", required=True)
    parser.add_argument("--cxx", default="g++")
    parser.add_argument("--libraries", nargs="*", default=[], help="the model and the runtime, for results")
    parser.add_argument("--flags", default="-O1", help="for the generated code, as in --flags='-O3 -march=native'")
    parser.add_argument("--output", type=Path, required=True, help="a folder, which keeps the last file of kernels")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--per-file", type=int, default=200)
    options = parser.parse_args()
    os.makedirs(options.output, exist_ok=True)

    seeds = range(options.first, options.first + options.count)
    for start in range(0, len(seeds), options.per_file):
        batch = seeds[start:start + options.per_file]
        if faults := checks[options.check](options, [Kernel(seed) for seed in batch]):
            sys.exit("\n".join([*faults[:20], f"The kernels are in {options.output / 'kernels.cpp'}"]))
        print(f"seeds {batch[0]} to {batch[-1]} pass", flush=True)


if __name__ == "__main__":
    main()
