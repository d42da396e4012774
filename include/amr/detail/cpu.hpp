// All that generated CPU code needs.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#include <amr/detail/carrier.hpp>
#include <amr/detail/cpu/code.hpp>
#include <amr/detail/cpu/direct.hpp>
#include <amr/detail/cpu/instruction_sets.hpp>
#include <amr/detail/cpu/lanes.hpp>
#include <amr/detail/cpu/particles.hpp>
#include <amr/detail/cpu/row_loop.hpp>
#include <amr/detail/cpu/stage.hpp>
#include <amr/detail/cpu/staged.hpp>
#include <amr/detail/cpu/star.hpp>
#include <amr/detail/cpu/transfers.hpp>
#include <amr/detail/cpu/upper_sides.hpp>
#include <amr/detail/math.hpp>
#include <amr/kernel.hpp>

#ifdef __FAST_MATH__
#error "amrcc's kernels promise exact arithmetic: compile this file without -ffast-math"
#endif

namespace amr::detail::cpu {

/// Arguments cross as bytes, because the host and the kernel each have their own copy of the type.
template <class T>
T argument(const void* bytes) {
  std::array<std::byte, sizeof(T)> copy;
  std::memcpy(copy.data(), bytes, sizeof(T));
  return std::bit_cast<T>(copy);
}

template <template <int> class Cells, int Edge>
inline constexpr CpuVariant variant{Cells<Edge>::run, Cells<Edge>::Shape::size, Cells<Edge>::scratch_bytes};

/// `Fast` is the sum of the edges that have a variant of their own.
template <template <int> class Cells, int Fast = -1, bool Shares = (Fast & (32 | large)) == 32>
inline constexpr std::array variants{variant<Cells, Fast & 4>, variant<Cells, Fast & 8>, variant<Cells, Fast & 16>,
                                     variant<Cells, Shares ? from_32 : Fast & 32>,
                                     variant<Cells, Shares ? from_32 : Fast & large>};
static_assert(any_edge == 0);

}  // namespace amr::detail::cpu
