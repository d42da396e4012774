// The part of amr::Particles that does not depend on its type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <amr/detail/field_handle.hpp>
#include <amr/detail/number_type.hpp>

namespace amr::detail {

class ParticlesState;

/// A number in a particle's struct, or an array of numbers.
struct ParticleMember {
  const char* name;
  std::size_t offset;
  NumberType type;
  int count;

  [[nodiscard]] constexpr std::size_t bytes() const { return static_cast<std::size_t>(count) * type.bytes; }
};

/// The header that amrcc writes defines it for each struct that a function takes, with the array `list`.
template <class P>
struct ParticleMembers;

struct ParticleType {
  std::size_t bytes;
  std::size_t record_bytes;
  std::span<const ParticleMember> members;
};

/// What becomes of a particle that crosses a boundary.
struct ParticleRule {
  enum class Kind : std::uint8_t { unset, absorbing, reflecting };
  /// A vector in the struct, of float or of double.
  struct Vector {
    std::size_t offset;
    int scalar_bytes;
  };

  Kind kind = Kind::unset;
  std::vector<Vector> turned{};
};

class ParticleHandle {
 public:
  ParticleHandle(std::shared_ptr<MeshState> mesh, std::string name, const ParticleType& type, int cost);
  ParticleHandle(ParticleHandle&& other) noexcept;
  ParticleHandle& operator=(ParticleHandle&& other) noexcept;
  ParticleHandle(const ParticleHandle&) = delete;
  ParticleHandle& operator=(const ParticleHandle&) = delete;
  ~ParticleHandle();

  /// These throw if the particles were moved from.
  [[nodiscard]] ParticlesState& state() const;
  [[nodiscard]] ParticlesState& state() { return std::as_const(*this).state(); }

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] std::int64_t size() const;
  void set_boundary(int axis, Side side, const ParticleRule& rule);
  std::int64_t add(std::span<const std::byte> values);
  /// These have room for `size()` entries.
  void copy_values(std::span<std::byte> values) const;
  void copy_ids(std::span<std::int64_t> ids) const;

 private:
  std::unique_ptr<ParticlesState> state_;
};

}  // namespace amr::detail
