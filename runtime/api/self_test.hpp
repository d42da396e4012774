// Tries a GPU against the CPU, before `automatic` trusts it with a user's run.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include <amr/detail/kernel_info.hpp>

#include "device/device.hpp"

namespace amr::detail {

/// Returns what went wrong, or nothing. It needs no other rank.
std::string self_test(Backend& gpu);

namespace trial {

inline constexpr Read around{0, 1, {{-1, -1, -1}, {1, 1, 1}, (1U << direction_count) - 1 - (1U << own_direction)}};

/// It reads across faces, an edge and a corner. `u(x, y, z)` gives the field at an offset.
AMR_DETAIL_ANYWHERE constexpr double stencil(auto u) {
  return (0.3 * u(-1, 0, 0)) + (0.2 * u(0, 1, 0)) - (0.7 * u(0, 0, 1)) + (u(1, -1, 0) * u(-1, 1, -1)) + u(0, 0, 0);
}

/// Writes that to its second field, and sums the summands.
extern const cuda::Kernel kernel;
/// Every bit of the value counts in it, and its sum is exact.
AMR_DETAIL_ANYWHERE constexpr std::int64_t summand(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return static_cast<std::int64_t>((bits >> 32) + (bits & 0xffffffff));
}

}  // namespace trial
}  // namespace amr::detail
