#pragma once

#include <vector>

#include <amr/detail/cpu/code.hpp>

#include "field/wave.hpp"
#include "halo/wall_strips.hpp"

namespace amr::detail {

struct BoundLaunch {
  const WaveLaunch* launch;
  const CpuVariant* variant;
  Caching caching;
  std::vector<FieldBinding> fields{};
  std::vector<HaloBinding> halos{};
  std::vector<HaloBinding> fluxes{};
  std::vector<StripSource> strips{};  ///< which the sweep must fill beyond the walls
};

/// Binds each launch to the data that its fields will hold by then, and to strips of the wave's own.
std::vector<BoundLaunch> bind_wave(const Wave& wave, MeshState& mesh, const LevelGrid& grid);

}  // namespace amr::detail
