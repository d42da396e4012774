// What device code takes from CUDA, for a host compiler. The emulator in the runtime implements it.
#pragma once

#include <cstddef>
#include <cstdint>

#include <amr/detail/cuda/stand_in.hpp>

namespace amr::detail::emulated {

/// The thread that is running.
inline struct Seat {
  unsigned block = 0;
  unsigned index = 0;
  unsigned count = 0;
} seat;
/// Of a warp. The environment variable AMR_EMULATED_LANES sets them.
inline unsigned lanes = 32;
/// Whether this process is the device.
inline bool is_device = false;

// These have plain names so that tests can take them out at link time.
extern "C" void amr_emulated_barrier();
extern "C" cuda::cudaError_t amr_emulated_copy(void* to, const void* from, std::size_t bytes,
                                               cuda::cudaMemcpyKind kind);

/// As much as the launch asked for. A gap follows it, and each thread block finds it full of NaNs.
std::byte* shared_memory();
/// Waits for the whole warp, and returns the bits that `lane` gave.
std::uint64_t exchange(std::uint64_t bits, unsigned lane);

}  // namespace amr::detail::emulated
