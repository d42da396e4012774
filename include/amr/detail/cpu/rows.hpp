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

/// A call of memcpy may use narrower stores, from which the kernel's wide loads cannot be forwarded.
template <int Width, class S>
void copy_row(const S* from, S* to) {
  constexpr std::size_t bytes = std::min(vector_bytes, Width * sizeof(S));
  // NOLINTNEXTLINE(modernize-use-using): GCC drops these attributes from a dependent alias
  typedef S Vector __attribute__((vector_size(bytes), aligned(alignof(S))));
#pragma GCC unroll 32
  for (std::size_t i = 0; i < Width; i += bytes / sizeof(S))
    *reinterpret_cast<Vector*>(to + i) = *reinterpret_cast<const Vector*>(from + i);
}

/// Asks for `Width` values that lie `ahead` of `row`. They need not exist.
template <int Width, class S>
void prefetch(const S* row, std::ptrdiff_t ahead) {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(row) + (ahead * sizeof(S));
#pragma GCC unroll 8
  for (std::size_t byte = 0; byte < Width * sizeof(S); byte += cache_line)
    __builtin_prefetch(reinterpret_cast<const void*>(address + byte));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace amr::detail::cpu
