#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "comm/comm.hpp"
#include "comm/mpi_ring.hpp"

namespace amr::detail {

/// Each rank keeps a running signature of its calls. Operations of all ranks compare it first, and messages carry it
/// as their tag. So ranks whose calls differ can only wait, and a rank that has waited long compares its history with
/// its neighbours'.
class MpiComm final : public Comm {
 public:
  /// Works on a duplicate of `communicator`. Collective.
  explicit MpiComm(MPI_Comm communicator);
  MpiComm(const MpiComm&) = delete;
  MpiComm& operator=(const MpiComm&) = delete;
  MpiComm(MpiComm&&) = delete;
  MpiComm& operator=(MpiComm&&) = delete;
  ~MpiComm() override;

  void combine(std::span<std::byte> values, Combination how) override;
  Parcels deliver(Parcels parcels) override;
  std::unique_ptr<CommFile> open(const std::string& path) override;
  void start(std::span<const Message> sends, std::span<const Message> receives) override;
  void nudge() override;
  void await_receives() override;
  void await_sends() override;
  [[nodiscard]] bool is_cuda_aware() const override;

  /// The last call of all communicators, as MPI shuts down. It finds the ranks that still wait for this one.
  static void finish(std::span<MpiComm* const> comms);
  /// Prints the line once if all ranks come with it, and else ends the job by itself.
  [[noreturn]] void exit_with_error(const std::string& line);

 private:
  struct Call {
    std::uint64_t history = 0;  ///< the signature of all calls up to it
    const char* name = "nothing";
  };
  /// Where a rank waits.
  struct Position {
    struct Past {
      std::uint64_t history;
      std::array<char, 56> name;
    };
    std::int64_t call;
    std::int64_t needs_all;
    std::array<Past, 48> past;  ///< from that call backwards
  };

  void gather_bytes(std::span<const std::byte> own, const MakeRoom& make_room) override;
  void record(const char* name, std::uint64_t signature) override;
  void share(const std::optional<std::string>& error) override;
  [[noreturn]] void abort(const std::string& message) override;

  [[nodiscard]] const Call& call(std::int64_t number) const { return calls_[number % calls_.size()]; }
  [[nodiscard]] Position position(bool needs_all) const;
  /// Waits for all ranks to reach this call, and returns the first that has failed, or `size()`.
  int agree(bool has_failed = false);
  void wait(std::vector<MPI_Request>& requests, bool needs_all);
  /// Unless another rank has just done so.
  [[noreturn]] void print_and_abort(const std::string& line);
  void hear_neighbours();
  [[noreturn]] void report_difference(int other, const Position& theirs);

  std::shared_ptr<Ring> ring_;
  MPI_Comm handle_;
  MPI_Datatype unit_ = MPI_DATATYPE_NULL;
  std::vector<MPI_Request> sends_;
  std::vector<MPI_Request> receives_;

  std::vector<Call> calls_ = std::vector<Call>(1024);  ///< the latest, in a ring
  std::int64_t call_ = 0;
  std::int64_t agreed_call_ = 0;
  std::optional<std::string> last_words_;  ///< of a rank that waits to end with an error
  std::span<MpiComm* const> also_heard_;
};

}  // namespace amr::detail
