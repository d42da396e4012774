// What amrcc tells the runtime about a kernel, a prolongation or a restriction.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>

#include <amr/detail/element.hpp>
#include <amr/detail/geometry.hpp>
#include <amr/device.hpp>

namespace amr::detail {

/// The offsets at which a kernel may read, as a box that holds the centre.
struct Footprint {
  Index lower{};
  Index upper{};
  /// One bit for each neighbouring block that a read may enter. A star leaves out the edges and corners.
  std::uint32_t directions = 0;

  friend constexpr auto operator<=>(const Footprint&, const Footprint&) = default;
};

/// Whether a read may step along two axes at once.
constexpr bool has_diagonals(const Footprint& footprint) {
  constexpr std::uint32_t along_axes = 0020272020;
  return (footprint.directions & ~along_axes) != 0;
}

/// Whether `offset` lies in the box of `F`.
template <Footprint F>
AMR_DETAIL_ANYWHERE constexpr bool holds(const Index& offset) {
  constexpr Footprint box = F;
  const auto along = [&](int axis) { return offset[axis] >= box.lower[axis] && offset[axis] <= box.upper[axis]; };
  return along(0) && along(1) && along(2);
}

/// Consecutive components of a field that have one footprint.
struct Read {
  int first = 0;
  int count = 0;
  Footprint footprint;
};

/// An amr::Sample counts as `in`, and an amr::Deposit as `in_out`.
enum class Access : std::uint8_t { in, out, in_out };

/// A field that a kernel takes.
struct FieldUse {
  Access access;
  std::span<const Read> reads{};  ///< empty unless the kernel reads beside the point
  const char* name = "";
  Element element{};
  bool on_surface = false;    ///< whether it is a 2D field of a 3D kernel
  std::uint64_t factors = 0;  ///< a bit for each `ArgumentPart` of which what it gets is surely a multiple
  std::uint64_t uses = 0;     ///< the same for those on which that depends
};

constexpr bool reads(const FieldUse& use) { return use.access != Access::out; }
constexpr bool writes(const FieldUse& use) { return use.access != Access::in; }

/// The smallest footprint that holds those of all `reads`.
constexpr Footprint extent(std::span<const Read> reads) {
  Footprint all;
  for (const Read& read : reads) {
    all.directions |= read.footprint.directions;
    for (int axis = 0; axis < 3; ++axis) {
      all.lower[axis] = std::min(all.lower[axis], read.footprint.lower[axis]);
      all.upper[axis] = std::max(all.upper[axis], read.footprint.upper[axis]);
    }
  }
  return all;
}

enum class Reduction : std::uint8_t { none, sum, min, max, tag };

struct ResultType {
  Element element;
  bool is_signed = true;
};

template <class T>
inline constexpr ResultType result_type_of{element_of<T>, std::is_signed_v<ScalarOf<T>>};

/// A parameter whose reads are checked as the kernel runs.
struct GuardedParameter {
  const char* name;
  int field;  ///< its number among the fields, or -1 for a table or a point
  int tag;    ///< positive, and the same for no other parameter of the program
  bool is_table;
};

/// Some bytes of an argument, of which the bits of `mask` hold a value and are not padding.
struct ValueBytes {
  std::size_t first;
  std::size_t count;
  unsigned char mask;
};

/// A parameter that is neither a field nor an amr::Point.
struct ArgumentSize {
  std::size_t bytes;
  std::size_t entry_bytes;               ///< if not 0, it is an amr::Table, which crosses as a TableView
  std::span<const ValueBytes> values{};  ///< of the argument, or of each entry
};

/// The code that one back end has for a function. Only that back end knows its type, and `code_for` restores it.
struct Implementation {
  Device device;
  const void* code;
};

/// What may be the time step: a real number in an argument, all entries of a table, which has no bytes, or a field that
/// is read at the point alone.
struct ArgumentPart {
  int argument;  ///< for a field, its number with all bits inverted
  std::size_t first;
  std::size_t bytes;
};

/// A way in which an input enters a result. Some may be missing.
struct InputPath {
  int from;               ///< a field, or after those, a flux
  int to;                 ///< a field that is written
  std::uint64_t through;  ///< a bit for each `ArgumentPart` on which a factor or a divisor on the way depends
};

/// The amr::Particle of a function.
struct ParticleUse {
  bool changes = false;
  int reach = 0;  ///< in cells beyond the particle's block
};

struct KernelInfo;

/// An [[amr::flux]] of a kernel.
struct FluxUse {
  int axis;
  Element element;
  const KernelInfo* on_faces;   ///< computes it on planes, from the kernel's arguments
  std::span<const int> fields;  ///< those of the kernel's that it takes
  std::uint64_t uses = 0;       ///< a bit for each `ArgumentPart` on which it depends
};

struct KernelInfo {
  const char* name;
  std::span<const FieldUse> fields;
  Reduction reduction;
  ResultType result;
  std::span<const Implementation> implementations{};  ///< one for each back end that it was built for
  int dimensions = 0;
  int bytes_per_point = 0;
  bool sweeps = false;  ///< whether its last field is its first, of which it writes one colour
  /// A kernel that marches has a last field and a last argument that the runtime supplies: a field on the surface for
  /// what it carries, and the index of its first layer.
  March march = March::none;
  bool checked = false;
  std::span<const GuardedParameter> guarded{};
  std::span<const FluxUse> fluxes{};
  std::span<const ArgumentSize> arguments{};
  std::span<const ArgumentPart> argument_parts{};
  std::span<const InputPath> paths{};
  /// Computes a minimum's or a maximum's terms on upper nodes and faces, as doubles or 64-bit integers.
  const KernelInfo* on_upper_points = nullptr;
  /// For each field, a bit for each axis along which it is read, but at no positive offset.
  std::span<const unsigned> unseen_axes{};
  ParticleUse particle{};
};

struct UserTransfer {
  const char* name;
  Element element;
  int dimensions;
  Footprint footprint;
  std::span<const Implementation> implementations{};
};

/// Null if the function was built without the back end of `Code`. That type names its `device`, and the `Info` that it
/// implements.
template <class Code>
const Code* code_for(const typename Code::Info& info) {
  for (const Implementation& each : info.implementations)
    if (each.device == Code::device) return static_cast<const Code*>(each.code);
  return nullptr;
}

}  // namespace amr::detail
