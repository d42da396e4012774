#pragma once

#include "analysis/facts.hpp"
#include "description.hpp"
#include "frontend/source.hpp"

namespace amrcc {

/// Copies the user's code for a CPU. It unrolls the loops of constant length and calls the vector versions of the
/// mathematical functions, so that the loop over points can vectorise. Requires the edits of `open_stages`.
void rewrite_for_cpu(const Source& source, const Facts& facts, TokenEdits edits, KernelFile& file, Target& target);

}  // namespace amrcc
