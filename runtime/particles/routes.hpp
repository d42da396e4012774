// Which block holds a position, and what boundaries do to a particle.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include <amr/detail/particle_handle.hpp>

#include "mesh/layout.hpp"

namespace amr::detail {

using Position = std::array<double, 3>;

/// The parts of a particle's record that the runtime knows.
class RecordFormat {
 public:
  explicit RecordFormat(const ParticleType& type);

  [[nodiscard]] const ParticleType& type() const { return type_; }
  [[nodiscard]] std::int64_t bytes() const { return static_cast<std::int64_t>(type_.record_bytes); }
  /// The id, as if it were a member.
  [[nodiscard]] const ParticleMember& id_member() const { return id_; }
  [[nodiscard]] const ParticleMember& position_member() const { return position_; }

  [[nodiscard]] std::int64_t id(const std::byte* record) const {
    std::int64_t id = 0;
    std::memcpy(&id, record + id_.offset, sizeof id);
    return id;
  }
  void set_id(std::byte* record, std::int64_t id) const { std::memcpy(record + id_.offset, &id, sizeof id); }
  [[nodiscard]] Position position(const std::byte* record) const {
    Position position{};
    std::memcpy(position.data(), record + position_.offset, 2 * sizeof(double));
    if (position_.count == 3)
      std::memcpy(&position[2], record + position_.offset + (2 * sizeof(double)), sizeof(double));
    return position;
  }
  void set_coordinate(std::byte* record, int axis, double value) const {
    std::memcpy(record + position_.offset + (axis * sizeof value), &value, sizeof value);
  }

 private:
  ParticleType type_;
  ParticleMember id_;
  ParticleMember position_;
};

/// For each boundary, numbered as in `Job`.
using ParticleRules = std::array<ParticleRule, boundary_count>;

enum class Fate : std::uint8_t { inside, gone, astray };

/// Wraps or mirrors a particle into the domain. One that is `astray` has a position that `why_astray` can explain.
Fate apply_rules(const Domain& domain, const ParticleRules& rules, const RecordFormat& format, std::byte* record);
/// Continues "its position".
std::string why_astray(const Domain& domain, const ParticleRules& rules, const Position& position);

/// Where a particle goes.
struct Destination {
  static constexpr int nowhere = -1;

  std::int64_t leaf = 0;  ///< its number in the forest
  int rank = nowhere;
};

/// The blocks of a layout as particles see them. A block holds a position exactly if `ParticleBlock::holds` says so.
class Routes {
 public:
  explicit Routes(const Layout& layout);

  /// This rank's blocks, along the curve.
  [[nodiscard]] const std::vector<int>& slots() const { return slots_; }
  /// With a count of 0.
  [[nodiscard]] ParticleBlock describe(int slot) const;
  /// Requires a position within the domain.
  [[nodiscard]] Destination destination(const Position& position) const;
  [[nodiscard]] int slot_of(const Destination& own) const { return layout_->own_block(own.leaf)->slot; }

 private:
  /// Of the smallest blocks that the mesh may have.
  [[nodiscard]] double edge(int axis, std::int64_t node) const;

  const Layout* layout_;
  std::vector<int> slots_;
  Index nodes_{};
  std::array<double, 3> widths_{};
};

/// Puts the particles of a block in the order of its cells, or of groups of them if there are fewer particles.
void sort_by_cell(const ParticleBlock& block, const RecordFormat& format, std::span<std::byte> records,
                  std::span<std::byte> scratch);

}  // namespace amr::detail
