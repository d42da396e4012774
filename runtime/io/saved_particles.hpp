// Particles in a checkpoint. docs/files.md describes the format.
#pragma once

#include <cstddef>
#include <vector>

#include "io/archive.hpp"
#include "io/particle_columns.hpp"
#include "io/shared_file.hpp"

namespace amr::detail {

class ParticleWriter {
 public:
  /// Copies the particles, and adds their datasets to the outline. Collective.
  ParticleWriter(const CheckpointParts::ParticlePart& part, hdf5::Outline& outline);
  void write(const SharedFile& file) const;

 private:
  ParticleColumns copy_;
  std::size_t first_dataset_;
};

/// Each rank reads an equal share of the rows, and the particles then go to their blocks.
class SavedParticles {
 public:
  /// Throws unless the saved ones have all the members of these. It makes no collective call.
  SavedParticles(const Archive& archive, const CheckpointParts::ParticlePart& part);

  /// Collective. Returns the path of a dataset whose checksum is wrong, or nothing.
  [[nodiscard]] std::string find_damage() const;
  /// Throws for a particle that lies outside the mesh.
  void check_positions() const;
  /// Collective.
  void restore() const { particles_->replace(records_, counters_); }

 private:
  struct Checked {
    std::string path;
    std::optional<std::int64_t> expected;
    std::uint32_t own;
    std::size_t own_bytes;
  };

  ParticlesState* particles_;
  ParticlesState::Counters counters_;
  std::vector<std::byte> records_;
  std::vector<Checked> checked_;
};

}  // namespace amr::detail
