// The kinds of block, each of which has kernels of its own.
#pragma once

#include <cmath>

#include <amr/amr.hpp>

#include "seismic/refinement.hpp"

namespace seismic {

/// The absorber's blocks that lie in one layer, or those in two or three.
struct Absorbing {
  amr::Region<3> all;
  amr::Region<3> level;  ///< those in level layers, which are the next two
  amr::Region<3> lossy;
  amr::Region<3> lossless;
  amr::Region<3> stored;
};

/// The blocks that waves can have reached by some time. The rest are still at rest, and cost nothing.
struct Zones {
  Zones(const Settings& settings, const Box& box, const amr::Mesh<3>& mesh, double time = INFINITY);

  amr::Region<3> all;  ///< with the air
  amr::Region<3> rock;
  // Each block of rock is in one of these four.
  amr::Region<3> stored;   ///< those of the interior that store their medium
  amr::Region<3> bedrock;  ///< the rest of the interior
  Absorbing sides;
  Absorbing corners;

  amr::Region<3> water;
  amr::Region<3> floor;  ///< those with both rock and water
};

/// The blocks in which some fields are kept.
struct Homes {
  Homes(const Settings& settings, const Box& box, const amr::Mesh<3>& mesh);

  amr::Region<3> stored;
  amr::Region<3> level;    ///< the other blocks of rock
  amr::Region<3> lossy;    ///< those that have memory variables
  amr::Region<3> surface;  ///< the interior's blocks at the ground
};

}  // namespace seismic
