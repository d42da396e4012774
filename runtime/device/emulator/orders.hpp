// The emulated device is a process of its own. Neither side can touch the other's memory, a fault in a kernel reaches
// the host as an error, and launches are asynchronous. The host sends it these orders through a socket.
#pragma once

#include <cstddef>
#include <cstdint>

#include <amr/detail/cuda/emulated.hpp>

namespace amr::detail::emulated {

using cuda::Call;
using cuda::cudaError_t;
using cuda::dim3;
using enum cuda::cudaError_t;

struct Order {
  enum class Kind : std::uint8_t {
    map,
    unmap,
    fill,
    write,   ///< the bytes follow
    read,    ///< answered by the bytes, and then one more
    launch,  ///< the parameters follow
    clock,   ///< stores the time, in nanoseconds
  };

  Kind kind;
  void* address = nullptr;
  std::size_t bytes = 0;
  int value = 0;
  Call call{};
  dim3 blocks{};
  dim3 threads{};
  std::size_t shared_bytes = 0;
};

/// Has the device store its time at `place`.
cudaError_t order_clock(std::int64_t* place);
/// How often the host has waited for the device.
std::int64_t waits_so_far();

/// These return false if the other side has gone.
bool send_all(int socket, const void* bytes, std::size_t count);
bool receive_all(int socket, void* bytes, std::size_t count);

/// Turns a newly forked process into the device, until the socket closes.
[[noreturn]] void serve(int socket);

/// Runs thread blocks and their threads in a shuffled order. Each thread runs on until a barrier or a shuffle stops it.
void run_grid(const Order& launch, const void* parameters);

}  // namespace amr::detail::emulated
