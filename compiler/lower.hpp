#pragma once

#include "description.hpp"

namespace amrcc {

/// Turns each [[amr::red_black]] function into a kernel for one colour. That has three more parameters: the point, the
/// colour, and an Out, for which the host passes the first field again.
void lower_red_black(KernelFile& file);

}  // namespace amrcc
