// The mesh, and the kinds of block in it.
#pragma once

#include <array>
#include <cmath>
#include <set>

#include <amr/amr.hpp>

#include "seismic/settings.hpp"

namespace seismic {

/// The run file's box, grown until its interior and its absorber are whole blocks, and the basin's blocks lie in the
/// interior. Opposite sides join, so that their absorbers lie back to back and no boundary condition costs time.
struct Box {
  explicit Box(const Settings& settings);

  amr::MeshOptions<3> options;
  std::array<int, 3> first{};  ///< of the interior's blocks
  std::array<int, 3> end{};
  std::set<std::array<int, 3>> finest;  ///< the blocks that hold the basin, and those that are refined with them
};

/// The absorber's blocks that lie in one layer, or those in two or three.
struct Absorbing {
  amr::Region<3> all;
  amr::Region<3> lossy;
  amr::Region<3> lossless;
};

/// With the basin at the finest level.
amr::Mesh<3> refined_mesh(const Box& box);

/// The blocks that waves can have reached by some time. The rest are still at rest, and cost nothing.
struct Zones {
  Zones(const Settings& settings, const Box& box, const amr::Mesh<3>& mesh, double time = INFINITY);

  amr::Region<3> all;
  // Each of those is in one of these four.
  amr::Region<3> basin;    ///< with every block that has a coarse-fine interface beside it
  amr::Region<3> bedrock;  ///< the rest of the interior
  Absorbing sides;
  Absorbing corners;

  amr::Region<3> lossy;    ///< those that have memory variables
  amr::Region<3> surface;  ///< the interior's top blocks
};

}  // namespace seismic
