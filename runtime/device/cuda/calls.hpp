// Every request to the GPU goes through here, where it is checked and counted.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <amr/detail/cuda/work.hpp>

#include "device/device.hpp"

namespace amr::detail::cuda {

/// Turns a cudaError_t into an amr::Error. `doing` finishes the sentence "… while".
void check(int status, std::string_view doing);

/// From the pool, and not zeroed. Throws OutOfMemory.
Buffer allocate(std::size_t bytes);
/// New memory of the pool, which will hold these bytes by the next launch. The host does not wait.
Buffer upload(std::span<const std::byte> host);
/// A CUDA-aware MPI cannot share the pool's memory with other processes.
Buffer allocate_outside_pool(std::size_t bytes);
/// On the host.
Buffer allocate_pinned(std::size_t bytes);
void zero(void* memory, std::size_t bytes);
void copy_to_device(void* to, std::span<const std::byte> host);
/// The same through the parameters of launches, for which the host never waits.
void send_to_device(void* to, std::span<const std::byte> host);
void copy_to_host(const void* from, std::span<std::byte> host);
void synchronize();

struct Grid {
  std::int64_t thread_blocks;
  int threads;
  std::size_t shared_bytes = 0;

  friend bool operator==(const Grid&, const Grid&) = default;
};
void launch(const Code& code, const Grid& grid, const void* parameters, const char* name);

/// Makes a point function ready to launch, or says why it cannot be. `entry` is null if it was built without CUDA.
void prepare(const Entry* entry, const char* name);

}  // namespace amr::detail::cuda
