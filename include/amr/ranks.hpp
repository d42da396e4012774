// The processes of a program that runs under mpirun.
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

/// This process's number in the whole job, and how many there are. Without a launcher they are 0 and 1. Under one, the
/// first call starts MPI unless it has been started.
int rank();
int ranks();

/// Within `body`, the arguments, tables, amounts and arrays of a call may differ between ranks, and each rank uses its
/// own on its own blocks. All ranks call this together.
void with_values_of_each_rank(const std::function<void()>& body);

/// Prints the message as a line on standard error, and ends the job with status 1. If all ranks come here with the same
/// message, it is printed once.
[[noreturn]] void exit_with_error(const std::string& message);

/// An `MPI_Comm` converts to this, so that no header here needs MPI's.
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
