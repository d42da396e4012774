#pragma once

#include "description.hpp"
#include "frontend/source.hpp"

namespace amrcc {

/// Finds which arguments multiply each field and flux on its way into each result. From that, amr::subcycle tells a
/// flux that holds the time step from one that is still to be multiplied by it. It finds none in a function that is
/// too long to follow. Requires the footprints and the stages.
void trace_paths(const Source& source, KernelFile& file);

}  // namespace amrcc
