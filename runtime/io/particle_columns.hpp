#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "io/hdf5.hpp"
#include "particles/particles_state.hpp"

namespace amr::detail {

/// This rank's particles as files hold them: a dataset for each member, with a row for each particle. The rows of all
/// ranks follow the curve.
struct ParticleColumns {
  /// Collective. `who` opens its messages, and it refuses a particle that lies outside the mesh.
  ParticleColumns(const char* who, const ParticlesState& particles);

  struct Column {
    ParticleMember member;
    std::vector<std::byte> bytes;
  };

  [[nodiscard]] std::int64_t first_byte(const Column& column) const {
    return first * static_cast<std::int64_t>(column.member.bytes());
  }

  std::int64_t first = 0;  ///< of this rank's rows
  std::int64_t count = 0;
  std::int64_t total = 0;
  std::vector<Column> columns;  ///< the ids come last
};

/// The members of the struct, and last the id.
std::vector<ParticleMember> columns_of(const RecordFormat& format);

hdf5::Shape shape_of(const ParticleMember& member, std::int64_t rows);

}  // namespace amr::detail
