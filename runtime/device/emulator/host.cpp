// The host's side of the socket: CUDA's functions.
#include <link.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <map>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "device/cuda/driver.hpp"
#include "device/emulator/orders.hpp"
#include "device/host_memory.hpp"

namespace amr::detail::emulated {
namespace {

/// Nothing of the host's lies here, so its every access to the device's memory faults.
constexpr std::uintptr_t first_address = std::uintptr_t{0x2000} << 32U;
constexpr std::size_t page = 65536;
constexpr std::size_t alignment = 256;
/// Orders wait until a result is needed, or until there are this many bytes of them.
constexpr std::size_t longest_queue = 65536;

std::size_t rounded_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

std::uint64_t libraries_loaded() {
  std::uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* first, std::size_t /*size*/, void* result) {
        *static_cast<std::uint64_t*>(result) = first->dlpi_adds;
        return 1;
      },
      &count);
  return count;
}

class Connection {
 public:
  Connection() {
    const char* mebibytes = std::getenv("AMR_EMULATED_MIB");
    free_ = mebibytes != nullptr ? std::strtoull(mebibytes, nullptr, 10) << 20U : available_host_bytes();
    const char* asked_lanes = std::getenv("AMR_EMULATED_LANES");
    lanes = asked_lanes != nullptr && std::string_view(asked_lanes) == "64" ? 64 : 32;
    start();
  }

  [[nodiscard]] std::size_t free_bytes() const { return free_; }
  [[nodiscard]] std::int64_t waits() const { return waits_; }

  cudaError_t order(const Order& order, const void* payload = nullptr) {
    const auto address = reinterpret_cast<std::uintptr_t>(order.address);
    const bool is_constant = order.kind == Order::Kind::write && (address < first_address || address >= next_address_);
    if ((is_constant || order.kind == Order::Kind::launch) && libraries_ != libraries_loaded()) restart();
    if (lasting_error_ != cudaSuccess) return lasting_error_;
    const auto head = std::as_bytes(std::span(&order, 1));
    const std::span body(static_cast<const std::byte*>(payload), payload != nullptr ? order.bytes : 0);
    if (is_constant) constants_[order.address].assign(body.begin(), body.end());
    queue_.insert(queue_.end(), head.begin(), head.end());
    if (queue_.size() + body.size() > longest_queue)
      return note(flush() && send_all(socket_, body.data(), body.size()));
    queue_.insert(queue_.end(), body.begin(), body.end());
    return cudaSuccess;
  }

  cudaError_t read(void* to, const void* from, std::size_t bytes) {
    if (const cudaError_t error = order({Order::Kind::read, const_cast<void*>(from), bytes})) return error;
    ++waits_;
    char end = 0;
    return note(flush() && receive_all(socket_, to, bytes) && receive_all(socket_, &end, 1));
  }

  /// It ends at a gap, and no address is used twice, so that overruns and stale pointers fault.
  cudaError_t allocate(void** memory, std::size_t bytes) {
    if (bytes > free_) return cudaErrorMemoryAllocation;
    const std::size_t used = rounded_up(bytes, alignment);
    const auto system_page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const Mapping mapping{reinterpret_cast<std::byte*>(next_address_),  // NOLINT(performance-no-int-to-ptr)
                          rounded_up(used, system_page), bytes};
    next_address_ += rounded_up(used, page) + page;
    *memory = mapping.first + mapping.size - used;
    mappings_[*memory] = mapping;
    free_ -= bytes;
    return order({Order::Kind::map, mapping.first, mapping.size});
  }

  cudaError_t release(void* memory) {
    const auto entry = mappings_.extract(memory);
    if (entry.empty()) return cudaErrorInvalidValue;
    free_ += entry.mapped().asked;
    return order({Order::Kind::unmap, entry.mapped().first, entry.mapped().size});
  }

 private:
  struct Mapping {
    std::byte* first;
    std::size_t size;
    std::size_t asked;
  };

  void start() {
    libraries_ = libraries_loaded();
    std::array<int, 2> ends{};
    device_ = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
    if (device_ < 0) {
      lasting_error_ = cudaErrorInitializationError;
      return;
    }
    if (device_ == 0) serve(ends[1]);
    close(ends[1]);
    socket_ = ends[0];
  }

  /// The device has only the code that the host had when it forked. So a new one takes over its memory.
  void restart() {
    std::map<void*, std::vector<std::byte>> memory = constants_;
    for (const auto& [address, mapping] : mappings_) {
      memory[mapping.first].resize(mapping.size);
      read(memory[mapping.first].data(), mapping.first, mapping.size);
    }
    if (read(nullptr, nullptr, 0) != cudaSuccess) return;
    waits_ -= std::ssize(mappings_) + 1;
    shutdown(socket_, SHUT_RDWR);
    close(socket_);
    waitpid(device_, nullptr, 0);
    start();
    for (const auto& [address, mapping] : mappings_) order({Order::Kind::map, mapping.first, mapping.size});
    for (const auto& [address, bytes] : memory) order({Order::Kind::write, address, bytes.size()}, bytes.data());
  }

  bool flush() {
    const bool sent = send_all(socket_, queue_.data(), queue_.size());
    queue_.clear();
    return sent;
  }

  cudaError_t note(bool is_alive) {
    if (is_alive) return cudaSuccess;
    int status = 0;
    shutdown(socket_, SHUT_RDWR);
    waitpid(device_, &status, 0);
    const bool faulted = WIFSIGNALED(status) && (WTERMSIG(status) == SIGSEGV || WTERMSIG(status) == SIGBUS);
    return lasting_error_ = faulted ? cudaErrorIllegalAddress : cudaErrorLaunchFailure;
  }

  pid_t device_ = -1;
  int socket_ = -1;
  cudaError_t lasting_error_ = cudaSuccess;
  std::vector<std::byte> queue_;
  std::size_t free_ = 0;
  std::int64_t waits_ = 0;
  std::uintptr_t next_address_ = first_address;
  std::map<void*, Mapping> mappings_;
  std::map<void*, std::vector<std::byte>> constants_;  ///< what was written to variables of the device's code
  std::uint64_t libraries_ = 0;
};

/// The connection, for one thread at a time.
class Locked {
 public:
  Connection* operator->() {
    // Never destroyed, so that static fields may use it to the end. The device ends when the socket closes.
    static auto* const connection = new Connection;
    return connection;
  }

 private:
  static inline constinit std::mutex guard;
  std::lock_guard<std::mutex> lock_{guard};
};

}  // namespace

cudaError_t order_clock(std::int64_t* place) { return Locked()->order({Order::Kind::clock, place}); }

std::int64_t waits_so_far() { return Locked()->waits(); }

cudaError_t amr_emulated_copy(void* to, const void* from, std::size_t bytes, cuda::cudaMemcpyKind kind) {
  if (kind == cuda::cudaMemcpyDeviceToHost) return Locked()->read(to, from, bytes);
  return Locked()->order({Order::Kind::write, to, bytes}, from);
}

}  // namespace amr::detail::emulated

namespace amr::detail::cuda {

using emulated::Locked;
using emulated::Order;

struct Queue {};

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  static Queue only;
  *stream = &only;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments, std::size_t shared_bytes,
                             cudaStream_t stream) {
  const Call& call = *static_cast<const Call*>(kernel);
  if (blocks.x == 0 || threads.x == 0 || threads.x > 1024) return cudaErrorInvalidConfiguration;
  if (stream == nullptr || call.parameter_bytes > cuda::most_parameter_bytes || shared_bytes > cuda::most_shared_bytes)
    return cudaErrorInvalidValue;
  return Locked()->order({.kind = Order::Kind::launch,
                          .bytes = call.parameter_bytes,
                          .call = call,
                          .blocks = blocks,
                          .threads = threads,
                          .shared_bytes = shared_bytes},
                         arguments[0]);
}

cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t /*stream*/) {
  return Locked()->allocate(memory, bytes);
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t /*stream*/) { return Locked()->release(memory); }

cudaError_t cudaMalloc(void** memory, std::size_t bytes) { return Locked()->allocate(memory, bytes); }

cudaError_t cudaFree(void* memory) { return Locked()->release(memory); }

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  *memory = std::malloc(bytes);
  return *memory != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFreeHost(void* memory) {
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t /*stream*/) {
  return Locked()->order({Order::Kind::fill, memory, bytes, value});
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return Locked()->read(nullptr, nullptr, 0); }

cudaError_t cudaGetLastError() { return cudaSuccess; }

const char* cudaGetErrorName(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return "cudaSuccess";
    case cudaErrorInvalidValue:
      return "cudaErrorInvalidValue";
    case cudaErrorMemoryAllocation:
      return "cudaErrorMemoryAllocation";
    case cudaErrorInitializationError:
      return "cudaErrorInitializationError";
    case cudaErrorInvalidConfiguration:
      return "cudaErrorInvalidConfiguration";
    case cudaErrorNotReady:
      return "cudaErrorNotReady";
    case cudaErrorIllegalAddress:
      return "cudaErrorIllegalAddress";
    case cudaErrorLaunchFailure:
      break;
  }
  return "cudaErrorLaunchFailure";
}

const char* cudaGetErrorString(cudaError_t error) {
  if (error == cudaErrorIllegalAddress) return "the emulated device touched memory that is not its own";
  return error == cudaErrorLaunchFailure ? "the emulated device stopped" : "the emulated device refused";
}

Lack open_device() {
  return {cudaStreamSynchronize(nullptr) == cudaSuccess ? "" : "the emulator's process could not be made", false};
}

void use_own_device() {}

bool is_hardware() { return false; }

int warp_lanes() { return static_cast<int>(emulated::lanes); }

WayFacts facts_of(const Code& /*code*/, std::size_t /*shared_bytes*/) { return {}; }

std::size_t available_bytes() { return emulated::Locked()->free_bytes(); }

}  // namespace amr::detail::cuda
