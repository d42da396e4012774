#include "device/cuda/calls.hpp"
#include "device/cuda/driver.hpp"
#include "device/cuda/gpu.hpp"
#include "device/cuda/stream.hpp"

namespace amr::detail {

Buffer Gpu::allocate(std::size_t bytes) {
  Buffer buffer = cuda::allocate(bytes);
  cuda::zero(buffer.get(), bytes);
  return buffer;
}

Mailbox Gpu::allocate_mailbox(std::size_t bytes, bool mpi_reaches_device) {
  if (mpi_reaches_device) return {cuda::allocate_outside_pool(bytes)};
  return {cuda::allocate(bytes), cuda::allocate_pinned(bytes)};
}

std::size_t Gpu::available_bytes() { return cuda::available_bytes(); }

Buffer Gpu::mirror(std::span<const std::byte> host) { return cuda::upload(host); }

Buffer Gpu::mirror_to_fetch(std::span<std::byte> host) { return cuda::allocate(host.size()); }

void Gpu::refresh(const Buffer& mirror, std::span<const std::byte> host) { cuda::send_to_device(mirror.get(), host); }

void Gpu::fetch(const void* from, std::span<std::byte> host) { cuda::copy_to_host(from, host); }

void Gpu::store(void* to, std::span<const std::byte> host) { cuda::copy_to_device(to, host); }

void Gpu::synchronize() { cuda::synchronize(); }

void Gpu::open_chain(const ChainOptions& /*options*/) { cuda::Stream::Locked()->open_chain(); }

void Gpu::close_chain() { cuda::Stream::Locked()->close_chain(); }

std::byte* Gpu::Workspace::reserve(std::size_t bytes) {
  if (bytes > bytes_) {
    bytes_ = 0;
    buffer_.reset();
    buffer_ = cuda::allocate(bytes);
    bytes_ = bytes;
  }
  return buffer_.get();
}

}  // namespace amr::detail
