#pragma once

#include "description.hpp"
#include "frontend/source.hpp"

namespace amrcc {

/// Notes what the kernel file depends on: every file for the build system, the library's headers for the copies, and
/// the hashes and definitions by which a machine without amrcc can tell that generated files are out of date. It also
/// chooses a prefix with which none of the user's names starts.
void note_inputs(const Source& source, KernelFile& file);

}  // namespace amrcc
