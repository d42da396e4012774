#pragma once

#include <array>
#include <cstdint>
#include <limits>

namespace model {

/// Holds every scalar of a field exactly, and computes with more digits than any of them.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

/// One element of a field. Unused components are 0.
using Value = std::array<Number, 3>;

enum class Scalar : std::uint8_t { float32, float64, int32, int64 };

inline bool is_integer(Scalar scalar) { return scalar == Scalar::int32 || scalar == Scalar::int64; }

/// What a field of this scalar type keeps of `number`.
inline Number rounded(Number number, Scalar scalar) {
  if (scalar == Scalar::float32) return static_cast<float>(number);
  if (scalar == Scalar::float64) return static_cast<double>(number);
  return number;
}

}  // namespace model
