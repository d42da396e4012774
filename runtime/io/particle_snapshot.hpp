#pragma once

#include <cstddef>

#include "io/particle_columns.hpp"
#include "io/shared_file.hpp"

namespace amr::detail {

/// A copy of some particles on the host, for a VTKHDF file with a vertex for each.
class ParticleSnapshot {
 public:
  /// Copies the particles, and adds their datasets to an empty outline. Collective.
  ParticleSnapshot(const ParticlesState& particles, double time, hdf5::Outline& outline);
  /// Writes this rank's part. It touches nothing of the mesh, so any thread may call it.
  void write(const SharedFile& file) const;

 private:
  ParticleColumns copy_;
};

}  // namespace amr::detail
