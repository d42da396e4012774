#include "comm/mpi_ring.hpp"

#include <mutex>
#include <thread>

namespace amr::detail {
namespace {

constexpr int note_tag = 32767;

struct Rings {
  std::recursive_mutex guard;
  std::vector<std::shared_ptr<Ring>> unfreed;
};

/// Never destroyed, since MPI may end after static objects do.
Rings& all_rings() {
  static auto* const rings = new Rings;
  return *rings;
}

}  // namespace

std::shared_ptr<Ring> Ring::open(MPI_Comm communicator) {
  auto ring = std::make_shared<Ring>();
  MPI_Comm_dup(communicator, &ring->handle_);
  MPI_Comm_set_errhandler(ring->handle_, MPI_ERRORS_ARE_FATAL);
  const std::lock_guard lock(all_rings().guard);
  std::erase_if(all_rings().unfreed, [](const auto& other) { return other->try_to_free(); });
  return all_rings().unfreed.emplace_back(std::move(ring));
}

void Ring::finish_all() {
  const std::lock_guard lock(all_rings().guard);
  for (const auto& ring : all_rings().unfreed) ring->close();
  for (; !all_rings().unfreed.empty(); std::this_thread::yield())
    std::erase_if(all_rings().unfreed, [](const auto& ring) { return ring->try_to_free(); });
}

void Ring::send(std::span<const std::byte> note, std::span<MPI_Request> requests) const {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(handle_, &rank);
  MPI_Comm_size(handle_, &size);
  for (const int side : {0, 1})
    MPI_Isend(note.data(), static_cast<int>(note.size()), MPI_BYTE, (rank + size + (2 * side) - 1) % size, note_tag,
              handle_, &requests[side]);
}

bool Ring::tell(std::span<const std::byte> note) {
  int has_left = 0;
  MPI_Testall(2, requests_.data(), &has_left, MPI_STATUSES_IGNORE);
  if (has_left == 0) return false;
  told_.assign(note.begin(), note.end());
  send(told_, requests_);
  return true;
}

std::optional<int> Ring::hear(std::span<std::byte> note) {
  int has_come = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, note_tag, handle_, &has_come, &status);
  if (has_come == 0) return std::nullopt;
  MPI_Recv(note.data(), static_cast<int>(note.size()), MPI_BYTE, status.MPI_SOURCE, note_tag, handle_, &status);
  int bytes = 0;
  MPI_Get_count(&status, MPI_BYTE, &bytes);
  if (bytes > 0) return status.MPI_SOURCE;
  ++ends_heard_;
  return hear(note);
}

void Ring::close() {
  const std::lock_guard lock(all_rings().guard);
  if (!is_closed_) send({}, std::span(requests_).last(2));
  is_closed_ = true;
}

bool Ring::try_to_free() {
  if (!is_closed_) return false;
  std::vector<std::byte> ignored(longest_note);
  while (hear(ignored)) {
  }
  int have_left = 0;
  MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &have_left, MPI_STATUSES_IGNORE);
  if (have_left == 0 || ends_heard_ < 2) return false;
  MPI_Comm_free(&handle_);
  return true;
}

}  // namespace amr::detail
