// What an amr::In reads through, in CUDA source.
#pragma once

#include <amr/detail/anywhere.hpp>
#include <amr/detail/element.hpp>
#include <amr/detail/geometry.hpp>

namespace amr::detail::cuda {

/// A reader without its type. Once all that receives the window is inlined, `fetch` is a constant and is inlined too.
template <class T>
struct Window {
  const void* reader;
  T (*fetch)(const void* reader, int x, int y, int z);
  int x = 0;
  int y = 0;
  int z = 0;

  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr Window shifted(int dx, int dy, int dz) const {
    return {reader, fetch, x + dx, y + dy, z + dz};
  }
  [[nodiscard]] AMR_DETAIL_ANYWHERE constexpr T read() const { return fetch(reader, x, y, z); }
};

}  // namespace amr::detail::cuda
