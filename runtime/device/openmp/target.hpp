// What needs a target region, and so the compiler of device code.
#pragma once

#include <cstddef>

namespace amr::detail::cuda {

/// Whether the build's target is no CPU.
extern const bool offloads_to_gpu;

void fill_on_device(void* memory, int value, std::size_t bytes, int device);

}  // namespace amr::detail::cuda
