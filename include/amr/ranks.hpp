// The processes of a program that runs under mpirun.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace amr {

namespace detail {
struct CommunicatorBits;
}

/// This process's number in the whole job, and how many there are. Without a launcher they are 0 and 1. Under one, the
/// first call starts MPI unless it has been started.
int rank();
int ranks();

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
