// What device code takes from CUDA, for a host compiler. The emulator in the runtime implements it.
#pragma once

#include <cstddef>
#include <cstdint>

#include <amr/detail/cuda/stand_in.hpp>

namespace amr::detail::emulated {

struct Seat {
  unsigned block = 0;
  unsigned index = 0;
  unsigned count = 0;
};

// These are not inline, since a library of kernels that Python loads would get copies of its own.
extern Seat seat;       ///< the thread that is running
extern unsigned lanes;  ///< of a warp, as the environment variable AMR_EMULATED_LANES sets them
extern bool is_device;  ///< whether this process is the device

// These have plain names so that tests can take them out at link time.
extern "C" void amr_emulated_barrier();
extern "C" cuda::cudaError_t amr_emulated_copy(void* to, const void* from, std::size_t bytes,
                                               cuda::cudaMemcpyKind kind);

/// As much as the launch asked for. A gap follows it, and each thread block finds it full of NaNs.
std::byte* shared_memory();
/// Waits for the whole warp, and returns the bits that `lane` gave.
std::uint64_t exchange(std::uint64_t bits, unsigned lane);

}  // namespace amr::detail::emulated
