#include "comm/mpi_comm.hpp"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <thread>

#include "comm/mpi_file.hpp"
#include "device/device.hpp"
#include "fail.hpp"

namespace amr::detail {
namespace {

// MPI promises tags up to 32767.
constexpr int exchange_tags = 32749;
constexpr int abort_tag = 32765;
constexpr int parcel_tag = 32766;

/// MPI counts in an int.
constexpr std::size_t largest_transfer = std::size_t{1} << 28;
constexpr std::chrono::milliseconds patience{500};
/// For the other ranks to meet the same error.
constexpr std::chrono::seconds patience_after_error{2};

int rank_in(MPI_Comm communicator) {
  int rank = 0;
  MPI_Comm_rank(communicator, &rank);
  return rank;
}

int size_of(MPI_Comm communicator) {
  int size = 0;
  MPI_Comm_size(communicator, &size);
  return size;
}

bool is_finalized() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  return finalized != 0;
}

bool are_done(std::span<MPI_Request> requests) {
  int done = 0;
  MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
  return done != 0;
}

template <class Visit>
void for_each_transfer(std::span<std::byte> bytes, Visit visit) {
  for (std::size_t first = 0; first < bytes.size(); first += largest_transfer)
    visit(&bytes[first], static_cast<int>(std::min(largest_transfer, bytes.size() - first)));
}

}  // namespace

MpiComm::MpiComm(MPI_Comm communicator)
    : Comm(rank_in(communicator), size_of(communicator)),
      ring_(Ring::open(communicator)),
      handle_(ring_->communicator()) {
  static_assert(sizeof(Position) <= Ring::longest_note);
  MPI_Type_contiguous(message_unit, MPI_BYTE, &unit_);
  MPI_Type_commit(&unit_);
}

MpiComm::~MpiComm() {
  if (is_finalized()) return;
  MPI_Type_free(&unit_);
  ring_->close();
}

void MpiComm::record(const char* name, std::uint64_t signature) {
  if (is_finalized()) fail(name, ": the mesh is shared among ranks, but MPI has been finalized");
  const std::uint64_t history = Signature(call(call_).history, signature).value();
  calls_[++call_ % calls_.size()] = {history, name};
}

void MpiComm::finish(std::span<MpiComm* const> comms) {
  is_in_subcycle = false;  // a step may have called exit
  for (MpiComm* comm : comms) comm->begin("the end of the program");
  for (MpiComm* comm : comms) {
    comm->also_heard_ = comms;
    comm->agree();
    comm->also_heard_ = {};
  }
  Ring::finish_all();
}

void MpiComm::abort(const std::string& message) {
  print_and_abort(text("error on rank ", rank(), " of ", size(), ": ", message));
}

void MpiComm::print_and_abort(const std::string& line) {
  std::fflush(stdout);
  // Returns whether a rank below `end` has said, within that time, that it will print.
  const auto is_told = [&](int milliseconds, int end) {
    for (int tries = 0; tries < milliseconds; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      int has_come = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, abort_tag, handle_, &has_come, &status);
      if (has_come == 0) continue;
      if (status.MPI_SOURCE < end) return true;
      MPI_Recv(nullptr, 0, MPI_BYTE, status.MPI_SOURCE, abort_tag, handle_, MPI_STATUS_IGNORE);
    }
    return false;
  };
  // Ranks take turns, and of two that speak at once the higher yields.
  std::vector<MPI_Request> notices(size(), MPI_REQUEST_NULL);
  bool yields = is_told(20 * std::min(rank() + 1, 20), size());
  for (int other = 0; !yields && other < size(); ++other)
    if (other != rank()) MPI_Isend(nullptr, 0, MPI_BYTE, other, abort_tag, handle_, &notices[other]);
  yields = yields || is_told(200, rank());
  if (yields) std::this_thread::sleep_for(2 * patience_after_error);
  // A rank that yields gets here only if the other has failed to end the job.
  std::fprintf(stderr, "%s\n", line.c_str());
  MPI_Abort(handle_, EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

void MpiComm::exit_with_error(const std::string& line) {
  begin("an error", line);
  last_words_ = line;
  agree();
  last_words_.reset();
  if (rank() == 0) std::fprintf(stderr, "%s\n", line.c_str());
  MPI_Finalize();
  std::exit(EXIT_FAILURE);
}

std::unique_ptr<CommFile> MpiComm::open(const std::string& path) { return std::make_unique<MpiFile>(handle_, path); }

int MpiComm::agree(bool has_failed) {
  // Some libraries take the maximum of unsigned numbers as if they were signed.
  const auto history = static_cast<std::int64_t>(call(call_).history);
  std::array<std::int64_t, 3> greatest{history, ~history, has_failed ? -rank() : -size()};
  std::vector<MPI_Request> request(1);
  MPI_Iallreduce(MPI_IN_PLACE, greatest.data(), greatest.size(), MPI_INT64_T, MPI_MAX, handle_, request.data());
  wait(request, true);
  if (greatest[0] != ~greatest[1]) {
    if (last_words_) print_and_abort(*last_words_);
    const Position own = position(true);
    std::vector<Position> all(size());
    MPI_Gather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, 0, handle_);
    for (int other = 0; rank() == 0 && other < size(); ++other)
      if (all[other].past[0].history != own.past[0].history) report_difference(other, all[other]);
    MPI_Barrier(handle_);  // until the first rank ends the job
  }
  agreed_call_ = call_;
  return static_cast<int>(-greatest[2]);
}

void MpiComm::wait(std::vector<MPI_Request>& requests, bool needs_all) {
  const auto start = std::chrono::steady_clock::now();
  for (bool has_told = false; !are_done(requests);) {
    if (std::chrono::steady_clock::now() - start < patience) {
      std::this_thread::yield();
      continue;
    }
    if (last_words_) {
      if (std::chrono::steady_clock::now() - start > patience_after_error) print_and_abort(*last_words_);
    } else {
      if (!has_told) {
        const Position own = position(needs_all);
        has_told = ring_->tell(std::as_bytes(std::span(&own, 1)));
      }
      hear_neighbours();
      for (MpiComm* comm : also_heard_) comm->hear_neighbours();
    }
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  requests.clear();
}

MpiComm::Position MpiComm::position(bool needs_all) const {
  Position here{call_, needs_all ? 1 : 0, {}};
  for (std::int64_t number = call_; Position::Past & past : here.past) {
    past.history = call(number).history;
    std::string_view(call(number).name).copy(past.name.data(), past.name.size() - 1);
    if (number-- == 0) break;
  }
  return here;
}

void MpiComm::hear_neighbours() {
  Position theirs{};
  const std::optional<int> other = ring_->hear(std::as_writable_bytes(std::span(&theirs, 1)));
  if (!other) return;
  // Of two ranks, the one that is further on compares.
  if (theirs.call > call_) return;
  const bool is_remembered = call_ - theirs.call < std::ssize(calls_);
  if (is_remembered ? call(theirs.call).history != theirs.past[0].history
                    : theirs.needs_all != 0 && theirs.call > agreed_call_)
    report_difference(*other, theirs);
}

void MpiComm::report_difference(int other, const Position& theirs) {
  const auto their_call = [&](std::int64_t number) { return theirs.past[theirs.call - number]; };
  const std::int64_t oldest =
      std::max({std::int64_t{0}, theirs.call - std::ssize(theirs.past) + 1, call_ - std::ssize(calls_) + 1});
  std::int64_t last_alike = std::min(call_, theirs.call);
  while (last_alike >= oldest && call(last_alike).history != their_call(last_alike).history) --last_alike;

  std::string difference = text("rank ", rank(), " came to '", call(call_).name, "' and rank ", other, " came to '",
                                theirs.past[0].name.data(), "' after calls that differed");
  if (const std::int64_t first = last_alike + 1; first > oldest && first <= std::min(call_, theirs.call)) {
    const std::string their_name = their_call(first).name.data();
    difference = their_name == call(first).name
                     ? text("ranks ", rank(), " and ", other, " gave '", their_name, "' different ones")
                     : text("rank ", rank(), " came to '", call(first).name, "' where rank ", other, " came to '",
                            their_name, "'");
  }
  abort("all ranks must make the same calls with the same arguments, but " + difference);
}

void MpiComm::share(const std::optional<std::string>& error) {
  const int first = agree(error.has_value());
  if (first == size()) return;
  std::string message = error.value_or("");
  auto length = static_cast<int>(message.size());
  MPI_Bcast(&length, 1, MPI_INT, first, handle_);
  message.resize(length);
  MPI_Bcast(message.data(), length, MPI_CHAR, first, handle_);
  throw SharedError(message);
}

void MpiComm::combine(std::span<std::byte> values, Combination how) {
  if (is_alone()) return;
  agree();
  const bool is_wide = how == Combination::sum_of_int64 || how == Combination::max_of_int64;
  MPI_Op operation = how == Combination::sum_of_int64 ? MPI_SUM : (how == Combination::or_of_bytes ? MPI_BOR : MPI_MAX);
  for_each_transfer(values, [&](std::byte* first, int bytes) {
    MPI_Allreduce(MPI_IN_PLACE, first, is_wide ? bytes / 8 : bytes, is_wide ? MPI_INT64_T : MPI_INT8_T, operation,
                  handle_);
  });
}

void MpiComm::gather_bytes(std::span<const std::byte> own, const MakeRoom& make_room) {
  std::vector<std::int64_t> sizes(size());
  sizes[rank()] = std::ssize(own);
  agree();
  MPI_Allgather(MPI_IN_PLACE, 1, MPI_INT64_T, sizes.data(), 1, MPI_INT64_T, handle_);
  const std::int64_t total = std::reduce(sizes.begin(), sizes.end());
  if (total > std::numeric_limits<int>::max())
    throw SharedError("the ranks have over 2 GiB to tell each other about the mesh's blocks. Use larger blocks");
  const std::vector<int> counts(sizes.begin(), sizes.end());
  std::vector<int> starts(size());
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  if (total > 0)
    MPI_Allgatherv(own.data(), counts[rank()], MPI_BYTE, make_room(total).data(), counts.data(), starts.data(),
                   MPI_BYTE, handle_);
}

Parcels MpiComm::deliver(Parcels parcels) {
  std::vector<std::int64_t> sizes(size());
  for (const auto& [to, bytes] : parcels) sizes[to] = std::ssize(bytes);
  agree();
  MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT64_T, sizes.data(), 1, MPI_INT64_T, handle_);

  Parcels received;
  std::vector<MPI_Request> requests;
  for (int from = 0; from < size(); ++from) {
    if (sizes[from] == 0) continue;
    for_each_transfer(received[from] = std::vector<std::byte>(sizes[from]), [&](std::byte* first, int bytes) {
      MPI_Irecv(first, bytes, MPI_BYTE, from, parcel_tag, handle_, &requests.emplace_back());
    });
  }
  for (auto& parcel : parcels)
    for_each_transfer(parcel.second, [&](std::byte* first, int bytes) {
      MPI_Isend(first, bytes, MPI_BYTE, parcel.first, parcel_tag, handle_, &requests.emplace_back());
    });
  wait(requests, false);
  return received;
}

void MpiComm::start(std::span<const Message> sends, std::span<const Message> receives) {
  const auto tag = static_cast<int>(call(call_).history % exchange_tags);
  for (const auto& [from, bytes] : receives)
    MPI_Irecv(bytes.data(), static_cast<int>(bytes.size() / message_unit), unit_, from, tag, handle_,
              &receives_.emplace_back());
  for (const auto& [to, bytes] : sends)
    MPI_Isend(bytes.data(), static_cast<int>(bytes.size() / message_unit), unit_, to, tag, handle_,
              &sends_.emplace_back());
}

void MpiComm::nudge() { are_done(receives_); }

void MpiComm::await_receives() {
  if (!receives_.empty()) wait(receives_, false);
}

void MpiComm::await_sends() {
  if (!sends_.empty()) wait(sends_, false);
}

bool MpiComm::is_cuda_aware() const {
  if (const char* given = std::getenv("AMR_CUDA_AWARE_MPI")) {
    const std::string_view setting = given;
    if (setting != "0" && setting != "1") fail("AMR_CUDA_AWARE_MPI is '", setting, "', but must be 0 or 1");
    return setting == "1";
  }
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  if (gpu_kind() == Device::cuda) return MPIX_Query_cuda_support() != 0;
#endif
#if defined(MPIX_ROCM_AWARE_SUPPORT) && MPIX_ROCM_AWARE_SUPPORT
  if (gpu_kind() == Device::hip) return MPIX_Query_rocm_support() != 0;
#endif
  return false;
}

}  // namespace amr::detail
