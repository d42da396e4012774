# flake8: noqa: F821 (lit defines config and lit_config)
import os
import shlex
import sys

import lit.formats

given = lit_config.params
config.name = "amrcc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cpp", ".test"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = given["output"]
config.environment["PATH"] = given["llvm_tools"] + os.pathsep + os.environ["PATH"]

include = "-I" + shlex.quote(os.path.join(config.test_source_root, "..", "..", "include"))
amrcc = shlex.quote(given["amrcc"])
cxx = shlex.quote(given["cxx"])
nvcc = f'{shlex.quote(given["nvcc"])} -ccbin {cxx} {include} {given["nvcc_options"]} -arch=sm_90'
ptxas = shlex.quote(os.path.join(os.path.dirname(given["nvcc"]), "ptxas"))
config.substitutions += [
    (r"%summarise_ptx (\w+)",
     r'cd "%t" && %nvcc -c --keep \1.amr.cu && %python "%S/entries.py" %ptxas \1.amr.ptx'),
    # GCC may copy a loop, so this lists the functions in its dump that have one.
    ("%vectorised_in",
     "awk '/^;; Function/ { fresh = 1 } /row_loop.hpp.*loop vectorized/ && fresh { print; fresh = 0 }'"),
    ("%nvcc", nvcc),
    ("%ptxas", ptxas),
    ("%examples", shlex.quote(given["examples"])),
    ("%amrcc", amrcc),
    ("%verify", f'{amrcc} "%s" --output "%t" -- -Xclang -verify'),
    ("%generate", f'{amrcc} "%s" --output "%t"'),
    ("%gcc_kernel", f'g++ -std=c++20 {include} {given["GNU_options"]}'),
    ("%clang_kernel", f'clang++-19 -std=c++20 {include} {given["Clang_options"]}'),
    ("%host_flags", f"-std=c++20 {include} -Wall -Wextra -Werror"),
    ("%runtime", shlex.quote(given["runtime"]) + " -fopenmp"),
    ("%cxx", cxx),
    ("%python", shlex.quote(sys.executable)),
]
if given["nvcc"]:
    config.available_features.add("nvcc")
if given["examples"]:
    config.available_features.add("examples")
