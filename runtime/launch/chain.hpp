// The amr::chain that is open. Each host thread has its own.
#pragma once

#include "field/mesh_state.hpp"

namespace amr::detail {

/// Tells the mesh's back end that its launches are part of a chain, from now until that ends.
void join_chain(MeshState& mesh);

}  // namespace amr::detail
