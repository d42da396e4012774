// What nvcc supplies in device code. test/lit/cuda/library.cpp checks the lists against the PTX.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace amrcc {

/// Whether a GPU has the function or built-in of this name, from the global namespace or from `std`.
bool device_library_has(llvm::StringRef name);

}  // namespace amrcc
