// The product on a GPU beside flat CUDA kernels. Each race prints the lines that tools/bundle/run puts in its table.
#pragma once

#include <span>

#include "gpu/laps.hpp"

namespace bench::gpu {

void copy_bandwidth(const Effort& effort);

// Each runs once for each edge of the blocks.
void seven_point_in_float(const Effort& effort, std::span<const int> edges);
void seven_point_in_double(const Effort& effort, std::span<const int> edges);
void box(const Effort& effort, std::span<const int> edges);
void star(const Effort& effort, std::span<const int> edges);

void uniform_dendrite(const Effort& effort);
/// From a seed in a corner until the melt is spent, with its tags and regrids.
void adaptive_dendrite(const Effort& effort);

}  // namespace bench::gpu
