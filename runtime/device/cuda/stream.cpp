#include "device/cuda/stream.hpp"

#include <utility>

#include "device/counters.hpp"
#include "device/cuda/calls.hpp"
#include "device/cuda/driver.hpp"

namespace amr::detail::cuda {
namespace {

/// The device idles while the host gathers launches, so a long chain goes in parts.
constexpr std::size_t most_held_launches = 256;

}  // namespace

Stream* Stream::Locked::operator->() const {
  use_own_device();
  // Never destroyed, so that static fields may use it to the end.
  static auto* const only = new Stream;
  return only;
}

Stream::Stream() { check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking), "making a stream"); }

cudaStream_t Stream::after_launches() {
  if (!held_.empty()) graphs_.run(std::exchange(held_, {}), handle_);
  for (std::byte* memory : std::exchange(freed_, {})) free(memory);
  return handle_;
}

cudaStream_t Stream::after_all() {
  uploads_.send(handle_);
  return after_launches();
}

void Stream::launch(KernelCall call) {
  uploads_.send(handle_);
  if (chains_ == 0) return call.launch(handle_);
  held_.push_back(std::move(call));
  if (held_.size() == most_held_launches) after_launches();
}

void Stream::close_chain() {
  --chains_;
  after_launches();
}

// A failure to free is one that the next call reports, or comes after CUDA has shut down.
void Stream::free(std::byte* memory) noexcept {
  uploads_.drop(memory);
  if (held_.empty())
    cudaFreeAsync(memory, handle_);
  else
    freed_.push_back(memory);
}

void Stream::wait() {
  count(&CudaCounters::synchronizations);
  check(cudaStreamSynchronize(after_launches()), "waiting for the device");
  uploads_.note_arrival();
}

}  // namespace amr::detail::cuda
