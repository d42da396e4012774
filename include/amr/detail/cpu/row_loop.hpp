#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <amr/detail/cpu/rows.hpp>

namespace amr::detail::cpu {

/// The loop over the points of a row or of a piece, which the C++ compiler vectorises. The kernel's narrowest field has
/// scalars of `ScalarBytes`. A light kernel is unrolled, so that its results stay in registers.
template <int Width, int ScalarBytes, bool IsLight = false>
void row_loop(auto point) {
  constexpr int vectors = Width > 16 ? vectors_at_a_time : 1;
#ifdef __clang__
  // This only overrules the cost model, which refuses short rows. It asserts nothing about dependences.
#pragma clang loop vectorize(enable) unroll(disable) interleave_count(vectors)
  for (int i = 0; i < Width; ++i) point(i);
#else
  // GCC would unroll a short row first, and then not vectorise it. These counts allow it only afterwards.
  if constexpr (IsLight && Width > 4 && Width <= 16) {
#pragma GCC unroll 4
    for (int i = 0; i < Width; ++i) point(i);
  } else if constexpr (Width <= 16) {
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

/// Moves on to the next piece of a row, if there is one. GCC must not know the end: it would unroll two pieces whatever
/// a pragma says, and a large kernel then overflows the cache of instructions.
template <class Shape>
bool next_piece(std::ptrdiff_t& first) {
  if constexpr (Shape::piece == Shape::width) return false;
  std::ptrdiff_t end = Shape::width;
  asm("" : "+r"(end));
  return (first += Shape::piece) != end;
}

}  // namespace amr::detail::cpu
