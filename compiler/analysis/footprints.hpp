#pragma once

#include "analysis/facts.hpp"
#include "description.hpp"
#include "frontend/source.hpp"

namespace amrcc {

/// Interprets each function, following its calls. It bounds the offsets at which each component of each field is read,
/// finds those that are written, marks the parameters that need guards, counts the costs, chooses the loops to unroll,
/// and groups the calls of stages. It refuses code that a kernel must not hold. Requires the signatures.
void infer_footprints(Source& source, Facts& facts, KernelFile& file);

}  // namespace amrcc
