#pragma once

#include "analysis/facts.hpp"
#include "description.hpp"
#include "frontend/source.hpp"

namespace amrcc {

/// Copies the user's code for nvcc. It marks the functions as device code, leads them to the device's copies of
/// constants, and keeps CUDA's own names from changing what a call means. A function that a GPU cannot run is left out,
/// with the reason in its description. Requires the edits of `open_stages`.
void rewrite_for_cuda(const Source& source, const Facts& facts, TokenEdits edits, KernelFile& file, Target& target);

}  // namespace amrcc
