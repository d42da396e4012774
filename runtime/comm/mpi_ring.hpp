#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace amr::detail {

/// A duplicate of a communicator, on which each rank may send notes to its two neighbours whether or not they listen.
/// MPI forbids freeing it while a note is unmatched. So each rank ends with an empty note, and frees it once it has
/// heard that of both neighbours.
class Ring {
 public:
  static constexpr std::size_t longest_note = 4096;

  /// Collective. It also frees the closed rings that have fallen silent.
  static std::shared_ptr<Ring> open(MPI_Comm communicator);
  /// Closes and frees all, as MPI shuts down.
  static void finish_all();

  [[nodiscard]] MPI_Comm communicator() const { return handle_; }
  /// Returns false, and sends nothing, while the last note has not left.
  bool tell(std::span<const std::byte> note);
  /// Returns the rank whose note it has taken, if one has come.
  std::optional<int> hear(std::span<std::byte> note);
  /// It does not wait, since ranks need not do so at the same time.
  void close();

 private:
  void send(std::span<const std::byte> note, std::span<MPI_Request> requests) const;
  bool try_to_free();

  MPI_Comm handle_ = MPI_COMM_NULL;
  std::vector<std::byte> told_;
  /// Of the last note, and of the empty one.
  std::array<MPI_Request, 4> requests_{MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  int ends_heard_ = 0;
  bool is_closed_ = false;
};

}  // namespace amr::detail
