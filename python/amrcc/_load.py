"""Compiles a kernel file, or finds it in the cache, and loads it."""

import json
import os
import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from . import _arguments as check
from . import _build, _cache, _core
from ._library import Namespace, open_library
from ._values import INT, refusal

# A changed file gets a new entry, so these never go stale.
_opened: dict[Path, Namespace] = {}


def _definition(name: object, value: object) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_]\w*", name):
        raise refusal("load: each key of 'definitions'", "the name of a macro", name)
    if value is None:
        return f"-D{name}"
    if isinstance(value, (bool, np.bool_)):
        return f"-D{name}={int(value)}"
    if not isinstance(value, (str, int, float, np.integer, np.floating)) or re.search(r"[\n\r\0]", str(value)):
        raise refusal(f"load: 'definitions'[{name!r}]", "a number, or one line of C++", value)
    return f"-D{name}={value}"


def _wants_gpu(gpu: bool | None) -> bool:
    is_built = "gpu fuse=OFF" in _build.TOOLCHAIN
    if gpu is None:
        return is_built and ("gpu is always there" in _build.TOOLCHAIN or _core.runs_on_gpu())
    if check.flag(gpu, "load: 'gpu'") and not is_built:
        raise _core.Error("load: 'gpu' is true, but amrcc was built for no GPU. See the CMake option AMR_CUDA")
    return bool(gpu)


def load(file: check.PathLike | None = None, *, source: str | None = None,
         include_directories: Sequence[check.PathLike] = (), definitions: Mapping[str, object] | None = None,
         portable: bool = False, fuse_multiply_add: bool = False, checked: bool = False, compact: bool = False,
         edges: Sequence[int] = (), gpu: bool | None = None) -> Namespace:
    """Compiles a kernel file, or the text `source`, and returns its functions, structs, enumerations and constants.

    The result is kept on the disk until the file, a header, an option or amrcc changes. `definitions` gives macros
    their values. The options from `portable` to `edges` are the keywords of amr_add_kernels. `gpu` says whether to
    compile for the GPU too, which by default it does if a mesh would run there. A faulty file raises CompileError.
    """
    if (file is None) == (source is None):
        raise TypeError("load: give either 'file' or 'source'")
    search_path = [Path(os.fsdecode(check.path(each, "load: each of 'include_directories'"))).absolute()
                   for each in check.listed(include_directories, "load: 'include_directories'")]
    flags = [f"-I{folder}" for folder in search_path]
    if file is None:
        path, text = None, check.text(source, "load: 'source'").encode()
        if re.search(rb'include[\s(]*"', text):
            search_path.append(Path.cwd())
            flags += ["-iquote", os.getcwd()]
    else:
        name = os.fsdecode(check.path(file, "load: 'file'"))
        if "\n" in name or "[[amr::" in name:
            raise ValueError("load: 'file' is the path of a kernel file. Give a text as source=")
        path = Path(name).absolute()
        text = path.read_bytes()
    if not isinstance(definitions, Mapping | None):
        raise refusal("load: 'definitions'", "a dict", definitions)
    macros = tuple(_definition(name, value) for name, value in (definitions or {}).items())
    sizes = check.entries(INT, edges, "load: 'edges'", None)
    chosen = {"--checked": check.flag(checked, "load: 'checked'"), "--compact": check.flag(compact, "load: 'compact'"),
              f"--edges={','.join(map(str, sizes))}": bool(sizes)}
    settings = _build.Settings(_build.find_compiler(), tuple(flags), macros,
                               tuple(flag for flag, is_on in chosen.items() if is_on),
                               check.flag(portable, "load: 'portable'"),
                               check.flag(fuse_multiply_add, "load: 'fuse_multiply_add'"), _wants_gpu(gpu))

    entry = _cache.compiled(path, text, settings, search_path)
    if said := (entry / "warnings.txt").read_text(encoding="utf-8"):
        warnings.warn(said, stacklevel=2)
    if entry not in _opened:
        _opened[entry] = open_library(entry / _build.LIBRARY, json.loads((entry / _build.DESCRIPTION).read_bytes()))
    return _opened[entry]
