// The device's side of the socket.
#include <stdio_ext.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>

#include <amr/detail/cuda/work.hpp>

#include <amr/detail/float_mode.hpp>
#include "device/emulator/orders.hpp"

namespace amr::detail::emulated {
namespace {

template <class Byte, class Move>
bool move_all(Byte* bytes, std::size_t count, Move move) {
  while (count > 0) {
    const ssize_t moved = move(bytes, count);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes += moved;
    count -= moved;
  }
  return true;
}

bool obey(const Order& order, int socket) {
  alignas(256) static std::array<std::byte, cuda::most_parameter_bytes> parameters;
  switch (order.kind) {
    case Order::Kind::map:
      if (mmap(order.address, order.bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE,
               -1, 0) != order.address)
        return false;
      // Memory that was never written reads as NaN, or as -1.
      std::memset(order.address, 0xff, order.bytes);
      return true;
    case Order::Kind::unmap:
      return munmap(order.address, order.bytes) == 0;
    case Order::Kind::fill:
      std::memset(order.address, order.value, order.bytes);
      return true;
    case Order::Kind::write:
      return receive_all(socket, order.address, order.bytes);
    case Order::Kind::read:
      std::fflush(stdout);
      return send_all(socket, order.address, order.bytes) && send_all(socket, "", 1);
    case Order::Kind::clock:
      *static_cast<std::int64_t*>(order.address) =
          std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
      return true;
    case Order::Kind::launch:
      if (!receive_all(socket, parameters.data(), order.bytes)) return false;
      run_grid(order, parameters.data());
      return true;
  }
  return false;
}

}  // namespace

bool send_all(int socket, const void* bytes, std::size_t count) {
  return move_all(static_cast<const char*>(bytes), count,
                  [&](const char* part, std::size_t size) { return send(socket, part, size, MSG_NOSIGNAL); });
}

bool receive_all(int socket, void* bytes, std::size_t count) {
  return move_all(static_cast<char*>(bytes), count,
                  [&](char* part, std::size_t size) { return recv(socket, part, size, 0); });
}

void serve(int socket) {
  is_device = true;
  // Kernels may print, but the host's unwritten output and its other files are not the device's.
  __fpurge(stdout);
  constexpr int own = STDERR_FILENO + 1;
  dup2(socket, own);
  closefrom(own + 1);

  const KernelFloatMode mode;
  Order order{};
  while (receive_all(own, &order, sizeof order) && obey(order, own)) {
  }
  _exit(0);
}

}  // namespace amr::detail::emulated
