"""Calls each library function that amrcc lets onto a GPU, and checks in the PTX that nvcc computes something.

nvcc replaces a built-in that it lacks by 0, or drops the store, without a word.
"""

import re
import sys
from pathlib import Path

ARGUMENTS = {
    "d, d": "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder",
    "d, d, d": "fma",
    "d, i": "ldexp scalbln scalbn",
    "i, d": "jn yn",
    "d, &i": "frexp",
    "d, &d": "modf",
    "i": "clz clzl clzll ctz ctzl ctzll labs llabs popcount popcountl popcountll",
    "i, 1": "expect",
    "out + 1, &d, 8": "memcmp",
}
# These have no result that depends on a number.
OTHERS = """__addressof __assert_fail addressof as_const assume constant_p forward huge_val huge_valf inf inff
    is_constant_evaluated memcpy memmove memset move move_if_noexcept nan nanf printf sincos unreachable""".split()


def calls(lists):
    for kind, words in re.findall(r"StringLiteral (\w+) =([^;]*);", lists):
        for name in "".join(re.findall(r'"(.*)"', words)).split():
            if name in OTHERS:
                continue
            arguments = next((given for given, names in ARGUMENTS.items() if name in names.split()), "d")
            if kind == "device_built_ins":
                yield f"__builtin_{name}({arguments})"
                continue
            yield f"{name}({arguments})"
            if "&d" not in arguments:
                yield f"{name}({re.sub(r'd', 'float(d)', arguments)})"


listed = list(calls(Path(sys.argv[1]).read_text()))
assert len(listed) > 100
if len(sys.argv) == 2:
    print("#include <amr/detail/cuda/user_code.hpp>\n#include <cstdlib>\nusing namespace std;")
    for number, call in enumerate(listed):
        print(f"constexpr double call{number}(double* out, double d, int i) {{ return i == 0 ? 0 : {call}; }}")
        print(f'extern "C" __global__ void k{number}(double* out, double d, int i)')
        print(f"{{ *out = call{number}(out, d, i); }}")
else:
    ptx = Path(sys.argv[2]).read_text()
    bodies = dict(re.findall(r"\.entry k(\d+)\((.*?)^\}", ptx, re.DOTALL | re.MULTILINE))
    lost = []
    for number, call in enumerate(listed):
        body = bodies[str(number)]
        uses_input = "_param_1]" in body if re.search(r"\bd\b", call) else re.search(r"popc|clz|bfind|abs|cvt", body)
        if "st.global" not in body or not uses_input:
            lost.append(call)
    sys.exit(f"nvcc loses {lost}" if lost else 0)
