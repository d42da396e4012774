#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <amr/detail/cpu/rows.hpp>
#include <amr/detail/cpu/tile.hpp>

namespace amr::detail::cpu {

/// With 32 registers, two vectors at a time hide the long chains of dependent operations in a real kernel.
#ifdef __AVX512BW__
inline constexpr int vectors_at_a_time = 2;
#else
inline constexpr int vectors_at_a_time = 1;
#endif

/// The loop over the points of a row, which the C++ compiler vectorises. The kernel's narrowest field has scalars of
/// `ScalarBytes`.
template <int Width, int ScalarBytes>
void row_loop(auto point) {
  constexpr int vectors = Width > 16 ? vectors_at_a_time : 1;
#ifdef __clang__
  // This only overrules the cost model, which refuses short rows. It asserts nothing about dependences.
#pragma clang loop vectorize(enable) unroll(disable) interleave_count(vectors)
  for (int i = 0; i < Width; ++i) point(i);
#else
  if constexpr (Width <= 16) {
    // GCC would unroll a row this short first, and then not vectorise it.
#pragma GCC unroll 1
    for (int i = 0; i < Width; ++i) point(i);
  } else if constexpr (vectors == 2 && ScalarBytes == sizeof(float)) {
    // GCC has no pragma for it, but takes as many points as fill one vector of the loop's narrowest type.
    alignas(cache_line) std::array<std::int16_t, Width> pace;
    for (int i = 0; i < Width; ++i) {
      point(i);
      pace[i] = 1;
    }
    asm volatile("" : : "m"(pace));
  } else {
    for (int i = 0; i < Width; ++i) point(i);
  }
#endif
}

/// The same for row `j` of a tile, while the fields prefetch the rows to come. A core has room for about a dozen
/// requests and stalls at the next, so a long row of many fields makes them a cache line at a time, between its
/// vectors.
template <int ScalarBytes, class Shape>
void tile_row_loop(const Tile<Shape>& tile, [[maybe_unused]] int j, [[maybe_unused]] int k, auto point,
                   const auto&... fields) {
  constexpr int piece = Shape::has_many_streams ? std::min<int>(Shape::width, cache_line / ScalarBytes) : Shape::width;
  int width = Shape::width;
  // GCC would unroll two pieces whatever a pragma says, and a large kernel then overflows the cache of instructions.
  if constexpr (piece < Shape::width) asm("" : "+r"(width));
  for (int first = 0; first < width; first += piece) {
    if (tile.caching != Caching::inside) (fields.template ask_ahead<piece>(first, j, k), ...);
    row_loop<piece, ScalarBytes>([&](int i) { point(first + i); });
  }
}

}  // namespace amr::detail::cpu
