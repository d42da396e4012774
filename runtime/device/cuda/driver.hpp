// What differs between a real GPU and the emulator. Each has its own definitions.
#pragma once

#include <cstddef>
#include <string>

namespace amr::detail::cuda {

/// Makes a device ready, or returns what is missing. The ranks on a machine take its devices in turn.
std::string open_device();
/// Makes that device the calling thread's.
void use_own_device();
/// Whether `automatic` may choose it.
bool is_hardware();
/// With what the pool holds unused.
std::size_t available_bytes();

}  // namespace amr::detail::cuda
