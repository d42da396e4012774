// What the runtime and the generated code of particle functions agree on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <amr/detail/geometry.hpp>

namespace amr::detail {

/// How a particle is stored. Once it is removed, the bits of its id are inverted.
template <class P>
struct ParticleRecord {
  P value;
  std::int64_t id;
};

/// Ids stay below this, so that one word holds an id and a fault.
inline constexpr std::int64_t particle_id_limit = std::int64_t{1} << 50;

/// A block that holds particles.
struct ParticleBlock {
  int slot;
  int level;
  int count;
  int layers;  ///< 0 unless the mesh has some
  Index cells;
  const double* faces;          ///< as in `LevelGrid`
  std::array<double, 3> lower;  ///< a particle stays while it is at least here, and below `upper`
  std::array<double, 3> upper;
  std::array<double, 3> spacing;

  /// The layer that holds a height, or else the nearest.
  [[nodiscard]] AMR_DETAIL_ANYWHERE int layer_at(double z) const {
    int first = 0;
    for (int left = layers; left > 1; left -= left / 2) first += faces[first + (left / 2)] <= z ? left / 2 : 0;
    return first;
  }

  template <std::size_t D>
  [[nodiscard]] AMR_DETAIL_ANYWHERE bool holds(const std::array<double, D>& position) const {
    bool inside = true;
    for (std::size_t axis = 0; axis < D; ++axis)
      inside = inside && position[axis] >= lower[axis] && position[axis] < upper[axis];
    return inside;
  }
};

/// Consecutive particles of one block.
struct ParticlePiece {
  static constexpr int most = 1024;
  /// A launch sets a bit for each particle that has left its block or was removed, in so many words for each piece.
  static constexpr int words = most / 64;

  std::int64_t first;
  int count;
  int block;  ///< its place in the launch
};

/// Particles sample and deposit in boxes of their own, one for each block, which reach `margin` points beyond it. Along
/// layers they reach one.
struct BoxShape {
  int dimensions;
  int margin;
  unsigned nodal;

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr int margin_along(int axis, bool has_layers) const {
    return axis >= dimensions ? 0 : (axis == 2 && has_layers ? 1 : margin);
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr int size(int axis, int cells, bool has_layers) const {
    return axis >= dimensions ? 1
                              : cells + (2 * margin_along(axis, has_layers)) + static_cast<int>((nodal >> axis) & 1U);
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE std::int64_t points(const ParticleBlock& block) const {
    std::int64_t count = 1;
    for (int axis = 0; axis < 3; ++axis) count *= size(axis, block.cells[axis], block.layers > 0);
    return count;
  }
};

/// The boxes of a field. Those of an amr::Deposit hold amounts, as doubles.
struct BoxBinding {
  void* values;
  std::int64_t stride;         ///< between components
  const std::int64_t* starts;  ///< by slot
  BoxShape shape;
  int first_bound = 0;  ///< on a GPU, the place of its first component among the bounds of a block
};

/// What went wrong at a particle. Of many, the greatest word is that of the lowest id.
struct ParticleFault {
  enum Kind : std::uint8_t { none, beyond_reach, amount, index };
  using Word = unsigned long long;

  Kind kind = none;
  int number = 0;  ///< of the field, or of the guarded parameter
  std::int64_t id = 0;

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Word pack() const {
    return (static_cast<Word>(particle_id_limit - id) << 13U) | (static_cast<Word>(number & 0x7ff) << 2U) | kind;
  }
  static constexpr ParticleFault unpack(Word word) {
    return {static_cast<Kind>(word & 3U), static_cast<int>((word >> 2U) & 0x7ffU),
            particle_id_limit - static_cast<std::int64_t>(word >> 13U)};
  }
};

/// What the parameters of one call of a particle function note.
struct ParticleVisit {
  ParticleFault::Kind fault = ParticleFault::none;
  int number = 0;
  int deposits = 0;
  bool is_removed = false;

  AMR_DETAIL_ANYWHERE void note(ParticleFault::Kind kind, int of) {
    fault = kind;
    number = of;
  }
};

}  // namespace amr::detail
