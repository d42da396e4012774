#pragma once

#include <vector>

#include <amr/mesh.hpp>

#include "seismic/settings.hpp"

namespace seismic {

/// The sources as the grid takes them. One that lies above the centre of the top cell becomes two.
std::vector<Earthquake> sources_on_grid(const Settings& settings, const amr::Mesh<3>& mesh);

}  // namespace seismic
