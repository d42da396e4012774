// The rows that stations have recorded, and that the program has not taken yet.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "field/mesh_state.hpp"

namespace amr::detail {

/// By a name that stations of the same positions and type have in any run.
using UntakenRows = std::map<std::string, std::vector<std::byte>>;

/// They stay to be taken. Collective.
UntakenRows untaken_rows(MeshState& mesh);
/// Replaces those of all stations, also of those that are made later.
void restore_untaken_rows(MeshState& mesh, UntakenRows rows);

}  // namespace amr::detail
