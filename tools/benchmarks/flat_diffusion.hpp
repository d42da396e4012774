#pragma once

#include <cstdint>
#include <vector>

#include "flat_array.hpp"
#include "race.hpp"

namespace bench {

/// `seven_point`, `long_star` and `full_box`.
enum class Scheme : std::uint8_t { seven, far, round };

template <Scheme S, int N>
using Cube = FlatArray<double, 3, N, S == Scheme::far ? 4 : 1>;

/// Streaming stores pass the caches, and so spare the read of what they overwrite.
enum class Stores : std::uint8_t { plain, streaming };

template <Scheme S, int N>
struct FlatDiffusion {
  /// Ways to take one step, in tiles of rows that march along z. They leave the ghost cells alone.
  [[nodiscard]] std::vector<Contestant> tunings(Stores stores) const;

  Cube<S, N> u;
  Cube<S, N> next;
};

}  // namespace bench
