#pragma once

#include <cstdint>

#include "flat_array.hpp"
#include "kernels.amr.hpp"  // the dendrite's

namespace bench {

inline constexpr int square_edge = 2048;
using Square = FlatArray<float, 2, square_edge>;

struct Melt {
  Square phi;
  Square u;
};

/// With and without prefetching, and one or two vectors at a time.
inline constexpr int dendrite_tunings = 4;

/// One step between insulating boundaries, whose ghost cells it sets in `next`.
void flat_grow(const Melt& now, const Melt& next, const dendrite::Model& model, double spacing, std::uint32_t step,
               int tuning);

}  // namespace bench
