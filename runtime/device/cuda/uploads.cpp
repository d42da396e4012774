#include "device/cuda/uploads.hpp"

#include <algorithm>
#include <cstring>

#include "device/counters.hpp"
#include "device/cuda/graphs.hpp"
#include "device/cuda/kernels.hpp"

namespace amr::detail::cuda {
namespace {

constexpr std::size_t least_pinned_bytes = std::size_t{4} << 20;
/// For one thread block.
constexpr std::size_t most_piece_bytes = 16384;

}  // namespace

void Uploads::add(std::byte* to, std::span<const std::byte> host) {
  waiting_[to].assign(host.begin(), host.end());
  bytes_ += host.size();
}

void Uploads::drop(std::byte* to) {
  if (const auto dropped = waiting_.extract(to)) bytes_ -= dropped.mapped().size();
}

std::byte* Uploads::reserve_pinned(std::size_t bytes, cudaStream_t stream) {
  if (pinned_used_ > 0 && pinned_used_ + bytes > pinned_bytes_) {
    count(&CudaCounters::synchronizations);
    check(cudaStreamSynchronize(stream), "waiting for the device");
    note_arrival();
  }
  if (bytes > pinned_bytes_) {
    // The plans of the next launches follow those of a regrid.
    const std::size_t room = std::max(least_pinned_bytes, 3 * bytes);
    pinned_ = allocate_pinned(room);
    pinned_bytes_ = room;
  }
  return pinned_.get() + std::exchange(pinned_used_, pinned_used_ + bytes);
}

void Uploads::send(cudaStream_t stream) {
  if (waiting_.empty()) return;
  const auto padded = [](std::size_t bytes) {
    return (bytes + sizeof(Piece::Word) - 1) / sizeof(Piece::Word) * sizeof(Piece::Word);
  };
  std::vector<Piece> pieces;
  std::size_t end = 0;
  for (const auto& [to, bytes] : waiting_) {
    for (std::size_t first = 0; first < bytes.size(); first += most_piece_bytes)
      pieces.push_back({to + first, end + first, std::min(most_piece_bytes, bytes.size() - first)});
    end += padded(bytes.size());
  }
  const std::size_t total = end + padded(std::span(pieces).size_bytes());
  std::byte* packed = reserve_pinned(total, stream);
  for (std::size_t first = 0; const auto& [to, bytes] : waiting_)
    std::ranges::copy(bytes, packed + std::exchange(first, first + padded(bytes.size())));
  std::memcpy(packed + end, pieces.data(), std::span(pieces).size_bytes());

  count(&CudaCounters::copies_to_device);
  const auto copy = [&](std::byte* to, std::size_t bytes) {
    check(cudaMemcpyAsync(to, packed, bytes, cudaMemcpyHostToDevice, stream), "copying to the device");
  };
  if (waiting_.size() == 1) {
    copy(waiting_.begin()->first, bytes_);
  } else {
    const Buffer arrived = allocate(total);
    copy(arrived.get(), total);
    const Scattering work{arrived.get(), reinterpret_cast<const Piece*>(arrived.get() + end)};
    call_of(scattering, {std::ssize(pieces), small_kernel_threads}, &work, "a copy of plans").launch(stream);
  }
  waiting_.clear();
  bytes_ = 0;
}

}  // namespace amr::detail::cuda
