// A row that is moved along itself by a few points, in registers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <amr/detail/cpu/rows.hpp>
#include <amr/detail/cpu/sources.hpp>

namespace amr::detail::cpu {

/// Puts `Count` values, of 8 bytes at most, into the lanes from `First` on, as far as the vector has those. One load
/// repeats them in all lanes, where a list of values would take a shuffle for each.
template <class V, int First, int Count, class S>
typename V::Vector with_lanes(typename V::Vector vector, const S* values) {
  if constexpr (First + Count <= 0 || First >= V::lanes) {
    return vector;
  } else {
    using Word = std::conditional_t<Count * sizeof(S) == 8, std::uint64_t, std::uint32_t>;
    Word word;
    __builtin_memcpy(&word, values, sizeof word);
    // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias
    typedef Word Words __attribute__((vector_size(sizeof vector)));
    const auto repeated = reinterpret_cast<typename V::Vector>(Words{} + word);
    return [&]<int... L>(std::integer_sequence<int, L...>) {
      return __builtin_shufflevector(
          vector, repeated, (L >= First && L < First + Count ? V::lanes + (L / Count * Count) + L - First : L)...);
    }(std::make_integer_sequence<int, V::lanes>{});
  }
}

/// `to[i] = row[i + Dx]`, where `margin` has the `|Dx|` values that lie beyond the row.
template <int Width, int Dx, class S>
void shift_row(const S* row, const S* margin, S* to) {
  using V = Vectors<S, Width>;
  constexpr int lane = Dx & (V::lanes - 1);
  constexpr int outside = Dx < 0 ? -Dx : Dx;
  constexpr int at_a_time = 8 / sizeof(S);
  for_each_constant<0, V::count - 1>([&]<int N>() {
    constexpr int first = N + ((Dx - lane) / V::lanes);
    // A load that straddles two cache lines is cheaper than a shuffle, unless every one does.
    if constexpr (vector_bytes < cache_line && first >= 0 && first + 1 < V::count)
      return V::store(to, N, V::load(row + Dx, N));
    auto vector = [&]<int... L>(std::integer_sequence<int, L...>) {
      return __builtin_shufflevector(V::load(row, std::clamp(first, 0, V::count - 1)),
                                     V::load(row, std::clamp(first + 1, 0, V::count - 1)), (lane + L)...);
    }(std::make_integer_sequence<int, V::lanes>{});
    for_each_constant<0, (outside - 1) / at_a_time>([&]<int Part>() {
      constexpr int done = Part * at_a_time;
      vector = with_lanes<V, (Dx < 0 ? 0 : Width - Dx) + done - (N * V::lanes), std::min(at_a_time, outside - done)>(
          vector, margin + done);
    });
    V::store(to, N, vector);
  });
}

}  // namespace amr::detail::cpu
