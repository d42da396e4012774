// Moves whole rows, in the widest vectors that the CPU has.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace amr::detail::cpu {

inline constexpr std::size_t cache_line = 64;

#if defined(__AVX512F__)
inline constexpr std::size_t vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr std::size_t vector_bytes = 32;
#else
inline constexpr std::size_t vector_bytes = 16;
#endif

/// With 32 registers, two vectors at a time hide the long chains of dependent operations in a real kernel.
#ifdef __AVX512BW__
inline constexpr int vectors_at_a_time = 2;
#else
inline constexpr int vectors_at_a_time = 1;
#endif

/// The vectors that a row of `Width` values is made of.
template <class S, int Width>
struct Vectors {
  static constexpr int lanes = std::min<int>(vector_bytes / sizeof(S), Width);
  static constexpr int count = Width / lanes;
  // NOLINTNEXTLINE(modernize-use-using): GCC drops these attributes from a dependent alias
  typedef S Vector __attribute__((vector_size(lanes * sizeof(S)), aligned(alignof(S))));

  static Vector load(const S* row, int number) { return *reinterpret_cast<const Vector*>(row + (number * lanes)); }
  static void store(S* row, int number, Vector value) { *reinterpret_cast<Vector*>(row + (number * lanes)) = value; }
};

/// A call of memcpy may use narrower stores, from which the kernel's wide loads cannot be forwarded.
template <int Width, class S>
void copy_row(const S* from, S* to) {
  using V = Vectors<S, Width>;
#pragma GCC unroll 32
  for (int number = 0; number < V::count; ++number) V::store(to, number, V::load(from, number));
}

#ifdef __AVX__
/// With inline assembly, GCC would no longer know that any local array is apart from the fields.
template <class Vector>
void stream(void* to, Vector value) {
#ifdef __clang__
  // NOLINTNEXTLINE(modernize-use-using)
  typedef float Aligned __attribute__((vector_size(sizeof value)));
  __builtin_nontemporal_store(reinterpret_cast<Aligned>(value), static_cast<Aligned*>(to));
#else
  const auto floats = reinterpret_cast<typename Vectors<float, sizeof(Vector) / sizeof(float)>::Vector>(value);
  if constexpr (sizeof value == 16) __builtin_ia32_movntps(static_cast<float*>(to), floats);
  if constexpr (sizeof value == 32) __builtin_ia32_movntps256(static_cast<float*>(to), floats);
#ifdef __AVX512F__
  if constexpr (sizeof value == 64) __builtin_ia32_movntps512(static_cast<float*>(to), floats);
#endif
#endif
}
#endif

/// The same as `copy_row`, with non-temporal stores if it `streams`. They need a fence before another thread reads
/// them.
template <int Width, class S>
void store_row(const S* from, S* to, [[maybe_unused]] bool streams) {
  using V = Vectors<S, Width>;
  // Loaded before the branch, so that a row which is still in registers needs no memory.
  typename V::Vector vectors[V::count];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 32
  for (int number = 0; number < V::count; ++number) vectors[number] = V::load(from, number);
#ifdef __AVX__
  if (streams) {
#pragma GCC unroll 32
    for (int number = 0; number < V::count; ++number) stream(to + (number * V::lanes), vectors[number]);
    return;
  }
#endif
#pragma GCC unroll 32
  for (int number = 0; number < V::count; ++number) V::store(to, number, vectors[number]);
}

/// In values, between places that may lie in different arrays.
template <class S>
std::ptrdiff_t distance(const S* from, const S* to) {
  return (reinterpret_cast<std::intptr_t>(to) - reinterpret_cast<std::intptr_t>(from)) / std::ptrdiff_t{sizeof(S)};
}

/// A place that need not exist.
template <class S>
const S* beyond(const S* row, std::ptrdiff_t values) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const S*>(reinterpret_cast<std::uintptr_t>(row) + (values * sizeof(S)));
}

/// Asks for `Width` values that lie `ahead` of `row`. They need not exist.
template <int Width, class S>
void prefetch(const S* row, std::ptrdiff_t ahead) {
  asm volatile("");  // or GCC takes a function that only prefetches to have no effect, and drops its calls
#pragma GCC unroll 32
  for (int i = 0; i < Width; i += cache_line / sizeof(S)) __builtin_prefetch(beyond(row, ahead + i));
}

}  // namespace amr::detail::cpu
