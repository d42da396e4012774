// For point functions. It depends on the key alone, so threads and ranks do not change it.
#pragma once

#include <array>
#include <cstdint>

namespace support {

/// From -1 to 1.
inline double noise_at(std::array<int, 4> key) {
  std::uint32_t bits = 0;
  for (const int part : key) {
    bits = (bits ^ static_cast<std::uint32_t>(part)) * 0x9e3779b1U + 0x7f4a7c15U;
    bits = (bits ^ (bits >> 15U)) * 0x85ebca6bU;
    bits ^= bits >> 13U;
  }
  return bits * 0x1p-31 - 1;
}

}  // namespace support
