#include "comm/comm.hpp"

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "device/launcher.hpp"
#include "fail.hpp"

namespace amr {
namespace {

thread_local bool has_values_of_each_rank = false;

/// Null without MPI, where a launcher's ranks would each compute everything, and write over each other's files.
const detail::MpiEntry* linked_mpi() {
  if (amr_detail_find_mpi != nullptr) return amr_detail_find_mpi();
  if (const int launched = detail::launched_ranks().value_or(1); launched > 1)
    detail::fail("this program was started on ", launched,
                 " ranks, but was built without MPI. See the CMake option AMR_MPI, or the link line in the manual");
  return nullptr;
}

}  // namespace

int rank() { return linked_mpi() != nullptr ? linked_mpi()->rank() : 0; }

int ranks() { return linked_mpi() != nullptr ? linked_mpi()->ranks() : 1; }

bool detail::ranks_may_differ() { return has_values_of_each_rank; }

void detail::refuse_in_subcycle(const char* call) {
  if (is_in_subcycle)
    fail("subcycle: its step runs on one level at a time, so it cannot hold this: ", call,
         ". Move that before amr::subcycle, or after it");
}

void with_values_of_each_rank(const std::function<void()>& body) {
  if (!body) detail::fail("with_values_of_each_rank: it was given no function");
  const bool before = std::exchange(has_values_of_each_rank, true);
  try {
    body();
  } catch (...) {
    has_values_of_each_rank = before;
    throw;
  }
  has_values_of_each_rank = before;
}

void exit_with_error(const std::string& message) {
  if (amr_detail_find_mpi != nullptr) amr_detail_find_mpi()->exit_with_error(message);
  std::fprintf(stderr, "%s\n", message.c_str());
  std::exit(EXIT_FAILURE);
}

std::shared_ptr<detail::Comm> detail::find_comm(const std::optional<Communicator>& communicator) {
  if (const MpiEntry* mpi = linked_mpi()) return mpi->find_comm(communicator);
  if (communicator)
    fail("mesh: it was given a communicator, but this program was built without MPI. See the CMake option AMR_MPI");
  return std::make_shared<Comm>();
}

}  // namespace amr
