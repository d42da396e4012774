// What differs between CUDA, HIP, OpenMP and the emulator. Each has its own definitions.
#pragma once

#include <cstddef>
#include <string>

#include <amr/detail/cuda/work.hpp>

#include "device/device.hpp"

namespace amr::detail::cuda {

struct Lack {
  std::string text;  ///< empty if the device is ready
  bool has_gpu = true;
};

/// Makes a device ready, or returns what is missing. The ranks on a machine take its devices in turn.
Lack open_device();
/// Makes that device the calling thread's.
void use_own_device();
/// Whether `automatic` may choose it.
bool is_hardware();
int warp_lanes();
/// With what the pool holds unused.
std::size_t available_bytes();
/// All but the name of the way.
WayFacts facts_of(const Code& code, std::size_t shared_bytes);

}  // namespace amr::detail::cuda
