#pragma once

#include "description.hpp"

namespace amrcc {

/// Leaves only kernels, reductions, prolongations and restrictions, each with the statement that calls the user's code.
/// Parameters are added after the user's own. Requires symbols.
///
/// - A red-black sweep becomes a kernel for one colour, with an Out for which the host passes the first field again.
/// - A boundary function becomes a kernel on planes, whose Out holds the values of the boundary condition.
/// - Each flux gains such a kernel too, for the faces at coarse-fine interfaces. It comes before the one that uses it.
/// - A minimum or a maximum gains one for its terms on the upper nodes and faces, if it would not see them otherwise.
void lower_to_kernels(KernelFile& file);

}  // namespace amrcc
