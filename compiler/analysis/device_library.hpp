// Which library functions each device has. test/lit/cuda/library.py checks a GPU's lists against the PTX.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace amrcc {

/// Whether a GPU has the function or built-in of this name, from the global namespace or from `std`.
bool device_library_has(llvm::StringRef name);

/// Whether amr/detail/math.hpp has a version of this function of <cmath> that vectorises on a CPU.
bool has_vector_version(llvm::StringRef name);

}  // namespace amrcc
