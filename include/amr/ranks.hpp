// The MPI ranks of a program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <type_traits>

namespace amr {

namespace detail {
struct CommunicatorBits;
}

/// These return this process's rank in the whole job, and the number of ranks. Without an MPI launcher they return 0
/// and 1. Under a launcher, the first call initialises MPI unless that has been done.
int rank();
int ranks();

/// Within `body`, kernel arguments, tables, the amounts of sources and arrays may differ between ranks, and each rank
/// uses its own on its own blocks. All ranks must call this together.
void with_values_of_each_rank(const std::function<void()>& body);

/// Prints the message as a line on standard error, and ends the job with status 1. If all ranks call this with the same
/// message, it is printed once.
[[noreturn]] void exit_with_error(const std::string& message);

/// An `MPI_Comm` converts to this type, so that no header of amrcc has to include mpi.h.
class Communicator {
 public:
  template <class Handle>
    requires std::is_pointer_v<Handle> || std::is_same_v<Handle, int>
  Communicator(Handle handle) : size_(sizeof(Handle)) {  // NOLINT(bugprone-sizeof-expression): the handle is kept
    std::memcpy(&bits_, static_cast<const void*>(&handle), size_);
  }

 private:
  friend struct detail::CommunicatorBits;

  std::uintptr_t bits_ = 0;
  std::size_t size_;
};

}  // namespace amr
