// Random numbers for point functions.
#pragma once

#include <array>
#include <cstdint>

#include <amr/kernel.hpp>

namespace amr::app {

namespace detail {

AMR_DETAIL_ANYWHERE constexpr std::uint32_t mixed(std::uint32_t bits, int part) {
  bits = (bits ^ static_cast<std::uint32_t>(part)) * 0x9e3779b1U + 0x7f4a7c15U;
  bits = (bits ^ (bits >> 15U)) * 0x85ebca6bU;
  return bits ^ (bits >> 13U);
}

}  // namespace detail

/// Uniform from -1 to 1. It is a hash of the key, so the number of threads and ranks does not change it.
AMR_DETAIL_ANYWHERE constexpr double noise_at(std::array<int, 4> key) {
  using detail::mixed;
  return (mixed(mixed(mixed(mixed(0, key[0]), key[1]), key[2]), key[3]) * 0x1p-31) - 1;
}

}  // namespace amr::app
