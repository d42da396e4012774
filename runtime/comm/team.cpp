#include "comm/team.hpp"

#include "device/launcher.hpp"
#include "fail.hpp"

namespace amr {
namespace {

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

std::shared_ptr<detail::Team> detail::find_team(const std::optional<Communicator>& communicator) {
  if (const MpiEntry* mpi = linked_mpi()) return mpi->find_team(communicator);
  if (communicator)
    fail("mesh: it was given a communicator, but this program was built without MPI. See the CMake option AMR_MPI");
  return std::make_shared<Team>();
}

}  // namespace amr
